//! Tables and ledgers to files.

mod arrow;
mod ledger;
mod parquet;
mod table;
mod text;
mod whole;

pub use arrow::Batches;
pub use ledger::{LedgerFormat, ledger_table, write_ledger};
pub use table::Table;
pub use whole::{abandon_writes, write_whole};
