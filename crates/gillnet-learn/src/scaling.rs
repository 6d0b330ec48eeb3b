//! Min-max scaling.

use serde::{Deserialize, Serialize};

use crate::Matrix;

/// Maps each column's training range to 0..1. Later values outside that range fall outside 0..1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MinMax {
    /// The least value and the range of each column.
    columns: Vec<(f32, f32)>,
}

impl MinMax {
    pub fn fit(matrix: &Matrix) -> Self {
        let mut bounds = vec![(f32::NAN, f32::NAN); matrix.width()];
        for row in matrix.rows() {
            bounds
                .iter_mut()
                .zip(row)
                .for_each(|((low, high), &value)| (*low, *high) = (low.min(value), high.max(value)));
        }
        let range =
            |(low, high): (f32, f32)| (if low.is_nan() { 0.0 } else { low }, if high > low { high - low } else { 1.0 });
        Self { columns: bounds.into_iter().map(range).collect() }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn apply(&self, mut matrix: Matrix) -> Matrix {
        for row in matrix.rows_mut() {
            for (value, (low, range)) in row.iter_mut().zip(&self.columns) {
                *value = ((*value - low) / range).clamp(f32::MIN, f32::MAX);
            }
        }
        matrix
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scales_by_the_training_range_and_keeps_missing_values() {
        let scaling = MinMax::fit(&Matrix::new(vec![2.0, 7.0, f32::NAN, 6.0, 7.0, f32::NAN], 3));
        let scaled = scaling.apply(Matrix::new(vec![3.0, 7.0, 1.0, 10.0, 8.0, f32::NAN], 3));
        assert_eq!(scaled.values()[..5], [0.25, 0.0, 1.0, 2.0, 1.0]);
        assert!(scaled.values()[5].is_nan());
    }
}
