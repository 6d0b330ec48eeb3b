//! Layer normalisation: each row is brought to mean 0 and variance 1, then scaled and shifted.

use rayon::prelude::*;

use super::lanes::{add, add_scaled, dot, sum, vectorised};
use super::matrix::sum_tasks;
use super::{Kernel, Matrix, Operands, Output, Slopes, View, Wanted};

const EPSILON: f32 = 1e-5;

/// Its weights are the gains, then the biases.
pub(crate) struct LayerNorm;

/// The mean, and one over the deviation.
#[inline(always)]
fn moments(row: &[f32]) -> (f32, f32) {
    let mean = sum([row], |[x]| x) / row.len() as f32;
    let variance = sum([row], |[x]| (x - mean) * (x - mean)) / row.len() as f32;
    (mean, (variance + EPSILON).sqrt().recip())
}

impl Kernel for LayerNorm {
    fn forward(&self, Operands { rows, weights, pool, .. }: Operands) -> Output {
        let (gains, biases) = weights.split_at(rows.width);
        let mut output = pool.matrix(rows.rows, rows.width);
        output.tasks().for_each(|(task, values)| {
            vectorised(
                #[inline(always)]
                || {
                    for (row, out) in task.zip(values.chunks_exact_mut(rows.width)) {
                        let (mean, scale) = moments(rows.row(row));
                        out.copy_from_slice(biases);
                        add(out, [rows.row(row), gains], |[x, gain]| (x - mean) * scale * gain);
                    }
                },
            );
        });
        Output { rows: output, notes: None }
    }

    fn backward(&self, operands: Operands, _: View, _: Option<Matrix>, mut slope: Matrix, wanted: Wanted) -> Slopes {
        let Operands { rows, weights, .. } = operands;
        let gains = &weights[..rows.width];
        let parts = slope.tasks().map(|(task, slopes)| {
            vectorised(
                #[inline(always)]
                || {
                    let mut weight_slopes = vec![0.0; weights.len()];
                    let (gain_slopes, bias_slopes) = weight_slopes.split_at_mut(rows.width);
                    for (row, slopes) in task.zip(slopes.chunks_exact_mut(rows.width)) {
                        let row = rows.row(row);
                        let (mean, scale) = moments(row);
                        add(gain_slopes, [slopes, row], |[slope, x]| slope * (x - mean) * scale);
                        add_scaled(bias_slopes, 1.0, slopes);
                        // The parts of the slope that would only move the mean or the variance come to nothing.
                        let shift = dot(slopes, gains) / row.len() as f32;
                        let stretch = sum([slopes, gains, row], |[slope, gain, x]| slope * gain * (x - mean));
                        let stretch = stretch * scale * scale / row.len() as f32;
                        for ((slope, gain), x) in slopes.iter_mut().zip(gains).zip(row) {
                            *slope = scale * (*slope * gain - shift - (x - mean) * stretch);
                        }
                    }
                    weight_slopes
                },
            )
        });
        Slopes { weights: sum_tasks(weights.len(), parts), rows: wanted.rows.then_some(slope), links: None }
    }
}
