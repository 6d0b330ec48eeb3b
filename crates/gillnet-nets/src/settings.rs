use serde::{Deserialize, Serialize};

use crate::Error;

/// A kind of network. `docs/networks.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    Gcn,
    GraphSage,
    Gat,
    GatV2,
    Egat,
    Graphormer,
    MGraphormer,
}

impl Architecture {
    pub const ALL: [Self; 7] =
        [Self::Gcn, Self::GraphSage, Self::Gat, Self::GatV2, Self::Egat, Self::Graphormer, Self::MGraphormer];

    /// Whether it reads an ego graph for each node, and passes no messages along the whole graph.
    pub(crate) fn is_transformer(self) -> bool {
        matches!(self, Self::Graphormer | Self::MGraphormer)
    }

    pub(crate) fn is_convolution(self) -> bool {
        matches!(self, Self::Gcn | Self::GraphSage)
    }
}

/// How to train. Start from [`Settings::new`].
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub architecture: Architecture,
    pub epochs: usize,
    /// The width of a hidden layer, all heads together.
    pub hidden: usize,
    /// Attention heads. GCN and GraphSAGE have none, and ignore this.
    pub heads: usize,
    /// The share of hidden values dropped in training.
    pub dropout: f32,
    /// Adam's learning rate.
    pub rate: f32,
    pub seed: u64,
    /// The bytes that a full batch may take, by estimate. Beyond that, training takes sampled mini-batches.
    pub memory: usize,
    /// The most examples of each class that an epoch of mini-batches draws.
    pub examples_per_class: usize,
}

impl Settings {
    pub fn new(architecture: Architecture) -> Self {
        Self {
            architecture,
            epochs: 100,
            hidden: 64,
            heads: 4,
            dropout: 0.2,
            rate: if architecture.is_transformer() { 0.001 } else { 0.01 },
            seed: 0,
            memory: 2 << 30,
            examples_per_class: 8192,
        }
    }

    /// The network that these settings ask for, on inputs of the given width.
    pub(crate) fn design(&self, width: usize) -> Result<Design, Error> {
        require(self.epochs > 0, "epochs", "at least 1")?;
        require((0.0..1.0).contains(&self.dropout), "dropout", "at least 0 and below 1")?;
        require(self.rate > 0.0 && self.rate.is_finite(), "rate", "above 0")?;
        require(self.examples_per_class > 0, "examples_per_class", "at least 1")?;
        let heads = if self.architecture.is_convolution() { 1 } else { self.heads };
        Design { architecture: self.architecture, width, hidden: self.hidden, heads }.checked()
    }
}

/// All that fixes the shapes of a network's weights.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    pub architecture: Architecture,
    pub width: usize,
    pub hidden: usize,
    pub heads: usize,
}

impl Design {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        require((1..=65_536).contains(&self.width), "the number of inputs", "from 1 to 65536")?;
        require((1..=1024).contains(&self.hidden), "hidden", "from 1 to 1024")?;
        require(self.hidden.is_multiple_of(self.heads), "heads", "a divisor of the hidden width")?;
        Ok(self)
    }
}

fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Setting { name, requirement })
}
