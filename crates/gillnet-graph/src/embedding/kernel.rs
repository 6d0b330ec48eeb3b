//! The small matrix products that are nearly all of training, written once for every vector width.
//!
//! A tile keeps 12 sums in registers, which leaves room for the operands among AVX2's 16.

use std::ops::Range;

use pulp::Simd;

use super::row::{BLOCK, Block, Row};
use crate::prefetch::prefetch;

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
            let (copy, values) = (&mut data[block * self.rows], row.get(simd, block));
            for vector in 0..BLOCK {
                let value = values[vector];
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

/// Sets `scores[o * stride + input]` to the dot product of each `wanted` input with output `first + o` of a tile.
#[inline(always)]
pub(super) fn score<S: Simd>(
    simd: S,
    panels: &[Panel<S>; 2],
    (wanted, first): (&[usize], usize),
    scores: &mut [f32],
    stride: usize,
    ahead: &mut Lookahead,
) {
    let (fours, rest) = wanted.as_chunks::<4>();
    for &four in fours {
        ahead.fetch(8);
        score_tile(simd, panels, (four, first), scores, stride);
    }
    ahead.fetch(8);
    match *rest {
        [a, b, c] => score_tile(simd, panels, ([a, b, c], first), scores, stride),
        [a, b] => score_tile(simd, panels, ([a, b], first), scores, stride),
        [a] => score_tile(simd, panels, ([a], first), scores, stride),
        _ => {}
    }
}

#[inline(always)]
fn score_tile<S: Simd, const INPUTS: usize>(
    simd: S,
    [inputs, outputs]: &[Panel<S>; 2],
    (wanted, first): ([usize; INPUTS], usize),
    scores: &mut [f32],
    stride: usize,
) {
    let mut sums = [[simd.splat_f32s(0.0); INPUTS]; TILE];
    for block in 0..inputs.blocks {
        let (inputs, outputs) = (inputs.block(block), &outputs.block(block)[first..][..TILE]);
        for vector in 0..BLOCK {
            for i in 0..INPUTS {
                for o in 0..TILE {
                    sums[o][i] = simd.mul_add_e_f32s(inputs[wanted[i]][vector], outputs[o][vector], sums[o][i]);
                }
            }
        }
    }
    for (o, sums) in sums.into_iter().enumerate() {
        for (input, sum) in wanted.into_iter().zip(sums) {
            scores[o * stride + input] = simd.reduce_sum_f32s(sum);
        }
    }
}

/// A source row, and its weight for each target of a tile.
pub(super) struct Term {
    pub(super) source: u32,
    pub(super) weights: [f32; TILE],
}

/// Adds to each of `targets` its own weighted sum of rows of `sources`.
#[inline(always)]
pub(super) fn add_rows<S: Simd, const TARGETS: usize>(
    simd: S,
    targets: [Row<S>; TARGETS],
    terms: &[Term],
    sources: &Panel<S>,
    dither: u16,
    ahead: &mut Lookahead,
) {
    for block in 0..sources.blocks {
        ahead.fetch(2);
        let mut sums = [[simd.splat_f32s(0.0); BLOCK]; TARGETS];
        let sources = sources.block(block);
        for term in terms {
            let source = &sources[term.source as usize];
            for vector in 0..BLOCK {
                for (sums, &weight) in sums.iter_mut().zip(&term.weights) {
                    sums[vector] = simd.mul_add_e_f32s(simd.splat_f32s(weight), source[vector], sums[vector]);
                }
            }
        }
        for target in 0..TARGETS {
            targets[target].add(simd, block, sums[target], dither);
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
