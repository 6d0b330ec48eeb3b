//! The followed chain: its health, its alerts, and what each block changes on the desk.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use gillnet_watch::{Event, Follower, Handle, Update};
use serde::Serialize;
use tokio::sync::watch;
use utoipa::ToSchema;

use super::{Desk, SharedJudge};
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
    handle: Handle,
    last_change: Mutex<Instant>,
    /// Rung when there are new events.
    bell: watch::Sender<()>,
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
    pub(super) fn new(follower: &Follower) -> Self {
        let (judge, handle) = (follower.judge(), follower.handle());
        Self { judge, handle, last_change: Mutex::new(Instant::now()), bell: <_>::default() }
    }

    pub(super) fn status(&self) -> ChainStatus {
        let status = self.handle.status();
        let behind = status.goal.zip(status.block).map(|(goal, block)| goal.saturating_sub(block));
        let silence = status.heard.map(|heard| heard.elapsed().unwrap_or_default());
        let rests = status.chain == Some(1) && self.last_change.lock().unwrap().elapsed() > LONGEST_REST;
        let is_lost = silence.is_none_or(|time| time > GRACE) || status.head < status.block;
        let problem = status.trouble.filter(|_| is_lost).or_else(|| match (behind, silence) {
            // It has reached `--until`.
            _ if status.stopped => None,
            (None, _) | (_, None) => Some("no block has come from the node yet".into()),
            (Some(blocks), _) if blocks > MOST_BEHIND => {
                Some(format!("the follower is {blocks} blocks behind the node"))
            }
            (_, Some(time)) if time > MOST_SILENCE => {
                Some(format!("the node has not answered for {} s", time.as_secs()))
            }
            _ => rests.then(|| "the node has shown no new block for five minutes".into()),
        });
        ChainStatus { id: status.chain, head: status.head, block: status.block, behind, cursor: status.cursor, problem }
    }
}

impl Desk {
    /// The follower calls this after each block, rollback or expiry.
    pub(crate) fn absorb(&self, update: Update) {
        if update.reloaded {
            self.answers.forget_all();
            self.rank_all();
        } else {
            self.answers.forget(update.touched);
            self.rank_again(update.touched);
        }
        if let Some(chain) = &self.chain {
            *chain.last_change.lock().unwrap() = Instant::now();
            chain.bell.send_if_modified(|()| !update.events.is_empty());
        }
    }

    /// The events after a cursor, oldest first. Files raise none.
    pub(crate) fn alerts(&self, after: u64, limit: usize) -> Result<Vec<Event>, Problem> {
        let read = |chain: &Chain| chain.handle.events(after, limit).map_err(Problem::internal);
        self.chain.as_ref().filter(|_| after < self.alert_cursor()).map_or(Ok(Vec::new()), read)
    }

    /// Newest first.
    pub(crate) fn latest_alerts(&self, limit: usize) -> Result<Vec<Event>, Problem> {
        let events = self.alerts(self.alert_cursor().saturating_sub(limit as u64), limit)?;
        Ok(events.into_iter().rev().collect())
    }

    pub(crate) fn alert_cursor(&self) -> u64 {
        self.chain.as_ref().map_or(0, |chain| chain.handle.status().cursor)
    }

    /// Returns once there is an event after the cursor.
    pub(crate) async fn await_alert(&self, after: u64) {
        let Some(chain) = &self.chain else { return std::future::pending().await };
        let _ = chain.bell.subscribe().wait_for(|()| self.alert_cursor() > after).await;
    }
}
