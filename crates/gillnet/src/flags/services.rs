//! Flags that name an explorer or a node. A URL can hold a key, so it stays plain text here: clap would quote a value
//! that it failed to parse.

use clap::Args;
use gillnet_chain::{ETHERSCAN, Explorer, Limits, Node};

use crate::Error;

#[derive(Args, Clone)]
pub(crate) struct ExplorerFlags {
    /// An API that speaks Etherscan's protocol. It is sent ETHERSCAN_API_KEY, if that is set [default: Etherscan]
    #[arg(long, value_name = "URL", help_heading = "Explorer")]
    explorer: Option<String>,
    /// The most calls a second that the explorer allows
    #[arg(long, value_name = "N", help_heading = "Explorer", default_value_t = Limits::default().calls_a_second,
        value_parser = clap::value_parser!(u32).range(1..=10_000))]
    rate: u32,
    /// Stop at about this many of an account's latest transactions, and as many internal and token transfers
    #[arg(long, value_name = "N", help_heading = "Explorer", default_value_t = Limits::default().rows,
        value_parser = clap::value_parser!(u32).range(1..))]
    most_rows: u32,
}

impl ExplorerFlags {
    pub(crate) fn open(&self, chain: u64) -> Result<Explorer, Error> {
        let limits = Limits { calls_a_second: self.rate, rows: self.most_rows };
        let key = std::env::var("ETHERSCAN_API_KEY").ok();
        Ok(Explorer::new(self.explorer.as_deref().unwrap_or(ETHERSCAN), chain, key.as_deref(), limits)?)
    }

    /// `None` where the user gave neither a key nor an explorer.
    pub(crate) fn optional(&self, chain: u64) -> Result<Option<Explorer>, Error> {
        match self.open(chain) {
            Err(Error::Explorer(gillnet_chain::Error::NoKey)) if self.explorer.is_none() => Ok(None),
            opened => opened.map(Some),
        }
    }
}

#[derive(Args)]
pub(crate) struct NodeFlags {
    /// A node's JSON-RPC endpoint, over http or https [default: ETH_RPC_URL]
    #[arg(long, value_name = "URL", help_heading = "Node")]
    pub(crate) rpc: Option<String>,
    /// Do not ask the node for traces, which show internal transfers but are slow or cost extra
    #[arg(long, help_heading = "Node")]
    no_traces: bool,
}

impl NodeFlags {
    pub(crate) fn open(&self) -> Result<Node, Error> {
        let missing = "this command needs a node\n  hint: pass --rpc URL, or set ETH_RPC_URL";
        self.optional()?.ok_or_else(|| Error::Usage(missing.into()))
    }

    /// `None` where the user named no node.
    pub(crate) fn optional(&self) -> Result<Option<Node>, Error> {
        let url = self.rpc.clone().or_else(|| std::env::var("ETH_RPC_URL").ok());
        let node = url.as_deref().filter(|url| !url.trim().is_empty()).map(Node::new).transpose()?;
        Ok(node.map(|node| if self.no_traces { node.without_traces() } else { node }))
    }
}
