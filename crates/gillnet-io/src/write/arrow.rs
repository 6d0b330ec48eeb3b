//! A table as Arrow record batches.

use arrow_array::RecordBatch;
use rayon::prelude::*;

use super::Table;

/// Small enough that the rows of a wide table stay in the cache from one column to the next.
const BATCH_CELLS: usize = 1 << 18;
const FEWEST_ROWS: usize = 1 << 12;

/// At least one, so that a table without rows still has its columns.
pub type Batches = Vec<RecordBatch>;

impl Table<'_> {
    /// # Panics
    /// If it has no column.
    pub fn to_arrow(&self) -> Batches {
        let height = (BATCH_CELLS / self.columns.len()).max(FEWEST_ROWS);
        let batch = |first: usize| {
            let rows = first..self.rows.min(first + height);
            let columns = self.columns.iter().map(|(name, values)| (name, values.array(rows.clone()), true));
            RecordBatch::try_from_iter_with_nullable(columns).expect("the columns have one length")
        };
        (0..self.rows.max(1)).into_par_iter().step_by(height).map(batch).collect()
    }
}
