//! Lists of addresses, with labels or without.

mod parsed;
mod structured;
mod table;
mod tokens;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use gillnet_ledger::{Address, Label, Labels};

use crate::Source;
use crate::error::{Error, Result};
use crate::text::{count, some_of};
use parsed::Parsed;
pub use tokens::{TokenList, read_token_list};
use words::Word;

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

fn distinct(addresses: impl Iterator<Item = Address>) -> Vec<Address> {
    let mut seen = BTreeSet::new();
    addresses.filter(|&address| seen.insert(address)).collect()
}

/// Every address of a list, whatever its label, each once and in order: for `--accounts`.
pub fn read_addresses(list: impl Into<Source>) -> Result<Vec<Address>> {
    Ok(distinct(Parsed::new(list.into(), false)?.rows.into_iter().map(|row| row.0)))
}

/// A list that a flag gives the meaning `label`, such as `--known` or `--allow`. Rows labelled otherwise are left out.
pub fn read_list(list: impl Into<Source>, label: Label) -> Result<Listed> {
    let mut parsed = Parsed::new(list.into(), true)?;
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
pub fn read_labels<'a, S>(tables: &'a [S], phishing: &'a [S], benign: &'a [S]) -> Result<Labelled>
where
    &'a S: Into<Source>,
{
    let (mut all, mut notes) = (Vec::new(), Vec::new());
    for table in tables {
        let mut parsed = Parsed::new(table.into(), true)?;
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
    for (lists, label) in [(phishing, Label::Phishing), (benign, Label::Benign)] {
        for list in lists {
            let listed = read_list(list, label)?;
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
