//! A rush of one-time payers, which phishers and crowdsales both attract.

use gillnet_ledger::Time;

use crate::accounts::Id;
use crate::agenda::Errand;
use crate::calendar::{END, START};
use crate::world::World;

pub(super) struct Burst {
    pub(super) payee: Id,
    pub(super) start: Time,
    pub(super) length: Time,
    pub(super) payers: usize,
    pub(super) typical_eth: f64,
}

impl Burst {
    /// Schedules the payments, most of them early, and gives their times in order.
    pub(super) fn schedule(self, world: &mut World) -> Vec<Time> {
        // Only so many users are about at one time.
        let payers = self.payers.min((world.population / 20).max(4));
        let errand = Errand::Attract { payee: self.payee, typical_milli_eth: (self.typical_eth * 1e3) as u32 };
        let mut times = Vec::with_capacity(payers);
        for _ in 0..payers {
            let progress = world.dice.unit();
            let time = self.start + (progress * progress * f64::from(self.length)) as Time;
            world.agenda.add(time, errand);
            times.push(time);
        }
        times.sort_unstable();
        times
    }
}

/// A start for something that takes up to `length`, once there are users to take part.
pub(super) fn choose_start(world: &mut World, length: Time) -> Time {
    let warm_up = (END - START) / 10;
    world.dice.within(START + warm_up..END - length)
}
