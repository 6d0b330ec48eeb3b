//! Facts that one row or file lends to another.

use gillnet_ledger::{AccountId, Address, Columns, Interner, Kind, Row, Time, TxHash};
use hashbrown::{HashMap, HashSet};

use super::File;
use crate::decode::{NO_TIME, Part, Receipt, predates_status};

/// The two ways to name a row's transaction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Transaction {
    Hash(TxHash),
    Place(u32, u32),
}

fn names(columns: &Columns, row: Row) -> impl Iterator<Item = Transaction> + use<> {
    let place =
        columns.block.get(row).zip(columns.index.get(row)).map(|(block, index)| Transaction::Place(block, index));
    columns.hash.get(row).map(Transaction::Hash).into_iter().chain(place)
}

fn parts<'a>(files: &'a mut [File]) -> impl Iterator<Item = &'a mut Part> {
    files.iter_mut().flat_map(|file| &mut file.harvest.parts)
}

/// A trace marks only the call that failed, but the calls below it are undone too.
pub(super) fn fail_inner_calls(files: &mut [File], columns: &mut Columns) {
    let mut failed: HashMap<Transaction, HashSet<Vec<u32>>> = HashMap::new();
    for part in parts(files) {
        for (row, path) in std::mem::take(&mut part.failed_calls) {
            names(columns, part.rows.start + row)
                .for_each(|name| _ = failed.entry(name).or_default().insert(path.clone()));
        }
    }
    for part in parts(files) {
        for (row, path) in std::mem::take(&mut part.calls) {
            let row = part.rows.start + row;
            let Some(paths) = names(columns, row).find_map(|name| failed.get(&name)) else { continue };
            let mut depths = 0..path.len().min(crate::limits::CALL_DEPTH);
            columns.failed[row as usize] |= depths.any(|depth| paths.contains(&path[..depth]));
        }
    }
}

/// Gives transactions their outcome, gas and created contract, and says how many receipts that used up.
pub(super) fn apply_receipts(files: &mut [File], columns: &mut Columns, interner: &Interner) -> usize {
    let all: usize = files.iter().map(|file| file.harvest.receipts.len()).sum();
    let receipts = files.iter_mut().flat_map(|file| std::mem::take(&mut file.harvest.receipts));
    let receipts: HashMap<TxHash, Receipt> = receipts.map(|receipt| (receipt.hash, receipt)).collect();
    let mut joined = HashSet::new();
    for row in 0..if all == 0 { 0 } else { columns.len() as Row } {
        let Some(receipt) = columns.hash.get(row).and_then(|hash| receipts.get(&hash)) else { continue };
        let at = row as usize;
        columns.failed[at] |= receipt.failed && !predates_status(columns.block.get(row), columns.time[at]);
        if columns.kind[at] != Kind::Transaction {
            columns.sender.fill(row, receipt.from);
            continue;
        }
        joined.insert(receipt.hash);
        columns.gas_used.fill(row, receipt.gas_used);
        columns.gas_price.fill(row, receipt.gas_price);
        if columns.to[at] == AccountId::NOBODY {
            columns.to[at] = interner.intern(&[receipt.created])[0];
        }
    }
    joined.len() + all - receipts.len()
}

/// Gives a time to rows that have none. Where another file has a better one for the same block or transaction, that
/// replaces a date that stops at the minute or may be in another zone, so that the two rows can merge.
pub(super) fn lend_times(files: &mut [File], columns: &mut Columns) {
    const UNKNOWN: (u8, Time) = (3, NO_TIME);
    let Columns { time: times, block: blocks, hash: hashes, .. } = columns;
    let doubt = |part: &Part| match part.of(times) {
        times if part.dated && times.iter().all(|time| time % 60 == 0) => 2,
        _ => u8::from(part.dated),
    };
    let parts =
        files.iter().enumerate().flat_map(|(number, file)| file.harvest.parts.iter().map(move |part| (number, part)));
    let parts: Vec<_> =
        parts.map(|(file, part)| (file, part.rows.clone(), doubt(part), part.of(times).contains(&NO_TIME))).collect();
    let least = parts.iter().map(|part| part.2).min().unwrap_or(0);
    let borrowers = parts.iter().filter(|(_, _, doubt, untimed)| *untimed || *doubt > least);
    let (mut by_block, mut by_hash) = (HashMap::new(), HashMap::new());
    for row in borrowers.clone().flat_map(|part| part.1.clone()) {
        by_block.extend(blocks.get(row).map(|block| (block, UNKNOWN)));
        by_hash.extend(hashes.get(row).filter(|_| blocks.get(row).is_none()).map(|hash| (hash, UNKNOWN)));
    }
    let offer = |known: Option<&mut (u8, Time)>, offered: (u8, Time)| {
        known.into_iter().filter(|_| offered.1 != NO_TIME).for_each(|known| *known = offered.min(*known));
    };
    for &(block, time) in files.iter().flat_map(|file| &file.harvest.block_times) {
        offer(by_block.get_mut(&block), (0, time));
    }
    let wanted = !by_block.is_empty() || !by_hash.is_empty();
    for (_, rows, doubt, _) in parts.iter().filter(|_| wanted) {
        for row in rows.clone() {
            offer(blocks.get(row).and_then(|block| by_block.get_mut(&block)), (*doubt, times[row as usize]));
            offer(hashes.get(row).and_then(|hash| by_hash.get_mut(&hash)), (*doubt, times[row as usize]));
        }
    }
    for (file, rows, doubt, _) in borrowers {
        for row in rows.clone() {
            let lent = blocks.get(row).map_or_else(|| by_hash.get(&hashes.get(row)?), |block| by_block.get(&block));
            let (time, (lender_doubt, lent)) = (&mut times[row as usize], lent.copied().unwrap_or(UNKNOWN));
            if *time == NO_TIME || (lender_doubt < *doubt && lent.abs_diff(*time) < 2 * 86_400) {
                *time = lent;
            }
            files[*file].untimed += usize::from(*time == NO_TIME);
        }
    }
}

/// Tells internal and token transfers who signed their transaction, where that is a row too. The rows are sorted.
pub(super) fn name_senders(columns: &mut Columns, addresses: &[Address]) {
    if columns.kind.iter().all(|&kind| kind == Kind::Transaction) || !columns.kind.contains(&Kind::Transaction) {
        return;
    }
    let (mut signers, mut start) = (HashMap::new(), 0);
    for length in columns.time.chunk_by(|a, b| a == b).map(<[Time]>::len) {
        let rows = start..start + length as Row;
        start = rows.end;
        let is_top = |row: &Row| columns.kind[*row as usize] == Kind::Transaction;
        if rows.clone().all(|row| is_top(&row)) {
            continue;
        }
        signers.clear();
        for row in rows.clone().filter(is_top) {
            signers.extend(names(columns, row).map(|name| (name, columns.from[row as usize])));
        }
        for row in rows.filter(|row| !is_top(row)) {
            let signer = names(columns, row).find_map(|name| addresses.get(signers.get(&name)?.index()));
            columns.sender.fill(row, columns.sender.get(row).or(signer.copied()));
        }
    }
}
