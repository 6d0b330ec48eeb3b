//! Lets each feature's name, unit and description stand beside its formula at no cost when only values are wanted.

use std::fmt::Display;

use crate::{Feature, Unit};

/// The aspect of an account that a feature measures. A verdict gives one reason a topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Payers,
    Payees,
    Returns,
    ReceivedAmounts,
    SentAmounts,
    ReceivedRoundness,
    SentRoundness,
    ReceivedTiming,
    SentTiming,
    TimeOfDay,
    Lifetime,
    Sweeps,
    Delay,
    Order,
    PayersConduct,
    PayeesConduct,
    Flow,
    Nearness,
}

pub(crate) trait Sink {
    /// Starts a group of features: their names get `prefix`, and `{}` in their descriptions stands for `subject`.
    fn group(&mut self, _topic: Topic, _prefix: impl Display, _subject: impl Display) {}

    /// An undefined value is NaN.
    fn put(&mut self, name: &str, unit: Unit, description: &str, value: f64);
}

impl Sink for Vec<f32> {
    #[inline(always)]
    fn put(&mut self, _: &str, _: Unit, _: &str, value: f64) {
        self.push(if value.is_finite() { value as f32 } else { f32::NAN });
    }
}

#[derive(Default)]
pub(crate) struct Catalogue {
    pub(crate) features: Vec<(Feature, Topic)>,
    group: Option<(Topic, String, String)>,
}

impl Sink for Catalogue {
    fn group(&mut self, topic: Topic, prefix: impl Display, subject: impl Display) {
        self.group = Some((topic, prefix.to_string(), subject.to_string()));
    }

    fn put(&mut self, name: &str, unit: Unit, description: &str, _: f64) {
        let (topic, prefix, subject) = self.group.as_ref().expect("every feature is in a group");
        self.features.push((Feature::new(format!("{prefix}{name}"), unit, description.replace("{}", subject)), *topic));
    }
}
