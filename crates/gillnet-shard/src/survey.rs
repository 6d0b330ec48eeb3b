//! What only the whole input shows. Each piece tells every shard, so that nothing needs to be gathered in one place.

use std::collections::BTreeMap;

use gillnet_io::Piece;
use gillnet_ledger::{AccountId, Address, Chain, Kind, Ledger, Row};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// The unit that each table was read in.
    units: BTreeMap<u16, String>,
    /// `None` before the first row, as is `common`.
    pub(crate) chain: Option<Chain>,
    /// The accounts that are in every row. If there is one, the input is its export.
    pub(crate) common: Option<Vec<Address>>,
    pub(crate) any_in_window: bool,
}

impl Survey {
    pub(crate) fn of(table: u16, piece: &Piece, unit_is_given: bool) -> Self {
        let (ledger, columns) = (&piece.ledger, piece.ledger.columns());
        let ends = || columns.from.iter().zip(&columns.to).filter(|(_, to)| **to != AccountId::NOBODY);
        let in_every_row = |&account: &AccountId| ends().all(|(&from, &to)| from == account || to == account);
        let common = ends().next().map(|(&from, &to)| {
            let pair = [from, to].into_iter().skip(usize::from(from == to || from == AccountId::NOBODY));
            pair.filter(in_every_row).map(|account| ledger.address(account)).filter(|each| !each.is_zero()).collect()
        });
        Self {
            units: piece.unit.iter().filter(|_| !unit_is_given).map(|unit| (table, unit.name().into())).collect(),
            chain: (!ledger.is_empty()).then(|| ledger.chain()),
            common,
            any_in_window: false,
        }
    }

    pub(crate) fn join(&mut self, other: Self) -> Result<(), Error> {
        for (table, unit) in other.units {
            if let Some(known) = self.units.insert(table, unit.clone()).filter(|known| *known != unit) {
                return Err(Error::MixedUnits(known, unit));
            }
        }
        self.chain = match (self.chain, other.chain) {
            (known, None) | (None, known) => known,
            (known @ Some(Chain::Other(_)), Some(Chain::Other(None))) => known,
            (Some(Chain::Other(None)), known @ Some(Chain::Other(_))) => known,
            (known, other) if known == other => known,
            _ => return Err(Error::MixedChains),
        };
        match (&mut self.common, other.common) {
            (Some(known), Some(other)) => known.retain(|account| other.contains(account)),
            (known @ None, other) => *known = other,
            _ => {}
        }
        self.any_in_window |= other.any_in_window;
        Ok(())
    }
}

/// Rows that show how long the ledger spans and what kinds of facts it has. With them, a shard answers such questions
/// as the whole input would.
pub(crate) fn landmarks(ledger: &Ledger) -> Vec<Row> {
    let (columns, rows) = (ledger.columns(), || 0..ledger.len() as Row);
    let is = |kind: Kind| move |row: Row| columns.kind[row as usize] == kind;
    let facts: [&dyn Fn(Row) -> bool; 8] = [
        &is(Kind::Transaction),
        &is(Kind::Internal),
        &is(Kind::Token),
        &|row| columns.gas_used.get(row).is_some(),
        &|row| columns.token.get(row).is_some_and(|(token, _)| token.contract.is_some()),
        &|row| columns.token.get(row).is_some_and(|(token, _)| !token.symbol.is_empty()),
        &|row| is(Kind::Token)(row) && columns.sender.get(row).is_some(),
        &|row| is(Kind::Token)(row) && (columns.hash.get(row).is_some() || columns.index.get(row).is_some()),
    ];
    facts.into_iter().filter_map(|shows| rows().find(|&row| shows(row))).chain(rows().next_back()).collect()
}
