//! The walks, which are made as they are needed and never stored, and word2vec's statistics of their tokens.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::EmbeddingSettings;
use crate::random::{Random, stream};
use crate::{Walker, WeightedGraph};

/// Walks that are made together, and trained on at one learning rate.
pub(super) const WALKS_PER_TASK: usize = 128;

/// The first part of the name of each random stream.
pub(super) enum Purpose {
    Survey,
    Start,
    Order,
    Train,
}

pub(super) struct Corpus<'a> {
    pub(super) settings: &'a EmbeddingSettings,
    walkers: Vec<Walker>,
}

impl<'a> Corpus<'a> {
    pub(super) fn new(graph: &WeightedGraph, settings: &'a EmbeddingSettings) -> Self {
        let used = settings.biases.par_iter().take(settings.walks);
        Self { settings, walkers: used.map(|&bias| Walker::new(graph, bias)).collect() }
    }

    pub(super) fn random(&self, purpose: Purpose, pass: usize, task: usize) -> Random {
        stream(self.settings.seed, &[purpose as u64, pass as u64, task as u64])
    }

    pub(super) fn walk(&self, pass: usize, starts: &[u32], random: &mut Random, walks: &mut Vec<u32>) {
        self.walkers[pass % self.walkers.len()].walk(starts, self.settings.length, random, walks);
    }

    /// The number of biases that the passes take in turn.
    pub(super) fn biases(&self) -> usize {
        self.walkers.len()
    }

    /// Shows `visit` one walk from each start, the same ones each time, and returns its findings in their order.
    pub(super) fn survey<T: Default + Send>(
        &self,
        bias: usize,
        starts: &[u32],
        visit: impl Fn(&[u32], &mut T) + Sync,
    ) -> Vec<T> {
        let task = |walks: &mut Vec<u32>, (task, starts)| {
            let mut findings = T::default();
            self.walk(bias, starts, &mut self.random(Purpose::Survey, bias, task), walks);
            walks.chunks_exact(self.settings.length).for_each(|walk| visit(walk, &mut findings));
            findings
        };
        starts.par_chunks(WALKS_PER_TASK).enumerate().map_init(Vec::new, task).collect()
    }

    /// An estimate of how often each node occurs in one walk from every start.
    pub(super) fn visits(&self, nodes: usize, starts: &[u32]) -> Vec<f32> {
        let counts: Vec<AtomicU64> = (0..nodes).map(|_| AtomicU64::new(0)).collect();
        for bias in 0..self.biases() {
            self.survey(bias, starts, |walk, ()| {
                walk.iter().for_each(|&node| _ = counts[node as usize].fetch_add(1, Ordering::Relaxed));
            });
        }
        counts.into_iter().map(|count| count.into_inner() as f32 / self.biases() as f32).collect()
    }
}

/// What a node becomes when a walk is trained on.
#[derive(Clone, Copy)]
pub(super) struct Token {
    /// Its row in the model.
    pub(super) row: u32,
    /// It is kept if 32 random bits are at most this.
    pub(super) keep: u32,
}

impl Token {
    /// `share` is the node's share of all tokens.
    pub(super) fn new(row: u32, share: f64, subsample: f64) -> Self {
        let ratio = subsample / share;
        let chance = if ratio > 0.0 { ratio.sqrt() + ratio } else { 1.0 };
        Self { row, keep: (chance * 2f64.powi(32)) as u32 }
    }
}
