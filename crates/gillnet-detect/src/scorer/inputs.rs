//! Joins feature sets into the matrix that a model reads, and keeps saved models to the same columns.

use gillnet_features::{Feature, Topic, Values};
use gillnet_learn::{Matrix, SymmetricTrees};

use crate::Error;
use crate::model::Parts;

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

pub(super) fn save_symmetric<'a>(
    parts: &mut Parts,
    trees: &SymmetricTrees,
    columns: impl IntoIterator<Item = &'a (Feature, Topic)>,
) {
    parts.put_json("columns", &columns.into_iter().map(|(feature, _)| &feature.name).collect::<Vec<_>>());
    parts.put_json("trees", trees);
}

pub(super) fn load_symmetric(parts: &Parts, width: usize) -> Result<SymmetricTrees, Error> {
    let trees: SymmetricTrees = parts.json("trees")?;
    trees.check().map_err(Error::damaged)?;
    check_width(trees.width(), width)?;
    Ok(trees)
}

/// Refuses a saved model whose columns are not the ones that this program computes.
pub(super) fn check_width(saved: usize, computed: usize) -> Result<(), Error> {
    if saved == computed { Ok(()) } else { Err(Error::damaged(format!("it reads {saved} columns, not {computed}"))) }
}
