//! Which rows belong to one transaction. A ledger keeps them together, the top-level one first.

use gillnet_ledger::{Columns, Row};

/// By their hashes, or else by their places in a block. Rows that have neither are taken to be apart.
pub(crate) fn same_transaction(columns: &Columns, a: Row, b: Row) -> bool {
    let place = |row| columns.block.get(row).zip(columns.index.get(row));
    match (columns.hash.get(a), columns.hash.get(b)) {
        (Some(a), Some(b)) => a == b,
        _ => place(a).is_some_and(|place_of_a| place(b) == Some(place_of_a)),
    }
}
