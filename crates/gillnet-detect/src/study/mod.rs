//! Experiments. Each gives a [`Study`]: tables of figures that print, serialise and chart alike.

mod evasion;
mod fold_in;
mod importance;
mod journal;
mod model_card;
mod rntn;

pub use evasion::evasion;
pub use fold_in::fold_in;
use gillnet_learn::metrics::{Interval, Rate};
pub use importance::importance;
pub use journal::Journal;
pub(crate) use model_card::model_card;
pub use rntn::{Setup, ablation, scale, sensitivity};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub struct Study {
    pub title: String,
    pub tables: Vec<Sheet>,
    pub notes: Vec<String>,
}

/// One table. Every trial in it has the same figures, in the same order.
#[derive(Clone, Debug, Serialize)]
pub struct Sheet {
    pub title: String,
    /// What differs between the trials.
    pub varies: String,
    /// How many of the leading figures are worth a chart.
    #[serde(skip)]
    pub charted: usize,
    pub trials: Vec<Trial>,
}

impl Sheet {
    pub fn new(title: impl Into<String>, varies: &str, charted: usize, trials: Vec<Trial>) -> Self {
        Self { title: title.into(), varies: varies.into(), charted, trials }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub setting: String,
    pub figures: Vec<Figure>,
}

impl Trial {
    pub fn new(setting: impl ToString, figures: impl IntoIterator<Item = Figure>) -> Self {
        Self { setting: setting.to_string(), figures: figures.into_iter().collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    pub value: f64,
    /// 95%, unless the study's notes say otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
}

impl Figure {
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self { name: name.into(), value, interval: None }
    }

    fn within(name: impl Into<String>, value: f64, interval: Interval) -> Self {
        Self { interval: Some(interval), ..Self::new(name, value) }
    }

    fn rate(name: impl Into<String>, rate: Rate) -> Self {
        Self::within(name, rate.rate, rate.interval)
    }
}
