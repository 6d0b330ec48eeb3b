//! The architectures: each lists its parameters, and computes logits from a [`Batch`].

mod batch;
mod egat;
mod graphormer;
mod standard;

pub(crate) use batch::{Batch, Stack, gather};
use candle_core::{Result, Tensor};
use rand::{RngExt, SeedableRng};

use crate::ops::{Activation, Kernel, Linear, Pool, Step};
use crate::settings::Design;
use crate::weights::{Parameter, Weights, qualified};
use crate::{Architecture, Random};

/// How many layers attend or convolve.
pub(crate) fn depth(architecture: Architecture) -> usize {
    match architecture {
        Architecture::Gcn | Architecture::GraphSage | Architecture::Gat | Architecture::GatV2 => 3,
        Architecture::Egat | Architecture::Graphormer | Architecture::MGraphormer => 2,
    }
}

/// The width of the rows that a message-passing layer gives.
pub(crate) fn output_width(design: Design, layer: usize) -> usize {
    match design.architecture {
        architecture if layer + 1 == depth(architecture) => 2,
        Architecture::Egat => egat::first_width(design),
        _ => design.hidden,
    }
}

pub(crate) fn parameters(design: Design) -> Vec<Parameter> {
    let of_layer = match design.architecture {
        Architecture::Egat => egat::parameters,
        Architecture::Graphormer | Architecture::MGraphormer => graphormer::parameters,
        _ => standard::parameters,
    };
    let layers = (0..depth(design.architecture)).flat_map(|layer| {
        of_layer(design, layer).into_iter().map(move |mut parameter| {
            parameter.name = qualified(layer, &parameter.name);
            parameter
        })
    });
    layers.collect()
}

/// One application of a network.
pub(crate) struct Pass<'a> {
    pub design: Design,
    pub weights: &'a Weights,
    pub pool: &'a Pool,
    pub dropout: f32,
    pub seed: u64,
}

impl Pass<'_> {
    /// The last layer's rows for the batch's targets: two logits each, if the batch reaches the network's end.
    pub(crate) fn forward(&self, batch: &Batch) -> Result<Tensor> {
        match batch {
            Batch::Stack(stack) if self.design.architecture == Architecture::Egat => egat::forward(self, stack),
            Batch::Stack(stack) => standard::forward(self, stack),
            Batch::Egos { egos, rows } => graphormer::forward(self, egos, rows),
        }
    }

    fn weight(&self, layer: usize, name: &str) -> Tensor {
        self.weights.0[&qualified(layer, name)].clone()
    }

    fn step(&self, kernel: impl Kernel, layer: usize, names: &[&str]) -> Step {
        Step::new(kernel, names.iter().map(|name| self.weight(layer, name)).collect())
    }

    /// A dense layer, of the matrix `name` and the bias `name.bias`.
    fn dense(&self, layer: usize, name: &str, activation: Activation) -> Step {
        let width = self.weight(layer, name).dims()[1];
        self.step(Linear::dense(width, activation), layer, &[name, &format!("{name}.bias")])
    }

    /// ReLU and dropout, with a mask of this layer's own.
    fn relu(&self, layer: usize) -> Activation {
        let seed = Random::seed_from_u64(self.seed.wrapping_add(layer as u64 + 1)).random();
        Activation::Relu { dropout: self.dropout, seed }
    }
}

/// The parameters that [`Pass::dense`] reads.
fn dense(name: &str, inputs: usize, outputs: usize) -> [Parameter; 2] {
    [Parameter::random(name, inputs, outputs), Parameter::bias(&format!("{name}.bias"), outputs)]
}
