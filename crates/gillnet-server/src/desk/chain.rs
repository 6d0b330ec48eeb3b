//! The followed chain: its health, its alerts, and what each block changes on the desk.

use std::sync::RwLock;
use std::time::{Duration, Instant};

use gillnet_detect::scan::Brief;
use gillnet_ledger::Address;
use gillnet_watch::{Event, Follower, Handle, Update};
use serde::Serialize;
use tokio::sync::watch;
use utoipa::ToSchema;

use super::filled::Filled;
use super::seen::Seen;
use super::{Desk, SharedJudge};
use crate::Error;
use crate::problem::Problem;

/// A minute of mainnet.
const MOST_BEHIND: u64 = 5;
/// A node that fails is forgiven for this long, so that one lost call does not take the server out of a pool.
const GRACE: Duration = Duration::from_secs(5);
/// A node that hangs shows no failure for a long time.
const MOST_SILENCE: Duration = Duration::from_secs(30);
/// Mainnet never rests for this long, so a node that shows no new block has lost its peers.
const LONGEST_REST: Duration = Duration::from_secs(300);

pub(super) struct Chain {
    pub(super) judge: SharedJudge,
    pub(super) seen: RwLock<Seen>,
    pub(super) filled: RwLock<Filled>,
    handle: Handle,
    /// The follower hears nothing for this long between its calls.
    poll: Duration,
    absorbed: watch::Sender<Progress>,
}

/// How far the desk has come. It trails the follower, so that no client hears of a block or an alert before the
/// verdicts show it.
#[derive(Clone, Copy)]
struct Progress {
    block: Option<u64>,
    cursor: u64,
    at: Instant,
}

impl Progress {
    fn of(follower: &Handle) -> Self {
        let status = follower.status();
        Self { block: status.block, cursor: status.cursor, at: Instant::now() }
    }
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ChainStatus {
    /// The chain's id.
    pub(crate) id: Option<u64>,
    /// The node's latest block.
    pub(crate) head: Option<u64>,
    /// The latest block judged.
    pub(crate) block: Option<u64>,
    /// The blocks that are ready to be judged and have not been.
    pub(crate) behind: Option<u64>,
    /// The cursor of the latest alert or retraction, or 0.
    pub(crate) cursor: u64,
    /// Why the server is not healthy.
    pub(crate) problem: Option<String>,
}

impl Chain {
    pub(super) fn new(follower: &Follower) -> Result<Self, Error> {
        let (judge, handle) = (follower.judge(), follower.handle());
        let seen = RwLock::new(Seen::of(&judge.read().unwrap()));
        let (filled, absorbed) = (RwLock::new(Filled::read(&handle)?), watch::Sender::new(Progress::of(&handle)));
        Ok(Self { judge, seen, filled, handle, poll: follower.poll(), absorbed })
    }

    pub(super) fn status(&self) -> ChainStatus {
        let (Progress { block, cursor, at }, status) = (*self.absorbed.borrow(), self.handle.status());
        let behind = status.goal.zip(block).map(|(goal, block)| goal.saturating_sub(block));
        let silence = status.heard.map(|heard| heard.elapsed().unwrap_or_default());
        let rests = status.chain == Some(1) && at.elapsed() > LONGEST_REST + self.poll;
        let has_lasted = status.troubled_since.is_some_and(|since| since.elapsed().unwrap_or_default() > GRACE);
        let is_lost = has_lasted || silence.is_none_or(|time| time > GRACE) || status.head < block;
        let problem = status.trouble.filter(|_| is_lost).or_else(|| match (behind, silence) {
            // It has reached `--until`.
            _ if status.stopped => None,
            (None, _) | (_, None) => Some("no block has come from the node yet".into()),
            (Some(blocks), _) if blocks > MOST_BEHIND => {
                Some(format!("the follower is {blocks} blocks behind the node"))
            }
            (_, Some(time)) if time > MOST_SILENCE + self.poll => {
                Some(format!("the node has not answered for {} s", time.as_secs()))
            }
            _ => rests.then(|| "the node has shown no new block for five minutes".into()),
        });
        ChainStatus { id: status.chain, head: status.head, block, behind, cursor, problem }
    }
}

impl Desk {
    /// The follower calls this after each block, rollback or expiry.
    pub(crate) fn absorb(&self, update: Update) {
        let Some(chain) = &self.chain else { return };
        chain.filled.write().unwrap().take_in(update.events);
        if update.reloaded {
            if let Ok(oldest) = chain.handle.events(0, 1) {
                chain.filled.write().unwrap().expire_before(oldest.first().map_or(u64::MAX, |event| event.cursor));
            }
            let seen = Seen::of(&chain.judge.read().unwrap());
            *chain.seen.write().unwrap() = seen;
            self.answers.forget_all();
            self.rank_all();
        } else {
            chain.seen.write().unwrap().extend(update.touched.iter().copied());
            let alerted = update.events.iter().map(|event| event.address);
            let changed: Vec<Address> = update.touched.iter().copied().chain(alerted).collect();
            self.answers.forget(&changed);
            self.rank_again(&changed);
        }
        chain.absorbed.send_replace(Progress::of(&chain.handle));
    }

    pub(super) fn with_alerts(&self, address: Address, brief: Brief) -> Brief {
        self.chain.as_ref().map_or(brief, |chain| chain.filled.read().unwrap().raise_brief(address, brief))
    }

    /// The events after a cursor, oldest first. Files raise none.
    pub(crate) fn alerts(&self, after: u64, limit: usize) -> Result<Vec<Event>, Problem> {
        let latest = self.alert_cursor();
        let Some(chain) = self.chain.as_ref().filter(|_| after < latest) else { return Ok(Vec::new()) };
        let events = chain.handle.events(after, limit).map_err(Problem::internal)?;
        Ok(events.into_iter().take_while(|event| event.cursor <= latest).collect())
    }

    /// Newest first.
    pub(crate) fn latest_alerts(&self, limit: usize) -> Result<Vec<Event>, Problem> {
        let events = self.alerts(self.alert_cursor().saturating_sub(limit as u64), limit)?;
        Ok(events.into_iter().rev().collect())
    }

    pub(crate) fn alert_cursor(&self) -> u64 {
        self.chain.as_ref().map_or(0, |chain| chain.absorbed.borrow().cursor)
    }

    /// Returns once there is an event after the cursor.
    pub(crate) async fn await_alert(&self, after: u64) {
        let Some(chain) = &self.chain else { return std::future::pending().await };
        let _ = chain.absorbed.subscribe().wait_for(|progress| progress.cursor > after).await;
    }
}
