//! The command line: flags in, one call, output out.

mod commands;
mod error;
mod flags;
pub mod library;
mod needs;
mod output;
mod progress;
mod signals;

use std::ffi::OsString;
use std::io::Write;

use clap::Parser;
use commands::{Command, Context};
use error::Error;

/// Finds Ethereum phishing accounts from their transactions, says why, and says how sure it is.
#[derive(Parser)]
#[command(name = "gillnet", version, after_help = "Start with `gillnet demo`, then `gillnet scan export.csv`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: flags::GlobalFlags,
}

/// Runs a command line and gives its exit status: 0, 1 for `--fail-on`, or 2 for an error.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let bars = (!cli.global.quiet).then(progress::Bars::default);
    match cli.global.enter(bars, <_>::default(), |context| {
        signals::listen()?;
        cli.command.run(context)
    }) {
        Ok(status) => status as u8,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            2
        }
    }
}
