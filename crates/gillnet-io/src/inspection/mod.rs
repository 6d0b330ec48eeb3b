//! What the input is: totals, what was recognised, and what was merged or skipped.

mod display;
mod notes;

use std::collections::BTreeMap;

use gillnet_ledger::{Address, Chain, Kind, Time};
use hashbrown::HashMap;
use serde::Serialize;

use crate::Error;
use crate::assemble::{Assembled, File};
use crate::decode::{NO_TIME, Skip};
use crate::schema::Shape;
pub(crate) use notes::notes;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Inspection {
    /// Data rows, or a block's transactions. A row that repeats another counts once, and so does a transaction with
    /// its receipt.
    pub rows: usize,
    /// Distinct senders, recipients and created contracts of those rows.
    pub accounts: usize,
    pub first: Option<Time>,
    pub last: Option<Time>,
    /// ETH moved by rows that succeeded; `None` if no row is of ETH.
    pub wei: Option<String>,
    /// What the ledger holds, which includes the logs within receipts.
    pub transfers: Counts,
    /// Approvals and EIP-7702 delegations.
    pub approvals: usize,
    /// Rows dropped as repeats of another.
    pub merged: usize,
    pub skipped: Vec<Skipped>,
    /// Each file that was passed over, and why.
    pub skipped_files: Vec<String>,
    pub recognised: Vec<Recognised>,
    /// The accounts whose exports these are.
    pub owners: Vec<Address>,
    /// The exports that stop at a row cap.
    pub cut: Vec<String>,
    pub mainnet: bool,
    pub chain_id: Option<u64>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    pub transactions: usize,
    pub internal: usize,
    pub tokens: usize,
    /// Of any of the three kinds.
    pub failed: usize,
    pub without_time: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    pub reason: &'static str,
    pub rows: usize,
}

/// Files that were read in the same way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recognised {
    pub layout: &'static str,
    pub content: &'static str,
    pub format: &'static str,
    /// Of ETH amounts, and what showed it.
    pub unit: Option<&'static str>,
    pub unit_from: Option<&'static str>,
    /// Another chain's coin.
    pub coin: Option<String>,
    pub files: usize,
    pub first_file: String,
    pub rows: usize,
    /// The first file's column for each role.
    pub columns: BTreeMap<&'static str, String>,
}

impl Inspection {
    pub(crate) fn new(files: &[File], assembled: &Assembled, passed_over: &[Error]) -> Self {
        let (ledger, mut transfers, mut wei) = (&assembled.ledger, Counts::default(), 0u128);
        let columns = ledger.columns();
        for ((&kind, &failed), &amount) in columns.kind.iter().zip(&columns.failed).zip(&columns.wei) {
            transfers.transactions += usize::from(kind == Kind::Transaction);
            transfers.internal += usize::from(kind == Kind::Internal);
            transfers.failed += usize::from(failed);
            wei = wei.saturating_add(if failed { 0 } else { amount });
        }
        transfers.tokens = ledger.len() - transfers.transactions - transfers.internal;
        let timed = &columns.time[..columns.time.partition_point(|&time| time != NO_TIME)];
        transfers.without_time = ledger.len() - timed.len();

        let plans = || files.iter().flat_map(|file| &file.harvest.plans);
        let has_times = plans().any(|(plan, _)| !matches!(plan.shape, Shape::Receipts));
        let pending = files.iter().flat_map(|file| &file.harvest.pending).map(|transfer| &transfer.time);
        let times =
            timed.first().into_iter().chain(timed.last()).chain(pending).filter(|&&time| has_times && time != NO_TIME);
        let is_eth = transfers.tokens < ledger.len() && files.iter().all(|file| file.harvest.coin.is_none());
        let repeated = assembled.merged - assembled.merged_details + assembled.joined_receipts;
        Self {
            rows: files.iter().map(File::rows).sum::<usize>().saturating_sub(repeated),
            accounts: assembled.accounts,
            first: times.clone().min().copied(),
            last: times.max().copied(),
            wei: is_eth.then(|| wei.to_string()),
            transfers,
            approvals: ledger.approvals().len(),
            merged: assembled.merged,
            skipped: skipped(files).into_iter().map(|(why, rows)| Skipped { reason: why.reason(), rows }).collect(),
            skipped_files: passed_over.iter().map(Error::without_hint).collect(),
            recognised: recognised(files),
            owners: owners(files),
            cut: files.iter().filter(|file| file.cut).map(|file| file.name.clone()).collect(),
            mainnet: ledger.is_mainnet(),
            chain_id: match ledger.chain() {
                Chain::Mainnet => Some(1),
                Chain::Other(id) => id,
            },
            notes: notes(files, assembled, passed_over),
        }
    }
}

pub(crate) fn owners(files: &[File]) -> Vec<Address> {
    let mut owners: Vec<Address> = files.iter().filter_map(|file| file.ownership.owner()).collect();
    owners.sort_unstable();
    owners.dedup();
    owners
}

fn skipped(files: &[File]) -> BTreeMap<Skip, usize> {
    let mut all = BTreeMap::new();
    files.iter().flat_map(|file| &file.harvest.skipped).for_each(|(&why, rows)| *all.entry(why).or_default() += rows);
    all
}

fn recognised(files: &[File]) -> Vec<Recognised> {
    let (mut groups, mut places) = (Vec::<Recognised>::new(), HashMap::new());
    for (file, (plan, rows)) in files.iter().flat_map(|file| file.harvest.plans.iter().map(move |plan| (file, plan))) {
        let unit = file.unit.filter(|_| !matches!(plan.shape, Shape::Blocks | Shape::Receipts));
        let at = *places
            .entry((plan.layout.name, plan.shape, file.format, unit, &file.harvest.coin))
            .or_insert(groups.len());
        if at == groups.len() {
            groups.push(Recognised {
                layout: plan.layout.name,
                content: plan.shape.name(),
                format: file.format,
                unit: unit.map(|settled| settled.unit.name()),
                unit_from: unit.map(|settled| settled.by),
                coin: file.harvest.coin.clone(),
                files: 0,
                first_file: file.name.clone(),
                rows: 0,
                columns: plan.used().map(|(role, column)| (role.name(), plan.names[column].clone())).collect(),
            });
        }
        groups[at].files += 1;
        groups[at].rows += rows;
    }
    groups
}
