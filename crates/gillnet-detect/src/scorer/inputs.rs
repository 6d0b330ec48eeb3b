//! Joins feature sets into the matrix that a model reads.

use gillnet_features::{Feature, Values};
use gillnet_learn::Matrix;

use crate::Error;

/// Accounts scored at once: wide rows for millions of accounts would not fit in memory.
pub(super) const BATCH: usize = 32_768;

pub(crate) fn matrix(sets: &[Values], rows: usize) -> Matrix {
    let width = sets.iter().map(|set| set.features.len()).sum();
    let mut values = Vec::with_capacity(rows * width);
    for row in 0..rows {
        sets.iter().for_each(|set| set.append_row(row, &mut values));
    }
    Matrix::new(values, width)
}

pub(super) fn names<'a>(features: impl IntoIterator<Item = &'a Feature>) -> Vec<&'a str> {
    features.into_iter().map(|feature| feature.name.as_str()).collect()
}

/// Refuses a saved model whose columns are not the ones that this program computes.
pub(super) fn check_width(saved: usize, computed: usize) -> Result<(), Error> {
    if saved == computed { Ok(()) } else { Err(Error::damaged(format!("it reads {saved} columns, not {computed}"))) }
}
