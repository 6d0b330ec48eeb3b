//! A weighted lottery among members who come and go.

use gillnet_ledger::Time;

use crate::dice::Dice;

/// Tickets outlive their expiry while there are this few, so that a small chain never runs out of people.
const FEWEST_TICKETS: usize = 64;

/// One ticket for each unit of a member's weight. An expired ticket is dropped when it is drawn.
#[derive(Clone, Default)]
pub(crate) struct Pool {
    tickets: Vec<(u32, Time)>,
}

impl Pool {
    pub(crate) fn add(&mut self, member: u32, weight: usize, expiry: Time) {
        self.tickets.extend(std::iter::repeat_n((member, expiry), weight));
    }

    pub(crate) fn draw(&mut self, dice: &mut Dice, now: Time) -> Option<u32> {
        while !self.tickets.is_empty() {
            let place = dice.within(0..self.tickets.len());
            let (member, expiry) = self.tickets[place];
            if now < expiry || self.tickets.len() <= FEWEST_TICKETS {
                return Some(member);
            }
            self.tickets.swap_remove(place);
        }
        None
    }
}
