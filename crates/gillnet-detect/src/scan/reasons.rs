//! Puts a standing into words, and attaches its evidence.

use std::sync::Arc;

use gillnet_features::history::{FEWEST_TRANSFERS, MOST_PAYMENTS};
use gillnet_features::words::grouped;
use gillnet_ledger::{AccountId, Address, Kind, Time, Wei};
use jiff::Timestamp;

use super::dealings::{Party, payments};
use super::scale::SERVICE_PARTIES;
use super::standing::{Silence, Standing};
use super::{Basis, Decision, Evidence, Judge, Risk, Verdict};
use crate::scorer::Abstention;

const CUT_OFF: &str = "its rows stop at a cap or are incomplete, so part of its history was not seen";

/// An account to give a verdict on.
pub(super) struct Subject {
    pub(super) address: Address,
    pub(super) account: Option<AccountId>,
    pub(super) standing: Standing,
    pub(super) victim: bool,
    pub(super) asked: bool,
    /// The ETH that an export's owner paid it, which is 0 if it paid only tokens.
    pub(super) paid: Option<Wei>,
}

impl Judge {
    pub(super) fn write(&self, subject: &Subject, from_model: Vec<String>, version: &Arc<str>) -> Verdict {
        let Subject { address, account, standing, victim, asked, .. } = *subject;
        let (risk, basis) = standing.decision();
        let mut evidence = account.filter(|_| asked || risk >= Risk::Medium).map(|account| {
            let is_victim = |party: &Party| {
                let payer = self.standing(party.account);
                let robbed = basis != Some(Basis::Rule) || standing.robs_payers() || payer.by_rules.victim;
                risk >= Risk::Medium && robbed && party.lost() && !payer.is_service()
            };
            Evidence::of(&self.ledger, account, is_victim)
        });
        let by_person = matches!(basis, Some(Basis::Analyst | Basis::List));
        let mut reasons = from_people(&standing);
        let findings = self.tell_findings(subject, &mut reasons, &mut evidence);
        if !by_person && basis != Some(Basis::Rule) {
            reasons.extend(instead_of_the_model(subject));
        }
        reasons.extend(from_model);
        if standing.cut_off {
            let seen =
                if standing.by_model == Ok(Risk::Low) && basis.is_none() { "; the part seen looks benign" } else { "" };
            reasons.push(format!("{CUT_OFF}{seen}"));
        }
        if let Some(account) = account {
            if victim {
                self.tell_losses(account, &mut reasons, evidence.get_or_insert_default());
            }
            let kinds = || self.ledger.history(account).iter().map(|&row| self.ledger.columns().kind[row as usize]);
            let lacks_history = asked && basis.is_none() && standing.by_model == Standing::ABSENT.by_model;
            if lacks_history && kinds().all(|kind| kind != Kind::Transaction) {
                reasons.push("the input has only its token or internal transfers; add its Transactions export".into());
            }
            if basis == Some(Basis::Model) {
                self.caveats(account, risk, &mut reasons);
            }
        }
        let tier = self.model.card.tiers.of(risk).filter(|_| basis == Some(Basis::Model));
        let mut not_checked = self.rules.not_run(&self.ledger);
        not_checked.splice(..0, standing.by_model.is_err().then_some("the model"));
        // A large scan holds millions of verdicts, and a copy has no spare capacity.
        let (reasons, not_checked) = (reasons.clone(), not_checked.clone());
        Verdict {
            address,
            score: standing.score,
            risk,
            category: standing.category(victim),
            reasons,
            basis,
            false_positive_rate: tier.map(|tier| tier.false_positive_rate()),
            coverage: account.map(|account| self.ledger.coverage(account)),
            model: Arc::clone(version),
            not_checked,
            asked,
            findings,
            evidence: evidence.map(Box::new),
        }
    }

    fn caveats(&self, account: AccountId, risk: Risk, reasons: &mut Vec<String>) {
        let is_long = self.ledger.history(account).len() > MOST_PAYMENTS
            && payments(&self.ledger, account).nth(MOST_PAYMENTS).is_some();
        if self.model.card.method == crate::Method::History && is_long {
            reasons.push(format!("only its latest {} payments were read", grouped(MOST_PAYMENTS as u128)));
        }
        let last = self.ledger.history(account).last().map_or(0, |&row| self.ledger.columns().time[row as usize]);
        let until = year(self.model.card.phishers_until);
        if risk == Risk::Low && year(last) > until {
            reasons.push(format!(
                "the model has seen no phisher after {until}, so its recall on activity this late is unmeasured"
            ));
        }
    }
}

fn year(time: Time) -> i16 {
    jiff::tz::Offset::UTC.to_datetime(Timestamp::from_second(time.into()).unwrap_or_default()).year()
}

fn from_people(standing: &Standing) -> Vec<String> {
    let reason = match (standing.decided, standing.known, standing.allowed) {
        (Some(Decision::Confirmed), ..) => "an analyst confirmed it as phishing",
        (Some(Decision::Dismissed), ..) => "an analyst reviewed it and dismissed the suspicion",
        (None, true, true) => "it is on both your known and your allowed list, so neither decides",
        (None, true, false) => "it is on your list of known phishers",
        (None, false, true) => "it is on your list of allowed accounts",
        (None, false, false) => return Vec::new(),
    };
    vec![reason.into()]
}

/// Why the model's score, if there is one, did not decide.
fn instead_of_the_model(Subject { address, account, standing, paid, asked, .. }: &Subject) -> Vec<String> {
    let mut reasons = Vec::new();
    if standing.has_service_scale && !standing.known {
        let parties = grouped(SERVICE_PARTIES as u128);
        reasons.push(format!("it has over {parties} payers and as many payees, which no known phisher has"));
    }
    reasons.extend(standing.by_model.err().map(|silence| match silence {
        _ if account.is_none() => "no transfer of it was seen".into(),
        Silence::Glimpse if paid.is_some() || *asked => {
            format!("its history is not in the input; run: gillnet check {address:#x}")
        }
        Silence::Glimpse => "the input shows it only as a counterparty".into(),
        Silence::UnseenPayer => "it looks benign, but the payer's history was not all there to compare".into(),
        Silence::BriefDump => "the input spans under a day, too little to judge it".into(),
        Silence::NoGraph => "the model reads a whole graph, which the input is not".into(),
        Silence::OtherChain => "the model is for Ethereum mainnet, and the input is from another chain".into(),
        Silence::Model(Abstention::TooLittleHistory) => {
            format!("it has fewer than {FEWEST_TRANSFERS} ETH transfers that count, too few to judge")
        }
        Silence::Model(Abstention::Unanchored(_)) => {
            "its part of the graph has no account that the model was trained with".into()
        }
        Silence::Model(Abstention::UnlikeGraph) => {
            "this graph is too unlike the one that the model was trained on".into()
        }
    }));
    reasons
}
