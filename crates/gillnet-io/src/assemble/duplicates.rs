//! Finds the rows that are one transfer, and merges them.
//!
//! Two rows of one file are the same only if they name the same transaction, log or call, since equal transfers within
//! a transaction are real. Rows of different files are paired one to one, so the larger count stands.

use std::sync::Arc;

use gillnet_ledger::{AccountId, Columns, Kind, Row, Token, TxHash, U256};

use super::{Span, order, span_of};

/// How many earlier transfers a row is tried against, which bounds the work where thousands are nearly alike.
const REACH: usize = 256;

/// A row, with what is needed to match it.
struct Entry {
    row: Row,
    hash: Option<TxHash>,
    place: Option<(u32, u32)>,
    /// Its file, and whether it is one of that file's ETH logs, which repeat the file's other rows.
    source: (usize, bool),
    /// Wei; or for tokens the digits without their last zeros, which do not depend on the decimals.
    size: U256,
}

/// Adds each set of rows that are one transfer to `repeats`. The group's rows share a time, and are sorted.
/// `one_source` says that no two files can overlap.
pub(super) fn find(group: &[Row], columns: &Columns, spans: &[Span], one_source: bool, repeats: &mut Vec<Vec<Row>>) {
    let source = |row: Row| (span_of(spans, row).file, span_of(spans, row).any_depth);
    let kind = |row: Row| columns.kind[row as usize];
    let same_transaction = |a: Row, b: Row| match (columns.hash.get(a), columns.index.get(a)) {
        (None, None) => false,
        (hash, index) => hash == columns.hash.get(b) && (hash.is_some() || index == columns.index.get(b)),
    };
    let one_source = one_source || group.windows(2).all(|pair| source(pair[0]) == source(pair[1]));
    if one_source && !group.windows(2).any(|pair| same_transaction(pair[0], pair[1]) && kind(pair[0]) == kind(pair[1]))
    {
        return;
    }
    // The recipient of a creation is unknown to some files, and an ETH log does not say that it is of a creation.
    let creations = group.iter().filter(|&&row| columns.creation[row as usize]);
    let mut created: Vec<AccountId> = creations.map(|&row| columns.to[row as usize]).collect();
    created.sort_unstable();
    let parties = |row: Row| {
        let at = row as usize;
        let to = if created.binary_search(&columns.to[at]).is_ok() { AccountId::NOBODY } else { columns.to[at] };
        (columns.kind[at] == Kind::Token, columns.from[at], to)
    };
    let entry = |&(_, row): &(_, Row)| {
        let wei = || U256::from(columns.wei[row as usize]);
        let size = columns.token.get(row).map_or_else(wei, |(_, amount)| without_last_zeros(amount));
        let place = columns.block.get(row).zip(columns.index.get(row));
        Entry { row, hash: columns.hash.get(row), place, source: source(row), size }
    };
    let mut by_parties: Vec<_> = group.iter().map(|&row| (parties(row), row)).collect();
    by_parties.sort_unstable_by_key(|&((token, from, to), _)| (u64::from(from.0) << 32 | u64::from(to.0), token));
    for cluster in by_parties.chunk_by(|a, b| a.0 == b.0).filter(|cluster| cluster.len() > 1) {
        let mut cluster: Vec<Entry> = cluster.iter().map(entry).collect();
        cluster.sort_unstable_by(|a, b| order::compare(columns, a.row, b.row));
        // A field that every row has keeps twins together. Rows with a hash pair first, and the rest take what is left.
        let hashed = cluster.iter().all(|entry| entry.hash.is_some());
        let placed = !hashed && cluster.iter().all(|entry| entry.place.is_some());
        let transaction = |entry: &Entry| (entry.hash.filter(|_| hashed), entry.place.filter(|_| placed));
        let positioned = cluster.iter().all(|entry| columns.position.get(entry.row).is_some());
        cluster.sort_by_key(|entry| {
            (
                transaction(entry),
                columns.position.get(entry.row).filter(|_| positioned),
                entry.size,
                entry.hash.is_none(),
                entry.source,
            )
        });
        for alike in cluster.chunk_by(|a, b| transaction(a) == transaction(b)).filter(|alike| alike.len() > 1) {
            pair_up(alike, columns, repeats);
        }
    }
}

fn pair_up(entries: &[Entry], columns: &Columns, repeats: &mut Vec<Vec<Row>>) {
    let mut transfers: Vec<Vec<&Entry>> = Vec::new();
    // Where the transfers of the present size start, and where the previous row went.
    let (mut size_start, mut previous) = (0, None::<(&Entry, usize)>);
    for entry in entries {
        if previous.is_some_and(|(previous, _)| previous.size != entry.size) {
            size_start = transfers.len();
        }
        let fits = |&at: &usize| transfers[at].iter().take(REACH).all(|known| is_same(known, entry, columns));
        let resume = previous.filter(|(previous, _)| (previous.size, previous.source) == (entry.size, entry.source));
        let onward = (resume.map_or(size_start, |(_, at)| at)..transfers.len()).take(REACH);
        let at = onward.chain((0..transfers.len()).rev().take(REACH)).find(fits).unwrap_or(transfers.len());
        if at == transfers.len() {
            transfers.push(Vec::new());
        }
        transfers[at].push(entry);
        previous = Some((entry, at));
    }
    repeats.extend(
        transfers.iter().filter(|rows| rows.len() > 1).map(|rows| rows.iter().map(|entry| entry.row).collect()),
    );
}

fn is_same(a: &Entry, b: &Entry, columns: &Columns) -> bool {
    fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<bool> {
        Some(a? == b?)
    }
    let [(kind, failed, to), (other_kind, other_failed, other_to)] =
        [a, b].map(|entry| entry.row as usize).map(|at| (columns.kind[at], columns.failed[at], columns.to[at]));
    let transaction = agree(a.hash, b.hash).or(agree(a.place, b.place));
    let position = agree(columns.position.get(a.row), columns.position.get(b.row));
    let details = [
        transaction,
        position,
        agree(columns.block.get(a.row), columns.block.get(b.row)),
        agree(columns.nonce.get(a.row), columns.nonce.get(b.row)),
    ];
    let any_depth = a.source.1 || b.source.1;
    if details.contains(&Some(false))
        || (if any_depth { failed != other_failed } else { kind != other_kind })
        || (to != other_to && to != AccountId::NOBODY && other_to != AccountId::NOBODY)
    {
        return false;
    }
    if a.source == b.source {
        let named_alike = transaction.is_some() && (kind == Kind::Transaction || position.is_some());
        return named_alike && a.size == b.size && columns.token.get(a.row) == columns.token.get(b.row);
    }
    match (columns.token.get(a.row), columns.token.get(b.row)) {
        (Some((token, amount)), Some((other, other_amount))) => {
            let comparable = agree(token.decimals, other.decimals) == Some(true);
            let alike =
                if comparable { is_near(amount, other_amount, transaction.is_some()) } else { a.size == b.size };
            agree(token.contract, other.contract) != Some(false) && (alike || position.is_some())
        }
        // Page data rounds to 8 decimals, and a spreadsheet can keep as few as three digits.
        _ if transaction.is_some() && a.size.abs_diff(b.size) <= U256::from(10u64.pow(10)) => true,
        _ => is_near(a.size, b.size, transaction.is_some()),
    }
}

/// Equal but for what a float loses, or what a spreadsheet does if the transaction is known to be the same.
fn is_near(a: U256, b: U256, same_transaction: bool) -> bool {
    a == b || a.abs_diff(b) <= a.max(b) / U256::from(if same_transaction { 200 } else { 10u64.pow(13) })
}

fn without_last_zeros(mut amount: U256) -> U256 {
    for power in [100_000_000, 10].map(U256::from::<u64>) {
        while !amount.is_zero() && (amount % power).is_zero() {
            amount /= power;
        }
    }
    amount
}

/// Keeps the row with the most exact amount, completes it from the others, and returns those.
pub(super) fn merge(mut rows: Vec<Row>, columns: &mut Columns, spans: &[Span]) -> Vec<Row> {
    let quality = |row: Row| (span_of(spans, row).any_depth, span_of(spans, row).roughness, span_of(spans, row).detail);
    let digits = |row: Row| without_last_zeros(columns.amount(row));
    rows.sort_by(|&a, &b| {
        let by_digits = || {
            if columns.amount(a) == columns.amount(b) { std::cmp::Ordering::Equal } else { digits(b).cmp(&digits(a)) }
        };
        quality(a).cmp(&quality(b)).then_with(by_digits).then_with(|| order::compare(columns, a, b))
    });
    let kept = rows.remove(0);
    for &row in &rows {
        macro_rules! complete {
            ($($name:ident),*) => { $(columns.$name.fill(kept, columns.$name.get(kept).or(columns.$name.get(row)));)* };
        }
        complete!(hash, block, index, nonce, gas, gas_used, gas_price);
        let (at, other) = (kept as usize, row as usize);
        if columns.kind[at] != Kind::Transaction {
            complete!(position, sender);
        }
        // A file without outcomes shows every row as a success.
        columns.failed[at] |= columns.failed[other];
        columns.to[at] = columns.to[at].min(columns.to[other]);
        if let (Some((token, amount)), Some((other, other_amount))) = (columns.token.get(kept), columns.token.get(row))
            && token != other
        {
            let token = Token {
                contract: token.contract.or(other.contract),
                symbol: if token.symbol.is_empty() { &other.symbol } else { &token.symbol }.clone(),
                decimals: token.decimals.or(other.decimals.filter(|_| amount == other_amount)),
                nft: token.nft || other.nft,
            };
            columns.token.set(kept, Arc::new(token), amount);
        }
    }
    rows
}
