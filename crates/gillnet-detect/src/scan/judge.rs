//! The one judge behind every interface: a ledger, the facts about each of its accounts, and verdicts on demand.

use gillnet_features::history::Latest;
use gillnet_features::{Monitor, Workspace};
use gillnet_ledger::{AccountId, Address, Coverage, Ledger};
use gillnet_rules::Rules;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::reasons::Subject;
use super::scale::Scale;
use super::standing::{Silence, Standing};
use super::{Basis, Brief, Decision, Options, Risk, Tally, Verdict, listing, scoring};
use crate::{Card, Error, Method, Model};

pub struct Judge {
    pub(super) ledger: Ledger,
    pub(super) model: Model,
    pub(super) options: Options,
    /// The accounts whose exports the ledger is.
    pub(super) owners: Vec<Address>,
    pub(super) rules: Rules,
    /// For each account of the ledger.
    pub(super) standings: Vec<Standing>,
    /// For the busy accounts of a growing ledger.
    pub(super) scales: HashMap<AccountId, Scale>,
    pub(super) latest: HashMap<AccountId, Latest>,
    pub(super) decisions: HashMap<Address, Decision>,
    /// A graph method's reasons, which need the whole graph at hand.
    explained: HashMap<AccountId, Vec<String>>,
}

impl Judge {
    /// A growing ledger needs a model of method `history`.
    pub fn new(ledger: Ledger, model: &Model, options: &Options, monitor: &Monitor) -> Result<Self, Error> {
        let mut judge = Self::unsettled(ledger, model, options, monitor)?;
        judge.explained = judge.settle(monitor, |judge, workspace| {
            if model.card.method == Method::History {
                return Ok(HashMap::new());
            }
            let by_model = |account: AccountId| {
                let risk = judge.standings[account.index()].by_model.ok()?;
                Some((account, risk >= Risk::Medium))
            };
            let questions: Vec<_> = judge.ledger.accounts().filter_map(by_model).collect();
            let answers = monitor.stage("explaining", |_| model.scorer.explain(workspace, &questions))?;
            Ok(questions.iter().map(|question| question.0).zip(answers).collect())
        })?;
        Ok(judge)
    }

    /// Applies the options to the ledger, and runs the rules.
    pub(super) fn unsettled(
        mut ledger: Ledger,
        model: &Model,
        options: &Options,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        if ledger.is_growing() && model.card.method != Method::History {
            return Err(Error::NeedsGraph(model.card.method));
        }
        let mut owners = owners(&ledger);
        if let Some(named) = &options.accounts {
            ledger.cover_named(named.iter().copied());
            owners.retain(|owner| named.contains(owner));
        }
        if options.since.is_some() || options.as_of.is_some() {
            ledger = ledger.window(options.since, options.as_of);
            if ledger.is_empty() && owners.is_empty() && options.accounts.is_none() {
                return Err(Error::EmptyWindow);
            }
        }
        if let Some(both) = options.known.intersection(&options.allow).next() {
            let count = options.known.intersection(&options.allow).count();
            monitor.note(format!("neither list decides for the {count} on both --known and --allow, such as {both}"));
        }
        let mut rules = options.new_rules();
        monitor.stage("rules", |_| {
            rules.advance(&mut ledger);
        });
        if let Some((payer, recipient)) = options.rules.payment.filter(|payment| is_all_seen(&ledger, payment.0))
            && rules.findings(recipient).filter_map(|finding| finding.imitation).all(|of| of.lookalike != recipient)
        {
            monitor.note(format!("{recipient} is no lookalike of an address that {payer} has dealt with"));
        }
        Ok(Self::with_rules(ledger, model, options, owners, rules))
    }

    pub(super) fn with_rules(
        ledger: Ledger,
        model: &Model,
        options: &Options,
        owners: Vec<Address>,
        rules: Rules,
    ) -> Self {
        Self {
            ledger,
            model: model.clone(),
            options: options.clone(),
            owners,
            rules,
            standings: Vec::new(),
            scales: HashMap::new(),
            latest: HashMap::new(),
            decisions: HashMap::new(),
            explained: HashMap::new(),
        }
    }

    /// Gives every account its standing. `then` gets the graphs that the model made on the way.
    pub(super) fn settle<T>(
        &mut self,
        monitor: &Monitor,
        then: impl FnOnce(&Self, &Workspace) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (ledger, workspace) = (&self.ledger, Workspace::new(&self.ledger, monitor));
        let mut standings = scoring::score_all(&workspace, &self.model)?;
        let scales = standings.par_iter_mut().enumerate().filter_map(|(at, standing)| {
            let account = AccountId(at as u32);
            standing.cut_off = ledger.coverage(account) == Coverage::CutOff;
            Scale::is_worth_counting(ledger, account).then(|| {
                let mut scale = Scale::default();
                standing.has_service_scale = scale.is_reached(ledger, account);
                ledger.is_growing().then_some((account, scale))
            })?
        });
        self.scales = scales.collect::<Vec<_>>().into_iter().collect();
        let listed = self.options.known.iter().chain(&self.options.allow).chain(self.decisions.keys()).copied();
        for address in listed.chain(self.rules.subjects()) {
            if let Some(account) = ledger.account(address) {
                standings[account.index()] = self.marked(address, standings[account.index()]);
            }
        }
        if let Some((payer, recipient)) = self.options.rules.payment
            && let Some(standing) = ledger.account(recipient).map(|account| &mut standings[account.index()])
            && standing.by_model == Ok(Risk::Low)
            && !is_all_seen(ledger, payer)
        {
            standing.by_model = Err(Silence::UnseenPayer);
        }
        self.standings = standings;
        then(self, &workspace)
    }

    /// Adds to a standing what people and the rules say of the address.
    fn marked(&self, address: Address, standing: Standing) -> Standing {
        Standing {
            decided: self.decisions.get(&address).copied(),
            known: self.options.known.contains(&address),
            allowed: self.options.allow.contains(&address),
            by_rules: self.rules.summary(address),
            ..standing
        }
    }

    pub(super) fn mark(&mut self, address: Address) {
        if let Some(account) = self.ledger.account(address) {
            self.standings[account.index()] = self.marked(address, self.standings[account.index()]);
        }
    }

    pub(super) fn subject(&self, address: Address) -> Subject {
        let account = self.ledger.account(address);
        let standing =
            account.map_or_else(|| self.marked(address, Standing::ABSENT), |account| self.standings[account.index()]);
        Subject { address, account, standing, victim: false, asked: true, paid: None }
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn card(&self) -> &Card {
        &self.model.card
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn decisions(&self) -> impl Iterator<Item = (Address, Decision)> {
        self.decisions.iter().map(|(&address, &decision)| (address, decision))
    }

    /// Records an analyst's decision, which outranks everything else, or takes it back.
    pub fn decide(&mut self, address: Address, decision: Option<Decision>) {
        match decision {
            Some(decision) => self.decisions.insert(address, decision),
            None => self.decisions.remove(&address),
        };
        self.mark(address);
    }

    /// It takes constant time, so it cannot say whether an account is a victim of those it paid: a verdict does.
    pub fn brief(&self, address: Address) -> Brief {
        let standing = self.subject(address).standing;
        let (risk, basis) = standing.decision();
        Brief { risk, basis, score: standing.score, category: standing.category(standing.is_victim_by_rule()) }
    }

    /// As `scan` gives it for an account that was asked about. Its cost grows with the account's history.
    pub fn verdict(&self, address: Address) -> Result<Verdict, Error> {
        Ok(self.verdicts(&[address])?.remove(0))
    }

    pub fn verdicts(&self, addresses: &[Address]) -> Result<Vec<Verdict>, Error> {
        let subjects = addresses.iter().map(|&address| self.subject(address));
        let mut subjects: Vec<_> =
            subjects.map(|subject| Subject { victim: self.is_victim(&subject), ..subject }).collect();
        let monitor = Monitor::default();
        let workspace = Workspace::new(&self.ledger, &monitor);
        self.freshen(&workspace, &mut subjects)?;
        self.word(&workspace, subjects)
    }

    /// The verdicts that `scan` lists, and a count of all.
    pub fn list(&self, monitor: &Monitor) -> Result<(Vec<Verdict>, Tally), Error> {
        self.list_in(&Workspace::new(&self.ledger, monitor))
    }

    pub(super) fn list_in(&self, workspace: &Workspace) -> Result<(Vec<Verdict>, Tally), Error> {
        let (mut subjects, tally) = self.choose();
        self.freshen(workspace, &mut subjects)?;
        subjects.par_sort_unstable_by_key(listing::order);
        Ok((workspace.monitor.stage("explaining", |_| self.word(workspace, subjects))?, tally))
    }

    pub(super) fn word(&self, workspace: &Workspace, subjects: Vec<Subject>) -> Result<Vec<Verdict>, Error> {
        let question = |subject: &Subject| match (subject.standing.decision(), subject.standing.by_model) {
            ((risk, Some(Basis::Model)), _) | ((_, Some(Basis::Rule)), Ok(risk @ (Risk::Medium | Risk::High))) => {
                Some((subject.account?, risk >= Risk::Medium))
            }
            _ => None,
        };
        let questions: Vec<_> = subjects.iter().filter_map(question).collect();
        let mut answers = if self.explained.is_empty() && !questions.is_empty() {
            self.model.scorer.explain(workspace, &questions)?
        } else {
            questions.iter().map(|question| self.explained[&question.0].clone()).collect()
        }
        .into_iter();
        let reasons: Vec<Vec<String>> =
            subjects.iter().map(|subject| question(subject).and_then(|_| answers.next()).unwrap_or_default()).collect();
        let version = self.model.card.version.as_str().into();
        Ok(subjects.par_iter().zip(reasons).map(|(subject, reasons)| self.write(subject, reasons, &version)).collect())
    }
}

fn is_all_seen(ledger: &Ledger, address: Address) -> bool {
    ledger.account(address).is_some_and(|account| ledger.coverage(account) >= Coverage::Window)
}

fn owners(ledger: &Ledger) -> Vec<Address> {
    let is_owner = |&account: &AccountId| ledger.claim(account).shown && ledger.coverage(account) != Coverage::Glimpse;
    let owners: Vec<Address> = ledger.accounts().filter(is_owner).map(|account| ledger.address(account)).collect();
    // With two accounts, it is the export of one of them, and nothing shows which.
    let undecided = owners.is_empty() && ledger.addresses().len() <= 2 && !ledger.is_growing();
    if undecided { ledger.addresses().to_vec() } else { owners }
}
