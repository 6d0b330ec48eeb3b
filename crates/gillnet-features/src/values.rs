//! A feature set's numbers for some accounts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gillnet_ledger::AccountId;
use rayon::prelude::*;

use crate::feature::{Definition, described};
use crate::{Feature, Monitor, Topic};

/// Accounts between two reports of progress.
const RUN: usize = 256;

/// Row-major, one row an account; NaN is missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Numbers {
    /// Sums and times, which need more than seven digits.
    Double(Vec<f64>),
    /// The wide sets.
    Single(Vec<f32>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    pub features: Vec<Feature>,
    pub numbers: Numbers,
}

impl Values {
    pub(crate) fn compute<S>(
        accounts: &[AccountId],
        definitions: &[Definition<S>],
        summarise: impl Fn(AccountId) -> S + Sync,
    ) -> Self {
        let mut numbers = vec![0.0; accounts.len() * definitions.len()];
        numbers.par_chunks_mut(definitions.len()).zip(accounts).for_each(|(row, &account)| {
            let summary = summarise(account);
            row.iter_mut().zip(definitions).for_each(|(value, definition)| *value = definition.3(&summary));
        });
        Self { features: described(definitions), numbers: Numbers::Double(numbers) }
    }

    /// Replaces one row of values that [`Self::compute`] made from the same definitions.
    pub(crate) fn put<S>(&mut self, row: usize, definitions: &[Definition<S>], summary: &S) {
        let Numbers::Double(numbers) = &mut self.numbers else { unreachable!("computed values are doubles") };
        let cells = numbers[row * definitions.len()..].iter_mut();
        cells.zip(definitions).for_each(|(value, definition)| *value = definition.3(summary));
    }

    pub(crate) fn measure(
        monitor: &Monitor,
        catalogue: &[(Feature, Topic)],
        accounts: &[AccountId],
        measure: impl Fn(AccountId, &mut Vec<f32>) + Sync,
    ) -> Self {
        let mut numbers = vec![0.0; accounts.len() * catalogue.len()];
        let done = AtomicU64::new(0);
        numbers.par_chunks_mut(RUN * catalogue.len()).zip(accounts.par_chunks(RUN)).for_each(|(rows, run)| {
            let mut measured = Vec::with_capacity(rows.len());
            run.iter().for_each(|&account| measure(account, &mut measured));
            rows.copy_from_slice(&measured);
            monitor.advance(done.fetch_add(run.len() as u64, Relaxed), accounts.len() as u64);
        });
        Self {
            features: catalogue.iter().map(|(feature, _)| feature.clone()).collect(),
            numbers: Numbers::Single(numbers),
        }
    }

    /// Adds one account's row to `out`, as models read it.
    pub fn append_row(&self, row: usize, out: &mut Vec<f32>) {
        let cells = row * self.features.len()..(row + 1) * self.features.len();
        match &self.numbers {
            Numbers::Double(numbers) => out.extend(numbers[cells].iter().map(|&value| value as f32)),
            Numbers::Single(numbers) => out.extend_from_slice(&numbers[cells]),
        }
    }
}
