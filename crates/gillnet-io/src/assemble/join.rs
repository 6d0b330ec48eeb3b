//! Facts that one row or file lends to another.

use gillnet_ledger::{AccountId, Address, Columns, Interner, Kind, Row, Time, TxHash};
use hashbrown::{HashMap, HashSet};

use super::File;
use crate::decode::{NO_TIME, Part, Receipt, predates_status};
use crate::schema::Role;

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
pub(super) fn fail_inner_calls(files: &mut [File]) {
    let mut failed: HashMap<Transaction, HashSet<Vec<u32>>> = HashMap::new();
    for part in parts(files) {
        for (row, path) in std::mem::take(&mut part.failed_calls) {
            names(&part.columns, row).for_each(|name| _ = failed.entry(name).or_default().insert(path.clone()));
        }
    }
    for part in parts(files) {
        for (row, path) in std::mem::take(&mut part.calls) {
            let Some(paths) = names(&part.columns, row).find_map(|name| failed.get(&name)) else { continue };
            let depths = 0..path.len().min(crate::limits::CALL_DEPTH);
            part.columns.failed[row as usize] |= depths.into_iter().any(|depth| paths.contains(&path[..depth]));
        }
    }
}

/// Gives transactions their outcome, gas and created contract, and says how many receipts found theirs.
pub(super) fn apply_receipts(files: &mut [File], interner: &Interner) -> usize {
    let all = files.iter_mut().flat_map(|file| std::mem::take(&mut file.harvest.receipts));
    let receipts: HashMap<TxHash, Receipt> = all.map(|receipt| (receipt.hash, receipt)).collect();
    let mut joined = HashSet::new();
    for columns in parts(files).filter(|_| !receipts.is_empty()).map(|part| &mut part.columns) {
        for row in 0..columns.len() as Row {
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
    }
    joined.len()
}

/// Gives a time to rows that have none, and the exact one to rows whose dates stop at the minute or the day.
pub(super) fn lend_times(files: &mut [File]) {
    let several = files.len() > 1;
    let coarse =
        |part: &Part| several && part.plan.has(Role::Time) && part.columns.time.iter().all(|time| time % 60 == 0);
    let borrows = |part: &Part| part.columns.time.contains(&NO_TIME) || coarse(part);
    let (mut by_block, mut by_hash) = (HashMap::<u32, Time>::new(), HashMap::<TxHash, Time>::new());
    for columns in parts(files).filter(|part| borrows(part)).map(|part| &part.columns) {
        for row in 0..columns.len() as Row {
            match columns.block.get(row) {
                Some(block) => by_block.extend([(block, NO_TIME)]),
                None => by_hash.extend(columns.hash.get(row).map(|hash| (hash, NO_TIME))),
            }
        }
    }
    if by_block.is_empty() && by_hash.is_empty() && !parts(files).any(|part| borrows(part)) {
        return;
    }
    // An exact time beats a coarse one, whichever file comes first.
    let offer = |known: Option<&mut Time>, time: Time| {
        known
            .into_iter()
            .for_each(|known| *known = std::cmp::min_by_key(*known, time, |&t| (t == NO_TIME, t % 60 == 0, t)));
    };
    for file in files.iter() {
        file.harvest.block_times.iter().for_each(|(block, time)| offer(by_block.get_mut(block), *time));
        for columns in file.harvest.parts.iter().map(|part| &part.columns) {
            for (row, &time) in (0..).zip(&columns.time) {
                offer(columns.block.get(row).and_then(|block| by_block.get_mut(&block)), time);
                offer(columns.hash.get(row).and_then(|hash| by_hash.get_mut(&hash)), time);
            }
        }
    }
    for file in files {
        for part in file.harvest.parts.iter_mut().filter(|part| borrows(part)) {
            let Columns { time, block, hash, .. } = &mut part.columns;
            for (row, time) in (0..).zip(time) {
                let lent = block.get(row).map_or_else(|| by_hash.get(&hash.get(row)?), |block| by_block.get(&block));
                let fits = |lent: &&Time| *time == NO_TIME || (*time % 60 == 0 && lent.abs_diff(*time) < 86_400);
                *time = lent.filter(fits).copied().unwrap_or(*time);
                file.untimed += usize::from(*time == NO_TIME);
            }
        }
    }
}

/// Tells internal and token transfers who signed their transaction, where that is a row too. The rows are sorted.
pub(super) fn name_senders(columns: &mut Columns, addresses: &[Address]) {
    let (mut signers, mut start) = (HashMap::new(), 0);
    let mixed = columns.kind.iter().any(|&kind| kind != Kind::Transaction) && columns.kind.contains(&Kind::Transaction);
    for length in
        columns.time.chunk_by(|a, b| mixed && a == b).take_while(|_| mixed).map(<[Time]>::len).collect::<Vec<_>>()
    {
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
