//! The labels of a fetch's rows and of its accounts.

use std::path::Path;

use gillnet_io::{Table, ledger_table};
use gillnet_ledger::{Label, Labels, Ledger};

use crate::Error;
use crate::output::write_file;

/// A row is phishing when either end is, as in the second paper.
pub(super) fn labelled<'a>(ledger: &'a Ledger, labels: Option<&'a Labels>) -> Table<'a> {
    let Some(labels) = labels else { return ledger_table(ledger) };
    ledger_table(ledger).text("label", move |row| {
        let ends = match row.checked_sub(ledger.len()) {
            Some(at) => [ledger.approvals()[at].owner, ledger.approvals()[at].spender].map(Some),
            None => [&ledger.columns().from, &ledger.columns().to]
                .map(|ends| ledger.addresses().get(ends[row].index()).copied()),
        };
        let phishing = ends.iter().flatten().any(|end| labels.get(end) == Some(&Label::Phishing));
        Some(if phishing { Label::Phishing } else { Label::Benign }.name())
    })
}

pub(super) fn write_labels(path: &Path, labels: &Labels) -> Result<(), Error> {
    let rows = Vec::from_iter(labels);
    let table = Table::new(rows.len()).address("address", |at| *rows[at].0).text("label", |at| Some(rows[at].1.name()));
    write_file(path, |out| table.write_csv(out))
}
