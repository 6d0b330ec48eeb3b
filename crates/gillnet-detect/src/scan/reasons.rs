//! Puts a standing into words, and attaches its evidence.

use std::sync::Arc;

use gillnet_features::history::{FEWEST_TRANSFERS, MOST_PAYMENTS};
use gillnet_features::words::{counted, ether, grouped};
use gillnet_ledger::{AccountId, Address, Coverage, Kind, Ledger, Time, Wei, eth};
use jiff::Timestamp;

use super::evidence::{Party, parties, payments, token_payments};
use super::judge::SERVICE_PARTIES;
use super::standing::{Silence, Standing};
use super::{Basis, Evidence, Risk, Verdict};
use crate::Model;
use crate::scorer::Abstention;

/// A victim's reasons name at most this many of the accounts that it paid.
const MOST_LOSSES: usize = 3;
const UNBUILT_CHECKS: &str = "address poisoning, drainers and counterfeit tokens";

pub(super) struct Writer<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) model: &'a Model,
    pub(super) version: Arc<str>,
    pub(super) standings: &'a [Standing],
}

/// An account to give a verdict on.
pub(super) struct Subject {
    pub(super) address: Address,
    pub(super) account: Option<AccountId>,
    pub(super) standing: Standing,
    pub(super) asked: bool,
    /// The ETH that an export's owner paid it, which is 0 if it paid only tokens.
    pub(super) paid: Option<Wei>,
}

impl Writer<'_> {
    pub(super) fn verdict(&self, subject: &Subject, from_model: Vec<String>) -> Verdict {
        let Subject { address, account, standing, asked, .. } = *subject;
        let (risk, basis) = standing.decision();
        let mut reasons: Vec<String> = decisive(subject).into_iter().chain(from_model).collect();
        let mut evidence = account.filter(|_| asked || risk >= Risk::Medium).map(|account| {
            let is_victim = |party: &Party| {
                risk >= Risk::Medium && party.lost() && !self.standings[party.account.index()].is_service()
            };
            Evidence::of(self.ledger, account, is_victim)
        });
        if let Some(account) = account {
            if standing.victim {
                self.losses(account, &mut reasons, evidence.get_or_insert_default());
            }
            let kinds = || self.ledger.history(account).iter().map(|&row| self.ledger.columns().kind[row as usize]);
            if asked && standing.by_model == Standing::ABSENT.by_model && kinds().all(|kind| kind != Kind::Transaction)
            {
                reasons.push("the input has only its token or internal transfers; add its Transactions export".into());
            }
            if basis == Some(Basis::Model) {
                self.caveats(account, risk, &mut reasons);
            }
        }
        let tier = self.model.card.tiers.of(risk).filter(|_| basis == Some(Basis::Model));
        Verdict {
            address,
            score: standing.score,
            risk,
            category: standing.category(),
            reasons,
            basis,
            false_positive_rate: tier.map(|tier| tier.false_positive_rate()),
            coverage: account.map(|account| self.ledger.coverage(account)),
            model: Arc::clone(&self.version),
            not_checked: standing
                .by_model
                .is_err()
                .then_some("the model")
                .into_iter()
                .chain([UNBUILT_CHECKS])
                .collect(),
            asked,
            evidence: evidence.map(Box::new),
        }
    }

    fn losses(&self, account: AccountId, reasons: &mut Vec<String>, evidence: &mut Evidence) {
        let standing = |account: AccountId| &self.standings[account.index()];
        let mut accused = parties(self.ledger, account);
        accused.retain(|party| party.wei[0] < party.wei[1] / 2 && standing(party.account).risk() == Risk::High);
        accused.sort_by_key(|party| std::cmp::Reverse(party.wei[1]));
        reasons.extend(accused.iter().take(MOST_LOSSES).map(|party| {
            let why = if standing(party.account).known {
                "is on your list of known phishers"
            } else {
                "the model ranks high"
            };
            format!("it paid {} to {:#x}, which {why}", ether(eth(party.wei[1])), self.ledger.address(party.account))
        }));
        if accused.len() > MOST_LOSSES {
            reasons.push(format!("it paid {} at high risk", counted(accused.len() - MOST_LOSSES, "more account")));
        }
        let to_known =
            token_payments(self.ledger, account).filter(|&(_, from, to)| from == account && standing(to).known);
        reasons.extend(to_known.take(MOST_LOSSES).map(|(row, _, to)| {
            let place = self.ledger.columns().hash.get(row).map(|hash| format!(" in {hash}")).unwrap_or_default();
            format!("a token log{place} shows it paying {:#x}, which is on your list of known phishers; such a log can be forged", self.ledger.address(to))
        }));
        accused.sort_by_key(|party| party.account);
        let paid = |&(_, other, sent): &(_, AccountId, bool)| {
            sent && accused.binary_search_by_key(&other, |party| party.account).is_ok()
        };
        evidence.cite(self.ledger, payments(self.ledger, account).filter(paid).map(|payment| payment.0));
    }

    fn caveats(&self, account: AccountId, risk: Risk, reasons: &mut Vec<String>) {
        if self.ledger.coverage(account) == Coverage::CutOff {
            reasons.push("its rows stop at a cap, so part of its history was not seen".into());
        }
        let is_long = self.ledger.history(account).len() > MOST_PAYMENTS
            && payments(self.ledger, account).nth(MOST_PAYMENTS).is_some();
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

/// The reasons that come before the model's.
fn decisive(Subject { address, account, standing, paid, asked }: &Subject) -> Vec<String> {
    let mut reasons = Vec::new();
    match (standing.known, standing.allowed) {
        (true, true) => reasons.push("it is on both your known and your allowed list, so neither decides".into()),
        (true, false) => return vec!["it is on your list of known phishers".into()],
        (false, true) => return vec!["it is on your list of allowed accounts".into()],
        (false, false) if standing.has_service_scale => {
            reasons.push(format!(
                "it has over {} payers and as many payees, which no known phisher has",
                grouped(SERVICE_PARTIES as u128)
            ));
        }
        (false, false) => {}
    }
    reasons.extend(standing.by_model.err().map(|silence| match silence {
        _ if account.is_none() => "no transfer of it was seen".into(),
        Silence::Glimpse if paid.is_some() || *asked => {
            format!("its history is not in the input; run: gillnet check {address:#x}")
        }
        Silence::Glimpse => "the input shows it only as a counterparty".into(),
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
