//! The retained blocks in memory: a judge, and how to take its latest blocks off again.

use std::collections::VecDeque;
use std::sync::{Arc, RwLock, RwLockReadGuard};

use gillnet_chain::Block;
use gillnet_detect::Model;
use gillnet_detect::scan::{Judge, Options};
use gillnet_features::Monitor;
use gillnet_ledger::{Address, Chain, Ledger, Mark};

use crate::Error;
use crate::store::Store;

/// A deeper reorganisation loads the store again.
const UNDOABLE: usize = 1_024;

pub(crate) struct Window {
    pub(crate) judge: Arc<RwLock<Judge>>,
    pub(crate) model: Model,
    pub(crate) options: Options,
    /// The latest blocks, each with the ledger's size before it.
    marks: Marks,
}

type Marks = VecDeque<(u64, Mark)>;

impl Window {
    pub(crate) fn new(model: Model, options: Options) -> Result<Self, Error> {
        let judge = Judge::new(Ledger::growing(Chain::Mainnet), &model, &options, &Monitor::default())?;
        Ok(Self { judge: Arc::new(RwLock::new(judge)), model, options, marks: Marks::new() })
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Judge> {
        self.judge.read().unwrap()
    }

    /// Replaces the judge with one of the stored blocks from `first` on. Others who hold it read the old one meanwhile.
    pub(crate) fn load(&mut self, store: &Store, first: u64, chain: Chain, monitor: &Monitor) -> Result<(), Error> {
        if Arc::strong_count(&self.judge) == 1 {
            // Nobody else reads it, so memory need not hold two.
            self.replace(Ledger::growing(chain), &Monitor::default())?;
        }
        let (mut ledger, mut marks) = (Ledger::growing(chain), Marks::new());
        let last = store.tip()?.map_or(first, |tip| tip.number);
        monitor.stage("loading", |progress| {
            store.replay(first, |block, transfers, approvals| {
                remember(&mut marks, block.number, ledger.mark());
                ledger.extend(transfers, approvals);
                progress(block.number - first, last - first);
            })
        })?;
        self.marks = marks;
        self.replace(ledger, monitor)
    }

    fn replace(&self, ledger: Ledger, monitor: &Monitor) -> Result<(), Error> {
        let mut new = Judge::new(ledger, &self.model, &self.options, monitor)?;
        let mut judge = self.judge.write().unwrap();
        judge.decisions().for_each(|(address, decision)| new.decide(address, Some(decision)));
        let _old = std::mem::replace(&mut *judge, new);
        // Freeing a large judge takes a while, for which readers need not wait.
        drop(judge);
        Ok(())
    }

    /// Gives the addresses whose risk may have changed.
    pub(crate) fn extend(&mut self, block: &Block) -> Vec<Address> {
        let mut judge = self.judge.write().unwrap();
        remember(&mut self.marks, block.header.number, judge.ledger().mark());
        judge.extend(&block.transfers, &block.approvals)
    }

    /// Takes off this block and all later ones. `None` if they reach too far back.
    pub(crate) fn rewind(&mut self, from: u64) -> Option<Vec<Address>> {
        let at = self.marks.iter().position(|&(number, _)| number == from)?;
        let (_, mark) = self.marks.drain(at..).next()?;
        Some(self.judge.write().unwrap().rewind(mark))
    }
}

fn remember(marks: &mut Marks, number: u64, mark: Mark) {
    if marks.len() == UNDOABLE {
        marks.pop_front();
    }
    marks.push_back((number, mark));
}
