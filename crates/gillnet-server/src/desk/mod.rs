//! What the API and the page share: every source of verdicts, and what analysts have added to them.
//!
//! Each source has a judge of its own, and a [`View`] joins their answers. Plain methods may block on a judge or the
//! disk, so handlers call them through [`Desk::run`]. Locks are taken in this order: decisions, queue, uploads or
//! lookups, one judge.

mod answers;
mod chain;
mod decisions;
mod doubt;
mod filled;
mod lookups;
mod neighbours;
mod queue;
mod ranking;
mod seen;
mod store;
mod transfers;
mod uploads;
mod view;

use std::path::Path;
use std::sync::{Arc, Mutex, RwLock};

pub(crate) use answers::Answer;
pub(crate) use chain::ChainStatus;
pub(crate) use decisions::Decided;
use gillnet_chain::Explorer;
use gillnet_detect::Model;
use gillnet_detect::scan::{Judge, Options};
use gillnet_watch::Follower;
pub(crate) use neighbours::{Direction, Neighbours};
pub(crate) use queue::{Counts, Filter, QueuePage};
use rand::TryRng;
use serde::Serialize;
use tokio::sync::Semaphore;
pub(crate) use transfers::Entry;
pub(crate) use uploads::Upload;
use utoipa::ToSchema;
pub(crate) use view::View;

use crate::metrics::Metrics;
use crate::problem::Problem;
use crate::{Error, Stopper, limits};

type SharedJudge = Arc<RwLock<Judge>>;

/// What a server answers from.
pub struct Sources {
    /// With `options`, what uploads and the explorer's histories are judged with.
    pub model: Model,
    pub options: Options,
    /// Over an empty ledger if there are no files.
    pub files: Judge,
    pub follower: Option<Follower>,
    pub explorer: Option<Arc<Explorer>>,
    /// What a reader of the verdicts should know of the input.
    pub notes: Vec<String>,
}

pub(crate) struct Desk {
    model: Model,
    options: Options,
    files: SharedJudge,
    held: Option<Held>,
    notes: Vec<String>,
    chain: Option<chain::Chain>,
    lookups: Option<lookups::Lookups>,
    uploads: uploads::Uploads,
    decisions: Mutex<decisions::Decisions>,
    ranking: RwLock<ranking::Ranking>,
    answers: answers::Answers,
    jobs: Arc<Semaphore>,
    pub(crate) metrics: Metrics,
    pub(crate) stopper: Stopper,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
pub(crate) struct Held {
    pub(crate) transfers: usize,
    pub(crate) accounts: usize,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Status {
    pub(crate) healthy: bool,
    /// The model's version.
    pub(crate) model: String,
    pub(crate) files: Option<Held>,
    pub(crate) chain: Option<ChainStatus>,
    /// Whether unknown accounts are looked up.
    pub(crate) explorer: bool,
    pub(crate) notes: Vec<String>,
}

impl Desk {
    pub(crate) fn open<E: From<Error>>(
        decisions: &Path,
        load: impl FnOnce() -> Result<Sources, E>,
    ) -> Result<(Self, Option<Follower>), E> {
        let decisions = decisions::Decisions::open(decisions)?;
        let Sources { model, options, files, follower, explorer, notes } = load()?;
        let (transfers, accounts) = (files.ledger().len(), files.ledger().addresses().len());
        let desk = Self {
            model,
            options,
            files: Arc::new(RwLock::new(files)),
            held: (transfers > 0).then_some(Held { transfers, accounts }),
            notes,
            chain: follower.as_ref().map(chain::Chain::new).transpose()?,
            lookups: explorer.map(lookups::Lookups::new),
            uploads: <_>::default(),
            decisions: Mutex::new(decisions),
            ranking: <_>::default(),
            answers: answers::Answers::new(),
            jobs: Arc::new(Semaphore::new(limits::JOBS)),
            metrics: Metrics::default(),
            stopper: Stopper::default(),
        };
        desk.served().for_each(|judge| desk.decisions.lock().unwrap().teach(&mut judge.write().unwrap()));
        desk.rank_all();
        // The first explanation builds the model's tables, which no client should wait for.
        drop(desk.queue(&Filter::default()));
        Ok((desk, follower))
    }

    /// The judges of the files and of the chain.
    fn served(&self) -> impl Iterator<Item = &SharedJudge> {
        std::iter::once(&self.files).chain(self.chain.as_ref().map(|chain| &chain.judge))
    }

    /// Does work that may block on a worker thread.
    pub(crate) async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let busy = |_| Problem::busy(limits::JOBS, "waiting requests");
        let (place, desk) = (Arc::clone(&self.jobs).try_acquire_owned().map_err(busy)?, Arc::clone(self));
        let job = tokio::task::spawn_blocking(move || (work(&desk), place).0);
        job.await.map_err(|_| Problem::internal("the server failed on this request"))?
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// It never waits for a judge.
    pub(crate) fn status(&self) -> Status {
        let chain = self.chain.as_ref().map(chain::Chain::status);
        Status {
            healthy: chain.as_ref().is_none_or(|chain| chain.problem.is_none()),
            model: self.model.card.version.clone(),
            files: self.held,
            chain,
            explorer: self.lookups.is_some(),
            notes: self.notes.clone(),
        }
    }
}

/// 128 bits that nobody can guess, in hex.
pub(crate) fn random_id() -> String {
    let half = || rand::rngs::SysRng.try_next_u64().expect("the system has random numbers");
    format!("{:016x}{:016x}", half(), half())
}
