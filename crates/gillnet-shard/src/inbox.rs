//! From a shard's letters to its ledger.

use gillnet_detect::scan::Repute;
use gillnet_io::{Origin, Regrouper};
use gillnet_ledger::{Address, Approval, Chain, Claim, Coverage, Ledger, Nonces};
use hashbrown::HashMap;

use crate::citation::Citation;
use crate::hub::{Hub, HubFacts, Thinner};
use crate::job::Round;
use crate::letter::Message;
use crate::rounds::Shard;
use crate::spool::Spool;
use crate::survey::Survey;
use crate::{Error, Job, Outcome};

/// A slice of a hub's history is this many times shorter than the longest that is held whole.
const SLICES: usize = 8;

pub struct Inbox {
    round: Round,
    rows: Rows,
    approvals: Vec<Approval>,
    mail: Mail,
}

/// All but the ledger.
#[derive(Default)]
pub(crate) struct Mail {
    pub(crate) shard: u32,
    pub(crate) survey: Option<Survey>,
    pub(crate) hubs: Vec<HubFacts>,
    pub(crate) findings: Vec<Citation>,
    pub(crate) reputes: Vec<(Address, Repute)>,
}

enum Rows {
    Held(Box<Regrouper>),
    /// Any account may yet prove to be a hub. With the number of rows of each of the shard's own.
    Spooled(Spool, HashMap<Address, usize>),
}

impl Inbox {
    pub(crate) fn new(job: &Job, round: Round, shard: u32) -> Self {
        let rows = match round {
            Round::Find | Round::Measure => {
                Rows::Spooled(Spool::new(job.scratch.clone(), job.hub_rows), HashMap::new())
            }
            Round::Join | Round::Rank | Round::Judge => Rows::Held(Box::default()),
        };
        Self { round, rows, approvals: Vec::new(), mail: Mail { shard, ..Mail::default() } }
    }

    pub fn take(&mut self, job: &Job, mut letter: &[u8]) -> Result<(), Error> {
        while !letter.is_empty() {
            let (message, rest) = postcard::take_from_bytes(letter)?;
            match (message, &mut self.rows) {
                (Message::Row(origin, transfer), Rows::Held(rows)) => rows.push(origin, &transfer),
                (Message::Row(_, transfer), Rows::Spooled(spool, counts)) => {
                    let ends = [transfer.from, transfer.to.filter(|_| transfer.to != transfer.from)];
                    for own in ends.into_iter().flatten().filter(|&end| job.shard_of(end) == self.mail.shard) {
                        *counts.entry(own).or_default() += 1;
                    }
                    spool.push(transfer.time, &letter[..letter.len() - rest.len()])?;
                }
                (Message::Approval(approval), _) => self.approvals.push(approval),
                (Message::Survey(survey), _) => self.mail.survey.get_or_insert_default().join(survey)?,
                (Message::Hub(facts), _) => self.mail.hubs.push(facts),
                (Message::Finding(citation), _) => self.mail.findings.push(citation),
                (Message::Repute(address, repute), _) => self.mail.reputes.push((address, repute)),
            }
            letter = rest;
        }
        Ok(())
    }

    /// In the last round, an inbox without letters gives a result without rows.
    pub fn finish(self, job: &Job) -> Result<Outcome, Error> {
        let Self { round, rows, approvals, mut mail } = self;
        match &mail.survey {
            Some(Survey { chain: None, .. }) => return Err(Error::NoTransfers),
            Some(Survey { any_in_window: false, .. }) if job.options.accounts.is_none() => {
                return Err(gillnet_detect::Error::EmptyWindow.into());
            }
            _ => {}
        }
        let (rows, hubs) = match rows {
            Rows::Held(rows) => (*rows, Vec::new()),
            Rows::Spooled(spool, counts) => thin(job, mail.shard, spool, counts)?,
        };
        mail.hubs.extend(hubs.iter().map(Hub::facts));
        let ledger = covered(rows.finish(approvals), job, &mail);
        Shard { job, mail, hubs }.run(round, ledger)
    }
}

fn thin(job: &Job, shard: u32, spool: Spool, counts: HashMap<Address, usize>) -> Result<(Regrouper, Vec<Hub>), Error> {
    let hubs: Vec<Address> = counts.into_iter().filter(|&(_, rows)| rows > job.hub_rows).map(|hub| hub.0).collect();
    let is_ordinary = |address| job.shard_of(address) == shard && !hubs.contains(&address);
    let (mut all, mut thinner) = (Regrouper::default(), Thinner::new(&hubs, is_ordinary, job.hub_rows / SLICES));
    spool.drain(|record| {
        match postcard::from_bytes(record)? {
            Message::Row(_, transfer) if hubs.is_empty() => all.push(Origin::default(), &transfer),
            Message::Row(_, transfer) => thinner.push(&transfer),
            _ => unreachable!("only rows are spooled"),
        }
        Ok(())
    })?;
    Ok(if hubs.is_empty() { (all, Vec::new()) } else { thinner.finish() })
}

/// Gives the shard's own accounts the coverage that they have in the whole input. The rest are glimpses.
fn covered(ledger: Ledger, job: &Job, mail: &Mail) -> Ledger {
    let survey = mail.survey.clone().unwrap_or_default();
    let nonces = Nonces::of(ledger.columns(), ledger.addresses().len());
    let is_windowed = job.options.since.or(job.options.as_of).is_some();
    let claim = |(&address, &nonces): (&Address, &Nonces)| {
        let nonces = mail.hubs.iter().find(|hub| hub.address == address).map_or(nonces, |hub| hub.nonces);
        match survey.common.as_deref() {
            Some(&[owner]) if owner != address => Claim::shown(Coverage::Glimpse),
            Some([_]) if nonces.run_from_zero() && !is_windowed => Claim::shown(Coverage::Whole),
            Some([_]) => Claim::shown(Coverage::Window),
            _ if job.shard_of(address) != mail.shard || nonces.have_gaps() => Claim::assumed(Coverage::Glimpse),
            _ => Claim::assumed(Coverage::Window),
        }
    };
    let claims = ledger.addresses().iter().zip(&nonces).map(claim).collect();
    let other = job.chain.map(Chain::from_id).filter(|&chain| chain != Chain::Mainnet);
    ledger.with_claims(claims).with_chain(other.or(survey.chain).unwrap_or_default())
}
