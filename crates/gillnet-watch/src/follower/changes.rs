//! Each change to the store and the judge. Every transaction leaves a store from which a restart comes to the same end.

use gillnet_chain::Block;
use gillnet_detect::scan::Risk;
use gillnet_ledger::Address;

use super::{Follower, Listener, Update};
use crate::alerts::Review;
use crate::fill::Filler;
use crate::outlet::Courier;
use crate::store::{Stamp, Store};
use crate::window::Window;
use crate::{Error, Event};

/// Rows between checkpoints, where each commit counts as [`COMMIT_ROWS`]: about 8 MB of log.
const CHECKPOINT_ROWS: usize = 50_000;
const COMMIT_ROWS: usize = 400;

impl Follower {
    /// Finishes what an earlier run left, and applies any new lists or model to the retained blocks.
    pub(super) fn begin(&mut self, listener: Listener) -> Result<(), Error> {
        let origin = self.origin()?;
        if self.settings.from.is_some_and(|from| from != origin.followed_from) {
            self.monitor.note("--from is only for a new store; this one goes on where it stopped");
        }
        self.monitor.log(&format!("following chain {} from block {}", origin.id, self.next()?));
        if let Some(fill_in) = self.settings.fill_in.take()
            && let Some(explorer) = (fill_in.explorer)(origin.id).map_err(Error::Explorer)?
        {
            self.filler = Some(Filler::new(explorer, fill_in.hourly, &self.store, self.monitor.clone())?);
        }
        self.review_all(listener)
    }

    pub(super) fn add(&mut self, block: &Block, listener: Listener) -> Result<(), Error> {
        let reloaded = self.store.tip()?.is_none();
        if reloaded {
            self.window.load(&self.store, 0, self.origin()?.chain(Some(Stamp::of(block))), &self.monitor)?;
        }
        if !block.traced && std::mem::take(&mut self.expects_traces) {
            let number = block.header.number;
            self.monitor
                .log(&format!("the node gave no traces for block {number}, so internal transfers may be missing"));
        }
        let touched = self.window.extend(block);
        let events = self.commit(
            |store| store.append(block),
            |review, _, mut filler| {
                let events = review.raise(&touched, filler.as_deref_mut())?;
                filler.map_or(Ok(()), |filler| filler.sample(review, block))?;
                Ok(events)
            },
        )?;
        self.publish(Update { touched: &touched, reloaded, events: &events }, listener)?;
        self.unsynced += block.transfers.len() + block.approvals.len();

        let delivered = self.couriers.iter().map(Courier::delivered).min().unwrap_or(self.handle.lock().cursor);
        if self.store.expire(self.settings.retention, delivered)? {
            self.reload(listener)?;
        }
        self.tidy(listener)
    }

    /// Takes off this block and all later ones.
    pub(super) fn roll_back(&mut self, from: u64, listener: Listener) -> Result<(), Error> {
        let chain = self.origin()?.id;
        self.monitor.log(&format!("the chain was reorganised: rolling back from block {from}"));
        let events = self.store.atomically(|| {
            self.store.truncate(from)?;
            self.store.retract(chain, from)
        })?;
        let rewound = self.window.rewind(from);
        let touched = rewound.as_deref().unwrap_or_default();
        self.publish(Update { touched, reloaded: false, events: &events }, listener)?;
        match rewound {
            // An alert that came from a new list or from an expiry is still due.
            Some(touched) => {
                self.review([touched, events.iter().map(|event| event.address).collect()].concat(), false, listener)
            }
            None => self.reload(listener),
        }
    }

    /// Takes in the explorer's answers, and saves what can wait until a block's alerts are out.
    pub(super) fn tidy(&mut self, listener: Listener) -> Result<(), Error> {
        let ready = self.filler.is_some() && self.store.tip()?.is_some();
        for answer in self.filler.as_mut().filter(|_| ready).map(Filler::answers).unwrap_or_default() {
            let events = self.commit(
                |_| Ok(()),
                |review, window, filler| filler.map_or(Ok(Vec::new()), |filler| filler.settle(review, window, answer)),
            )?;
            self.publish(Update { touched: &[], reloaded: false, events: &events }, listener)?;
        }
        self.couriers.iter_mut().try_for_each(|courier| courier.save(&self.store))?;
        if self.unsynced > CHECKPOINT_ROWS {
            self.store.checkpoint()?;
            self.unsynced = 0;
        }
        Ok(())
    }

    fn reload(&mut self, listener: Listener) -> Result<(), Error> {
        self.window.load(&self.store, self.origin()?.retained_from, self.store.chain()?, &self.monitor)?;
        self.unsynced += CHECKPOINT_ROWS;
        self.review_all(listener)
    }

    /// For a judge that was made anew.
    fn review_all(&mut self, listener: Listener) -> Result<(), Error> {
        let flagged = {
            let judge = self.window.read();
            self.store.atomically(|| self.store.forget_alerts(|address| !judge.has_seen(address)))?;
            judge.flagged()
        };
        self.review(flagged, true, listener)
    }

    fn review(&mut self, mut addresses: Vec<Address>, reloaded: bool, listener: Listener) -> Result<(), Error> {
        addresses.sort_unstable();
        addresses.dedup();
        let events = self.commit(|_| Ok(()), |review, _, filler| review.raise(&addresses, filler))?;
        self.publish(Update { touched: &[], reloaded, events: &events }, listener)
    }

    /// Makes a change and raises its alerts, as one transaction.
    fn commit(
        &mut self,
        change: impl FnOnce(&Store) -> Result<(), Error>,
        raise: impl FnOnce(&Review, &Window, Option<&mut Filler>) -> Result<Vec<Event>, Error>,
    ) -> Result<Vec<Event>, Error> {
        let (origin, store, judge) = (self.origin()?, &self.store, &*self.window.read());
        let can_score = judge.ledger().is_mainnet() || !judge.card().mainnet;
        let (filler, alert_on) = (self.filler.as_mut().filter(|_| can_score), self.settings.alert_on.max(Risk::Medium));
        self.unsynced += COMMIT_ROWS;
        store.atomically(|| {
            change(store)?;
            let Some(tip) = store.tip()? else { return Ok(Vec::new()) };
            let review = Review { store, judge, chain: origin.id, first: origin.retained_from, tip, alert_on };
            raise(&review, &self.window, filler)
        })
    }

    fn publish(&self, update: Update, listener: Listener) -> Result<(), Error> {
        if let Some(latest) = update.events.last() {
            self.handle.announce(latest.cursor);
        }
        self.show_tip()?;
        listener(update);
        Ok(())
    }

    pub(super) fn show_tip(&self) -> Result<(), Error> {
        let (origin, tip) = (self.store.origin()?, self.store.tip()?);
        let mut status = self.handle.lock();
        status.chain = origin.map(|origin| origin.id);
        status.block = tip.map(|tip| tip.number);
        Ok(())
    }
}
