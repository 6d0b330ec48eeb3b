//! What to follow, and how much of it to keep.

use std::sync::Arc;
use std::time::Duration;

use gillnet_chain::Explorer;
use gillnet_detect::scan::Risk;

use crate::Outlet;

pub struct Settings {
    /// The first block of a new store. By default it is the node's latest, or 0 on a short chain.
    pub from: Option<u64>,
    /// Stop once this block is stored.
    pub until: Option<u64>,
    /// How many blocks to stay behind the node.
    pub confirmations: u64,
    /// How often to ask for a new block.
    pub poll: Duration,
    pub retention: Retention,
    /// `Medium` or `High`.
    pub alert_on: Risk,
    pub outlets: Vec<Outlet>,
    pub fill_in: Option<FillIn>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            from: None,
            until: None,
            confirmations: 0,
            poll: Duration::from_secs(1),
            retention: Retention::default(),
            alert_on: Risk::High,
            outlets: Vec::new(),
            fill_in: None,
        }
    }
}

/// Where the earlier history of an account that was met in mid-life comes from.
pub struct FillIn {
    pub explorer: Box<OpenExplorer>,
    /// The most accounts to ask about in an hour.
    pub hourly: usize,
}

/// Takes the chain's id, which only the node can tell. `None` leaves histories partial.
pub type OpenExplorer =
    dyn FnOnce(u64) -> Result<Option<Arc<Explorer>>, Box<dyn std::error::Error + Send + Sync>> + Send;

/// A block expires once it is past either limit. With neither, a store keeps the limits that it was last given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Retention {
    pub seconds: Option<u64>,
    /// Transfers and approvals. A block counts as one more, so that empty ones expire too.
    pub rows: Option<u64>,
}
