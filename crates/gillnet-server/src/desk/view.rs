//! One verdict from several sources. The gravest stands, so that no source's all-clear hides another's accusation.

use std::cmp::Reverse;
use std::sync::Arc;

use gillnet_detect::scan::{Basis, Brief, Category, Judge, Risk, Verdict, rules};
use gillnet_ledger::{Address, Coverage};

use super::lookups::Outcome;
use super::{Desk, SharedJudge, Upload};
use crate::problem::Problem;

/// The files, the chain and what the explorer has already told, with one upload if it is asked for.
pub(crate) struct View<'a> {
    desk: &'a Desk,
    upload: Option<Arc<Upload>>,
}

/// A judge, and how a reason names what it has seen.
pub(super) struct Source {
    name: &'static str,
    pub(super) judge: SharedJudge,
}

impl Desk {
    pub(crate) fn view(&self, scan: Option<&str>) -> Result<View<'_>, Problem> {
        Ok(self.view_with(scan.map(|id| self.upload(id)).transpose()?))
    }

    pub(super) fn view_with(&self, upload: Option<Arc<Upload>>) -> View<'_> {
        View { desk: self, upload }
    }
}

/// Whether the judge has anything of its own to say, beyond the lists and decisions that all of them share.
pub(super) fn knows(judge: &Judge, address: Address) -> bool {
    judge.ledger().account(address).is_some() || judge.rules().findings(address).next().is_some()
}

/// `unknown` is no evidence, so here, unlike in a ranking, it yields to `low`.
fn weight(brief: &Brief) -> impl Ord + use<> {
    (brief.risk != Risk::Unknown, brief.risk, Reverse(brief.basis), brief.score.map(f32::to_bits))
}

/// The first of the gravest.
pub(super) fn gravest(briefs: impl Iterator<Item = Brief>) -> Brief {
    let briefs: Vec<Brief> = briefs.collect();
    let mut brief = *briefs.iter().min_by_key(|brief| Reverse(weight(brief))).expect("the files have a judge");
    brief.category = brief.category.or(briefs.iter().find_map(|other| other.category.filter(is_victim)));
    brief
}

fn is_victim(category: &Category) -> bool {
    *category == Category::Victim
}

impl View<'_> {
    pub(super) fn sources(&self, address: Address) -> Vec<Source> {
        let looked_up = self.lookup(address).and_then(Result::ok);
        let judges = [
            ("the explorer's history", looked_up.as_ref()),
            ("the uploaded files", self.upload.as_ref().map(|upload| &upload.judge)),
            ("the served files", Some(&self.desk.files)),
            ("the followed blocks", self.desk.chain.as_ref().map(|chain| &chain.judge)),
        ];
        judges.into_iter().filter_map(|(name, judge)| Some(Source { name, judge: Arc::clone(judge?) })).collect()
    }

    fn lookup(&self, address: Address) -> Option<Outcome> {
        self.desk.lookups.as_ref()?.outcome(address)
    }

    pub(crate) fn brief(&self, address: Address) -> Brief {
        let brief = gravest(self.sources(address).iter().map(|source| source.judge.read().unwrap().brief(address)));
        self.desk.with_alerts(address, brief)
    }

    pub(crate) fn verdict(&self, address: Address) -> Result<Verdict, Problem> {
        let mut said = Vec::new();
        for source in self.sources(address) {
            let judge = source.judge.read().unwrap();
            if knows(&judge, address) {
                said.push((source.name, judge.verdict(address)?));
            }
        }
        let mut verdict = join(said).map_or_else(|| self.desk.files.read().unwrap().verdict(address), Ok)?;
        self.desk.chain.iter().for_each(|chain| chain.filled.read().unwrap().raise(&mut verdict));
        if verdict.risk == Risk::Unknown && self.desk.lookups.is_some() {
            let lookup = self.lookup(address);
            verdict.not_checked.extend((!matches!(lookup, Some(Ok(_)))).then_some("the explorer"));
            verdict.reasons.extend(lookup.and_then(Result::err));
        }
        Ok(verdict)
    }

    /// A warning if `recipient` looks like an account that `payer` has dealt with.
    pub(crate) fn imitation(&self, payer: Address, recipient: Address) -> Option<rules::Warning> {
        let tokens = &self.desk.options.rules.tokens;
        let warning =
            |source: &Source| rules::imitated_by(source.judge.read().unwrap().ledger(), tokens, payer, recipient);
        self.sources(payer).iter().find_map(warning)
    }

    /// Whether the account's dealings were seen without gaps. If the explorer was asked, only its answer counts.
    pub(crate) fn covers(&self, address: Address) -> bool {
        let covers = |judge: &SharedJudge| {
            let judge = judge.read().unwrap();
            judge.ledger().account(address).is_some_and(|account| judge.ledger().coverage(account) >= Coverage::Window)
        };
        match self.lookup(address) {
            Some(outcome) => outcome.is_ok_and(|judge| covers(&judge)),
            None => self.sources(address).iter().any(|source| covers(&source.judge)),
        }
    }
}

/// The gravest verdict, with what the others add to it. One alone is left as it is.
pub(super) fn join(mut said: Vec<(&'static str, Verdict)>) -> Option<Verdict> {
    said.sort_by_key(|(_, verdict)| Reverse(weight(&verdict.brief())));
    let mut said = said.into_iter();
    let (_, mut verdict) = said.next()?;
    for (source, other) in said {
        let lost_money = other.category.filter(is_victim);
        let by_model = other.basis == Some(Basis::Model) && verdict.basis == other.basis;
        if other.risk != verdict.risk && other.risk != Risk::Unknown {
            verdict.reasons.push(format!("from {source} alone, its risk would be {}", other.risk));
        }
        if lost_money.is_some() || !other.findings.is_empty() || other.risk >= Risk::Medium && !by_model {
            let new = other.reasons.iter().filter(|reason| !verdict.reasons.contains(reason));
            let new: Vec<String> = new.map(|reason| format!("in {source}: {reason}")).collect();
            verdict.reasons.extend(new);
        }
        for finding in other.findings {
            if !verdict.findings.contains(&finding) {
                verdict.findings.push(finding);
            }
        }
        verdict.category = verdict.category.or(lost_money);
    }
    Some(verdict)
}
