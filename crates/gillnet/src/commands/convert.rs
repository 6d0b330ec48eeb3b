use gillnet_io::{LedgerFormat, write_ledger};
use gillnet_ledger::Ledger;

use crate::flags::{Inputs, ReadFlags};
use crate::output::{Format, Output, OutputFlags};
use crate::{Context, Error};

pub(super) const LEDGER_FORMATS: &[Format] = &[Format::Csv, Format::Parquet];

/// Write any input as Gillnet's own CSV or Parquet
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet convert exports/ -o all.parquet")]
pub(crate) struct Convert {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Convert {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let output = self.output.resolve(LEDGER_FORMATS, &self.inputs.and([]))?;
        write(&self.inputs.read(&self.reading, context)?, &output)
    }
}

pub(super) fn write(ledger: &Ledger, output: &Output) -> Result<(), Error> {
    let format = if output.format == Format::Parquet { LedgerFormat::Parquet } else { LedgerFormat::Csv };
    output.write(|out| write_ledger(ledger, format, out))
}
