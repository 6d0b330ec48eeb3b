//! Reads a run of rows of a table whose other rows are read on other machines.

use gillnet_ledger::Ledger;

use crate::error::{Error, Result};
use crate::schema::{Role, Shape, Trait};
use crate::{ReadOptions, Source, Unit};

#[derive(Debug)]
pub struct Piece {
    /// It may be empty, and its coverage says nothing of the whole.
    pub ledger: Ledger,
    /// That of its ETH amounts, which the other pieces must agree with.
    pub unit: Option<Unit>,
    /// Its ETH transfers may repeat the transactions and calls of other tables.
    pub any_depth: bool,
    /// It is from a file of the project's own that names the accounts that it covers.
    pub records_coverage: bool,
    /// The positions of the columns that were read.
    pub columns: Vec<usize>,
}

/// Refuses a table that needs facts from another, as no other is at hand.
pub fn read_piece(source: Source, options: &ReadOptions) -> Result<Piece> {
    crate::read::load(vec![source], options, |files, assembled, _| {
        let (file, ledger) = (&files[0], assembled.ledger);
        let refuse = |cause: &str, hint: &str| Err(Error::new(cause).in_file(&file.name).hint(hint));
        let plan = match file.harvest.plans.first() {
            Some((plan, _)) if !matches!(plan.shape, Shape::Receipts | Shape::Blocks) => plan,
            _ => return refuse("it has no transfers of its own", "join its columns to the table of transfers"),
        };
        if !plan.has(Role::Time) {
            return refuse("it has no times", "join it with the blocks, or pass --column time=NAME");
        }
        assembled.mixed_chains.map_or(Ok(()), Err)?;
        Ok(Piece {
            unit: file.unit.map(|settled| settled.unit),
            any_depth: plan.layout.is(Trait::AnyDepth) || plan.shape == Shape::Logs,
            records_coverage: plan.has(Role::FromCoverage) && ledger.accounts().any(|it| ledger.claim(it).shown),
            columns: plan.used().map(|(_, column)| column).collect(),
            ledger,
        })
    })
}
