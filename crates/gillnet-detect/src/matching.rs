//! Pairs phishers with benign accounts that are like them, so that a method cannot win on size or age alone.

use std::collections::BTreeMap;

use gillnet_features::Activity;
use gillnet_ledger::Ledger;
use rand::seq::SliceRandom;
use strum::{Display, EnumString, VariantNames};

use crate::Example;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Likeness {
    /// ETH moved, to within a factor of 2.
    Volume,
    /// Number of transfers, to within a factor of 1.4.
    Activity,
    /// First transfer in the same 90 days.
    Era,
}

impl Likeness {
    fn cell(self, own: &Activity) -> i32 {
        match self {
            Self::Volume => own.volume().max(1e-3).log2().floor() as i32,
            Self::Activity => (2.0 * own.count().log2()).floor() as i32,
            Self::Era => (own.first / (90 * 86_400)) as i32,
        }
    }
}

/// Coarsened exact matching: within each cell, a random `ratio` benign accounts for each phisher, as far as they go.
/// Those left without a partner are dropped.
pub(crate) fn pair_off(
    ledger: &Ledger,
    examples: &[Example],
    by: &[Likeness],
    ratio: usize,
    seed: u64,
) -> Vec<Example> {
    let mut cells: BTreeMap<Vec<i32>, [Vec<Example>; 2]> = BTreeMap::new();
    for &example in examples {
        let own = Activity::of(ledger, example.account);
        cells.entry(by.iter().map(|likeness| likeness.cell(&own)).collect()).or_default()
            [usize::from(example.phishing)]
        .push(example);
    }
    let (mut random, mut matched) = (gillnet_learn::random(seed, 1), Vec::new());
    for [mut benign, mut phishers] in cells.into_values() {
        benign.shuffle(&mut random);
        phishers.shuffle(&mut random);
        matched.extend(phishers.iter().take(benign.len()).chain(benign.iter().take(phishers.len() * ratio)));
    }
    matched.sort_unstable_by_key(|example: &Example| example.account);
    matched
}
