//! The small matrix products that are nearly all of training, written once for every vector width.
//!
//! A tile keeps 12 sums in registers, which leaves room for the operands among AVX2's 16.

use std::ops::Range;

use pulp::Simd;

use super::model::Row;
use crate::prefetch::prefetch;

/// Vectors in a block: the unit that rows are padded to and worked on in.
pub(super) const BLOCK: usize = 4;
pub(super) type Block<S> = [<S as Simd>::f32s; BLOCK];
/// Rows that are scored or updated together.
pub(super) const TILE: usize = 3;
const CACHE_LINE: usize = 64;

/// Private copies of some rows, with the same block of every row side by side.
pub(super) struct Panel<S: Simd> {
    data: Vec<Block<S>>,
    rows: usize,
    blocks: usize,
    /// Each row's squared length.
    pub(super) norms: Vec<f32>,
}

impl<S: Simd> Panel<S> {
    pub(super) fn new(blocks: usize) -> Self {
        Self { data: Vec::new(), rows: 0, blocks, norms: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(super) fn reset(&mut self, rows: usize) {
        self.rows = rows;
        self.norms.clear();
        if self.data.len() < rows * self.blocks {
            self.data.resize(rows * self.blocks, bytemuck::Zeroable::zeroed());
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, simd: S, row: Row<S>) {
        let mut squares = [simd.splat_f32s(0.0); BLOCK];
        let data = &mut self.data[self.norms.len()..];
        for block in 0..self.blocks {
            let copy = &mut data[block * self.rows];
            for vector in 0..BLOCK {
                let value = row.get(block, vector);
                copy[vector] = value;
                squares[vector] = simd.mul_add_e_f32s(value, value, squares[vector]);
            }
        }
        let sum = simd.add_f32s(simd.add_f32s(squares[0], squares[1]), simd.add_f32s(squares[2], squares[3]));
        self.norms.push(simd.reduce_sum_f32s(sum));
    }

    #[inline(always)]
    fn block(&self, block: usize) -> &[Block<S>] {
        &self.data[block * self.rows..][..self.rows]
    }
}

/// The memory that the next batch needs. It is fetched a little at a time, so that arithmetic hides the wait.
#[derive(Default)]
pub(super) struct Lookahead {
    pub(super) rows: Vec<Range<*const u8>>,
}

impl Lookahead {
    #[inline(always)]
    fn fetch(&mut self, lines: usize) {
        let Some(row) = self.rows.last_mut() else { return };
        for line in 0..lines {
            prefetch(row.start.wrapping_add(line * CACHE_LINE));
        }
        row.start = row.start.wrapping_add(lines * CACHE_LINE);
        if row.is_empty() {
            self.rows.pop();
        }
    }
}

/// Sets `scores[output * stride + input]` to the dot product of the two rows. There must be whole tiles of outputs.
#[inline(always)]
pub(super) fn score<S: Simd>(
    simd: S,
    [inputs, outputs]: &[Panel<S>; 2],
    scores: &mut [f32],
    stride: usize,
    ahead: &mut Lookahead,
) {
    for input in (0..inputs.rows).step_by(4) {
        for output in (0..outputs.rows).step_by(TILE) {
            ahead.fetch(8);
            let scores = &mut scores[output * stride + input..];
            match inputs.rows - input {
                1 => score_tile::<S, 1>(simd, (inputs, input), (outputs, output), scores, stride),
                2 => score_tile::<S, 2>(simd, (inputs, input), (outputs, output), scores, stride),
                3 => score_tile::<S, 3>(simd, (inputs, input), (outputs, output), scores, stride),
                _ => score_tile::<S, 4>(simd, (inputs, input), (outputs, output), scores, stride),
            }
        }
    }
}

#[inline(always)]
fn score_tile<S: Simd, const INPUTS: usize>(
    simd: S,
    (inputs, input): (&Panel<S>, usize),
    (outputs, output): (&Panel<S>, usize),
    scores: &mut [f32],
    stride: usize,
) {
    let mut sums = [[simd.splat_f32s(0.0); INPUTS]; TILE];
    for block in 0..inputs.blocks {
        let (inputs, outputs) = (&inputs.block(block)[input..][..INPUTS], &outputs.block(block)[output..][..TILE]);
        for vector in 0..BLOCK {
            for i in 0..INPUTS {
                for o in 0..TILE {
                    sums[o][i] = simd.mul_add_e_f32s(inputs[i][vector], outputs[o][vector], sums[o][i]);
                }
            }
        }
    }
    for o in 0..TILE {
        let scores = &mut scores[o * stride..][..INPUTS];
        for i in 0..INPUTS {
            scores[i] = simd.reduce_sum_f32s(sums[o][i]);
        }
    }
}

/// Adds to each of `targets` its own weighted sum of the rows of `sources`.
#[inline(always)]
pub(super) fn add_rows<S: Simd, const TARGETS: usize>(
    simd: S,
    targets: [Row<S>; TARGETS],
    weights: &[[f32; TILE]],
    sources: &Panel<S>,
    ahead: &mut Lookahead,
) {
    for block in 0..sources.blocks {
        ahead.fetch(4);
        let mut sums = [[simd.splat_f32s(0.0); BLOCK]; TARGETS];
        for (source, weights) in sources.block(block).iter().zip(weights) {
            for vector in 0..BLOCK {
                for target in 0..TARGETS {
                    let weight = simd.splat_f32s(weights[target]);
                    sums[target][vector] = simd.mul_add_e_f32s(weight, source[vector], sums[target][vector]);
                }
            }
        }
        for (row, sums) in targets.into_iter().zip(sums) {
            for (vector, sum) in sums.into_iter().enumerate() {
                row.set(block, vector, simd.add_f32s(row.get(block, vector), sum));
            }
        }
    }
}

/// `1 / (1 + exp(-x))`, with the exponential as a cubic raised to the 32nd power. The error is under 1e-4.
#[inline(always)]
pub(super) fn sigmoid<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let one = simd.splat_f32s(1.0);
    let x = simd.min_f32s(simd.max_f32s(x, simd.splat_f32s(-20.0)), simd.splat_f32s(20.0));
    let y = simd.mul_f32s(x, simd.splat_f32s(-1.0 / 32.0));
    let mut power = simd.mul_add_e_f32s(y, simd.splat_f32s(1.0 / 6.0), simd.splat_f32s(0.5));
    power = simd.mul_add_e_f32s(simd.mul_add_e_f32s(power, y, one), y, one);
    for _ in 0..5 {
        power = simd.mul_f32s(power, power);
    }
    simd.div_f32s(one, simd.add_f32s(one, power))
}
