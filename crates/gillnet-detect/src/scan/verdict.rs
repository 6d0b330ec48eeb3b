//! What is said about one account.

use std::sync::Arc;

use gillnet_learn::metrics::Rate;
use gillnet_ledger::{Address, Coverage};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{Evidence, Finding};

/// From the mildest to the gravest. `unknown` is not an all-clear, so it ranks above `low`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
    ToSchema,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    Low,
    Unknown,
    Medium,
    High,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
    ToSchema,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Phishing,
    Poisoning,
    Drainer,
    CounterfeitToken,
    Victim,
    Service,
}

/// What decided the risk.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
    ToSchema,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// An analyst's [`Decision`].
    Analyst,
    /// The user's `--known` or `--allow`.
    List,
    /// A rule, with direct evidence.
    Rule,
    /// Two-way traffic on a scale that no known phisher has.
    Scale,
    Model,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
    ToSchema,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Confirmed,
    Dismissed,
}

/// A verdict without its words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Brief {
    pub score: Option<f32>,
    pub risk: Risk,
    pub category: Option<Category>,
    pub basis: Option<Basis>,
}

impl Brief {
    /// The model ranks and evidence blocks: an account that the model alone flags is blocked only from `model_from` up.
    pub fn is_blocked(&self, model_from: Option<Risk>) -> bool {
        self.risk >= Risk::Medium
            && (self.basis != Some(Basis::Model) || model_from.is_some_and(|least| self.risk >= least))
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Verdict {
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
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
    #[schema(value_type = String)]
    pub model: Arc<str>,
    /// The checks that could not run.
    pub not_checked: Vec<&'static str>,
    /// Whether the user asked about it, by name or by giving its export.
    pub asked: bool,
    /// The gravest of the rules' findings.
    pub findings: Vec<Finding>,
    pub evidence: Option<Box<Evidence>>,
}

impl Verdict {
    pub fn brief(&self) -> Brief {
        Brief { score: self.score, risk: self.risk, category: self.category, basis: self.basis }
    }
}
