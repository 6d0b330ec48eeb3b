//! What to follow, and how much of it to keep.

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
pub type OpenExplorer = dyn FnOnce(u64) -> Result<Option<Explorer>, Box<dyn std::error::Error + Send + Sync>> + Send;

/// A block expires once it is past either limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retention {
    pub seconds: Option<u64>,
    /// Transfers and approvals. A block counts as one more, so that empty ones expire too.
    pub rows: Option<u64>,
}

impl Default for Retention {
    fn default() -> Self {
        Self { seconds: None, rows: Some(10_000_000) }
    }
}

impl Retention {
    /// The least time and the least running count of rows that a block may have, given those of the latest.
    ///
    /// Expiry costs a new judge, so the bounds move in steps of a quarter. They depend on the latest block alone, so a
    /// store holds the same blocks whatever restarts and reorganisations it has been through.
    pub(crate) fn floor(self, time: u64, rows_so_far: u64) -> (u64, u64) {
        let floor = |now: u64, keep: Option<u64>| {
            keep.map_or(0, |keep| {
                let (exact, step) = (now.saturating_sub(keep), keep.div_ceil(4).max(1));
                exact - exact % step
            })
        };
        (floor(time, self.seconds), floor(rows_so_far, self.rows))
    }
}
