//! The facts about one account, and their precedence.

use gillnet_rules::{Role, Rule, Summary};

use super::{Basis, Category, Decision, Risk};
use crate::scorer::Abstention;

/// Why the model gives an account no risk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Silence {
    Glimpse,
    OtherChain,
    /// The input is a dump of less time than any that the tiers were measured on.
    BriefDump,
    /// It looks benign, but the history of the account about to pay it is not all there to compare it with.
    UnseenPayer,
    /// A graph method was given a few accounts' exports.
    NoGraph,
    Model(Abstention),
}

/// A score, and the risk that the model gives.
pub(super) type Scored = (Option<f32>, Result<Risk, Silence>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub(super) score: Option<f32>,
    pub(super) by_model: Result<Risk, Silence>,
    /// The history has grown since it was scored.
    pub(super) stale: bool,
    pub(super) by_rules: Summary,
    pub(super) decided: Option<Decision>,
    pub(super) known: bool,
    pub(super) allowed: bool,
    pub(super) has_service_scale: bool,
    /// Part of its history is known to be missing, so nothing but a person clears it.
    pub(super) cut_off: bool,
}

impl Standing {
    /// For an account that the input does not mention.
    pub(super) const ABSENT: Self = Self::silent(Silence::Model(Abstention::TooLittleHistory));

    pub(super) const fn silent(why: Silence) -> Self {
        Self {
            score: None,
            by_model: Err(why),
            stale: false,
            by_rules: Summary { charge: None, victim: false, target: false },
            decided: None,
            known: false,
            allowed: false,
            has_service_scale: false,
            cut_off: false,
        }
    }

    pub(super) fn take(&mut self, scored: Scored) {
        (self.score, self.by_model) = scored;
    }

    /// In order of precedence. An address on both lists is decided by neither, and is never cleared.
    pub(super) fn decision(&self) -> (Risk, Option<Basis>) {
        match (self.decided, self.known, self.allowed) {
            (Some(Decision::Confirmed), ..) => return (Risk::High, Some(Basis::Analyst)),
            (Some(Decision::Dismissed), ..) => return (Risk::Low, Some(Basis::Analyst)),
            (None, true, false) => return (Risk::High, Some(Basis::List)),
            (None, false, true) => return (Risk::Low, Some(Basis::List)),
            _ => {}
        }
        let is_service = self.has_service_scale && !self.known;
        match (self.by_rules.charge, self.by_model) {
            // A service sends small sums to so many accounts that it resembles some counterparty of theirs by chance.
            (Some((Role::Accused, rule)), _) if !(is_service && rule == Rule::Poisoning) => {
                (Risk::High, Some(Basis::Rule))
            }
            (Some(_), Ok(Risk::High)) if !is_service => (Risk::High, Some(Basis::Rule)),
            (Some(_), _) if !is_service => (Risk::Medium, Some(Basis::Rule)),
            (_, Ok(Risk::Low)) if self.known || self.cut_off => (Risk::Unknown, None),
            (_, Ok(_)) if is_service && self.cut_off => (Risk::Unknown, None),
            (_, Ok(_)) if is_service => (Risk::Low, Some(Basis::Scale)),
            (_, Err(_)) => (Risk::Unknown, None),
            (_, Ok(risk)) => (risk, Some(Basis::Model)),
        }
    }

    pub(super) fn risk(&self) -> Risk {
        self.decision().0
    }

    /// Whether no new score could change the verdict's risk or words.
    pub(super) fn score_can_wait(&self) -> bool {
        self.decision().1 == Some(Basis::Scale)
    }

    pub(super) fn is_service(&self) -> bool {
        !self.known && (self.allowed || self.has_service_scale) && self.risk() < Risk::Medium
    }

    /// Whether a person calls it a phisher.
    pub(super) fn is_named_phisher(&self) -> bool {
        matches!(self.decision(), (Risk::High, Some(Basis::Analyst | Basis::List)))
    }

    /// Whether those who pay it ETH are its victims. A rule names victims itself: a poisoner's payers are its funders.
    pub(super) fn robs_payers(&self) -> bool {
        let by_model = self.by_model == Ok(Risk::High) && (self.known || !self.has_service_scale);
        self.is_named_phisher() || by_model && self.risk() == Risk::High
    }

    pub(super) fn is_victim_by_rule(&self) -> bool {
        self.by_rules.victim && !self.is_service()
    }

    /// `victim` adds a fact and never hides a risk.
    pub(super) fn category(&self, victim: bool) -> Option<Category> {
        let charge = match self.by_rules.charge.map(|charge| charge.1) {
            Some(Rule::Poisoning | Rule::BatchPoisoning) => Category::Poisoning,
            Some(Rule::CounterfeitToken) => Category::CounterfeitToken,
            Some(Rule::Drainer | Rule::Sweeper) => Category::Drainer,
            None => Category::Phishing,
        };
        let categories =
            [(self.risk() >= Risk::Medium, charge), (self.is_service(), Category::Service), (victim, Category::Victim)];
        categories.into_iter().find(|category| category.0).map(|category| category.1)
    }
}
