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
    /// Whole or early, with its typical amount moved to somewhere from 0.003 to 3 ETH by a power of ten. Without it,
    /// a model learns that small amounts are modern and therefore benign.
    Repriced,
    /// With the dust that address poisoners send after a payment out, which looks like many one-time payers.
    Dusted,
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
                let seen = if random.random_bool(0.7) { Self::Whole } else { Self::Early }.payments(life, random);
                let magnitude = seen.iter().map(|payment| payment.eth().log10()).sum::<f64>() / seen.len() as f64;
                Self::Scaled((random.random_range(-2.5..0.5) - magnitude).round() as i32).payments(&seen, random)
            }
            Self::Dusted => {
                let (mut payments, share) = (life.to_vec(), random.random_range(0.2..1.0));
                for (payment, fresh) in life.iter().filter(|payment| payment.sent).zip((0..u32::MAX).rev()) {
                    if random.random_bool(share) {
                        let [delay, amount] = [1.5..4.5, 3.0..4.3].map(|powers| 10f64.powf(random.random_range(powers)));
                        let time = payment.time.saturating_add(delay as u32);
                        payments.push(Payment { time, sent: false, amount: amount as u64, party: fresh, row: fresh });
                    }
                }
                payments
            }
            Self::Evading(evasion) => evasion.apply(life, random),
            Self::Disguised => {
                Evasion::VARIANTS.choose(random).map_or(Vec::new(), |evasion| evasion.apply(life, random))
            }
        }
    }
}
