//! The chain's one source of randomness, and the distributions drawn from it.

use gillnet_ledger::Time;
use rand::distr::uniform::{SampleRange, SampleUniform};
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::accounts::{ETH, Gwei};

#[derive(Clone)]
pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn within<T: SampleUniform>(&mut self, range: impl SampleRange<T>) -> T {
        self.0.random_range(range)
    }

    /// Uniform in [0, 1).
    pub(crate) fn unit(&mut self) -> f64 {
        self.0.random()
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    pub(crate) fn exponential(&mut self) -> f64 {
        self.0.sample(Exp1)
    }

    pub(crate) fn log_normal(&mut self, median: f64, sigma: f64) -> f64 {
        median * (sigma * self.0.sample::<f64, _>(StandardNormal)).exp()
    }

    /// A Pareto count of at least 1: the share above x is x^-`tail`.
    pub(crate) fn pareto(&mut self, tail: f64, most: usize) -> usize {
        ((self.exponential() / tail).exp() as usize).min(most)
    }

    /// A log-normal length of time, from a fiftieth of `median` to `longest`.
    pub(crate) fn duration(&mut self, median: Time, sigma: f64, longest: Time) -> Time {
        (self.log_normal(median.into(), sigma) as Time).clamp(median / 50, longest)
    }

    /// A log-normal amount around `median_eth`, from 0.001 to 10,000 ETH.
    pub(crate) fn amount(&mut self, median_eth: f64, sigma: f64) -> Gwei {
        (self.log_normal(median_eth, sigma).clamp(0.001, 10_000.0) * ETH as f64) as Gwei
    }

    /// With the given probability, `amount` cut to the one or two digits that a person would type.
    pub(crate) fn maybe_round(&mut self, amount: Gwei, probability: f64) -> Gwei {
        if !self.chance(probability) {
            return amount;
        }
        let step = Gwei::pow(10, amount.ilog10().saturating_sub(self.chance(0.3).into()));
        amount - amount % step
    }

    /// What a plain transfer pays for gas.
    pub(crate) fn fee(&mut self) -> Gwei {
        21_000 * self.within(4..=40)
    }
}
