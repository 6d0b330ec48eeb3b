//! What a shard does with its ledger in each round.

use std::collections::BTreeSet;

use gillnet_detect::Model;
use gillnet_detect::scan::{Judge, Options, Share};
use gillnet_features::{FeatureSet, Monitor, Values, Workspace};
use gillnet_io::{Batches, Origin};
use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row};
use gillnet_report::tables;
use hashbrown::HashMap;

use crate::citation::Citation;
use crate::hub::Hub;
use crate::inbox::Mail;
use crate::job::Round;
use crate::letter::{Message, Outbox};
use crate::survey::landmarks;
use crate::{Error, Job, Letter, Task};

/// However many shards there are, each passes on this many findings about one address.
const MOST_FINDINGS: usize = 100;
const OF_MANY: &str = "the rules that compare several accounts' histories (they do not distribute)";
const OF_A_HUB: &str =
    "the rules, and evidence and losses before its latest 10,000 transfers (its history is too long)";

pub enum Outcome {
    /// For the next round.
    Letters(Vec<Letter>),
    Rows(Batches),
}

pub(crate) struct Shard<'a> {
    pub(crate) job: &'a Job,
    pub(crate) mail: Mail,
    /// Only in the round that thins them.
    pub(crate) hubs: Vec<Hub>,
}

impl Shard<'_> {
    pub(crate) fn run(self, round: Round, ledger: Ledger) -> Result<Outcome, Error> {
        Ok(match (round, &self.job.task) {
            (Round::Join, _) => Outcome::Letters(self.job.by_account(&ledger, self.mail.survey.unwrap_or_default())),
            (_, Task::Features(sets)) => Outcome::Rows(self.measure(&ledger, sets)),
            (Round::Find, _) => Outcome::Letters(self.find(ledger)),
            (Round::Rank, Task::Scan { model, .. }) => Outcome::Letters(self.rank(&self.judge(ledger, model)?)),
            (_, Task::Scan { model, details }) => Outcome::Rows(self.list(&self.judge(ledger, model)?, *details)?),
        })
    }

    fn owns(&self, address: Address) -> bool {
        self.job.shard_of(address) == self.mail.shard
    }

    fn is_hub(&self, address: Address) -> bool {
        self.mail.hubs.iter().any(|hub| hub.address == address)
    }

    fn measure(&self, ledger: &Ledger, sets: &[FeatureSet]) -> Batches {
        let (monitor, named) = (Monitor::default(), self.job.options.accounts.as_ref());
        let workspace = Workspace::new(ledger, &monitor);
        let is_wanted = |address| self.owns(address) && named.is_none_or(|named| named.contains(&address));
        let mut accounts = workspace.active_accounts().to_vec();
        accounts.retain(|&account| is_wanted(ledger.address(account)));
        let mut values: Vec<Values> = sets.iter().map(|&set| workspace.values(set, &accounts)).collect();
        for hub in &self.hubs {
            let Some(Ok(row)) = ledger.account(hub.facts().address).map(|it| accounts.binary_search(&it)) else {
                continue;
            };
            sets.iter().zip(&mut values).for_each(|(&set, values)| hub.totals.put(set, ledger, values, row));
        }
        tables::features(ledger, &accounts, &values).to_arrow()
    }

    /// A new outbox, in which the shard has sent itself all that it knows.
    fn keep(&self, ledger: &Ledger) -> Outbox {
        let (mut outbox, mail) = (Outbox::new(self.job.shards), &self.mail);
        let messages = (0..ledger.len() as Row)
            .map(|row| Message::row(ledger, row))
            .chain(ledger.approvals().iter().cloned().map(Message::Approval))
            .chain(mail.survey.clone().map(Message::Survey))
            .chain(mail.hubs.iter().copied().map(Message::Hub))
            .chain(mail.findings.iter().cloned().map(Message::Finding));
        messages.for_each(|message| outbox.send([mail.shard], &message));
        outbox
    }

    /// A finding goes to its subject, and to the accounts whose rows it marks as planted.
    fn find(&self, mut ledger: Ledger) -> Vec<Letter> {
        let (job, mut outbox, mut rules) = (self.job, self.keep(&ledger), self.job.options.new_rules());
        let (mut told, most) =
            (HashMap::<Address, usize>::new(), (job.hub_rows / job.shards as usize).max(MOST_FINDINGS));
        for (number, finding) in rules.advance(&mut ledger).iter().enumerate() {
            if !finding.witness.is_some_and(|witness| self.owns(witness) && !self.is_hub(witness)) {
                continue;
            }
            let planted = finding.planted.iter().map(|&row| ledger.transfer(row)).flat_map(|row| [row.from, row.to]);
            // A counterfeit token can have millions, which must not all go to one shard.
            let count = told.entry(finding.subject).and_modify(|count| *count += 1).or_insert(1);
            let subject = (*count <= most || finding.loss).then_some(finding.subject);
            let shards: BTreeSet<u32> = planted.flatten().chain(subject).map(|it| job.shard_of(it)).collect();
            let citation = Citation::new(&ledger, finding, number);
            for transfer in citation.transfers() {
                let has_it = [transfer.from, transfer.to].map(|end| end.map(|end| job.shard_of(end)));
                let others = shards.iter().copied().filter(|&shard| !has_it.contains(&Some(shard)));
                outbox.send(others, &Message::Row(Origin::default(), transfer.clone()));
            }
            for approval in &citation.approvals {
                outbox.send(shards.iter().copied(), &Message::Approval(approval.clone()));
            }
            outbox.send(shards, &Message::Finding(citation));
        }
        outbox.finish()
    }

    fn judge(&self, mut ledger: Ledger, model: &Model) -> Result<Judge, Error> {
        let (mail, mut cited) = (&self.mail, Vec::from_iter(&self.mail.findings));
        cited.sort_by_key(|citation| citation.number);
        let findings = cited.into_iter().map(|citation| citation.resolve(&ledger)).collect();
        // From the landmarks alone, the rules learn which of their checks the input lacks something for.
        let (mut rules, landmarks) = (self.job.options.new_rules(), landmarks(&ledger));
        rules.advance(&mut ledger.filter(|row| landmarks.contains(&row)));
        rules.replace(&mut ledger, findings);
        let share = Share {
            owns: &|address| self.owns(address),
            owners: mail.survey.iter().flat_map(|survey| survey.common.iter().flatten().copied()).collect(),
            rules,
            services: mail.hubs.iter().filter(|hub| hub.has_service_scale).map(|hub| hub.address).collect(),
            others: &mail.reputes,
        };
        let options = Options { since: None, as_of: None, ..self.job.options.clone() };
        Ok(Judge::of_share(ledger, model, options, share)?)
    }

    /// Tells the shards of an account's counterparties what their own verdicts need to know of it.
    fn rank(&self, judge: &Judge) -> Vec<Letter> {
        let (ledger, mut outbox) = (judge.ledger(), self.keep(judge.ledger()));
        let shard = |end: AccountId| ledger.addresses().get(end.index()).map(|&end| self.job.shard_of(end));
        for account in ledger.accounts().filter(|&account| self.owns(ledger.address(account))) {
            let (address, columns) = (ledger.address(account), ledger.columns());
            let Some(repute) = judge.repute(account) else { continue };
            let ends =
                ledger.history(account).iter().flat_map(|&row| [&columns.from, &columns.to].map(|it| it[row as usize]));
            let mut shards: BTreeSet<u32> = ends.filter_map(shard).collect();
            shards.extend(0..if self.is_hub(address) { self.job.shards } else { 0 });
            shards.remove(&self.mail.shard);
            outbox.send(shards, &Message::Repute(address, repute));
        }
        outbox.finish()
    }

    fn list(&self, judge: &Judge, details: bool) -> Result<Batches, Error> {
        let mut verdicts = judge.list_share(|address| self.owns(address))?;
        // Those rules read token and internal transfers. Without any, the verdict already says that they did not run.
        if judge.ledger().columns().kind.iter().any(|&kind| kind != Kind::Transaction) {
            verdicts.iter_mut().for_each(|verdict| verdict.not_checked.push(OF_MANY));
        }
        verdicts.iter_mut().filter(|it| self.is_hub(it.address)).for_each(|it| it.not_checked.push(OF_A_HUB));
        let table = tables::verdicts(&verdicts);
        let whole = |row: usize| serde_json::to_string(&verdicts[row]).ok();
        Ok(if details { table.text("details", whole) } else { table }.to_arrow())
    }
}
