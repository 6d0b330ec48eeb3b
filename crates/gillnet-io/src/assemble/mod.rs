//! From the harvests of all files to one ledger.

mod approvals;
mod chain;
mod conventions;
mod coverage;
mod duplicates;
mod join;
mod order;
mod owners;
mod regroup;
mod units;

use std::ops::Range;

use gillnet_ledger::{AccountId, Address, Claim, Ledger};
use hashbrown::HashSet;

use crate::ReadOptions;
use crate::decode::{Harvest, Store};
use crate::error::{Error, Result};
use crate::inputs::Input;
pub(crate) use owners::Ownership;
pub use regroup::{Origin, Regrouper};
pub(crate) use units::Settled;

/// A file, or one sheet of it, that holds something known.
#[derive(Debug)]
pub(crate) struct File<'a> {
    pub(crate) input: &'a Input,
    pub(crate) name: String,
    pub(crate) format: &'static str,
    pub(crate) harvest: Harvest,
    pub(crate) unit: Option<Settled>,
    pub(crate) ownership: Ownership,
    /// It stops at a row cap, or says that it is incomplete.
    pub(crate) cut: bool,
    /// How many of its transfers have no time.
    pub(crate) untimed: usize,
}

/// Where one part's rows lie before they are sorted.
#[derive(Debug)]
struct Span {
    rows: Range<usize>,
    file: usize,
    detail: bool,
    any_depth: bool,
    /// How exact its amounts are; lower is better.
    roughness: u8,
    claims: Vec<[Option<Claim>; 2]>,
}

pub(crate) struct Assembled {
    pub(crate) ledger: Ledger,
    /// Accounts that the rows name. Unlike the ledger, this counts pending rows and receipts, but not their logs.
    pub(crate) accounts: usize,
    /// Rows that repeated another, and how many of those were logs within receipts.
    pub(crate) merged: usize,
    pub(crate) merged_details: usize,
    pub(crate) joined_receipts: usize,
    /// Why these files cannot be judged together.
    pub(crate) mixed_chains: Option<Error>,
    pub(crate) notes: Vec<String>,
}

pub(crate) fn assemble(files: &mut [File], store: Store, options: &ReadOptions) -> Result<Assembled> {
    let (interner, mut columns) = store.into_parts();
    conventions::settle(files, &mut columns)?;
    units::settle(files, &mut columns, options)?;
    join::fail_inner_calls(files, &mut columns);
    let approvals = approvals::gather(files);
    let joined_receipts = join::apply_receipts(files, &mut columns, &interner);
    join::lend_times(files, &mut columns);
    let mut notes = Vec::new();
    let (chain, mixed_chains) = chain::find(files, &columns, &mut notes);
    owners::find(files, &columns);
    let addresses = interner.finish(&mut columns);

    let mut spans = Vec::new();
    for (number, file) in files.iter_mut().enumerate() {
        spans.extend(std::mem::take(&mut file.harvest.parts).into_iter().map(|part| Span {
            rows: part.rows.start as usize..part.rows.end as usize,
            file: number,
            detail: part.detail,
            any_depth: part.any_depth,
            roughness: units::roughness(&part, file.unit),
            claims: part.claims,
        }));
    }
    let as_read = spans.iter().map(|span| span.rows.clone()).collect();
    spans.sort_unstable_by_key(|span| span.rows.start);
    let accounts = count_accounts(files, &spans, &addresses, &columns);
    let mut claims = coverage::claims(files, &spans, &addresses, &columns);
    let dropped = order::sort_and_merge(&mut columns, as_read, &spans);
    join::name_senders(&mut columns, &addresses);
    coverage::read_nonces(&mut claims, files, &addresses, &columns, &mut notes);
    let approvals = approvals::settle(approvals, files, &columns, &addresses, &mut notes);
    Ok(Assembled {
        ledger: Ledger::new(addresses, columns).with_claims(claims).with_chain(chain).with_approvals(approvals),
        accounts,
        merged: dropped.len(),
        merged_details: dropped.iter().filter(|&&row| span_of(&spans, row).detail).count(),
        joined_receipts,
        mixed_chains,
        notes,
    })
}

fn span_of(spans: &[Span], row: gillnet_ledger::Row) -> &Span {
    &spans[spans.partition_point(|span| span.rows.end <= row as usize)]
}

fn count_accounts(files: &[File], spans: &[Span], addresses: &[Address], columns: &gillnet_ledger::Columns) -> usize {
    let has_details = spans.iter().any(|span| span.detail);
    let mut counted = vec![!has_details; addresses.len()];
    for row in spans.iter().filter(|span| has_details && !span.detail).flat_map(|span| span.rows.clone()) {
        let ends = [columns.from[row], columns.to[row]].into_iter();
        ends.filter(|&end| end != AccountId::NOBODY).for_each(|end| counted[end.index()] = true);
    }
    let pending = files.iter().flat_map(|file| &file.harvest.pending).flat_map(|transfer| [transfer.from, transfer.to]);
    let others = files.iter().flat_map(|file| file.harvest.bystanders.iter().copied()).chain(pending.flatten());
    let others: HashSet<Address> =
        others.filter(|other| !addresses.binary_search(other).is_ok_and(|at| counted[at])).collect();
    counted.iter().filter(|&&counted| counted).count() + others.len()
}
