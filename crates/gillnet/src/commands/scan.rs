use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gillnet_detect::Model;
use gillnet_detect::scan::{self, Options, Risk};
use gillnet_ledger::{Address, Label};
use gillnet_report::{blocklist, html, tables, text};

use super::Status;
use crate::flags::{Inputs, ReadFlags};
use crate::output::{Format, Output, OutputFlags, check_destination, write_file};
use crate::{Context, Error};

/// Judge the accounts in exports or dumps, with reasons and evidence
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet scan export.csv -o report.html", group = clap::ArgGroup::new("lists").multiple(true))]
pub(crate) struct Scan {
    #[command(flatten)]
    inputs: Inputs,
    /// A model from `gillnet train` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Judge and list these accounts; the input is taken to hold their histories
    #[arg(long, value_name = "LIST")]
    accounts: Vec<PathBuf>,
    /// List every account
    #[arg(long)]
    all: bool,
    /// Addresses that you know to be phishing
    #[arg(long, value_name = "LIST")]
    known: Vec<PathBuf>,
    /// Addresses that you trust
    #[arg(long, value_name = "LIST")]
    allow: Vec<PathBuf>,
    /// Exit with status 1 if an account is at this risk or above, or one asked about is unknown
    #[arg(long, value_name = "RISK", value_parser = risk(&["high", "medium", "low", "unknown"]))]
    fail_on: Option<Risk>,
    /// Also write the addresses to block, one a line
    #[arg(long, value_name = "FILE", group = "lists")]
    blocklist: Option<PathBuf>,
    /// Also write them as a GraphSense TagPack
    #[arg(long, value_name = "FILE", group = "lists")]
    tagpack: Option<PathBuf>,
    /// Block accounts that the model alone puts at this risk or above; many will be innocent
    #[arg(long, value_name = "RISK", requires = "lists", value_parser = risk(&["high", "medium"]))]
    block_model: Option<Risk>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

fn risk(names: &[&'static str]) -> impl TypedValueParser<Value = Risk> + use<> {
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

impl Scan {
    pub(super) fn run(&self, context: &Context) -> Result<Status, Error> {
        let reads = self.inputs.and(self.model.iter().chain(&self.accounts).chain(&self.known).chain(&self.allow));
        let output = self.output.resolve(
            &[Format::Table, Format::Csv, Format::Json, Format::Jsonl, Format::Parquet, Format::Html],
            &reads,
        )?;
        self.blocklist.iter().chain(&self.tagpack).try_for_each(|path| check_destination(path, &reads))?;
        let options = Options {
            accounts: (!self.accounts.is_empty()).then(|| read_accounts(&self.accounts)).transpose()?,
            all: self.all,
            known: read_lists(&self.known, Label::Phishing, context)?,
            allow: read_lists(&self.allow, Label::Benign, context)?,
            since: self.inputs.since,
            as_of: self.inputs.as_of,
        };
        let model = self.model.as_deref().map_or_else(|| Ok(Model::built_in()), read_model)?;
        let scan = scan::scan(self.inputs.read_all(&self.reading, context)?, &model, &options, &context.monitor)?;

        write(&scan, self.all, &output, context)?;
        if let Some(path) = &self.blocklist {
            write_file(path, |out| blocklist::plain(scan.blocklist(self.block_model), out))?;
        }
        if let Some(path) = &self.tagpack {
            write_file(path, |out| blocklist::tagpack(scan.blocklist(self.block_model), out))?;
        }
        if (self.blocklist.is_some() || self.tagpack.is_some()) && self.block_model.is_none() {
            context.monitor.note("accounts that only the model flags are not blocked; --block-model high adds them");
        }
        Ok(if self.fail_on.is_some_and(|risk| scan.fails_on(risk)) { Status::RiskFound } else { Status::Done })
    }
}

pub(super) fn write(scan: &scan::Scan, every: bool, output: &Output, context: &Context) -> Result<(), Error> {
    match output.format {
        Format::Table => return output.write(|out| text::scan(scan, every || output.path.is_some(), out)),
        Format::Html => output.write_text(&html::scan(scan)),
        Format::Json => output.write_json(scan),
        Format::Jsonl => output.write(|out| {
            scan.verdicts.iter().try_for_each(|verdict| {
                serde_json::to_writer(&mut *out, verdict).map_err(Into::into).and_then(|()| writeln!(out))
            })
        }),
        Format::Csv | Format::Parquet => output.write_table(&tables::verdicts(&scan.verdicts)),
    }?;
    context.monitor.note(text::tally(&scan.tally));
    Ok(())
}

fn read_model(path: &Path) -> Result<Model, Error> {
    File::open(path).map_err(Into::into).and_then(Model::read).map_err(|cause| Error::at(path, cause))
}

pub(super) fn read_accounts(paths: &[PathBuf]) -> Result<BTreeSet<Address>, Error> {
    let lists: Vec<Vec<Address>> =
        paths.iter().map(|path| gillnet_io::read_addresses(path)).collect::<Result<_, _>>()?;
    Ok(lists.into_iter().flatten().collect())
}

fn read_lists(paths: &[PathBuf], meaning: Label, context: &Context) -> Result<BTreeSet<Address>, Error> {
    let mut addresses = BTreeSet::new();
    for path in paths {
        let list = gillnet_io::read_list(path, meaning)?;
        list.notes.into_iter().for_each(|note| context.monitor.note(note));
        addresses.extend(list.addresses);
    }
    Ok(addresses)
}
