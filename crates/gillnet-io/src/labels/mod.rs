//! Lists of addresses, with labels or without.

mod structured;
mod table;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gillnet_ledger::{Address, Label, Labels};

use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::format::open;
use crate::inputs::Input;
use crate::text::{count, some_of, terminal_safe};
use words::Word;

/// A published list keeps its typing slips. One malformed address in this many is left out with a note.
const SLIP_RATE: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Labelled {
    pub labels: Labels,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Listed {
    /// Each once, in the list's order.
    pub addresses: Vec<Address>,
    pub notes: Vec<String>,
}

/// One line or item of a list, as written.
#[derive(Debug, Default)]
struct Entry {
    row: u64,
    address: String,
    label: String,
    /// The chain or currency that it names.
    chain: String,
}

#[derive(Debug, Default)]
struct List {
    entries: Vec<Entry>,
    /// Its labels are free text, such as names or a TagPack's categories, so most need not be known words.
    loose: bool,
    /// A column of ones and zeros whose name does not say what they mean.
    unexplained: Option<String>,
}

/// A list's good entries.
struct Parsed {
    name: String,
    list: List,
    rows: Vec<(Address, Word)>,
    notes: Vec<String>,
}

impl Parsed {
    fn new(path: &Path, forgiving: bool) -> Result<Self> {
        let input = Input::new(path.to_owned(), false);
        Self::read(&input, forgiving).map_err(|error| error.in_file(&input.name))
    }

    fn read(input: &Input, forgiving: bool) -> Result<Self> {
        let text = open(input, &|_| {})?.into_text()?;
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

    fn has(&self, word: Word) -> bool {
        self.rows.iter().any(|row| row.1 == word)
    }

    /// The rows with a known label. Any other text in a column of labels is an error.
    fn labelled(&mut self) -> Result<Vec<(Address, Label)>> {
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

fn distinct(addresses: impl Iterator<Item = Address>) -> Vec<Address> {
    let mut seen = BTreeSet::new();
    addresses.filter(|&address| seen.insert(address)).collect()
}

/// Every address of a list, whatever its label, each once and in order: for `--accounts`.
pub fn read_addresses(path: &Path) -> Result<Vec<Address>> {
    Ok(distinct(Parsed::new(path, false)?.rows.into_iter().map(|row| row.0)))
}

/// A list that a flag gives the meaning `label`, such as `--known` or `--allow`. Rows labelled otherwise are left out.
pub fn read_list(path: &Path, label: Label) -> Result<Listed> {
    let mut parsed = Parsed::new(path, true)?;
    let opposite = if label == Label::Phishing { Label::Benign } else { Label::Phishing };
    let addresses = if parsed.has(Word::Is(opposite)) && (!parsed.list.loose || parsed.has(Word::Is(label))) {
        distinct(parsed.labelled()?.into_iter().filter(|row| row.1 == label).map(|row| row.0))
    } else {
        distinct(
            parsed.rows.iter().filter(|row| ![Word::Is(opposite), Word::Unlabelled].contains(&row.1)).map(|row| row.0),
        )
    };
    let others = parsed.rows.iter().filter(|row| row.1 == Word::Is(opposite) || row.1 == Word::Unlabelled).count();
    if others > 0 {
        parsed.notes.push(format!(
            "{}: left out {} not labelled {}",
            parsed.name,
            count(others, "address"),
            label.name()
        ));
    }
    Ok(Listed { addresses, notes: parsed.notes })
}

/// Pools tables of labels with lists of one kind. An address labelled both ways is left out, with a note.
pub fn read_labels(tables: &[PathBuf], phishing: &[PathBuf], benign: &[PathBuf]) -> Result<Labelled> {
    let (mut all, mut notes) = (Vec::new(), Vec::new());
    for path in tables {
        let mut parsed = Parsed::new(path, true)?;
        let has_labels = parsed.has(Word::Is(Label::Phishing)) || parsed.has(Word::Is(Label::Benign));
        if has_labels || (!parsed.list.loose && parsed.has(Word::Other)) || parsed.has(Word::Unlabelled) {
            all.extend(parsed.labelled()?);
        } else if let Some(column) = &parsed.list.unexplained {
            let error = Error::new("it is not clear whether 1 means phishing").in_file(&parsed.name).in_column(column);
            return Err(error.hint("name the column label if it does, or is_benign if it means benign"));
        } else {
            all.extend(parsed.rows.iter().map(|row| (row.0, Label::Phishing)));
            notes.push(format!("{} has no labels, so all its addresses are taken as phishing", parsed.name));
        }
        notes.append(&mut parsed.notes);
    }
    for (paths, label) in [(phishing, Label::Phishing), (benign, Label::Benign)] {
        for path in paths {
            let listed = read_list(path, label)?;
            all.extend(listed.addresses.into_iter().map(|address| (address, label)));
            notes.extend(listed.notes);
        }
    }
    let (mut labels, mut both) = (BTreeMap::new(), BTreeSet::new());
    both.extend(
        all.into_iter().filter(|&(address, label)| *labels.entry(address).or_insert(label) != label).map(|row| row.0),
    );
    labels.retain(|address, _| !both.contains(address));
    if !both.is_empty() {
        let named = some_of(both.iter().map(|address| format!("{address:#x}")), 10);
        notes.push(format!("left out {} labelled both phishing and benign: {named}", count(both.len(), "address")));
    }
    Ok(Labelled { labels, notes })
}
