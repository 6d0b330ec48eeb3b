//! What a column means.

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Unit {
    Count,
    Eth,
    Wei,
    Gas,
    Seconds,
    /// From 0 to 1.
    Share,
    /// A ratio, an entropy or another number without a unit.
    Number,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature {
    pub name: String,
    pub unit: Unit,
    pub description: String,
}

impl Feature {
    pub(crate) fn new(name: impl Into<String>, unit: Unit, description: impl Into<String>) -> Self {
        Self { name: name.into(), unit, description: description.into() }
    }

    /// A sentence that gives an account's `value` of this feature.
    pub fn state(&self, value: f64) -> String {
        let value = match self.unit {
            _ if value.is_nan() => "none".into(),
            Unit::Eth => words::ether(value),
            Unit::Seconds => words::duration(value),
            Unit::Share if value >= 0.01 => words::percent(value),
            _ => words::number(value),
        };
        format!("{}: {value}", self.description)
    }
}

/// A feature's name, unit and description beside its formula over a summary `S` of one account.
pub(crate) type Definition<S> = (&'static str, Unit, &'static str, fn(&S) -> f64);

pub(crate) fn described<S>(definitions: &[Definition<S>]) -> Vec<Feature> {
    definitions.iter().map(|&(name, unit, description, _)| Feature::new(name, unit, description)).collect()
}

/// `part / whole`, or 0 where that is undefined, as both papers need.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
