//! The walks, which are made as they are needed and never stored, and word2vec's statistics of their tokens.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::EmbeddingSettings;
use crate::random::{Random, stream};
use crate::walk::alias::{AliasBuilder, Slot};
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

    /// Shows `visit` one walk under each bias from each start, and returns how many that is for a start.
    pub(super) fn survey(&self, starts: &[u32], visit: impl Fn(&[u32]) + Sync) -> usize {
        for pass in 0..self.walkers.len() {
            starts.par_chunks(WALKS_PER_TASK).enumerate().for_each_init(Vec::new, |walks, (task, starts)| {
                self.walk(pass, starts, &mut self.random(Purpose::Survey, pass, task), walks);
                walks.chunks_exact(self.settings.length).for_each(&visit);
            });
        }
        self.walkers.len()
    }

    /// An estimate of how often each node occurs in one walk from every start.
    pub(super) fn visits(&self, nodes: usize, starts: &[u32]) -> Vec<f32> {
        let counts: Vec<AtomicU64> = (0..nodes).map(|_| AtomicU64::new(0)).collect();
        let passes = self.survey(starts, |walk| {
            walk.iter().for_each(|&node| _ = counts[node as usize].fetch_add(1, Ordering::Relaxed));
        });
        counts.into_iter().map(|count| count.into_inner() as f32 / passes as f32).collect()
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

pub(super) fn noise_weight(visits: f32) -> f64 {
    f64::from(visits).powf(0.75)
}

/// Draws rows, counted from `first`, by word2vec's noise distribution.
pub(super) fn noise_table(visits: &[f32], first: u32) -> Vec<Slot> {
    let mut weights: Vec<f64> = visits.iter().map(|&visits| noise_weight(visits)).collect();
    let mut table = Vec::new();
    AliasBuilder::default().append(&mut weights, |row| first + row as u32, &mut table);
    table
}
