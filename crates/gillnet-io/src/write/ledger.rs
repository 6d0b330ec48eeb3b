//! The project's own layout: `hash,block,timestamp,from,to,value`, then only the columns that the ledger needs.

use std::fmt::Write as _;
use std::io::{self, Write};

use gillnet_ledger::{
    AccountId, Approval, Chain, Claim, Coverage, CoverageSource, Kind, Ledger, Nullable, Row, Sparse,
};

use super::Table;
use crate::decode::kind_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LedgerFormat {
    Csv,
    Parquet,
}

/// Writes a file that [`crate::read`] reads back as the same transfers, approvals, coverage and chain.
pub fn write_ledger(ledger: &Ledger, format: LedgerFormat, out: impl Write + Send) -> io::Result<()> {
    match format {
        LedgerFormat::Csv => ledger_table(ledger).write_csv(out),
        LedgerFormat::Parquet => ledger_table(ledger).write_parquet(out),
    }
}

/// One field of each row: the ledger's transfers, and then its approvals.
fn field<'a, T>(
    ledger: &'a Ledger,
    of_transfer: impl Fn(Row) -> Option<T> + Sync + 'a,
    of_approval: fn(&Approval) -> Option<T>,
) -> impl Fn(usize) -> Option<T> + Sync + 'a
where
    T: 'a,
{
    move |row| match row.checked_sub(ledger.len()) {
        Some(approval) => of_approval(&ledger.approvals()[approval]),
        None => of_transfer(row as Row),
    }
}

/// The table that [`write_ledger`] writes: a row for each transfer, and then one for each approval.
pub fn ledger_table(ledger: &Ledger) -> Table<'_> {
    let (columns, approvals) = (ledger.columns(), ledger.approvals());
    let address = |ends: &[AccountId], row: Row| ledger.addresses().get(ends[row as usize].index()).copied();
    let token = |row: Row| columns.token.get(row).map(|(token, _)| token);
    let token_amount = field(ledger, |row| columns.token.get(row).map(|(_, amount)| amount), |it| Some(it.amount));
    let time = |row: Row| Some(i64::from(columns.time[row as usize]));
    let mut table = Table::new(ledger.len() + approvals.len())
        .hex("hash", field(ledger, |row| columns.hash.get(row).map(|hash| hash.0), |it| it.hash.map(|hash| hash.0)))
        .integer("block", count(ledger, &columns.block, |it| it.block))
        .integer("timestamp", field(ledger, time, |it| Some(it.time.into())))
        .address("from", field(ledger, move |row| address(&columns.from, row), |it| Some(it.owner)))
        .address("to", field(ledger, move |row| address(&columns.to, row), |it| Some(it.spender)))
        .plain("value", move |row, out| match token_amount(row) {
            Some(amount) => write!(out, "{amount}").is_ok(),
            None => out.write_str(itoa::Buffer::new().format(columns.wei[row])).is_ok(),
        });
    if !approvals.is_empty() || columns.kind.iter().any(|&kind| kind != Kind::Transaction) {
        let kind = move |row: Row| match columns.kind[row as usize] {
            Kind::Transaction => Some("transaction"),
            Kind::Internal => Some("internal"),
            Kind::Token => token(row).map(|token| if token.nft { "nft" } else { "token" }),
        };
        table = table.text("kind", field(ledger, kind, |it| Some(kind_name(it.kind))));
    }
    if columns.failed.contains(&true) {
        table = table.integer("failed", |row| i64::from(columns.failed.get(row) == Some(&true)));
    }
    if columns.creation.contains(&true) || columns.to.contains(&AccountId::NOBODY) {
        table = table.integer("creation", |row| i64::from(columns.creation.get(row) == Some(&true)));
    }
    table = with_count(table, ledger, "index", &columns.index, |it| it.index);
    for (name, column) in [("nonce", &columns.nonce), ("gas", &columns.gas), ("gas_used", &columns.gas_used)] {
        table = with_count(table, ledger, name, column, |_| None);
    }
    table = with_count(table, ledger, "gas_price", &columns.gas_price, |_| None);
    table = with_count(table, ledger, "position", &columns.position, |it| it.position);
    if !approvals.is_empty() || !columns.sender.is_empty() {
        table = table.address("tx_sender", field(ledger, |row| columns.sender.get(row), |it| it.sender));
    }
    if !approvals.is_empty() || !columns.token.is_empty() {
        table = table
            .address("token_address", field(ledger, move |row| token(row)?.contract, |it| it.token))
            .text("symbol", field(ledger, move |row| token(row).map(|token| &token.symbol), |_| None))
            .integer("decimals", field(ledger, move |row| token(row)?.decimals.map(i64::from), |_| None));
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
                let claim = ends.get(row).filter(|&&end| end != AccountId::NOBODY).map(|&end| ledger.claim(end));
                let firm = |claim: Claim| claim.shown || ledger.coverage_source() == CoverageSource::Named;
                claim
                    .map(|claim| out.extend([if firm(claim) { "" } else { "assumed-" }, claim.coverage.name()]))
                    .is_some()
            });
        }
    }
    table
}

fn count<'a, T: Nullable + TryInto<i64>>(
    ledger: &'a Ledger,
    column: &'a Sparse<T>,
    of_approval: fn(&Approval) -> Option<T>,
) -> impl Fn(usize) -> Option<i64> + Sync + 'a {
    let number = field(ledger, |row| column.get(row), of_approval);
    move |row| number(row)?.try_into().ok()
}

/// Adds the column if any row has it.
fn with_count<'a, T: Nullable + TryInto<i64>>(
    table: Table<'a>,
    ledger: &'a Ledger,
    name: &str,
    column: &'a Sparse<T>,
    of_approval: fn(&Approval) -> Option<T>,
) -> Table<'a> {
    if column.is_empty() && ledger.approvals().iter().all(|approval| of_approval(approval).is_none()) {
        table
    } else {
        table.integer(name, count(ledger, column, of_approval))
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
