//! The end of a layer: bias, ReLU and dropout, applied while the rows are still in cache.

use rayon::prelude::*;

use super::lanes::{add_scaled, vectorised};
use super::matrix::sum_tasks;
use super::{Matrix, View};

#[derive(Clone, Copy)]
pub(crate) enum Activation {
    Identity,
    /// The mask is a hash of the seed and each value's place, so threads change nothing.
    Relu {
        dropout: f32,
        seed: u32,
    },
}

impl Activation {
    /// Finishes whole rows, the first of them `first_row` of the output. An empty `bias` is none.
    #[inline(always)]
    pub(super) fn apply(self, values: &mut [f32], first_row: usize, width: usize, bias: &[f32]) {
        if !bias.is_empty() {
            for row in values.chunks_exact_mut(width) {
                add_scaled(row, 1.0, bias);
            }
        }
        if let Self::Relu { dropout, seed } = self {
            let (threshold, scale) = ((f64::from(dropout) * 2f64.powi(32)) as u32, (1.0 - dropout).recip());
            let first = seed.wrapping_add((first_row * width) as u32);
            for (at, value) in values.iter_mut().enumerate() {
                let dropped = hash(first.wrapping_add(at as u32)) < threshold;
                *value = if dropped | (*value < 0.0) { 0.0 } else { *value * scale };
            }
        }
    }

    /// Takes `slope` back to before the bias, and gives the slope of the bias, which has `biases` values.
    pub(super) fn backward(self, output: View, slope: &mut Matrix, biases: usize) -> Vec<f32> {
        let width = slope.width;
        let parts = slope.tasks().map(|(rows, slopes)| {
            vectorised(
                #[inline(always)]
                || {
                    let mut bias = vec![0.0; biases];
                    for (row, slopes) in rows.zip(slopes.chunks_exact_mut(width)) {
                        if let Self::Relu { dropout, .. } = self {
                            let scale = (1.0 - dropout).recip();
                            for (slope, &value) in slopes.iter_mut().zip(output.row(row)) {
                                *slope *= if value > 0.0 { scale } else { 0.0 };
                            }
                        }
                        add_scaled(&mut bias, 1.0, slopes);
                    }
                    bias
                },
            )
        });
        sum_tasks(biases, parts)
    }
}

/// Two rounds of shift and multiply, with the constants of MurmurHash3's finaliser.
#[inline(always)]
fn hash(place: u32) -> u32 {
    let mixed = (place ^ place >> 16).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35)
}
