//! Negatives, drawn as in word2vec: in proportion to a row's visits to the power of 3/4.

use rand::{Rng, RngExt};

use crate::random::Random;
use crate::walk::alias::{AliasBuilder, Pick, Slot};

/// Some consecutive rows to draw from.
pub(super) struct Pool {
    table: Vec<Slot>,
    weight: f64,
}

impl Pool {
    pub(super) fn new(visits: &[f32], first_row: u32) -> Self {
        let mut weights: Vec<f64> = visits.iter().map(|&visits| f64::from(visits).powf(0.75)).collect();
        let weight = weights.iter().sum();
        let mut table = Vec::new();
        AliasBuilder::default().append(&mut weights, |row| first_row + row as u32, &mut table);
        Self { table, weight }
    }
}

/// The rows that a trainer may draw: its own, and when folding in, the frozen ones.
#[derive(Clone, Copy)]
pub(super) struct Noise<'a> {
    pub(super) own: &'a Pool,
    pub(super) frozen: Option<&'a Pool>,
}

impl Noise<'_> {
    #[inline(always)]
    pub(super) fn draw(self, random: &mut Random) -> u32 {
        let frozen = self.frozen.filter(|pool| random.random::<f64>() * (pool.weight + self.own.weight) < pool.weight);
        Pick::new(&frozen.unwrap_or(self.own).table, random.next_u64()).expect("a walk has rows").value()
    }
}
