//! Verdicts on the accounts of a ledger.

mod dealings;
mod evidence;
mod findings;
mod following;
mod judge;
mod listing;
mod reasons;
mod scale;
mod scoring;
mod share;
mod standing;
mod verdict;
mod victims;

use std::collections::BTreeSet;
use std::fmt::Display;

pub use dealings::{Dealing, Party, any_payment, parties};
pub use evidence::{Evidence, Flow, Grant, TokenAmount, Transaction};
pub use findings::{Finding, Imitation};
use gillnet_features::Monitor;
use gillnet_ledger::{Address, Ledger, Time};
pub use gillnet_rules::{self as rules, Role, Rule};
pub use judge::Judge;
use serde::{Serialize, Serializer};
pub use share::{Reach, Repute, Share};
use utoipa::ToSchema;
pub use verdict::{Basis, Brief, Category, Decision, Risk, Verdict};

use crate::{Card, Error, Model};

/// With more owners than this, the input is a data set and not someone's own exports.
const MOST_EXPORTS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Judge these and list only these. The input is taken to hold their histories.
    pub accounts: Option<BTreeSet<Address>>,
    /// List every account of the input.
    pub all: bool,
    pub known: BTreeSet<Address>,
    pub allow: BTreeSet<Address>,
    pub since: Option<Time>,
    pub as_of: Option<Time>,
    pub rules: rules::Settings,
}

impl Options {
    pub fn new_rules(&self) -> rules::Rules {
        rules::Rules::new(&self.rules).trusting(self.allow.difference(&self.known).copied())
    }
}

/// The accounts judged, listed or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Tally {
    pub high: usize,
    pub medium: usize,
    pub low: usize,
    pub unknown: usize,
    pub victims: usize,
    pub not_listed: usize,
}

#[derive(Debug, Serialize)]
pub struct Scan {
    /// Those asked about first, then from the gravest down.
    pub verdicts: Vec<Verdict>,
    pub tally: Tally,
    pub model: Card,
    pub notes: Vec<String>,
    /// The transfers that were seen.
    #[serde(skip)]
    pub ledger: Ledger,
    /// The services among its accounts, listed or not.
    #[serde(skip)]
    pub services: BTreeSet<Address>,
}

impl Scan {
    /// Whether an account is at `risk` or above, or the silence would pass for an all-clear: one that was asked about
    /// could not be judged, or nobody could.
    pub fn fails_on(&self, risk: Risk) -> bool {
        let Tally { high, medium, low, unknown, .. } = self.tally;
        let tallied = [(Risk::High, high), (Risk::Medium, medium), (Risk::Unknown, unknown), (Risk::Low, low)];
        tallied.into_iter().any(|(tier, count)| tier >= risk && count > 0)
            || high + medium + low == 0
            || self.verdicts.iter().any(|verdict| verdict.asked && verdict.risk == Risk::Unknown)
    }

    pub fn blocklist(&self, model_from: Option<Risk>) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(move |verdict| verdict.brief().is_blocked(model_from))
    }
}

pub fn scan(ledger: Ledger, model: &Model, options: &Options, monitor: &Monitor) -> Result<Scan, Error> {
    let mut judge = Judge::unsettled(ledger, model, options, monitor)?;
    let (verdicts, tally) = judge.settle(monitor, Judge::list_in)?;
    let services = judge.ledger.accounts().filter(|&account| judge.standing(account).is_service());
    let services = services.map(|account| judge.ledger.address(account)).collect();
    Ok(Scan { verdicts, tally, model: model.card.clone(), notes: monitor.notes(), ledger: judge.ledger, services })
}

fn lower_case_if_any<S: Serializer>(address: &Option<Address>, serializer: S) -> Result<S::Ok, S::Error> {
    address.map(|address| format!("{address:#x}")).serialize(serializer)
}

fn lower_case<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{address:#x}"))
}

/// Wei needs this, as it exceeds the integers that JSON readers keep exact.
fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
