//! The custom operations. Each is a [`Kernel`] with its own derivative, and [`fuse`] runs a series of them as one
//! candle operation.
//!
//! A *slope* is the derivative of the loss by some value. Work is split into tasks of a fixed size, and sums over
//! tasks are taken in order, so no result depends on the number of threads.

mod activation;
mod attend;
mod attend_loops;
mod ego_attend;
mod fuse;
mod lanes;
mod layer_norm;
mod linear;
mod matrix;
mod scoring;

pub(crate) use activation::Activation;
pub(crate) use attend::Attend;
pub(crate) use ego_attend::EgoAttend;
pub(crate) use fuse::{Step, fuse};
pub(crate) use layer_norm::LayerNorm;
pub(crate) use linear::{Linear, aggregate};
use matrix::{Matrix, View};
pub(crate) use matrix::{Pool, pieces};
pub(crate) use scoring::Scoring;

/// What a kernel reads.
#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    rows: View<'a>,
    /// Its weight matrices, one after another.
    weights: &'a [f32],
    /// One row for each edge, where links have features.
    links: View<'a>,
    pool: &'a Pool,
}

pub(crate) struct Output {
    rows: Matrix,
    /// What the backward pass would rather keep than compute again.
    notes: Option<Matrix>,
}

/// Which operands need a slope, besides the weights.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    rows: bool,
    links: bool,
}

pub(crate) struct Slopes {
    rows: Option<Matrix>,
    weights: Vec<f32>,
    links: Option<Matrix>,
}

pub(crate) trait Kernel: Send + Sync + 'static {
    fn forward(&self, operands: Operands) -> Output;

    /// `output` and `notes` are what `forward` gave, and `slope` is the output's.
    fn backward(
        &self,
        operands: Operands,
        output: View,
        notes: Option<Matrix>,
        slope: Matrix,
        wanted: Wanted,
    ) -> Slopes;
}
