//! Files to and from a ledger.
//!
//! [`read`], [`read_memory`] and [`inspect`] share one path. `format` opens a file and cuts it into records, `schema` finds what each
//! column means, and `decode` turns records into transfers, a chunk a thread. `assemble` then settles what only a whole
//! file or the whole input can show: units, times, duplicates, coverage and the chain.
//!
//! [`read_labels`] reads address lists. [`Table`] and [`write_ledger`] write, and [`write_whole`] makes that atomic.

mod assemble;
mod cell;
mod decode;
mod error;
mod format;
mod inputs;
mod inspection;
mod labels;
mod limits;
mod memory;
mod options;
mod piece;
mod read;
mod schema;
mod source;
mod text;
mod write;

pub use assemble::{Origin, Regrouper};
pub use cell::{parse_address, parse_time};
pub use decode::trace_path::pack as pack_call_path;
pub use decode::{Authorization, ETH_LOGGER, Event, decode_log, predates_status};
pub use error::Error;
pub use inspection::{Counts, Inspection, Recognised, Skipped};
pub use labels::{Labelled, Listed, TokenList, read_addresses, read_labels, read_list, read_token_list};
pub use limits::{MOST_DECIMALS, SYMBOL_CHARS};
pub use memory::Need;
pub use options::{ColumnChoice, DateOrder, DecimalMark, Progress, ReadOptions, Unit};
pub use piece::{Piece, read_piece};
pub use read::{Loaded, inspect, read, read_memory};
pub use source::Source;
pub use text::terminal_safe;
pub use write::{Batches, LedgerFormat, Table, abandon_writes, ledger_table, write_ledger, write_whole};
