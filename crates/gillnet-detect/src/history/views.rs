//! The ways in which a life can be met.

use std::ops::Range;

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
    /// Whole or early, with its typical amount moved to somewhere from 0.003 to 30 ETH. Without it,
    /// a model learns that small amounts are modern and therefore benign.
    Repriced,
    /// Its last payments, in small amounts: old accounts used as people use them today.
    Late,
    /// Its receipts, each passed on at once to one payee, as by an exchange's deposit address.
    Forwarding,
    /// With the dust that address poisoners send after a payment out, which looks like many one-time payers.
    Dusted,
    Evading(Evasion),
    /// A random evasion. Benign accounts get it too, so that its artefacts do not reveal the label.
    Disguised,
}

impl View {
    /// How a scan meets an account, the whole first.
    pub(crate) const USUAL: [(&str, Self); 3] = [
        ("whole history", Self::Whole),
        ("up to the fifth payment received", Self::UpToReceipt(5)),
        ("a window of a day to a year", Self::Window),
    ];

    /// Whether the view imitates ordinary use, and so is made of benign accounts alone.
    pub(super) fn is_for_benign(self) -> bool {
        matches!(self, Self::Late | Self::Forwarding)
    }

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
                if payments.is_empty() { life.iter().take(some_of(life, random)).copied().collect() } else { payments }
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
                reprice(&seen, -2.5..1.5, random)
            }
            Self::Late => reprice(&life[life.len().saturating_sub(some_of(life, random))..], -3.0..0.0, random),
            Self::Forwarding => {
                let mut payments = Self::Repriced.payments(life, random);
                payments.retain(|payment| !payment.sent);
                let (usual_delay, fee) = (power_of_ten(2.0..3.7, random), power_of_ten(4.0..5.3, random));
                for (receipt, fresh) in payments.clone().into_iter().zip((0..u32::MAX).rev()) {
                    let time = receipt.time.saturating_add((usual_delay * power_of_ten(-0.5..0.5, random)) as u32);
                    payments.push(Payment {
                        time,
                        sent: true,
                        amount: receipt.amount.saturating_sub(fee as u64),
                        party: u32::MAX,
                        row: fresh,
                    });
                }
                payments
            }
            Self::Dusted => {
                let (mut payments, share) = (life.to_vec(), random.random_range(0.2..1.0));
                for (payment, fresh) in life.iter().filter(|payment| payment.sent).zip((0..u32::MAX).rev()) {
                    if random.random_bool(share) {
                        let [delay, amount] = [1.5..4.5, 3.0..4.3].map(|powers| power_of_ten(powers, random));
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

fn power_of_ten(powers: Range<f64>, random: &mut Random) -> f64 {
    10f64.powf(random.random_range(powers))
}

/// From three payments to all of them, the small numbers likelier.
fn some_of(life: &[Payment], random: &mut Random) -> usize {
    (3.0 * ((life.len() + 1) as f64 / 3.0).powf(random.random())) as usize
}

/// Moves the typical amount to a random power of ten of ETH. Whole powers keep round amounts round.
fn reprice(payments: &[Payment], powers: Range<f64>, random: &mut Random) -> Vec<Payment> {
    let typical = payments.iter().map(|payment| payment.eth().log10()).sum::<f64>() / payments.len() as f64;
    View::Scaled((random.random_range(powers) - typical).round() as i32).payments(payments, random)
}
