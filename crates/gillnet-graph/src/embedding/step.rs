//! One gradient step on a whole batch.
//!
//! A merged pair can count hundreds of times. Taken one at a time, those steps would shrink as the pair was learnt;
//! taken at once they would overshoot. So each row's step is divided by `1 + DAMPING * load`, where the load,
//! `Σ |gradient| |other row|²`, is how far the undamped step could move the row's scores.
//!
//! Most rows are already nearly right. A row whose errors sum to a share `p` of `least_error` is updated with chance
//! `p`, with its gradient times `1 / p`: the same gradient on average, for a fraction of the work.

use pulp::Simd;
use rand::{Rng, RngExt};

use super::batch::Batch;
use super::kernel::{self, Lookahead, Panel, TILE, Term};
use super::model::{INPUT, Model, OUTPUT};
use super::row::Packed;
use super::select::for_each_where;
use crate::random::Random;

/// For inputs, then outputs. Inputs are held back more, as a step on them carries the noise of only a few negatives.
pub(super) const DAMPING: [f32; 2] = [0.2, 0.02];

#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) rate: f32,
    /// The weight of noise against each true pair, which is spread evenly over the batch's negatives.
    pub(super) negatives: f32,
    pub(super) least_error: f32,
}

pub(super) struct Step<S: Simd> {
    panels: [Panel<S>; 2],
    spare: Vec<Packed<S>>,
    /// For each output, `batch.width()` vectors over the inputs: first the scores, then the errors.
    errors: Vec<S::f32s>,
    /// For each row of each side, the sum of the sizes of its errors.
    sizes: [Vec<S::f32s>; 2],
    /// The same, with each weighted by the other row's squared length.
    loads: [Vec<S::f32s>; 2],
    /// How often each input is a context.
    contexts: Vec<S::f32s>,
    wanted: Vec<usize>,
    /// The places of the rows to update, each with the factor of its errors.
    chosen: Vec<(usize, f32)>,
    terms: Vec<Term>,
    ahead: Lookahead,
}

impl<S: Simd> Step<S> {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            panels: [(); 2].map(|()| Panel::new(model.blocks::<S>())),
            spare: Vec::new(),
            errors: Vec::new(),
            sizes: Default::default(),
            loads: Default::default(),
            contexts: Vec::new(),
            wanted: Vec::new(),
            chosen: Vec::new(),
            terms: Vec::new(),
            ahead: Lookahead::default(),
        }
    }

    /// Has the rows of `next` fetched during the coming step.
    #[inline(always)]
    pub(super) fn expect(&mut self, model: &Model, next: &Batch<S>) {
        self.ahead.rows.clear();
        self.ahead.rows.extend(next.rows.iter().map(|&row| model.addresses(OUTPUT, row)));
        self.ahead.rows.extend(next.rows.iter().take(next.distinct).map(|&row| model.addresses(INPUT, row)));
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, simd: S, model: &Model, batch: &Batch<S>, pace: Pace, random: &mut Random) {
        for side in [INPUT, OUTPUT] {
            self.panels[side].reset(batch.side(side).len());
            for &row in batch.side(side) {
                self.panels[side].push(simd, model.read(side, row, &mut self.spare));
            }
        }
        self.score(simd, model, batch);
        self.find_errors(simd, batch, pace.negatives);
        for side in [INPUT, OUTPUT] {
            self.choose(model, batch, side, pace, random);
            self.update(simd, model, batch, side, random);
        }
    }

    /// Scores each tile of outputs against the inputs that any of them is paired with, unless all are frozen.
    #[inline(always)]
    fn score(&mut self, simd: S, model: &Model, batch: &Batch<S>) {
        refill(simd, &mut self.errors, batch.rows.len() * batch.width());
        let (stride, inputs) = (batch.stride(), batch.side(INPUT));
        let pairs: &[f32] = bytemuck::cast_slice(&batch.pairs);
        let scores: &mut [f32] = bytemuck::cast_slice_mut(&mut self.errors);
        for (first, outputs) in (0..).step_by(TILE).zip(batch.rows.as_chunks::<TILE>().0) {
            let has_negative = first + TILE > inputs.len();
            let any_trained = outputs.iter().any(|&row| model.is_trained(row));
            let pairs = |output: usize| &pairs[output.min(inputs.len() - 1) * stride..][..inputs.len()];
            let (a, b, c) = (pairs(first), pairs(first + 1), pairs(first + 2));
            let is_wanted = |input: usize| {
                let paired = has_negative | (a[input].to_bits() | b[input].to_bits() | c[input].to_bits() != 0);
                paired & (any_trained | model.is_trained(inputs[input]))
            };
            self.wanted.clear();
            for_each_where(inputs.len(), is_wanted, |input| self.wanted.push(input));
            let scores = &mut scores[first * stride..];
            kernel::score(simd, &self.panels, (&self.wanted, first), scores, stride, &mut self.ahead);
        }
    }

    /// Turns each score into its pair's weight times its label less its prediction, and sums the sizes and loads.
    #[inline(always)]
    fn find_errors(&mut self, simd: S, batch: &Batch<S>, negatives: f32) {
        let (width, zero) = (batch.width(), simd.splat_f32s(0.0));
        let noise_share = simd.splat_f32s(-negatives / (batch.rows.len() - batch.distinct) as f32);
        let [inputs, outputs] = &mut self.panels;
        inputs.norms.resize(batch.stride(), 0.0);
        let ([input_sizes, output_sizes], [input_loads, output_loads]) = (&mut self.sizes, &mut self.loads);
        let contexts = refill(simd, &mut self.contexts, width);
        let (input_sizes, input_loads) = (refill(simd, input_sizes, width), refill(simd, input_loads, width));
        let tall = batch.rows.len().div_ceil(S::F32_LANES);
        let output_sizes: &mut [f32] = bytemuck::cast_slice_mut(refill(simd, output_sizes, tall));
        let output_loads: &mut [f32] = bytemuck::cast_slice_mut(refill(simd, output_loads, tall));
        for (output, errors) in self.errors.chunks_exact_mut(width).enumerate() {
            let (pairs, norm) = (batch.pairs.get(output * width..(output + 1) * width), outputs.norms[output]);
            let (mut sizes, mut loads) = (zero, zero);
            for (column, norms) in (0..width).zip(inputs.norms.chunks_exact(S::F32_LANES)) {
                let (weight, against) = if let Some(pairs) = pairs {
                    contexts[column] = simd.add_f32s(contexts[column], pairs[column]);
                    (pairs[column], simd.neg_f32s(errors[column]))
                } else {
                    (simd.mul_f32s(contexts[column], noise_share), errors[column])
                };
                errors[column] = simd.mul_f32s(weight, kernel::sigmoid(simd, against));
                let size = simd.abs_f32s(errors[column]);
                input_sizes[column] = simd.add_f32s(input_sizes[column], size);
                input_loads[column] = simd.mul_add_e_f32s(size, simd.splat_f32s(norm), input_loads[column]);
                sizes = simd.add_f32s(sizes, size);
                loads = simd.mul_add_e_f32s(size, bytemuck::pod_read_unaligned(bytemuck::cast_slice(norms)), loads);
            }
            (output_sizes[output], output_loads[output]) = (simd.reduce_sum_f32s(sizes), simd.reduce_sum_f32s(loads));
        }
    }

    #[inline(always)]
    fn choose(&mut self, model: &Model, batch: &Batch<S>, side: usize, pace: Pace, random: &mut Random) {
        let sizes: &[f32] = bytemuck::cast_slice(&self.sizes[side]);
        let loads: &[f32] = bytemuck::cast_slice(&self.loads[side]);
        let (rows, damping) = (batch.side(side), DAMPING[side]);
        let chance = |place: usize| sizes[place] / sizes[place].max(pace.least_error);
        self.chosen.clear();
        for_each_where(
            rows.len(),
            |place| model.is_trained(rows[place]) & (random.random::<f32>() < chance(place)),
            |place| self.chosen.push((place, pace.rate / (chance(place) + damping * pace.rate * loads[place]))),
        );
    }

    #[inline(always)]
    fn update(&mut self, simd: S, model: &Model, batch: &Batch<S>, side: usize, random: &mut Random) {
        let (sources, own_stride, source_stride) = if side == INPUT {
            (&self.panels[OUTPUT], 1, batch.stride())
        } else {
            (&self.panels[INPUT], batch.stride(), 1)
        };
        let errors: &[f32] = bytemuck::cast_slice(&self.errors);
        for tile in self.chosen.chunks(TILE) {
            let (a, b, c) = (tile[0], tile[tile.len() / 2], tile[tile.len() - 1]);
            let error = |place: usize, source: usize| errors[place * own_stride + source * source_stride];
            let matters = |source| {
                error(a.0, source).to_bits() | error(b.0, source).to_bits() | error(c.0, source).to_bits() != 0
            };
            self.terms.clear();
            for_each_where(sources.len(), matters, |source| {
                let weight = |(place, factor): (usize, f32)| factor * error(place, source);
                self.terms.push(Term { source: source as u32, weights: [weight(a), weight(b), weight(c)] });
            });
            let row = |(place, _): (usize, f32)| model.row::<S>(side, batch.rows[place]);
            let (terms, dither, ahead) = (&self.terms[..], random.next_u32() as u16, &mut self.ahead);
            match tile.len() {
                1 => kernel::add_rows(simd, [row(a)], terms, sources, dither, ahead),
                2 => kernel::add_rows(simd, [row(a), row(b)], terms, sources, dither, ahead),
                _ => kernel::add_rows(simd, [row(a), row(b), row(c)], terms, sources, dither, ahead),
            }
        }
    }
}

/// Makes `vectors` this many zeros.
#[inline(always)]
fn refill<S: Simd>(simd: S, vectors: &mut Vec<S::f32s>, len: usize) -> &mut [S::f32s] {
    vectors.clear();
    vectors.resize(len, simd.splat_f32s(0.0));
    &mut vectors[..len]
}
