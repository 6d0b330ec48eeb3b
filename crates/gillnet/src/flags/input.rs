//! Flags that say what to read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use gillnet_io::{ColumnChoice, DateOrder, DecimalMark, ReadOptions, Unit, parse_time};
use gillnet_ledger::{Address, Labels, Ledger, Time};

use crate::{Context, Error};

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadFlags {
    /// The unit of amounts that do not show it: wei, gwei or ether
    #[arg(long)]
    unit: Option<Unit>,
    /// How to read 01/02/2024 where nothing else tells: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// Read 1,5 as one and a half
    #[arg(long)]
    decimal_comma: bool,
    /// Read 1.500 as one and a half
    #[arg(long, conflicts_with = "decimal_comma")]
    decimal_point: bool,
    /// Give a column with an unusual name its role, as in from=payer
    #[arg(long, value_name = "ROLE=NAME")]
    column: Vec<ColumnChoice>,
    /// Count bad rows and go on, instead of stopping at the first
    #[arg(long)]
    skip_bad_rows: bool,
    /// The id of the chain that the input is from, if it is not Ethereum mainnet
    #[arg(long, value_name = "ID")]
    pub(crate) chain: Option<u64>,
}

impl ReadFlags {
    pub(crate) fn options(&self) -> ReadOptions {
        let marks = [(self.decimal_comma, DecimalMark::Comma), (self.decimal_point, DecimalMark::Point)];
        ReadOptions {
            unit: self.unit,
            date_order: self.date_order,
            decimal_mark: marks.into_iter().find(|mark| mark.0).map(|mark| mark.1),
            columns: self.column.clone(),
            skip_bad_rows: self.skip_bad_rows,
            ..ReadOptions::default()
        }
    }

    /// Runs a reader under these flags, with progress.
    pub(crate) fn with<T>(&self, context: &Context, reader: impl FnOnce(&ReadOptions) -> T) -> T {
        let monitor = Arc::clone(&context.monitor);
        let options =
            ReadOptions { progress: Some(Arc::new(move |done, total| monitor.advance(done, total))), ..self.options() };
        context.monitor.stage("reading", |_| reader(&options))
    }

    pub(crate) fn read(&self, inputs: &[PathBuf], context: &Context) -> Result<Ledger, Error> {
        let sources = context.sources(inputs).into_iter().map(super::opened).collect::<Result<_, _>>()?;
        let loaded = self.with(context, |options| gillnet_io::read_memory(sources, options))?;
        loaded.notes.into_iter().for_each(|note| context.monitor.note(note));
        Ok(loaded.ledger.said_to_be_on(self.chain))
    }
}

#[derive(Args)]
pub(crate) struct Inputs {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) paths: Vec<PathBuf>,
    /// See no transfer before this date, time or Unix time (UTC)
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(crate) since: Option<Time>,
    /// See no transfer after this; a date alone is the start of that day
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(crate) as_of: Option<Time>,
}

impl Inputs {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.since.zip(self.as_of).is_some_and(|(since, as_of)| since > as_of) {
            return Err(Error::Usage("--since is later than --as-of".into()));
        }
        Ok(())
    }

    /// Every row of the input, after checking the window.
    pub(crate) fn read_all(&self, reading: &ReadFlags, context: &Context) -> Result<Ledger, Error> {
        self.check()?;
        reading.read(&self.paths, context)
    }

    /// The rows inside the window.
    pub(crate) fn read(&self, reading: &ReadFlags, context: &Context) -> Result<Ledger, Error> {
        self.cut(self.read_all(reading, context)?)
    }

    pub(crate) fn cut(&self, ledger: Ledger) -> Result<Ledger, Error> {
        let ledger = if self.since.or(self.as_of).is_some() { ledger.window(self.since, self.as_of) } else { ledger };
        if ledger.is_empty() { Err(gillnet_detect::Error::EmptyWindow.into()) } else { Ok(ledger) }
    }

    /// The input's paths and some others, for checking that no output replaces them.
    pub(crate) fn and<'a>(&'a self, others: impl IntoIterator<Item = &'a PathBuf>) -> Vec<&'a Path> {
        self.paths.iter().chain(others).map(PathBuf::as_path).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Labels")]
pub(crate) struct LabelFlags {
    /// A table of address,label; a bare list is taken as phishing
    #[arg(long, value_name = "FILE")]
    labels: Vec<PathBuf>,
    /// A list of phishing addresses
    #[arg(long, value_name = "LIST")]
    phishing: Vec<PathBuf>,
    /// A list of benign addresses
    #[arg(long, value_name = "LIST")]
    benign: Vec<PathBuf>,
}

impl LabelFlags {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.labels.iter().chain(&self.phishing).chain(&self.benign)
    }

    pub(crate) fn read(&self, context: &Context) -> Result<Labels, Error> {
        if self.paths().next().is_none() {
            return Err(Error::Usage(
                "this command needs labels\n  hint: pass --labels FILE, or --phishing LIST and --benign LIST".into(),
            ));
        }
        read_labels(&self.labels, &self.phishing, &self.benign, context)
    }
}

/// `None` if no list is given.
pub(crate) fn read_accounts(paths: &[PathBuf], context: &Context) -> Result<Option<BTreeSet<Address>>, Error> {
    let lists: Vec<_> = context.sources(paths).into_iter().map(gillnet_io::read_addresses).collect::<Result<_, _>>()?;
    Ok((!lists.is_empty()).then(|| lists.into_iter().flatten().collect()))
}

pub(crate) fn read_labels(
    tables: &[PathBuf],
    phishing: &[PathBuf],
    benign: &[PathBuf],
    context: &Context,
) -> Result<Labels, Error> {
    let read = gillnet_io::read_labels(&context.sources(tables), &context.sources(phishing), &context.sources(benign))?;
    read.notes.into_iter().for_each(|note| context.monitor.note(note));
    Ok(read.labels)
}
