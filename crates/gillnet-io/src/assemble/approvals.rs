//! Gives approvals their times and senders, puts them in the chain's order, and merges their copies.

use gillnet_ledger::{Address, Approval, ApprovalKind, Columns, Kind, Row, Time, TxHash};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::File;
use crate::decode::{Granted, NO_TIME};
use crate::text::count;

/// Takes the files' approvals, and gives them the senders that receipts name.
pub(super) fn gather(files: &mut [File]) -> Vec<Granted> {
    let mut all: Vec<Granted> = files.iter_mut().flat_map(|file| std::mem::take(&mut file.harvest.approvals)).collect();
    if all.iter().any(|granted| granted.approval.sender.is_none()) {
        let receipts = files.iter().flat_map(|file| &file.harvest.receipts);
        let senders: HashMap<TxHash, Address> = receipts.filter_map(|it| Some((it.hash, it.from?))).collect();
        for Granted { approval, .. } in &mut all {
            approval.sender = approval.sender.or_else(|| senders.get(&approval.hash?).copied());
        }
    }
    all
}

/// `columns` are final. An approval that stays without a time is left out.
pub(super) fn settle(
    mut all: Vec<Granted>,
    files: &[File],
    columns: &Columns,
    addresses: &[Address],
    notes: &mut Vec<String>,
) -> Vec<Approval> {
    lend_times(&mut all, files, columns);
    let mut approvals: Vec<Approval> = all.into_iter().map(|granted| granted.approval).collect();
    join_transactions(&mut approvals, columns, addresses);
    let mut approvals = merge(approvals);
    let timed = approvals.partition_point(|approval| approval.time != NO_TIME);
    if timed < approvals.len() {
        let left_out = count(approvals.len() - timed, "approval");
        notes.push(format!("skipped {left_out} without a time; add the blocks or the transactions that hold them"));
        approvals.truncate(timed);
    }
    approvals
}

/// An approval without a Unix time of its own takes its block's, so that it keeps its place among the transfers.
fn lend_times(all: &mut [Granted], files: &[File], columns: &Columns) {
    let borrows = |granted: &Granted| granted.dated || granted.approval.time == NO_TIME;
    let blocks = all.iter().filter(|granted| borrows(granted)).filter_map(|granted| granted.approval.block);
    let mut times: HashMap<u32, Time> = blocks.map(|block| (block, NO_TIME)).collect();
    if times.is_empty() {
        return;
    }
    let of_blocks = files.iter().flat_map(|file| file.harvest.block_times.iter().copied());
    let of_rows = (0..).zip(&columns.time).filter_map(|(row, &time)| Some((columns.block.get(row)?, time)));
    for (block, time) in of_blocks.chain(of_rows).filter(|&(_, time)| time != NO_TIME) {
        times.get_mut(&block).into_iter().for_each(|known| *known = time);
    }
    for Granted { approval, .. } in all.iter_mut().filter(|granted| borrows(granted)) {
        let lent = approval.block.map(|block| times[&block]).filter(|&time| time != NO_TIME);
        approval.time = lent.unwrap_or(approval.time);
    }
}

/// Fills in what the rows of an approval's transaction know.
fn join_transactions(approvals: &mut [Approval], columns: &Columns, addresses: &[Address]) {
    let lacks = |it: &Approval| it.time == NO_TIME || it.sender.is_none() || it.block.and(it.index).is_none();
    let hashes = approvals.iter().filter(|approval| lacks(approval)).filter_map(|approval| approval.hash);
    let mut rows: HashMap<TxHash, Option<Row>> = hashes.map(|hash| (hash, None)).collect();
    // A transaction's own row comes first, and knows the most.
    for row in 0..if rows.is_empty() { 0 } else { columns.len() as Row } {
        columns.hash.get(row).and_then(|hash| rows.get_mut(&hash)).into_iter().for_each(|it| _ = it.get_or_insert(row));
    }
    for approval in approvals {
        let Some(row) = approval.hash.and_then(|hash| *rows.get(&hash)?) else { continue };
        let signer = match columns.kind[row as usize] {
            Kind::Transaction => addresses.get(columns.from[row as usize].index()).copied(),
            _ => columns.sender.get(row),
        };
        approval.sender = approval.sender.or(signer);
        approval.block = approval.block.or(columns.block.get(row));
        approval.index = approval.index.or(columns.index.get(row));
        if approval.time == NO_TIME {
            approval.time = columns.time[row as usize];
        }
    }
}

/// Copies say the same thing at the same position of one transaction. Each fills in what the other lacks.
fn merge(mut approvals: Vec<Approval>) -> Vec<Approval> {
    let content = |it: &Approval| (it.position, it.kind, it.owner, it.spender, it.token, it.amount);
    let transaction = |it: &Approval| it.hash.ok_or((it.time, it.block, it.index));
    approvals.par_sort_unstable_by_key(|it| (transaction(it), content(it), it.time, it.block, it.index, it.sender));
    approvals.dedup_by(|copy, kept| {
        let same = (transaction(copy), content(copy)) == (transaction(kept), content(kept));
        if same {
            (kept.block, kept.index) = (kept.block.or(copy.block), kept.index.or(copy.index));
            kept.sender = kept.sender.or(copy.sender);
        }
        same
    });
    // A transaction's delegations take effect before its logs.
    approvals.par_sort_unstable_by_key(|it| {
        let place = [it.block, it.index].map(|number| number.unwrap_or(u32::MAX));
        (it.time, place, it.hash, it.kind != ApprovalKind::Delegation, content(it))
    });
    approvals
}
