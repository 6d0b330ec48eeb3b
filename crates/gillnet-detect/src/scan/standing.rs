//! The facts about one account, and their precedence.

use super::{Basis, Category, Risk};
use crate::scorer::Abstention;

/// Why the model gives an account no risk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Silence {
    Glimpse,
    OtherChain,
    /// The input is a dump of less time than any that the tiers were measured on.
    BriefDump,
    /// A graph method was given a few accounts' exports.
    NoGraph,
    Model(Abstention),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub(super) score: Option<f32>,
    pub(super) by_model: Result<Risk, Silence>,
    pub(super) known: bool,
    pub(super) allowed: bool,
    pub(super) has_service_scale: bool,
    pub(super) victim: bool,
}

impl Standing {
    /// For an account that the input does not mention.
    pub(super) const ABSENT: Self = Self::silent(Silence::Model(Abstention::TooLittleHistory));

    pub(super) const fn silent(why: Silence) -> Self {
        Self { score: None, by_model: Err(why), known: false, allowed: false, has_service_scale: false, victim: false }
    }

    /// In order of precedence. An address on both lists is decided by neither, and is never cleared.
    pub(super) fn decision(&self) -> (Risk, Option<Basis>) {
        match (self.known, self.allowed, self.by_model) {
            (true, false, _) => (Risk::High, Some(Basis::List)),
            (false, true, _) => (Risk::Low, Some(Basis::List)),
            (_, _, Err(_)) | (true, true, Ok(Risk::Low)) => (Risk::Unknown, None),
            (false, false, Ok(_)) if self.has_service_scale => (Risk::Low, Some(Basis::Scale)),
            (_, _, Ok(risk)) => (risk, Some(Basis::Model)),
        }
    }

    pub(super) fn risk(&self) -> Risk {
        self.decision().0
    }

    pub(super) fn is_service(&self) -> bool {
        !self.known && (self.allowed || self.has_service_scale)
    }

    /// `victim` adds a fact and never hides a risk.
    pub(super) fn category(&self) -> Option<Category> {
        let categories = [
            (self.risk() >= Risk::Medium, Category::Phishing),
            (self.is_service(), Category::Service),
            (self.victim, Category::Victim),
        ];
        categories.into_iter().find(|category| category.0).map(|category| category.1)
    }
}
