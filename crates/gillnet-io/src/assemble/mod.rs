//! From the harvests of all files to one ledger.

mod chain;
mod conventions;
mod coverage;
mod duplicates;
mod join;
mod order;
mod owners;
mod units;

use std::ops::Range;

use gillnet_ledger::{AccountId, Address, Claim, Interner, Ledger, MAX_ROWS};
use hashbrown::HashSet;

use crate::ReadOptions;
use crate::decode::Harvest;
use crate::error::{Error, Result};
use crate::inputs::Input;
pub(crate) use owners::Ownership;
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

pub(crate) fn assemble(files: &mut [File], interner: Interner, options: &ReadOptions) -> Result<Assembled> {
    conventions::settle(files)?;
    units::settle(files, options)?;
    join::fail_inner_calls(files);
    let joined_receipts = join::apply_receipts(files, &interner);
    join::lend_times(files);
    let mut notes = Vec::new();
    let (chain, mixed_chains) = chain::find(files, &mut notes);
    owners::find(files);

    let (mut spans, mut parts, mut start) = (Vec::new(), Vec::new(), 0);
    for (number, file) in files.iter_mut().enumerate() {
        for part in std::mem::take(&mut file.harvest.parts) {
            let (rows, roughness) = (start..start + part.columns.len(), units::roughness(&part, file.unit));
            start = rows.end;
            spans.push(Span {
                rows,
                file: number,
                detail: part.detail,
                any_depth: part.any_depth,
                roughness,
                claims: part.claims,
            });
            parts.push(part.columns);
        }
    }
    if start > MAX_ROWS {
        return Err(Error::new(format!("the input has over {MAX_ROWS} transfers, the limit")));
    }
    let (addresses, mut columns) = interner.assemble(parts);
    let accounts = count_accounts(files, &spans, &addresses, &columns);
    let mut claims = coverage::claims(files, &spans, &addresses, &columns);
    let dropped = order::sort_and_merge(&mut columns, &spans);
    join::name_senders(&mut columns, &addresses);
    coverage::read_nonces(&mut claims, files, &addresses, &columns, &mut notes);
    Ok(Assembled {
        ledger: Ledger::new(addresses, columns).with_claims(claims).with_chain(chain),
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
