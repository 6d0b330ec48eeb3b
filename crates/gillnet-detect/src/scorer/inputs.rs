//! Joins feature sets into the matrix that a model reads, and keeps saved models to the same columns.

use gillnet_features::{Feature, Topic, Values};
use gillnet_learn::{Matrix, SymmetricTrees};
use hashbrown::HashMap;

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

/// Finds the saved columns by name, so that a model outlives additions to its feature sets.
pub(super) fn load_symmetric<'a>(
    parts: &Parts,
    columns: impl IntoIterator<Item = &'a (Feature, Topic)>,
) -> Result<SymmetricTrees, Error> {
    let (trees, saved): (SymmetricTrees, Vec<String>) = (parts.json("trees")?, parts.json("columns")?);
    trees.check().map_err(Error::damaged)?;
    check_width(trees.width(), saved.len())?;
    let known: HashMap<&str, u32> = columns.into_iter().map(|(feature, _)| feature.name.as_str()).zip(0..).collect();
    let place = |name: &String| known.get(name.as_str()).copied().ok_or_else(|| Error::UnknownFeature(name.clone()));
    Ok(trees.with_columns_at(&saved.iter().map(place).collect::<Result<Vec<_>, _>>()?, known.len()))
}

/// Refuses a saved model whose columns are not the ones that this program computes.
pub(super) fn check_width(saved: usize, computed: usize) -> Result<(), Error> {
    if saved == computed { Ok(()) } else { Err(Error::damaged(format!("it reads {saved} columns, not {computed}"))) }
}
