//! What is said about one account.

use std::sync::Arc;

use gillnet_learn::metrics::Rate;
use gillnet_ledger::{Address, Coverage};
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr};

use super::Evidence;

/// From the mildest to the gravest. `unknown` is not an all-clear, so it ranks above `low`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, IntoStaticStr, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    Low,
    Unknown,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Phishing,
    Victim,
    Service,
}

/// What decided the risk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The user's `--known` or `--allow`.
    List,
    /// Two-way traffic on a scale that no known phisher has.
    Scale,
    Model,
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    #[serde(serialize_with = "super::lower_case")]
    pub address: Address,
    /// From 0 to 1. It ranks accounts; it is not a probability.
    pub score: Option<f32>,
    pub risk: Risk,
    pub category: Option<Category>,
    pub reasons: Vec<String>,
    pub basis: Option<Basis>,
    /// The share of benign accounts that the model puts at this risk or above, where the model decided it.
    pub false_positive_rate: Option<Rate>,
    /// `None` for an account that the input does not mention.
    pub coverage: Option<Coverage>,
    /// The model's version.
    #[serde(serialize_with = "super::as_text")]
    pub model: Arc<str>,
    /// The checks that could not run.
    pub not_checked: Vec<&'static str>,
    /// Whether the user asked about it, by name or by giving its export.
    pub asked: bool,
    pub evidence: Option<Box<Evidence>>,
}
