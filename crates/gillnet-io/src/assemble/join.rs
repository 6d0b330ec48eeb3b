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

/// Gives a time to rows that have none, and the exact one to rows whose dates stop at the minute or the day.
pub(super) fn lend_times(files: &mut [File], columns: &mut Columns) {
    let Columns { time: times, block: blocks, hash: hashes, .. } = columns;
    let mut borrowers = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let coarse = |part: &Part| files.len() > 1 && part.of(times).iter().all(|time| time % 60 == 0);
        let parts = file.harvest.parts.iter().filter(|part| part.of(times).contains(&NO_TIME) || coarse(part));
        borrowers.extend(parts.map(|part| (number, part.rows.clone())));
    }
    if borrowers.is_empty() {
        return;
    }
    let (mut by_block, mut by_hash) = (HashMap::<u32, Time>::new(), HashMap::<TxHash, Time>::new());
    for row in borrowers.iter().flat_map(|(_, rows)| rows.clone()) {
        match blocks.get(row) {
            Some(block) => by_block.extend([(block, NO_TIME)]),
            None => by_hash.extend(hashes.get(row).map(|hash| (hash, NO_TIME))),
        }
    }
    // An exact time beats a coarse one, whichever file comes first.
    let offer = |known: Option<&mut Time>, time: Time| {
        known
            .into_iter()
            .for_each(|known| *known = std::cmp::min_by_key(*known, time, |&t| (t == NO_TIME, t % 60 == 0, t)));
    };
    files
        .iter()
        .flat_map(|file| &file.harvest.block_times)
        .for_each(|(block, time)| offer(by_block.get_mut(block), *time));
    for (row, &time) in (0..).zip(&*times) {
        offer(blocks.get(row).and_then(|block| by_block.get_mut(&block)), time);
        offer(hashes.get(row).and_then(|hash| by_hash.get_mut(&hash)), time);
    }
    for (file, row) in borrowers.into_iter().flat_map(|(file, rows)| rows.map(move |row| (file, row))) {
        let lent = blocks.get(row).map_or_else(|| by_hash.get(&hashes.get(row)?), |block| by_block.get(&block));
        let time = &mut times[row as usize];
        let fits = |lent: &&Time| *time == NO_TIME || (*time % 60 == 0 && lent.abs_diff(*time) < 86_400);
        *time = lent.filter(fits).copied().unwrap_or(*time);
        files[file].untimed += usize::from(*time == NO_TIME);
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
