use std::path::PathBuf;

use gillnet_detect::scan::Options;

use super::Status;
use super::verdicts::VerdictFlags;
use crate::flags::{Inputs, ReadFlags, read_accounts};
use crate::{Context, Error};

/// Judge the accounts in exports or dumps, with reasons and evidence
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet scan export.csv -o report.html")]
pub(crate) struct Scan {
    #[command(flatten)]
    inputs: Inputs,
    /// Judge and list these accounts; the input is taken to hold their histories
    #[arg(long, value_name = "LIST")]
    accounts: Vec<PathBuf>,
    /// List every account
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    verdicts: VerdictFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Scan {
    pub(super) fn run(&self, context: &Context) -> Result<Status, Error> {
        let accounts = (!self.accounts.is_empty()).then(|| read_accounts(&self.accounts)).transpose()?;
        let options = Options {
            accounts,
            all: self.all,
            since: self.inputs.since,
            as_of: self.inputs.as_of,
            ..Options::default()
        };
        self.verdicts
            .judge(options, &self.inputs.and(&self.accounts), context, || self.inputs.read_all(&self.reading, context))
    }
}
