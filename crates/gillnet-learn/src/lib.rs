//! Learning from tables. Knows nothing of Ethereum.
//!
//! A [`Matrix`] goes into [`Trees`] (any boosted trees or forest) or [`SymmetricTrees`] (quick to load and explain).
//! [`splits`] divides examples and [`metrics`] judges the scores.

mod matrix;
pub mod metrics;
mod scaling;
pub mod splits;
mod svm;
mod symmetric;
mod trees;

pub use matrix::Matrix;
use rand::SeedableRng;
pub use scaling::MinMax;
pub use svm::OneClassSvm;
pub use symmetric::SymmetricTrees;
pub use trees::{TreeSettings, Trees};

/// Told the steps done and the steps in all.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A generator for one of many independent `stream`s, so that work can be split over threads without changing it.
pub fn random(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(seed ^ stream.wrapping_mul(0xd1b5_4a32_d192_ed03))
}

pub fn sigmoid(margin: f32) -> f32 {
    1.0 / (1.0 + (-margin).exp())
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("boosted trees: {0}")]
    Trees(#[from] hessboost::error::HessboostError),
    #[error("{0}")]
    Invalid(&'static str),
}
