//! A stretch of a walk, with repeats merged: its distinct rows, and how often each is in the window of each other.

use std::ops::Range;

use pulp::Simd;
use rand::Rng;

use super::model::INPUT;
use crate::random::Random;

const RECENT_BITS: u32 = 12;
/// The lane numbers of the widest vector.
const LANE_NUMBERS: [f32; 16] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

pub(super) struct Batch<S: Simd> {
    /// The distinct rows of the walk, which are both inputs and outputs, then the negatives, which are outputs.
    pub(super) rows: Vec<u32>,
    pub(super) distinct: usize,
    /// For each distinct row as the centre, `width()` vectors that count each distinct row as its context.
    pub(super) pairs: Vec<S::f32s>,
    /// The place in `rows` of the last row with each hash. A collision splits a row in two, which does no harm.
    recent: Box<[u16; 1 << RECENT_BITS]>,
    places: Vec<u16>,
    windows: Vec<Range<usize>>,
    running: Vec<S::f32s>,
}

impl<S: Simd> Batch<S> {
    pub(super) fn new() -> Self {
        Self {
            rows: Vec::new(),
            distinct: 0,
            pairs: Vec::new(),
            recent: Box::new([0; _]),
            places: Vec::new(),
            windows: Vec::new(),
            running: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.distinct.div_ceil(S::F32_LANES)
    }

    /// `width()` in floats.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.width() * S::F32_LANES
    }

    /// The inputs or the outputs.
    #[inline(always)]
    pub(super) fn side(&self, side: usize) -> &[u32] {
        if side == INPUT { &self.rows[..self.distinct] } else { &self.rows }
    }

    /// Counts the contexts of `tokens[centres]`, each within its own random window of 1 to `window`.
    #[inline(always)]
    pub(super) fn fill(&mut self, simd: S, tokens: &[u32], centres: Range<usize>, window: usize, random: &mut Random) {
        self.merge(tokens);
        self.windows.clear();
        self.windows.extend(centres.clone().map(|centre| {
            let reach = 1 + ((u64::from(random.next_u32()) * window as u64) >> 32) as usize;
            centre.saturating_sub(reach)..(centre + reach + 1).min(tokens.len())
        }));

        // A window's counts are a difference of running counts, so the cost does not grow with the window.
        let (width, zero, one) = (self.width(), simd.splat_f32s(0.0), simd.splat_f32s(1.0));
        self.pairs.clear();
        self.pairs.resize(self.distinct * width, zero);
        self.running.resize(tokens.len() + 1, zero);
        let (pairs, running) = (&mut self.pairs[..], &mut self.running[..]);
        let lanes: S::f32s = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&LANE_NUMBERS[..S::F32_LANES]));
        for column in 0..width {
            let counted = simd.add_f32s(lanes, simd.splat_f32s((column * S::F32_LANES) as f32));
            let mut count = zero;
            for (after, &place) in running[1..].iter_mut().zip(&self.places) {
                let is_here = simd.equal_f32s(counted, simd.splat_f32s(place.into()));
                count = simd.add_f32s(count, simd.select_f32s(is_here, one, zero));
                *after = count;
            }
            for (centre, window) in centres.clone().zip(&self.windows) {
                let before = simd.sub_f32s(running[centre], running[window.start]);
                let after = simd.sub_f32s(running[window.end], running[centre + 1]);
                let pair = &mut pairs[usize::from(self.places[centre]) * width + column];
                *pair = simd.add_f32s(*pair, simd.add_f32s(before, after));
            }
        }
    }

    #[inline(always)]
    fn merge(&mut self, tokens: &[u32]) {
        self.rows.resize(tokens.len(), 0);
        self.places.resize(tokens.len(), 0);
        let (rows, mut distinct) = (&mut self.rows[..], 0);
        for (&row, place) in tokens.iter().zip(&mut self.places) {
            let recent = &mut self.recent[(row.wrapping_mul(0x9E37_79B1) >> (32 - RECENT_BITS)) as usize];
            rows[distinct] = row;
            let guess = usize::from(*recent).min(distinct);
            let found = std::hint::select_unpredictable(rows[guess] == row, guess, distinct);
            (*recent, *place) = (found as u16, found as u16);
            distinct += usize::from(found == distinct);
        }
        self.rows.truncate(distinct);
        self.distinct = distinct;
    }
}
