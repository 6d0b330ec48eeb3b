//! The two ways in: [`read`] for a ledger, [`inspect`] for an account of the input.

use std::path::PathBuf;

use gillnet_ledger::{Address, Ledger};
use rayon::prelude::*;

use crate::assemble::{Assembled, File, assemble};
use crate::decode::Store;
use crate::error::{Error, Result};
use crate::format::{Context, Opened, map_in_order, read_file};
use crate::schema::Shape;
use crate::text::{count, quoted};
use crate::{Inspection, ReadOptions, Source, inputs};

#[derive(Debug)]
pub struct Loaded {
    /// Sorted by time, then as on the chain, whatever the order of the input.
    pub ledger: Ledger,
    /// What the user should know of the input, safe for a terminal.
    pub notes: Vec<String>,
    /// The accounts whose exports were read, ascending.
    pub owners: Vec<Address>,
}

/// Reads files, folders and `-` into one ledger that has at least one transfer.
pub fn read(inputs: &[PathBuf], options: &ReadOptions) -> Result<Loaded> {
    read_memory(inputs.iter().map(Source::from).collect(), options)
}

/// As [`read`], for bytes and Arrow tables, alone or beside files.
pub fn read_memory(sources: Vec<Source>, options: &ReadOptions) -> Result<Loaded> {
    load(sources, options, |files, assembled, passed_over| {
        if let Some(error) = &assembled.mixed_chains {
            return Err(error.clone());
        }
        if let Some(file) = files.iter().find(|file| file.untimed > 0) {
            let cause = format!("no time is known for {}", count(file.untimed, "transfer"));
            let hint = "add the blocks or the transactions that these rows belong to, or pass --column time=NAME";
            return Err(Error::new(cause).in_file(&file.name).hint(hint));
        }
        if assembled.ledger.is_empty() {
            return Err(no_transfers(files));
        }
        let (notes, owners) =
            (crate::inspection::notes(files, &assembled, passed_over), crate::inspection::owners(files));
        Ok(Loaded { ledger: assembled.ledger, notes, owners })
    })
}

/// Reads the input as [`read`] does, but also accepts files without times or transfers.
pub fn inspect(inputs: impl IntoIterator<Item: Into<Source>>, options: &ReadOptions) -> Result<Inspection> {
    let sources = inputs.into_iter().map(Into::into).collect();
    load(sources, options, |files, assembled, passed_over| Ok(Inspection::new(files, &assembled, passed_over)))
}

/// `conclude` also gets the reason for each file that was passed over.
pub(crate) fn load<T>(
    sources: Vec<Source>,
    options: &ReadOptions,
    conclude: impl FnOnce(&[File], Assembled, &[Error]) -> Result<T>,
) -> Result<T> {
    let inputs = inputs::list(sources)?;
    let sized = inputs.par_iter().filter(|input| input.may_hold_data());
    let alike = inputs
        .iter()
        .filter(|input| input.may_hold_data())
        .map(|input| input.path.extension())
        .is_sorted_by(|a, b| a == b);
    let context = Context::new(options, Store::new(sized.map(inputs::Input::size).sum(), alike));
    let opened = map_in_order(inputs.iter().map(Ok), |input| read_file(input, &context))?;

    let (mut files, mut passed_over) = (Vec::with_capacity(inputs.len()), Vec::new());
    for (input, sheets) in inputs.iter().zip(opened) {
        let optional = input.found || sheets.iter().any(|sheet| sheet.content.is_ok());
        for Opened { name, format, content } in sheets {
            match content {
                Ok(harvest) => {
                    files.push(File {
                        input,
                        name,
                        format,
                        harvest,
                        unit: None,
                        ownership: <_>::default(),
                        cut: false,
                        untimed: 0,
                    });
                }
                // A shell's `folder/*` names the label file too.
                Err(miss) if !miss.is_near_miss() && (optional || (miss.is_address_list && inputs.len() > 1)) => {
                    passed_over.push(miss.error.in_file(&name));
                }
                Err(miss) => return Err(miss.error.in_file(&name)),
            }
        }
    }
    if files.is_empty() {
        return Err(passed_over.swap_remove(0));
    }
    for choice in options.columns.iter().filter(|choice| !choice.name.is_empty()) {
        let plain = crate::schema::plain_name(&choice.name);
        let mut names = files.iter().flat_map(|file| &file.harvest.plans).flat_map(|(plan, _)| &plan.names);
        if !names.any(|name| crate::schema::plain_name(name) == plain) {
            return Err(Error::new(format!("no file has the column {} that --column names", quoted(&choice.name))));
        }
    }
    let assembled = assemble(&mut files, context.store, options)?;
    conclude(&files, assembled, &passed_over)
}

fn no_transfers(files: &[File]) -> Error {
    let has = |shape| files.iter().flat_map(|file| &file.harvest.plans).any(|(plan, _)| plan.shape == shape);
    let error = match files.iter().find_map(|file| file.harvest.first_bad.as_ref()) {
        Some(bad) => Error::new(format!("no row could be read; the first: {}", bad.without_hint())),
        None if has(Shape::Receipts) => {
            Error::new("receipts carry no amounts").hint("add the blocks or transactions they belong to")
        }
        None if has(Shape::Blocks) => Error::new("there are blocks, but no transfers")
            .hint("add the transactions, or fetch the blocks with them in full"),
        None => Error::new("there are no transfers"),
    };
    if let [file] = files { error.in_file(&file.name) } else { error }
}
