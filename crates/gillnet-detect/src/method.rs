//! The methods by name, and their settings.

use gillnet_features::FeatureSet;
use gillnet_graph::EmbeddingSettings;
use gillnet_nets::Architecture;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::Error;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames, Serialize, Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    History,
    Context,
    Rntn,
    FishingExplicit,
    FishingImplicit,
    #[strum(serialize = "trans2vec")]
    Trans2vec,
    Gcn,
    Graphsage,
    Gat,
    #[strum(serialize = "gatv2")]
    Gatv2,
    Egat,
    Graphormer,
    MGraphormer,
}

impl Method {
    /// `None` unless it is a graph network.
    pub(crate) fn architecture(self) -> Option<Architecture> {
        Some(match self {
            Self::History | Self::Context | Self::Rntn | Self::Trans2vec => return None,
            Self::FishingExplicit | Self::FishingImplicit | Self::Gcn => Architecture::Gcn,
            Self::Graphsage => Architecture::GraphSage,
            Self::Gat => Architecture::Gat,
            Self::Gatv2 => Architecture::GatV2,
            Self::Egat => Architecture::Egat,
            Self::Graphormer => Architecture::Graphormer,
            Self::MGraphormer => Architecture::MGraphormer,
        })
    }

    /// The feature sets that it reads under these settings.
    pub(crate) fn sets(self, settings: &Settings) -> Result<Vec<FeatureSet>, Error> {
        use FeatureSet::{Behaviour, Context, Embedding, Explicit, History, Implicit, Structure};
        let (usual, replaceable): (&[FeatureSet], bool) = match self {
            Self::History => (&[History], false),
            Self::Context => (&[History, Context], false),
            Self::Rntn => (&[Behaviour, Structure, Embedding], true),
            Self::FishingExplicit => (&[Explicit], false),
            Self::FishingImplicit => (&[Implicit], false),
            Self::Trans2vec => (&[Embedding], false),
            _ => (&[Behaviour], true),
        };
        let Some(chosen) = &settings.sets else { return Ok(usual.to_vec()) };
        match chosen.iter().find(|&set| !usual.contains(set) && (!replaceable || *set == Embedding)) {
            Some(&set) => Err(Error::WrongSet { reader: format!("method {self}"), set }),
            None => Ok(if replaceable { chosen.clone() } else { usual.to_vec() }),
        }
    }
}

/// What a user may change. `None` leaves a method's own default.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub seed: u64,
    pub sets: Option<Vec<FeatureSet>>,
    pub walks: Option<usize>,
    pub walk_length: Option<usize>,
    pub dimensions: Option<usize>,
    pub epochs: Option<usize>,
    pub heads: Option<usize>,
    pub directed: bool,
    pub scaling: Scaling,
}

/// How a network's inputs are brought to 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// The logarithm first, or a few whales leave everyone else at 0.
    #[default]
    LogMinMax,
    /// As in the papers.
    MinMax,
}

impl Settings {
    /// `defaults` with the user's changes.
    pub fn embedding(&self, defaults: EmbeddingSettings) -> EmbeddingSettings {
        EmbeddingSettings {
            walks: self.walks.unwrap_or(defaults.walks),
            length: self.walk_length.unwrap_or(defaults.length),
            dimensions: self.dimensions.unwrap_or(defaults.dimensions),
            seed: self.seed,
            ..defaults
        }
    }

    /// Finds what would fail only after other methods had run.
    pub fn check(&self, methods: &[Method]) -> Result<(), Error> {
        self.embedding(EmbeddingSettings::default()).check()?;
        methods.iter().try_for_each(|method| method.sets(self).map(drop))
    }
}
