//! The ways in which a life can be met.

use gillnet_features::history::{History, Payment};
use gillnet_learn::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;
use strum::VariantArray;

use super::Evasion;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum View {
    Whole,
    /// Cut off at this receipt, counting from 1. Empty for an account that never got so many.
    UpToReceipt(usize),
    /// Cut off at a random early point: a phisher matters most before it has cashed out.
    Early,
    /// A random day to a year of it, as in a dump of a block range.
    Window,
    /// Every amount times this power of ten.
    Scaled(i32),
    /// Whole or early, at another price of ETH. Without it, a model learns that small amounts are modern and benign.
    Repriced,
    Evading(Evasion),
    /// A random evasion. Benign accounts get it too, so that its artefacts do not reveal the label.
    Disguised,
}

impl View {
    pub(crate) fn of(self, life: &[Payment], random: &mut Random) -> History {
        History::new(self.payments(life, random))
    }

    fn payments(self, life: &[Payment], random: &mut Random) -> Vec<Payment> {
        match self {
            Self::Whole => life.to_vec(),
            Self::UpToReceipt(count) => {
                let last = life.iter().filter(|payment| !payment.sent).nth(count - 1);
                last.map_or(Vec::new(), |last| {
                    life[..life.partition_point(|payment| payment.time <= last.time)].to_vec()
                })
            }
            Self::Early => {
                let payments = Self::UpToReceipt(random.random_range(3..=8)).payments(life, random);
                let length = 3.0 * ((life.len() + 1) as f64 / 3.0).powf(random.random());
                if payments.is_empty() { life.iter().take(length as usize).copied().collect() } else { payments }
            }
            Self::Window => {
                let length = 86_400.0 * 365f64.powf(random.random());
                let start =
                    life.choose(random).map_or(0.0, |inside| f64::from(inside.time)) - random.random::<f64>() * length;
                life.iter()
                    .filter(|payment| (start..=start + length).contains(&f64::from(payment.time)))
                    .copied()
                    .collect()
            }
            Self::Scaled(power) => {
                let scaled = |amount: u64| (amount as f64 * 10f64.powi(power)).round() as u64;
                life.iter().map(|&payment| Payment { amount: scaled(payment.amount), ..payment }).collect()
            }
            Self::Repriced => {
                let seen = if random.random() { Self::Whole } else { Self::Early }.payments(life, random);
                Self::Scaled(random.random_range(-2..=1)).payments(&seen, random)
            }
            Self::Evading(evasion) => evasion.apply(life, random),
            Self::Disguised => {
                Evasion::VARIANTS.choose(random).map_or(Vec::new(), |evasion| evasion.apply(life, random))
            }
        }
    }
}
