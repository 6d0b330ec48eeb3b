//! The project's own layout: `hash,block,timestamp,from,to,value`, then only the columns that the ledger needs.

use std::fmt::Write as _;
use std::io::{self, Write};

use gillnet_ledger::{AccountId, Chain, Claim, Coverage, CoverageSource, Kind, Ledger, Nullable, Row, Sparse};

use super::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LedgerFormat {
    Csv,
    Parquet,
}

/// Writes a file that [`crate::read`] reads back as the same transfers, coverage and chain.
pub fn write_ledger(ledger: &Ledger, format: LedgerFormat, out: impl Write + Send) -> io::Result<()> {
    match format {
        LedgerFormat::Csv => table(ledger).write_csv(out),
        LedgerFormat::Parquet => table(ledger).write_parquet(out),
    }
}

fn table(ledger: &Ledger) -> Table<'_> {
    let columns = ledger.columns();
    let address = |end: AccountId| ledger.addresses().get(end.index()).copied();
    let token = |row: usize| columns.token.get(row as Row).map(|(token, _)| token);
    let mut table = Table::new(ledger.len())
        .hex("hash", |row| columns.hash.get(row as Row).map(|hash| hash.0))
        .integer("block", |row| columns.block.get(row as Row).map(i64::from))
        .integer("timestamp", |row| i64::from(columns.time[row]))
        .address("from", move |row| address(columns.from[row]))
        .address("to", move |row| address(columns.to[row]))
        .plain("value", |row, out| match columns.token.get(row as Row) {
            Some((_, amount)) => write!(out, "{amount}").is_ok(),
            None => out.write_str(itoa::Buffer::new().format(columns.wei[row])).is_ok(),
        });
    if columns.kind.iter().any(|&kind| kind != Kind::Transaction) {
        table = table.text("kind", move |row| match columns.kind[row] {
            Kind::Transaction => Some("transaction"),
            Kind::Internal => Some("internal"),
            Kind::Token => token(row).map(|token| if token.nft { "nft" } else { "token" }),
        });
    }
    if columns.failed.contains(&true) {
        table = table.integer("failed", |row| i64::from(columns.failed[row]));
    }
    if columns.creation.contains(&true) || columns.to.contains(&AccountId::NOBODY) {
        table = table.integer("creation", |row| i64::from(columns.creation[row]));
    }
    let counts =
        [("index", &columns.index), ("nonce", &columns.nonce), ("gas", &columns.gas), ("gas_used", &columns.gas_used)];
    table = counts.into_iter().fold(table, with_count);
    table = [("gas_price", &columns.gas_price), ("position", &columns.position)].into_iter().fold(table, with_count);
    if !columns.sender.is_empty() {
        table = table.address("tx_sender", |row| columns.sender.get(row as Row));
    }
    if !columns.token.is_empty() {
        table = table
            .address("token_address", move |row| token(row).and_then(|token| token.contract))
            .text("symbol", move |row| token(row).map(|token| &token.symbol))
            .integer("decimals", move |row| token(row).and_then(|token| token.decimals).map(i64::from));
    }
    match ledger.chain() {
        Chain::Mainnet => {}
        Chain::Other(id) => {
            table = table.text("chain", move |_| Some(id.map_or("other".to_owned(), |id| id.to_string())))
        }
    }
    if must_record_coverage(ledger) {
        for (name, ends) in [("from_coverage", &columns.from), ("to_coverage", &columns.to)] {
            table = table.plain(name, move |row, out| {
                let claim = address(ends[row]).map(|_| ledger.claim(ends[row]));
                let firm = |claim: Claim| claim.shown || ledger.coverage_source() == CoverageSource::Named;
                claim
                    .map(|claim| out.extend([if firm(claim) { "" } else { "assumed-" }, claim.coverage.name()]))
                    .is_some()
            });
        }
    }
    table
}

fn with_count<'a, T: Nullable + TryInto<i64>>(table: Table<'a>, (name, column): (&str, &'a Sparse<T>)) -> Table<'a> {
    if column.is_empty() {
        table
    } else {
        table.integer(name, |row| column.get(row as Row).and_then(|count| count.try_into().ok()))
    }
}

/// Without a record, a reader assumes windows, unless there are nonces or one account is in every row.
fn must_record_coverage(ledger: &Ledger) -> bool {
    let columns = ledger.columns();
    let ends = || columns.from.iter().zip(&columns.to).filter(|(_, to)| **to != AccountId::NOBODY);
    let in_every_row = |account: &AccountId| ends().all(|(from, to)| from == account || to == account);
    ledger.coverage_source() != CoverageSource::Assumed
        || ledger.accounts().any(|account| ledger.claim(account) != Claim::assumed(Coverage::Window))
        || !columns.nonce.is_empty()
        || ends().next().is_none_or(|(from, to)| in_every_row(from) || in_every_row(to))
}
