//! A one-class SVM with a Gaussian kernel: a boundary drawn around the positives alone.

use linfa::prelude::{DatasetBase, Fit, Pr};
use linfa_svm::Svm;
use ndarray::{Array1, ArrayView2};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::metrics::Ranking;
use crate::{Error, Matrix, sigmoid};

/// The solver holds the whole kernel matrix, so larger classes are sampled.
const MOST_ROWS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneClassSvm {
    /// The mean training row. Only the direction from it counts: in an embedding, length mostly tells how often a
    /// node was visited, and a boundary around the raw positives takes in every quiet negative.
    centre: Vec<f32>,
    boundary: Boundary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Boundary {
    /// Each support vector with its weight.
    support: Vec<(f32, Vec<f32>)>,
    /// The kernel is `exp(-distance² / reach)`.
    reach: f32,
    /// The weighted sum of kernels on the boundary.
    level: f32,
}

impl OneClassSvm {
    /// Fits the positives. The negatives only help to choose the kernel's reach and nu, on a held-out quarter.
    pub fn fit(matrix: &Matrix, positive: &[bool], seed: u64) -> Result<Self, Error> {
        let mean = |column: usize| matrix.rows().map(|row| row[column]).sum::<f32>() / matrix.height() as f32;
        let centre: Vec<f32> = (0..matrix.width()).map(mean).collect();
        let matrix = directions(matrix, &centre);
        let mut order: Vec<usize> = (0..positive.len()).collect();
        order.shuffle(&mut crate::random(seed, 0));
        let positives =
            |rows: &[usize]| matrix.select(rows.iter().copied().filter(|&row| positive[row]).take(MOST_ROWS));
        let (held_out, rest) = order.split_at((order.len() / 4).min(4 * MOST_ROWS));
        let (all, part, validation) = (positives(&order), positives(rest), matrix.select(held_out.iter().copied()));
        let pairs = all.rows().zip(all.rows().skip(1));
        let spread = (pairs.map(|(a, b)| squared_distance(a, b)).sum::<f32>() / all.height() as f32).max(1e-12);

        let choices: Vec<(f32, f32)> =
            [4.0, 1.0, 0.25].into_iter().flat_map(|reach| [0.1, 0.3, 0.5].map(|nu| (reach * spread, nu))).collect();
        let quality = |&(reach, nu): &(f32, f32)| {
            let scores = Boundary::solve(&part, reach, nu).map_or(Vec::new(), |svm| svm.predict(&validation));
            let ranking = Ranking::new(scores.into_iter().zip(held_out.iter().map(|&row| positive[row])));
            ranking.above(0.5).f1() + ranking.auc().max(0.0)
        };
        let qualities: Vec<f64> = choices.par_iter().map(quality).collect();
        let (reach, nu) =
            choices[(0..choices.len()).max_by(|&a, &b| qualities[a].total_cmp(&qualities[b])).unwrap_or(0)];
        Ok(Self { boundary: Boundary::solve(&all, reach, nu)?, centre })
    }

    pub fn width(&self) -> usize {
        self.centre.len()
    }

    /// Scores from 0 to 1, above 0.5 inside the boundary.
    pub fn predict(&self, matrix: &Matrix) -> Vec<f32> {
        self.boundary.predict(&directions(matrix, &self.centre))
    }
}

fn directions(matrix: &Matrix, centre: &[f32]) -> Matrix {
    let mut directions = matrix.clone();
    for row in directions.rows_mut() {
        let length = squared_distance(row, centre).sqrt().max(1e-12);
        row.iter_mut().zip(centre).for_each(|(value, centre)| *value = (*value - centre) / length);
    }
    directions
}

impl Boundary {
    fn solve(rows: &Matrix, reach: f32, nu: f32) -> Result<Self, Error> {
        let records =
            ArrayView2::from_shape((rows.height(), rows.width()), rows.values()).expect("whole rows").mapv(f64::from);
        let parameters =
            Svm::<f64, Pr>::params().nu_weight(nu.into()).gaussian_kernel(reach.into()).eps(1e-3).shrinking(false);
        let dataset = DatasetBase::new(records, Array1::from_elem(rows.height(), ()));
        let solved = (rows.height() > 0).then(|| parameters.fit(&dataset).ok()).flatten();
        let svm: Svm<f64, bool> = solved
            .filter(|svm| svm.rho.is_normal())
            .ok_or(Error::Invalid("the one-class SVM has too few distinct phishers to fit"))?;
        let support = svm.alpha.iter().zip(rows.rows()).filter(|&(&weight, _)| weight > 1e-9);
        Ok(Self {
            support: support.map(|(&weight, row)| (weight as f32, row.to_vec())).collect(),
            reach,
            level: svm.rho as f32,
        })
    }

    fn predict(&self, matrix: &Matrix) -> Vec<f32> {
        let score = |row: &[f32]| {
            let kernels = self
                .support
                .iter()
                .map(|(weight, vector)| weight * (-squared_distance(row, vector) / self.reach).exp());
            sigmoid((kernels.sum::<f32>() / self.level).ln())
        };
        matrix.values().par_chunks(matrix.width()).map(score).collect()
    }
}

/// Eight running sums, so that it becomes vector instructions.
fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.chunks(8).zip(b.chunks(8)) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += (a - b) * (a - b));
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn nu_bounds_the_share_left_outside_and_far_points_are_outside() {
        let mut random = crate::random(0, 0);
        let cloud = Matrix::new((0..600).map(|_| random.random::<f32>() + random.random::<f32>()).collect(), 3);
        let svm = Boundary::solve(&cloud, 1.0, 0.3).unwrap();
        let outside = svm.predict(&cloud).iter().filter(|&&score| score < 0.5).count();
        assert!((52..=68).contains(&outside), "{outside} of 200");
        let scores = svm.predict(&Matrix::new(vec![1.0, 1.0, 1.0, 3.0, 3.0, 3.0], 3));
        assert!(scores[0] > 0.5 && scores[1] < 0.01, "{scores:?}");
    }
}
