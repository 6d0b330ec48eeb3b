//! The names and words that lists use.

use gillnet_ledger::Label;

use crate::schema::plain_name;

#[rustfmt::skip]
const ADDRESS_NAMES: [&str; 14] = [
    "address", "addr", "account", "accountaddress", "wallet", "walletaddress", "ethaddress", "ethereumaddress",
    "addresses", "bannedaddress", "contractaddress", "tokenaddress", "node", "id",
];
/// Columns whose true is phishing, best first.
#[rustfmt::skip]
const LABEL_NAMES: [&str; 23] = [
    "label", "flag", "isphishing", "phishing", "isphisher", "isphish", "isp", "isfraud", "fraud", "isscam", "scam",
    "ismalicious", "malicious", "isillicit", "illicit", "class", "target", "y", "groundtruth", "verdict", "labels",
    "abuse", "category",
];
const BENIGN_NAMES: [&str; 6] = ["isbenign", "benign", "islegit", "legit", "isnormal", "issafe"];

#[rustfmt::skip]
const PHISHING: [&str; 25] = [
    "phishing", "phish", "phisher", "phishhack", "fakephishing", "scam", "scammer", "scamming", "fraud", "fraudulent",
    "malicious", "illicit", "bad", "positive", "hack", "hacker", "exploit", "heist", "drainer", "poisoning",
    "blacklist", "blocklist", "dodgy", "fakeico", "trusttrading",
];
#[rustfmt::skip]
const BENIGN: [&str; 24] = [
    "benign", "normal", "legit", "legitimate", "licit", "good", "safe", "clean", "honest", "negative", "whitelist",
    "allowlist", "exchange", "miner", "mining", "miningpool", "dex", "bridge", "defi", "defidex", "walletservice",
    "paymentprocessor", "service", "ordinary",
];

/// What a label says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Is(Label),
    Empty,
    /// It says that the label is not known.
    Unlabelled,
    Other,
}

impl Word {
    pub(super) fn of(text: &str) -> Self {
        let (cell, word) = (crate::cell::Cell::Text(text.as_bytes()).tidy(), plain_name(text));
        let negated =
            ["non", "not", "no"].iter().filter_map(|no| word.strip_prefix(no)).any(|rest| PHISHING.contains(&rest));
        match cell.flag() {
            Some(true) => Self::Is(Label::Phishing),
            Some(false) => Self::Is(Label::Benign),
            None if cell.is_empty() => Self::Empty,
            None if PHISHING.contains(&&*word) => Self::Is(Label::Phishing),
            None if negated || BENIGN.contains(&&*word) => Self::Is(Label::Benign),
            None if ["unknown", "unlabelled", "unlabeled"].contains(&&*word) => Self::Unlabelled,
            None => Self::Other,
        }
    }
}

/// Which of a table's columns, or an object's keys, hold what.
#[derive(Debug, Default)]
pub(super) struct Header {
    pub(super) address: Option<usize>,
    pub(super) label: Option<usize>,
    /// The label's true is benign.
    inverted: bool,
    /// The label is a category, which may be any word.
    pub(super) loose: bool,
    chain: Option<usize>,
}

impl Header {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.map(plain_name).collect();
        let find = |wanted: &[&str]| wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
        let (label, benign) = (find(&LABEL_NAMES), find(&BENIGN_NAMES));
        Self {
            address: find(&ADDRESS_NAMES),
            label: label.or(benign),
            inverted: label.is_none(),
            loose: label.is_some() && label == find(&["abuse", "category"]),
            chain: find(&["chainid", "currency"]),
        }
    }

    pub(super) fn entry(&self, row: u64, cell: impl Fn(usize) -> Option<String>) -> super::Entry {
        let text = |column: Option<usize>| column.and_then(&cell).unwrap_or_default();
        let label = text(self.label);
        let label = match crate::cell::Cell::Text(label.as_bytes()).tidy().flag() {
            Some(benign) if self.inverted => (!benign).to_string(),
            _ => label,
        };
        super::Entry { row, address: text(self.address), label, chain: text(self.chain) }
    }
}

/// Tokens live at Ethereum addresses too.
pub(super) fn is_ethereum(chain: &str) -> bool {
    ["", "1", "1.0", "eth", "ethereum", "usdt", "usdc", "weth", "dai"].contains(&&*chain.trim().to_lowercase())
}
