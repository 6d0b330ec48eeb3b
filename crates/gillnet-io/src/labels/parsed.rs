//! Reads one list of any form, and checks its addresses.

use gillnet_ledger::{Address, Label};

use super::words::{self, Word};
use super::{Entry, List, structured, table};
use crate::Source;
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::format::open;
use crate::inputs::Input;
use crate::text::{count, terminal_safe};

/// A published list keeps its typing slips. One malformed address in this many is left out with a note.
const SLIP_RATE: usize = 100;

/// A list's good entries.
pub(super) struct Parsed {
    pub(super) name: String,
    pub(super) list: List,
    pub(super) rows: Vec<(Address, Word)>,
    pub(super) notes: Vec<String>,
}

impl Parsed {
    pub(super) fn new(source: Source, forgiving: bool) -> Result<Self> {
        let input = Input::new(source, false);
        Self::read(&input, forgiving).map_err(|error| error.in_file(&input.name))
    }

    fn read(input: &Input, forgiving: bool) -> Result<Self> {
        let text = open(input, None, &|_| {})?.into_text()?;
        let mut list = match structured::read(&text)? {
            Some(list) => list,
            None => table::read(&text)?,
        };
        let (name, all) = (terminal_safe(&input.name).into_owned(), list.entries.len());
        let mut notes = Vec::new();
        list.entries.retain(|entry| words::is_ethereum(&entry.chain));
        if list.entries.len() < all {
            notes.push(format!("{name}: left out {} of other chains", count(all - list.entries.len(), "address")));
        }
        let cell = |entry: &Entry| Cell::Text(entry.address.as_bytes()).tidy().address();
        let malformed: Vec<&Entry> = list.entries.iter().filter(|entry| cell(entry).is_none()).collect();
        if let Some(first) = malformed.first() {
            let error = Cell::Text(first.address.as_bytes()).not_an_address().in_row(first.row);
            let labelled = !list.loose && list.entries.iter().any(|entry| !entry.label.is_empty());
            if !forgiving || labelled || malformed.len() * SLIP_RATE > all {
                return Err(error.or_hint("correct or remove the row"));
            }
            notes.push(format!(
                "{name}: left out {}; the first: {}",
                count(malformed.len(), "malformed address"),
                error.without_hint()
            ));
        }
        list.entries.retain(|entry| cell(entry).is_some());
        if list.entries.is_empty() {
            return Err(Error::new("it lists no Ethereum address"));
        }
        let rows = list.entries.iter().filter_map(|entry| Some((cell(entry)?, Word::of(&entry.label)))).collect();
        Ok(Self { name, list, rows, notes })
    }

    pub(super) fn has(&self, word: Word) -> bool {
        self.rows.iter().any(|row| row.1 == word)
    }

    /// The rows with a known label. Any other text in a column of labels is an error.
    pub(super) fn labelled(&mut self) -> Result<Vec<(Address, Label)>> {
        if let Some(at) = self.rows.iter().position(|row| row.1 == Word::Other).filter(|_| !self.list.loose) {
            let entry = &self.list.entries[at];
            let error = Cell::Text(entry.label.as_bytes()).fault("is not a known label").in_row(entry.row);
            return Err(error
                .in_file(&self.name)
                .hint("write phishing or benign, or 1 or 0; or pass a list of one kind with --phishing or --benign"));
        }
        let known =
            |&(address, word): &(Address, Word)| if let Word::Is(label) = word { Some((address, label)) } else { None };
        let labelled: Vec<_> = self.rows.iter().filter_map(known).collect();
        if labelled.len() < self.rows.len() {
            self.notes.push(format!(
                "{}: left out {} without a label",
                self.name,
                count(self.rows.len() - labelled.len(), "address")
            ));
        }
        Ok(labelled)
    }
}
