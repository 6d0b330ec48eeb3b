//! The rules of judgement: from lists, scale and scores to a risk for every account.

use gillnet_features::Workspace;
use gillnet_features::history::FEWEST_TRANSFERS;
use gillnet_ledger::{AccountId, Coverage, CoverageSource, Ledger};
use rayon::prelude::*;

use super::evidence::{parties, payments, token_payments};
use super::{Basis, Category, MOST_EXPORTS, Options, Risk};
use crate::scorer::{Abstention, rank};
use crate::{Error, Method, Model};

/// This many payers and as many payees make a service. The busiest phisher in the training data has 989 payers.
pub(super) const SERVICE_PARTIES: usize = 1_000;

/// A day, in seconds.
const SHORTEST_DUMP: u32 = 86_400;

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

    const fn silent(why: Silence) -> Self {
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

/// A standing for each account of the ledger.
pub(super) fn standings(workspace: &Workspace, model: &Model, options: &Options) -> Result<Vec<Standing>, Error> {
    let ledger = workspace.ledger;
    let mut standings = scores(workspace, model)?;
    standings.par_iter_mut().enumerate().for_each(|(at, standing)| {
        let account = AccountId(at as u32);
        options.mark(ledger.address(account), standing);
        standing.has_service_scale = has_service_scale(ledger, account);
    });
    let accused: Vec<AccountId> =
        ledger.accounts().filter(|account| standings[account.index()].risk() == Risk::High).collect();
    let lost = |&account: &AccountId| {
        parties(ledger, account).into_iter().filter(|party| party.lost()).map(|party| party.account)
    };
    let mut payers: Vec<AccountId> = accused.par_iter().flat_map_iter(lost).collect();
    for &known in accused.iter().filter(|account| standings[account.index()].known) {
        payers.extend(token_payments(ledger, known).filter(|&(_, _, to)| to == known).map(|(_, from, _)| from));
    }
    for payer in payers {
        standings[payer.index()].victim = !standings[payer.index()].is_service();
    }
    Ok(standings)
}

fn scores(workspace: &Workspace, model: &Model) -> Result<Vec<Standing>, Error> {
    let (ledger, monitor) = (workspace.ledger, workspace.monitor);
    let nobody = |why| Ok(vec![Standing::silent(why); ledger.addresses().len()]);
    if model.card.mainnet && !ledger.is_mainnet() {
        monitor
            .note("the input is not from Ethereum mainnet, which the model was trained on, so no account gets a score");
        return nobody(Silence::OtherChain);
    }
    let covered = || ledger.accounts().filter(|&account| ledger.coverage(account) != Coverage::Glimpse);
    if model.card.method != Method::History
        && ledger.coverage_source() == CoverageSource::Owners
        && covered().nth(MOST_EXPORTS).is_none()
    {
        monitor.note(
            "this model reads a whole graph, and the input is a few accounts' exports, so no account gets a score",
        );
        return nobody(Silence::NoGraph);
    }
    let times = || ledger.columns().time.iter();
    let brief = ledger.coverage_source() == CoverageSource::Assumed
        && times().max().zip(times().min()).is_some_and(|(last, first)| last - first < SHORTEST_DUMP);
    if brief {
        monitor.note("the input spans under a day, in which a busy contract looks like a phisher, so the model ranks accounts but gives no risk; name accounts with --accounts if it holds their whole histories");
    }
    if !model.scorer.suits(workspace) {
        monitor.note("this graph is too unlike the one that the model was trained on, so no account gets a score; scan it together with the training input, or train again");
        return nobody(Silence::Model(Abstention::UnlikeGraph));
    }
    let is_glimpse = |account| ledger.coverage(account) == Coverage::Glimpse;
    let unscored = |account| if is_glimpse(account) { Standing::silent(Silence::Glimpse) } else { Standing::ABSENT };
    let mut standings: Vec<Standing> = ledger.accounts().map(unscored).collect();
    let covered: Vec<AccountId> =
        workspace.active_accounts().iter().copied().filter(|&account| !is_glimpse(account)).collect();
    for (&account, outcome) in covered.iter().zip(model.scorer.score(workspace, &covered)?) {
        let standing = &mut standings[account.index()];
        // A graph method can rank an account with one transfer, but that is too little to accuse or clear it.
        let enough = || {
            ledger
                .history(account)
                .iter()
                .filter(|&&row| ledger.is_eth_transfer(row))
                .nth(FEWEST_TRANSFERS - 1)
                .is_some()
        };
        let risk = outcome.and_then(|score| {
            if enough() { Ok(model.card.tiers.risk(score)) } else { Err(Abstention::TooLittleHistory) }
        });
        let risk = risk
            .map_err(Silence::Model)
            .and_then(|risk| if brief && !ledger.claim(account).shown { Err(Silence::BriefDump) } else { Ok(risk) });
        (standing.score, standing.by_model) = (rank(outcome), risk);
    }
    Ok(standings)
}

fn has_service_scale(ledger: &Ledger, account: AccountId) -> bool {
    let enough = |sent: bool| {
        let mut seen = hashbrown::HashSet::new();
        payments(ledger, account)
            .filter(|payment| payment.2 == sent && seen.insert(payment.1))
            .nth(SERVICE_PARTIES - 1)
            .is_some()
    };
    ledger.history(account).len() >= 2 * SERVICE_PARTIES && enough(true) && enough(false)
}
