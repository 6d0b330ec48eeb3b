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
    selection: Selection,
    #[command(flatten)]
    verdicts: VerdictFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(clap::Args)]
pub(crate) struct Selection {
    #[command(flatten)]
    pub(crate) inputs: Inputs,
    /// Judge and list these accounts; the input is taken to hold their histories
    #[arg(long, value_name = "LIST")]
    accounts: Vec<PathBuf>,
    /// List every account
    #[arg(long)]
    all: bool,
}

impl Selection {
    pub(crate) fn options(&self, context: &Context) -> Result<Options, Error> {
        let (accounts, Inputs { since, as_of, .. }) = (read_accounts(&self.accounts, context)?, &self.inputs);
        Ok(Options { accounts, all: self.all, since: *since, as_of: *as_of, ..Options::default() })
    }
}

impl Scan {
    pub(super) fn run(&self, context: &Context) -> Result<Status, Error> {
        let Selection { inputs, accounts, .. } = &self.selection;
        let load = || inputs.read_all(&self.reading, context);
        self.verdicts.judge(self.selection.options(context)?, &inputs.and(accounts), context, load)
    }
}
