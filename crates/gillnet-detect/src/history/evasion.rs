//! What a phisher can change about its own history to escape notice. It cannot change what victims send.

use gillnet_features::history::Payment;
use gillnet_learn::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;
use strum::{Display, VariantArray};

const DAY: u32 = 86_400;

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Evasion {
    /// Up to as many payments again, in and out, with one to four accounts of its own, from a month before.
    Decoys,
    /// Every payment out waits 1 to 30 days.
    Wait,
    /// Every payment out becomes two to six, to fresh addresses, within a day.
    Split,
    /// The victims are dealt among two to five addresses, of which this is one.
    Spread,
}

impl Evasion {
    pub(super) fn apply(self, life: &[Payment], random: &mut Random) -> Vec<Payment> {
        let (Some(first), Some(last)) = (life.first(), life.last()) else { return Vec::new() };
        // Made-up parties and rows count down from the top, clear of the real ones.
        let mut fresh = (0..u32::MAX).rev();
        let mut next = || fresh.next().unwrap_or(0);
        let mut payments = Vec::new();
        match self {
            Self::Decoys => {
                let puppets: Vec<u32> = (0..random.random_range(1..=4)).map(|_| next()).collect();
                payments.extend_from_slice(life);
                for _ in 0..random.random_range(1..=life.len().div_ceil(2)) {
                    let amount =
                        (life.choose(random).unwrap_or(first).amount as f64 * random.random_range(0.05..0.5)) as u64;
                    let (time, party) = (
                        random.random_range(first.time.saturating_sub(30 * DAY)..=last.time),
                        puppets[random.random_range(0..puppets.len())],
                    );
                    payments.push(Payment { time, sent: false, amount, party, row: next() });
                    payments.push(Payment {
                        time: time.saturating_add(random.random_range(60..3 * DAY)),
                        sent: true,
                        amount,
                        party,
                        row: next(),
                    });
                }
            }
            Self::Wait => {
                let wait = random.random_range(DAY..30 * DAY);
                payments.extend(life.iter().map(|&payment| Payment {
                    time: payment.time.saturating_add(wait * u32::from(payment.sent)),
                    ..payment
                }));
            }
            Self::Split => {
                payments.extend(life.iter().filter(|payment| !payment.sent));
                for payment in life.iter().filter(|payment| payment.sent) {
                    let parts: Vec<f64> =
                        (0..random.random_range(2..=6)).map(|_| random.random_range(0.2..1.0)).collect();
                    for part in &parts {
                        let amount = (payment.amount as f64 * part / parts.iter().sum::<f64>()) as u64;
                        payments.push(Payment {
                            time: payment.time.saturating_add(random.random_range(0..DAY)),
                            sent: true,
                            amount,
                            party: next(),
                            row: next(),
                        });
                    }
                }
            }
            Self::Spread => payments = one_share(life, random.random_range(2..=5), random),
        }
        payments
    }
}

/// The payers dealt to one of several addresses, with each payment out shrunk to the same share of the balance.
fn one_share(life: &[Payment], addresses: u32, random: &mut Random) -> Vec<Payment> {
    let (mut dealt, mut balance, mut share) = (hashbrown::HashMap::new(), 0u64, 0u64);
    let mut kept = Vec::new();
    for &payment in life {
        if payment.sent {
            let amount = (share as f64 * (payment.amount as f64 / balance.max(1) as f64).min(1.0)) as u64;
            (balance, share) = (balance.saturating_sub(payment.amount), share.saturating_sub(amount));
            kept.push(Payment { amount, ..payment });
        } else {
            balance = balance.saturating_add(payment.amount);
            if *dealt.entry(payment.party).or_insert_with(|| random.random_ratio(1, addresses)) {
                share = share.saturating_add(payment.amount);
                kept.push(payment);
            }
        }
    }
    kept
}
