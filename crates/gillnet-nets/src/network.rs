use serde::{Deserialize, Serialize};

use crate::settings::Design;
use crate::weights::{Stored, Weights};
use crate::{Error, Graph, Inputs, Settings, models, predict, train};

/// A trained network. It holds nothing of the graph that it was trained on.
#[derive(Clone, Debug)]
pub struct Network {
    design: Design,
    weights: Weights,
}

/// A network, and how its training went.
#[derive(Clone, Debug)]
pub struct Fit {
    pub network: Network,
    /// The mean time of an epoch. Laying out a full batch, which is done once before the first, is not in it.
    pub epoch_seconds: f64,
    /// The last epoch's class-weighted cross-entropy. Guessing gives 0.693.
    pub loss: f32,
    /// Whether it took sampled mini-batches, and not the full batch.
    pub sampled: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    design: Design,
    weights: Stored,
}

impl Network {
    /// Trains on `examples`, each a node and whether it is of the positive class. The two classes weigh the same in
    /// the loss. `progress` hears the epochs done and their total.
    pub fn fit(
        graph: &Graph,
        inputs: &Inputs,
        examples: &[(u32, bool)],
        settings: &Settings,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Fit, Error> {
        inputs.check(graph, examples.iter().map(|&(node, _)| node))?;
        train::train(graph, inputs, examples, settings, progress)
    }

    /// Each node's probability of the positive class. The graph may be any, with inputs scaled as in training.
    pub fn predict(&self, graph: &Graph, inputs: &Inputs, nodes: &[u32]) -> Result<Vec<f32>, Error> {
        if inputs.width() != self.design.width {
            return Err(Error::InputWidth { expected: self.design.width, found: inputs.width() });
        }
        inputs.check(graph, nodes.iter().copied())?;
        let logits = predict::logits(self.design, &self.weights, graph, inputs, nodes)?;
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(Error::Overflow);
        }
        Ok(logits
            .as_chunks()
            .0
            .iter()
            .map(|[negative, positive]| (1.0 + (negative - positive).exp()).recip())
            .collect())
    }

    /// How many inputs it reads for each node.
    pub fn width(&self) -> usize {
        self.design.width
    }

    /// The network as JSON, which keeps every weight exactly.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.weights.store().expect("weights are f32 matrices in memory");
        serde_json::to_vec(&Saved { design: self.design, weights }).expect("names and numbers always serialise")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let Saved { design, weights } = serde_json::from_slice(bytes)?;
        Self::new(design.checked()?, weights)
    }

    pub(crate) fn new(design: Design, weights: Stored) -> Result<Self, Error> {
        Ok(Self { design, weights: Weights::load(models::parameters(design), weights)? })
    }
}
