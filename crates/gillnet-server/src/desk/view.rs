//! One verdict from several sources. The gravest stands, so that no source's all-clear hides another's accusation.

use std::cmp::Reverse;
use std::sync::Arc;

use gillnet_detect::scan::{Basis, Brief, Category, Risk, Verdict, rules};
use gillnet_ledger::{Address, Chain, Coverage};

use super::lookups::Outcome;
use super::{Desk, SharedJudge, Upload};
use crate::problem::Problem;

const UPLOAD: &str = "the uploaded files";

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

impl Source {
    /// `None` if it has not seen the account.
    fn chain_of(&self, address: Address) -> Option<Chain> {
        let judge = self.judge.read().unwrap();
        judge.has_seen(address).then(|| judge.ledger().chain())
    }
}

fn is_on_several_chains(sources: &[Source], address: Address) -> bool {
    let chains: Vec<Chain> = sources.iter().filter_map(|source| source.chain_of(address)).collect();
    chains.iter().any(|one| chains.iter().any(|other| !one.may_be(*other)))
}

/// A service's scale outranks the model, also where another source has seen too little to show that scale.
fn drop_overruled<T>(said: &mut Vec<T>, basis: impl Fn(&T) -> Option<Basis>) {
    if said.iter().any(|one| basis(one) == Some(Basis::Scale)) {
        said.retain(|one| basis(one) != Some(Basis::Model));
    }
}

/// `unknown` is no evidence, so here, unlike in a ranking, it yields to `low`.
fn weight(brief: &Brief) -> impl Ord + use<> {
    (brief.risk != Risk::Unknown, brief.risk, Reverse(brief.basis), brief.score.map(f32::to_bits))
}

/// The first of the gravest.
pub(super) fn gravest(briefs: impl Iterator<Item = Brief>) -> Brief {
    let mut briefs: Vec<Brief> = briefs.collect();
    drop_overruled(&mut briefs, |brief| brief.basis);
    let mut brief = *briefs.iter().min_by_key(|brief| Reverse(weight(brief))).expect("the files have a judge");
    brief.category = brief.category.or(briefs.iter().find_map(|other| other.category.filter(is_victim)));
    brief
}

fn is_victim(category: &Category) -> bool {
    *category == Category::Victim
}

impl View<'_> {
    fn sources(&self, address: Address) -> Vec<Source> {
        let looked_up = self.lookup(address).and_then(Result::ok);
        let judges = [
            ("the explorer's history", looked_up.as_ref()),
            (UPLOAD, self.upload.as_ref().map(|upload| &upload.judge)),
            ("the served files", Some(&self.desk.files)),
            ("the followed blocks", self.desk.chain.as_ref().map(|chain| &chain.judge)),
        ];
        judges.into_iter().filter_map(|(name, judge)| Some(Source { name, judge: Arc::clone(judge?) })).collect()
    }

    /// Transfers of two chains are never merged. An upload's chain comes first, as the request names it.
    pub(super) fn sources_of_one_chain(&self, address: Address) -> Vec<Source> {
        let mut sources = self.sources(address);
        let uploaded = sources.iter().filter(|source| source.name == UPLOAD);
        let first = uploaded.chain(&sources).find_map(|source| source.chain_of(address));
        sources.retain(|source| source.chain_of(address).zip(first).is_some_and(|(own, first)| own.may_be(first)));
        sources
    }

    fn lookup(&self, address: Address) -> Option<Outcome> {
        self.desk.lookups.as_ref()?.outcome(address)
    }

    pub(crate) fn brief(&self, address: Address) -> Brief {
        let sources = self.sources(address);
        let several = is_on_several_chains(&sources, address);
        let brief = |source: &Source| {
            let judge = source.judge.read().unwrap();
            let brief = judge.brief(address);
            self.desk.doubt(&judge, address, brief, several).map_or(brief, |doubt| doubt.brief(brief))
        };
        self.desk.with_alerts(address, gravest(sources.iter().map(brief)))
    }

    pub(crate) fn verdict(&self, address: Address) -> Result<Verdict, Problem> {
        let (mut said, sources) = (Vec::new(), self.sources(address));
        let several = is_on_several_chains(&sources, address);
        for source in sources {
            let judge = source.judge.read().unwrap();
            if judge.has_seen(address) {
                let mut verdict = judge.verdict(address)?;
                if let Some(doubt) = self.desk.doubt(&judge, address, verdict.brief(), several) {
                    verdict = doubt.verdict(verdict);
                }
                said.push((source.name, verdict));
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
fn join(mut said: Vec<(&'static str, Verdict)>) -> Option<Verdict> {
    drop_overruled(&mut said, |(_, verdict)| verdict.basis);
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
