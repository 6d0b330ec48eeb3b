//! The tools whose files are known, and what their headers leave unsaid.

use super::Role;
use crate::Unit::{self, Ether, Wei};

/// What a table's rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Transactions,
    Internal,
    /// Every call of each transaction, the top one included.
    Traces,
    Tokens,
    Logs,
    Receipts,
    Blocks,
}

impl Shape {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Transactions => "transactions",
            Self::Internal => "internal transfers",
            Self::Traces => "traces",
            Self::Tokens => "token transfers",
            Self::Logs => "logs",
            Self::Receipts => "receipts",
            Self::Blocks => "blocks",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    /// An explorer writes it for one account at a time.
    Explorer,
    /// Etherscan's site writes it: with thousands commas, and with more fields than the header has.
    WebExport,
    /// Its ETH amounts are rounded for display, and end in the coin's name.
    PageData,
    /// Its ETH transfers do not say whether they are top-level or internal.
    AnyDepth,
    /// The project's own.
    Own,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) name: &'static str,
    /// Plain names that the header must all have.
    markers: &'static str,
    /// Of amounts, unless the header or the values say otherwise. Ether means whole tokens too.
    pub(crate) unit: Option<Unit>,
    /// Where the roles alone would not tell.
    pub(crate) shape: Option<Shape>,
    traits: &'static [Trait],
    /// Numbers of rows at which an export stops.
    pub(crate) caps: &'static [usize],
    /// Names that have a meaning of their own here.
    pub(super) roles: &'static [(&'static str, Role)],
}

const PLAIN: Layout =
    Layout { name: "plain table", markers: "", unit: None, shape: None, traits: &[], caps: &[10_000], roles: &[] };
const WEB: Layout = Layout {
    name: "Etherscan CSV export",
    unit: Some(Ether),
    traits: &[Trait::Explorer, Trait::WebExport],
    caps: &[5_000, 10_000],
    ..PLAIN
};
const PAGE: Layout = Layout {
    name: "Etherscan page data",
    traits: &[Trait::Explorer, Trait::WebExport, Trait::PageData],
    caps: &[25, 50, 100],
    ..WEB
};
const API: Layout = Layout {
    name: "Etherscan-style API",
    unit: Some(Wei),
    traits: &[Trait::Explorer],
    caps: &[1_000, 10_000],
    ..PLAIN
};
const BLOCKSCOUT: Layout = Layout { name: "Blockscout CSV export", caps: &[10_000], ..API };
const BLOCKSCOUT_REST: Layout = Layout { name: "Blockscout REST API", caps: &[50], ..API };
const INTERNAL: Option<Shape> = Some(Shape::Internal);
const TOKENS: Option<Shape> = Some(Shape::Tokens);
const ETL: &str = "ethereum-etl or BigQuery";
const INDEX: &[(&str, Role)] = &[("index", Role::Index)];

const fn in_wei(name: &'static str, markers: &'static str) -> Layout {
    Layout { name, markers, unit: Some(Wei), ..PLAIN }
}

/// The first whose markers a header has is its layout.
#[rustfmt::skip]
static LAYOUTS: &[Layout] = &[
    Layout { traits: &[Trait::Own], caps: &[], roles: &[("index", Role::Index), ("position", Role::Position)],
        ..in_wei("Gillnet", "hash block timestamp from to value") },
    Layout { markers: "fromnametag asset", ..PAGE },
    Layout { markers: "fromnametag parenttransactionhash", shape: INTERNAL, ..PAGE },
    Layout { markers: "fromnametag txnfee", ..PAGE },
    Layout { markers: "fromnametag blockno", shape: TOKENS, ..PAGE },
    Layout { markers: "fromnametag", ..PAGE },
    // Here a status of 0 is success.
    Layout { markers: "parenttxfrom", shape: INTERNAL, roles: &[("status", Role::Failed)], ..WEB },
    Layout { markers: "unixtimestamp from tokensymbol", shape: TOKENS, ..WEB },
    Layout { markers: "blockno tokenvalue", shape: TOKENS, ..WEB },
    Layout { markers: "blockno quantity", shape: TOKENS, ..WEB },
    Layout { markers: "blockno unixtimestamp", ..WEB },
    Layout { markers: "blockno errcode", ..WEB },
    Layout { markers: "unixtimestamp fromaddress calltype", shape: INTERNAL, ..BLOCKSCOUT },
    Layout { markers: "unixtimestamp fromaddress errcode", ..BLOCKSCOUT },
    Layout { markers: "fromhash transactionhash value", shape: INTERNAL, ..BLOCKSCOUT_REST },
    Layout { markers: "fromhash", ..BLOCKSCOUT_REST },
    Layout { shape: INTERNAL, ..in_wei("XBlock-ETH", "typetraceaddress") },
    in_wei("XBlock-ETH", "fromiscontract toiscontract"),
    Layout { name: "XBlock", markers: "txhash blockheight timestamp", unit: Some(Ether), ..PLAIN },
    Layout { markers: "iserror errcode type", shape: INTERNAL, ..API },
    Layout { markers: "iserror traceid", shape: INTERNAL, ..API },
    Layout { markers: "blocknumber timestamp iserror", ..API },
    Layout { markers: "blocknumber timestamp txreceiptstatus", ..API },
    Layout { markers: "blocknumber timestamp confirmations", ..API },
    Layout { markers: "blocknumber timestamp tokendecimal", ..API },
    Layout { roles: &[("depth", Role::Depth)], ..in_wei("Blockchair", "blockid sender recipient depth") },
    Layout { roles: INDEX, ..in_wei("Blockchair", "blockid sender recipient") },
    Layout { roles: &[("id", Role::Block)], ..in_wei("Blockchair", "id miner time") },
    Layout { traits: &[Trait::AnyDepth], shape: INTERNAL, ..in_wei("cryo", "transferindex fromaddress") },
    in_wei("cryo", "valuestring"),
    in_wei("cryo", "valuebinary"),
    in_wei("cryo", "valuef64"),
    in_wei("cryo", "actionfrom actiontype"),
    Layout { roles: &[("contractaddress", Role::Address), ("index", Role::LogIndex)], ..in_wei("Dune", "blocktime topic0") },
    Layout { traits: &[Trait::AnyDepth], ..in_wei("Dune", "blocktime amountraw") },
    in_wei("Dune", "evttxhash"),
    in_wei("Dune", "blocktime traceaddress"),
    Layout { roles: INDEX, ..in_wei("Dune", "blocktime nonce") },
    in_wei("Dune", "blocktime gasprice"),
    Layout { roles: &[("address", Role::Token)], ..in_wei(ETL, "fromaddress eventindex quantity") },
    in_wei(ETL, "blocknumber nonce fromaddress"),
    in_wei(ETL, "blocknumber tracetype"),
    in_wei(ETL, "blocknumber tokenaddress logindex"),
    in_wei(ETL, "blocktimestamp fromaddress gasprice"),
    in_wei("Alchemy", "blocknum rawcontractvalue"),
    in_wei("JSON-RPC", "traceaddress subtraces"),
    in_wei("JSON-RPC", "nonce gas input"),
    in_wei("JSON-RPC", "logsbloom"),
    in_wei("JSON-RPC", "topics"),
    PLAIN,
];

impl Layout {
    pub(super) fn of(plain_names: &[String]) -> &'static Self {
        let present = |marker: &str| plain_names.iter().any(|name| name == marker);
        LAYOUTS.iter().find(|layout| layout.markers.split_ascii_whitespace().all(present)).unwrap_or(&PLAIN)
    }

    pub(crate) fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}
