//! Puts rows in one order that depends only on their content: by time, then as on the chain.

use std::cmp::Ordering;
use std::ops::Range;

use gillnet_ledger::{Columns, Kind, Row};
use rayon::prelude::*;

use super::{Span, duplicates};

/// Rows that one thread sorts at a time.
const RUN: usize = 1 << 14;

/// Sorts the columns and merges the rows that are one transfer. Returns the rows dropped, by their old numbers.
/// `as_read` gives the rows in the input's order, which is often that of time already.
pub(super) fn sort_and_merge(columns: &mut Columns, as_read: Vec<Range<usize>>, spans: &[Span]) -> Vec<Row> {
    let mut order = by_time(columns, as_read);
    // Token rows never merge with ETH rows, so a file of each overlaps no more than one file does.
    let one_source = [false, true].into_iter().all(|tokens| {
        let has_any =
            |span: &&Span| columns.kind[span.rows.clone()].iter().any(|&kind| (kind == Kind::Token) == tokens);
        let mut sources = spans.iter().filter(has_any).map(|span| (span.file, span.any_depth));
        sources.next().is_none_or(|first| sources.all(|source| source == first))
    });
    let repeats: Vec<Vec<Row>> = runs(&mut order, columns)
        .into_par_iter()
        .flat_map_iter(|run| {
            let mut repeats = Vec::new();
            sort_run(run, columns, |group| duplicates::find(group, columns, spans, one_source, &mut repeats));
            repeats
        })
        .collect();
    let mut dropped = Vec::new();
    if !repeats.is_empty() {
        repeats.into_iter().for_each(|rows| dropped.extend(duplicates::merge(rows, columns, spans)));
        let mut keep = vec![true; order.len()];
        dropped.iter().for_each(|&row| keep[row as usize] = false);
        order.retain(|&row| keep[row as usize]);
        // A merged row may have gained a field that it is sorted by.
        runs(&mut order, columns).into_par_iter().for_each(|run| sort_run(run, columns, |_| {}));
    }
    if order.len() < columns.len() || !order.is_sorted() {
        columns.reorder(&order);
    }
    dropped
}

fn by_time(columns: &Columns, as_read: Vec<Range<usize>>) -> Vec<Row> {
    let runs = as_read.iter().map(|rows| &columns.time[rows.clone()]);
    if runs.clone().all(<[_]>::is_sorted) && runs.flat_map(|times| [times.first(), times.last()]).is_sorted() {
        let mut order = Vec::with_capacity(columns.len());
        as_read.into_iter().for_each(|rows| order.extend(rows.start as Row..rows.end as Row));
        return order;
    }
    let mut keys: Vec<u64> = Vec::with_capacity(columns.len());
    as_read.into_iter().for_each(|rows| keys.extend(rows.map(|row| u64::from(columns.time[row]) << 32 | row as u64)));
    // The stable sort merges runs, and each file is usually one.
    keys.par_sort_by_key(|key| key >> 32);
    keys.iter().map(|&key| key as Row).collect()
}

/// Cuts rows in time order into runs that split no second.
fn runs<'a>(mut rest: &'a mut [Row], columns: &Columns) -> Vec<&'a mut [Row]> {
    let mut runs = Vec::new();
    while let Some(&last) = rest.get(RUN).or(rest.last()) {
        let end = rest.partition_point(|&row| columns.time[row as usize] <= columns.time[last as usize]);
        runs.extend(rest.split_off_mut(..end));
    }
    runs
}

/// Sorts each second's rows, and shows those of several rows to `visit`.
fn sort_run(run: &mut [Row], columns: &Columns, mut visit: impl FnMut(&[Row])) {
    let mut keyed: Vec<(u128, Row)> = Vec::new();
    let same_time = |a: &Row, b: &Row| columns.time[*a as usize] == columns.time[*b as usize];
    for group in run.chunk_by_mut(same_time).filter(|group| group.len() > 1) {
        keyed.clear();
        keyed.extend(group.iter().map(|&row| (key(columns, row), row)));
        if !keyed.is_sorted_by(|a, b| a.0 < b.0) {
            keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| compare(columns, a.1, b.1)));
            group.iter_mut().zip(&keyed).for_each(|(row, keyed)| *row = keyed.1);
        }
        visit(group);
    }
}

/// The block, the index, and the start of the hash or else the two ends.
#[inline]
fn key(columns: &Columns, row: Row) -> u128 {
    let [block, index] = [&columns.block, &columns.index].map(|column| column.get(row).unwrap_or(u32::MAX));
    let rest = match columns.hash.get(row) {
        Some(hash) => u64::from_be_bytes(*hash.first_chunk().expect("32 bytes")),
        None if index == u32::MAX => {
            u64::from(columns.from[row as usize].0) << 32 | u64::from(columns.to[row as usize].0)
        }
        None => 0,
    };
    u128::from(block) << 96 | u128::from(index) << 64 | u128::from(rest)
}

/// Equal only for rows that are equal in every field.
pub(super) fn compare(columns: &Columns, a: Row, b: Row) -> Ordering {
    let main = |row: Row| {
        let at = row as usize;
        (
            columns.hash.get(row),
            columns.kind[at],
            columns.position.get(row),
            columns.from[at],
            columns.to[at],
            columns.wei[at],
        )
    };
    let rest = |row: Row| {
        let gas = (columns.gas.get(row), columns.gas_used.get(row), columns.gas_price.get(row));
        let flags = (columns.failed[row as usize], columns.creation[row as usize]);
        (columns.token.get(row), flags, columns.nonce.get(row), gas, columns.sender.get(row))
    };
    main(a).cmp(&main(b)).then_with(|| rest(a).cmp(&rest(b)))
}
