//! Flags that say how to train and how to measure.

use clap::Args;
use gillnet_detect::evaluate::{Plan, Protocol};
use gillnet_detect::{Likeness, Scaling, Settings, Unlabelled};
use gillnet_features::FeatureSet;

use super::{distinct, named};
use crate::Context;

#[derive(Args, Debug)]
#[command(next_help_heading = "Embedding")]
pub(crate) struct EmbeddingFlags {
    /// Walks from each account [default: 50; trans2vec 20]
    #[arg(long, value_name = "N")]
    walks: Option<usize>,
    /// Accounts in a walk [default: 40; trans2vec 5]
    #[arg(long, value_name = "N")]
    walk_length: Option<usize>,
    /// Length of an account's vector [default: 256; trans2vec 64]
    #[arg(long, value_name = "N")]
    dimensions: Option<usize>,
}

impl EmbeddingFlags {
    pub(crate) fn settings(&self, context: &Context) -> Settings {
        Settings {
            seed: context.seed,
            walks: self.walks,
            walk_length: self.walk_length,
            dimensions: self.dimensions,
            ..Settings::default()
        }
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Methods")]
pub(crate) struct MethodFlags {
    /// What to do with accounts that have no label
    #[arg(long, default_value = "ignore", value_parser = named::<Unlabelled>())]
    pub(crate) unlabelled: Unlabelled,
    /// Feature sets for rntn or a network, in place of its own
    #[arg(long, value_delimiter = ',', value_parser = named::<FeatureSet>())]
    set: Option<Vec<FeatureSet>>,
    /// A network's passes over the training accounts [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// A network's attention heads [default: 4]
    #[arg(long, value_name = "N")]
    heads: Option<usize>,
    /// Pass a network's messages only from payer to payee, as Fishing for Phishers does
    #[arg(long)]
    directed: bool,
    /// How a network's inputs are scaled
    #[arg(long, default_value = "log-min-max", value_parser = named::<Scaling>())]
    scaling: Scaling,
    #[command(flatten)]
    embedding: EmbeddingFlags,
}

impl MethodFlags {
    pub(crate) fn settings(&self, context: &Context) -> Settings {
        let (sets, epochs) = (self.set.as_deref().map(distinct), self.epochs.map(|epochs| epochs as usize));
        Settings {
            sets,
            epochs,
            heads: self.heads,
            directed: self.directed,
            scaling: self.scaling,
            ..self.embedding.settings(context)
        }
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Protocol")]
pub(crate) struct PlanFlags {
    /// How to split the accounts [default: temporal; for a study, balanced]
    #[arg(long, value_parser = named::<Protocol>())]
    protocol: Option<Protocol>,
    /// Compare each phisher with a benign account that is like it in these ways
    #[arg(long = "match", value_name = "WAYS", value_delimiter = ',', value_parser = named::<Likeness>())]
    matched: Vec<Likeness>,
    /// Call a score above this phishing [default: 0.5; under temporal, the best on validation]
    #[arg(long, value_parser = share)]
    threshold: Option<f64>,
    /// Benign accounts for each phisher in real use, for the precision to expect
    #[arg(long, value_name = "N", default_value_t = 2_500, value_parser = clap::value_parser!(u32).range(1..))]
    prevalence: u32,
}

impl PlanFlags {
    pub(crate) fn plan(&self, usual: Protocol) -> Plan {
        Plan {
            protocol: self.protocol.unwrap_or(usual),
            matched: distinct(&self.matched),
            threshold: self.threshold,
            prevalence: self.prevalence.into(),
        }
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("it must be a number from 0 to 1")
}
