//! Histories from the explorer, for accounts that nothing here can judge. Each is fetched once and kept for a while.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, RwLock};
use std::time::Instant;

use gillnet_chain::Explorer;
use gillnet_detect::scan::{Judge, Options, Risk};
use gillnet_features::Monitor;
use gillnet_ledger::Address;
use hashbrown::HashMap;
use tokio::sync::watch;

use super::{Desk, SharedJudge};
use crate::limits;
use crate::problem::Problem;

/// A judge of the account's history, or a reason for its verdict that says why there is none.
pub(super) type Outcome = Result<SharedJudge, String>;

pub(super) struct Lookups {
    explorer: Arc<Explorer>,
    shelf: Mutex<Shelf>,
}

#[derive(Default)]
struct Shelf {
    /// A lookup's end closes its channel.
    running: HashMap<Address, watch::Sender<()>>,
    done: HashMap<Address, (Outcome, Instant)>,
    /// The keys of `done`, oldest first, each with its number of transfers.
    ages: VecDeque<(Address, usize)>,
}

impl Shelf {
    fn fresh(&self, address: Address) -> Option<&Outcome> {
        let (outcome, made) = self.done.get(&address)?;
        let life = if outcome.is_ok() { limits::LOOKUP_LIFE } else { limits::FAILED_LOOKUP_LIFE };
        (made.elapsed() < life).then_some(outcome)
    }

    fn put(&mut self, address: Address, outcome: Outcome, rows: usize) {
        self.ages.retain(|age| age.0 != address);
        let mut held = rows + self.ages.iter().map(|age| age.1).sum::<usize>();
        while (self.ages.len() >= limits::LOOKUPS_KEPT || held > limits::LOOKUP_ROWS_KEPT)
            && let Some((oldest, rows)) = self.ages.pop_front()
        {
            self.done.remove(&oldest);
            held -= rows;
        }
        self.ages.push_back((address, rows));
        self.done.insert(address, (outcome, Instant::now()));
        self.running.remove(&address);
    }
}

impl Lookups {
    pub(super) fn new(explorer: Arc<Explorer>) -> Self {
        Self { explorer, shelf: Mutex::default() }
    }

    pub(super) fn outcome(&self, address: Address) -> Option<Outcome> {
        let shelf = self.shelf.lock().unwrap();
        let running = || Err("the explorer has not answered yet; ask again".into());
        shelf.fresh(address).cloned().or_else(|| shelf.running.contains_key(&address).then(running))
    }

    pub(super) fn judges(&self) -> Vec<SharedJudge> {
        self.shelf.lock().unwrap().done.values().filter_map(|(outcome, _)| outcome.clone().ok()).collect()
    }
}

impl Desk {
    pub(super) fn wants_lookup(&self, risk: Risk) -> bool {
        self.lookups.is_some() && risk == Risk::Unknown
    }

    /// Asks the explorer about the account, if there is one and the account is unknown.
    pub(crate) async fn look_up(self: &Arc<Self>, address: Address) -> Result<(), Problem> {
        self.look_up_all(vec![address], None).await
    }

    /// Asks about those that are unknown, and afresh about a payment's sender. It fails if there was no room for some,
    /// after waiting for the others.
    pub(crate) async fn look_up_all(
        self: &Arc<Self>,
        addresses: Vec<Address>,
        sender: Option<Address>,
    ) -> Result<(), Problem> {
        let Some(lookups) = &self.lookups else { return Ok(()) };
        if let Some(sender) = sender {
            let is_old = |(_, made): &(Outcome, Instant)| made.elapsed() > limits::SENDER_LOOKUP_LIFE;
            let mut shelf = lookups.shelf.lock().unwrap();
            if shelf.done.get(&sender).is_some_and(is_old) {
                shelf.done.remove(&sender);
            }
        }
        let unknown = move |desk: &Self| {
            // The evidence for an alert on a filled-in history is not in the followed blocks.
            let is_filled =
                |address| desk.chain.as_ref().is_some_and(|chain| chain.filled.read().unwrap().has(address));
            let is_wanted =
                |&address: &Address| is_filled(address) || desk.view_with(None).brief(address).risk == Risk::Unknown;
            Ok(addresses.into_iter().filter(is_wanted).chain(sender).collect::<Vec<_>>())
        };
        let started: Vec<_> =
            self.run(unknown).await?.into_iter().map(|each| self.start_lookup(lookups, each)).collect();
        let (deadline, mut refusal) = (tokio::time::Instant::now() + limits::LOOKUP_WAIT, Ok(()));
        for lookup in started {
            match lookup {
                Ok(Some(mut end)) => drop(tokio::time::timeout_at(deadline, end.changed()).await),
                Ok(None) => {}
                Err(problem) => refusal = Err(problem),
            }
        }
        refusal
    }

    /// Gives what to wait on, unless the answer is already here.
    fn start_lookup(
        self: &Arc<Self>,
        lookups: &Lookups,
        address: Address,
    ) -> Result<Option<watch::Receiver<()>>, Problem> {
        let mut shelf = lookups.shelf.lock().unwrap();
        if shelf.fresh(address).is_some() {
            return Ok(None);
        }
        if !shelf.running.contains_key(&address) {
            if shelf.running.len() >= limits::LOOKUPS_AT_ONCE {
                self.metrics.lookup("refused");
                return Err(Problem::busy(limits::LOOKUPS_AT_ONCE, "explorer lookups"));
            }
            // Not a worker: a slow explorer must hold up neither other requests nor a shutdown.
            let desk = Arc::clone(self);
            std::thread::Builder::new().spawn(move || desk.fetch(address)).map_err(Problem::internal)?;
        }
        Ok(Some(shelf.running.entry(address).or_default().subscribe()))
    }

    fn fetch(&self, address: Address) {
        let Some(lookups) = &self.lookups else { return };
        let judged = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let ledger = lookups.explorer.histories(&[address], |_, _| {}).map_err(|error| error.to_string())?.ledger;
            // The lists are kept to this history's accounts, as a thousand copies of long ones would fill the memory.
            let met = |list: &std::collections::BTreeSet<Address>| {
                ledger.addresses().iter().chain([&address]).filter(|each| list.contains(*each)).copied().collect()
            };
            let (known, allow, rules) =
                (met(&self.options.known), met(&self.options.allow), self.options.rules.clone());
            let options = Options { accounts: Some([address].into()), known, allow, rules, ..Options::default() };
            Judge::new(ledger, &self.model, &options, &Monitor::default()).map_err(|error| error.to_string())
        }));
        let mut judged = judged.unwrap_or_else(|_| Err("its reply could not be judged".into()));
        self.metrics.lookup(if judged.is_ok() { "answered" } else { "failed" });

        // Held until the judge is on the shelf, so that it misses no decision.
        let decisions = self.decisions.lock().unwrap();
        judged.iter_mut().for_each(|judge| decisions.teach(judge));
        let rows = judged.as_ref().map_or(0, |judge| judge.ledger().len()) + decisions.current.len();
        let outcome = judged.map(|judge| Arc::new(RwLock::new(judge)));
        let outcome = outcome.map_err(|cause| format!("its history could not be looked up: {cause}"));
        lookups.shelf.lock().unwrap().put(address, outcome, rows);
    }
}
