//! From start nodes to gradient steps: walk, drop frequent tokens, merge into batches, draw negatives, step.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};
use rand::Rng;

use super::batch::Batch;
use super::corpus::{Corpus, Token};
use super::kernel::TILE;
use super::model::{INPUT, Model, OUTPUT};
use super::step::Step;
use crate::random::Random;

/// The most centre tokens in a batch. The work for each grows with their number, so longer walks are cut up.
const SPAN: usize = 48;

pub(super) struct Trainer<'a> {
    pub(super) arch: Arch,
    pub(super) corpus: &'a Corpus<'a>,
    pub(super) model: &'a Model<'a>,
    /// Each node's token.
    pub(super) tokens: &'a [Token],
    /// The trained rows that this trainer may touch. It drops the tokens of the others.
    pub(super) own: Range<u32>,
    /// Turns 64 random bits into the row of a negative.
    pub(super) noise: &'a (dyn Fn(u64) -> u32 + Sync),
}

impl Trainer<'_> {
    /// Trains on one walk from each start.
    pub(super) fn train(&self, pass: usize, starts: &[u32], rate: f32, mut random: Random) {
        let mut walks = Vec::new();
        self.corpus.walk(pass, starts, &mut random, &mut walks);
        self.arch.dispatch(Task { trainer: self, walks: &mut walks, rate, random });
    }

    /// Overwrites the start of `walk` with the rows of the tokens that are kept.
    #[inline(always)]
    fn subsample<'w>(&self, walk: &'w mut [u32], random: &mut Random) -> &'w [u32] {
        let mut kept = 0;
        for at in 0..walk.len() {
            let Token { row, keep } = self.tokens[walk[at] as usize];
            walk[kept] = row;
            kept += usize::from((random.next_u32() <= keep) & (self.own.contains(&row) | !self.model.is_trained(row)));
        }
        &walk[..kept]
    }
}

/// The lanes of f32 in a vector of `arch`.
pub(super) fn lanes(arch: Arch) -> usize {
    struct Lanes;
    impl WithSimd for Lanes {
        type Output = usize;
        fn with_simd<S: Simd>(self, _: S) -> usize {
            S::F32_LANES
        }
    }
    arch.dispatch(Lanes)
}

struct Task<'a> {
    trainer: &'a Trainer<'a>,
    walks: &'a mut [u32],
    rate: f32,
    random: Random,
}

impl WithSimd for Task<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { trainer, walks, rate, mut random } = self;
        let (model, settings) = (trainer.model, trainer.corpus.settings);
        let mut stretches = Vec::new();
        for walk in walks.chunks_exact_mut(settings.length) {
            let tokens = trainer.subsample(walk, &mut random);
            if tokens.len() > 1 {
                stretches.extend(cut(tokens, settings.window));
            }
        }

        // Each batch is prepared one turn early, so that its rows can be fetched during the step before it.
        let (mut step, mut current, mut next) = (Step::new(model), Batch::new(), Batch::new());
        for turn in 0..=stretches.len() {
            step.ahead.rows.clear();
            if let Some((tokens, centres)) = stretches.get(turn) {
                next.fill(simd, tokens, centres.clone(), settings.window, &mut random);
                let outputs = (next.distinct + 5).next_multiple_of(TILE);
                next.rows.resize_with(outputs, || (trainer.noise)(random.next_u64()));
                for (side, rows) in [(OUTPUT, &next.rows[..]), (INPUT, &next.rows[..next.distinct])] {
                    step.ahead.rows.extend(rows.iter().map(|&row| model.addresses(side, row)));
                }
            }
            if turn > 0 {
                step.apply(simd, model, &current, settings.negatives as f32, rate);
            }
            std::mem::swap(&mut current, &mut next);
        }
    }
}

/// Even stretches of a walk: the tokens of each, with a window's margin, and which of them are its centres.
fn cut(tokens: &[u32], window: usize) -> impl Iterator<Item = (&[u32], Range<usize>)> {
    let span = tokens.len().div_ceil(tokens.len().div_ceil(SPAN));
    (0..tokens.len()).step_by(span).map(move |start| {
        let (first, end) = (start.saturating_sub(window), (start + span).min(tokens.len()));
        (&tokens[first..(end + window).min(tokens.len())], start - first..end - first)
    })
}
