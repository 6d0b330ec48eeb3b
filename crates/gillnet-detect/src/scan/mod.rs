//! Verdicts on the accounts of a ledger.

mod evidence;
mod judge;
mod listing;
mod reasons;
mod scoring;
mod standing;
mod verdict;

use std::collections::BTreeSet;
use std::fmt::Display;

pub use evidence::{Evidence, Flow, Transaction};
use gillnet_features::{Monitor, Workspace};
use gillnet_ledger::{AccountId, Address, Coverage, Ledger, Time};
use rayon::prelude::*;
use reasons::{Subject, Writer};
use serde::{Serialize, Serializer};
use standing::Standing;
pub use verdict::{Basis, Category, Risk, Verdict};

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
}

impl Options {
    fn mark(&self, address: Address, standing: &mut Standing) {
        (standing.known, standing.allowed) = (self.known.contains(&address), self.allow.contains(&address));
    }
}

/// The accounts judged, listed or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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

    /// The known phishers, and the accounts that the model alone puts at `model_from` or above.
    pub fn blocklist(&self, model_from: Option<Risk>) -> impl Iterator<Item = &Verdict> {
        let blocked = move |verdict: &&Verdict| {
            verdict.basis != Some(Basis::Model) || model_from.is_some_and(|least| verdict.risk >= least)
        };
        self.verdicts.iter().filter(|verdict| verdict.risk >= Risk::Medium).filter(blocked)
    }
}

pub fn scan(mut ledger: Ledger, model: &Model, options: &Options, monitor: &Monitor) -> Result<Scan, Error> {
    let is_owner = |&account: &AccountId| ledger.claim(account).shown && ledger.coverage(account) != Coverage::Glimpse;
    let mut owners: Vec<Address> = ledger.accounts().filter(is_owner).map(|account| ledger.address(account)).collect();
    if owners.is_empty() && ledger.addresses().len() <= 2 {
        // It is the export of one of them, and nothing shows which.
        owners = ledger.addresses().to_vec();
    }
    if let Some(named) = &options.accounts {
        ledger.cover_named(named.iter().copied());
        owners.retain(|owner| named.contains(owner));
    }
    if options.since.is_some() || options.as_of.is_some() {
        ledger = ledger.window(options.since, options.as_of);
    }
    if ledger.is_empty() && owners.is_empty() && options.accounts.is_none() {
        return Err(Error::EmptyWindow);
    }
    if let Some(both) = options.known.intersection(&options.allow).next() {
        let count = options.known.intersection(&options.allow).count();
        monitor.note(format!("neither list decides for the {count} on both --known and --allow, such as {both}"));
    }
    let workspace = Workspace::new(&ledger, monitor);
    let standings = judge::standings(&workspace, model, options)?;
    let (subjects, tally) = listing::choose(&ledger, &standings, &owners, options);

    let verdicts = monitor.stage("explaining", |_| {
        let question = |subject: &Subject| match subject.standing.decision() {
            (risk, Some(Basis::Model)) => Some((subject.account?, risk >= Risk::Medium)),
            _ => None,
        };
        let mut answers =
            model.scorer.explain(&workspace, &subjects.iter().filter_map(question).collect::<Vec<_>>())?.into_iter();
        let reasons: Vec<Vec<String>> =
            subjects.iter().map(|subject| question(subject).and_then(|_| answers.next()).unwrap_or_default()).collect();
        let writer =
            Writer { ledger: &ledger, model, version: model.card.version.as_str().into(), standings: &standings };
        Ok::<_, Error>(
            subjects.par_iter().zip(reasons).map(|(subject, reasons)| writer.verdict(subject, reasons)).collect(),
        )
    })?;
    drop(workspace);
    Ok(Scan { verdicts, tally, model: model.card.clone(), notes: monitor.notes(), ledger })
}

fn lower_case<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{address:#x}"))
}

/// Wei needs this, as it exceeds the integers that JSON readers keep exact.
fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
