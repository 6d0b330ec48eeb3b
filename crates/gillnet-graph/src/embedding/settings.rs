use serde::{Deserialize, Serialize};

use super::EmbeddingError;
use crate::Bias;

/// The defaults are R-NTN's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbeddingSettings {
    /// Walks from each node that has a link.
    pub walks: usize,
    /// Nodes in a walk.
    pub length: usize,
    /// The biases that a node's walks take in turn.
    pub biases: Vec<Bias>,
    pub dimensions: usize,
    /// The furthest that a context is from its token. Each token's window is shrunk at random.
    pub window: usize,
    /// The weight of noise against each true pair.
    pub negatives: usize,
    /// word2vec's threshold for dropping frequent tokens; 0 keeps them all.
    pub subsample: f64,
    /// The first learning rate, which falls linearly.
    pub rate: f32,
    pub seed: u64,
}

impl Default for EmbeddingSettings {
    fn default() -> Self {
        Self {
            walks: 50,
            length: 40,
            biases: vec![Bias::Amount, Bias::Recency { tau: None }],
            dimensions: 256,
            window: 10,
            negatives: 5,
            subsample: 1e-3,
            rate: 0.025,
            seed: 0,
        }
    }
}

impl EmbeddingSettings {
    /// Refuses settings that are out of range. [`embed`](crate::embed) does so too; this is for failing early.
    pub fn check(&self) -> Result<(), EmbeddingError> {
        let biases_valid = (1..=16).contains(&self.biases.len()) && self.biases.iter().all(|bias| bias.is_valid());
        let rules = [
            ("number of walks", "from 1 to 10,000", (1..=10_000).contains(&self.walks)),
            ("walk length", "from 2 to 10,000", (2..=10_000).contains(&self.length)),
            ("biases", "from 1 to 16, with any tau above 0", biases_valid),
            ("dimensions", "from 1 to 1,024", (1..=1024).contains(&self.dimensions)),
            ("window", "from 1 to 100", (1..=100).contains(&self.window)),
            ("negatives", "from 1 to 100", (1..=100).contains(&self.negatives)),
            ("subsampling threshold", "from 0 to 1", (0.0..=1.0).contains(&self.subsample)),
            ("learning rate", "above 0 and at most 1", self.rate > 0.0 && self.rate <= 1.0),
        ];
        rules
            .into_iter()
            .find(|rule| !rule.2)
            .map_or(Ok(()), |(name, allowed, _)| Err(EmbeddingError::Setting { name, allowed }))
    }

    /// The learning rate once `share_done` of the walks have been trained on. It ends where gensim's does.
    pub(super) fn rate_at(&self, share_done: f64) -> f32 {
        self.rate * (1.0 - 0.996 * share_done as f32)
    }
}
