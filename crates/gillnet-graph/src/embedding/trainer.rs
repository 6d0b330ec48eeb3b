//! From walks to gradient steps: drop frequent tokens, merge into batches, draw negatives, step.

use std::ops::Range;

use pulp::{Simd, WithSimd};
use rand::{Rng, SeedableRng};

use super::batch::Batch;
use super::corpus::{Corpus, Token};
use super::kernel::TILE;
use super::model::Model;
use super::noise::Noise;
use super::step::{Pace, Step};
use crate::prefetch::prefetch;
use crate::random::Random;

/// The most centre tokens in a batch. The work for each grows with their number, so longer walks are cut up.
const SPAN: usize = 48;
/// A batch shares about this many negatives over the number of walks: noise has less time to even out over few walks.
const NEGATIVES_PER_START: usize = 48;
/// As much error as this many wholly wrong pairs always earns a row an update.
const LEAST_ERROR: f32 = 8.0;
const DROPPED: u32 = u32::MAX;

pub(super) struct Trainer<'a> {
    pub(super) corpus: &'a Corpus<'a>,
    pub(super) model: &'a Model<'a>,
    /// Each node's token.
    pub(super) tokens: &'a [Token],
    /// The trained rows that this trainer may touch. It drops the tokens of the others.
    pub(super) own: Range<u32>,
    pub(super) noise: Noise<'a>,
}

impl Trainer<'_> {
    /// Trains on `walks`, which lie end to end, and spoils them.
    pub(super) fn train(&self, walks: &mut [u32], rate: f32, random: &mut Random) {
        gillnet_simd::arch().dispatch(Task { trainer: self, walks, rate, random: random.fork() });
    }

    /// Overwrites the start of `walk` with the rows of the tokens that are kept.
    #[inline(always)]
    fn subsample<'w>(&self, walk: &'w mut [u32], random: &mut Random) -> &'w [u32] {
        for node in walk.iter_mut() {
            let Token { row, keep } = self.tokens[*node as usize];
            let usable = (row.wrapping_sub(self.own.start) < self.own.len() as u32) | !self.model.is_trained(row);
            *node = std::hint::select_unpredictable(usable & (random.next_u32() <= keep), row, DROPPED);
        }
        let mut kept = 0;
        for at in 0..walk.len() {
            let row = walk[at];
            walk[kept] = row;
            kept += usize::from(row != DROPPED);
        }
        &walk[..kept]
    }

    /// The part of `tokens` that can teach a trained row anything.
    #[inline(always)]
    fn trim<'w>(&self, tokens: &'w [u32]) -> &'w [u32] {
        let (window, is_trained) = (self.corpus.settings.window, |&row: &u32| self.model.is_trained(row));
        match (tokens.iter().position(is_trained), tokens.iter().rposition(is_trained)) {
            (Some(first), Some(last)) => &tokens[first.saturating_sub(window)..tokens.len().min(last + window + 1)],
            _ => &[],
        }
    }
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
        let random = &mut random;
        let (model, noise, settings) = (trainer.model, trainer.noise, trainer.corpus.settings);
        walks.iter().for_each(|&node| prefetch(trainer.tokens.as_ptr().wrapping_add(node as usize)));
        let mut stretches = Vec::new();
        for walk in walks.chunks_exact_mut(settings.length) {
            let tokens = trainer.trim(trainer.subsample(walk, random));
            if tokens.len() > 1 {
                stretches.extend(cut(tokens, settings.window));
            }
        }
        // Drawn in one loop, so that their cache misses overlap.
        let fewest = (NEGATIVES_PER_START / settings.walks).clamp(2, 24);
        let negatives: Vec<u32> = (0..stretches.len() * (fewest + TILE - 1)).map(|_| noise.draw(random)).collect();
        let mut work = stretches.into_iter().zip(negatives.chunks_exact(fewest + TILE - 1));

        // Each batch is prepared one turn early, so that its rows can be fetched during the step before it.
        let pace = Pace { rate, negatives: settings.negatives as f32, least_error: LEAST_ERROR };
        let (mut step, mut current, mut next) = (Step::new(model), Batch::<S>::new(), Batch::new());
        loop {
            next.rows.clear();
            if let Some(((tokens, centres), negatives)) = work.next() {
                next.fill(simd, tokens, centres, settings.window, random);
                next.rows.extend(&negatives[..(next.distinct + fewest).next_multiple_of(TILE) - next.distinct]);
            }
            step.expect(model, &next);
            if !current.rows.is_empty() {
                step.apply(simd, model, &current, pace, random);
            }
            if next.rows.is_empty() {
                break;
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
