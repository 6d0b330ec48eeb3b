//! The command line: flags in, one call, output out.

mod commands;
mod error;
mod flags;
mod output;
mod progress;
mod signals;

use std::ffi::OsString;
use std::io::Write;

use clap::Parser;
use commands::{Command, Context};
use error::Error;
use gillnet_features::Monitor;

/// Finds Ethereum phishing accounts from their transactions, says why, and says how sure it is.
#[derive(Parser)]
#[command(name = "gillnet", version, after_help = "Start with `gillnet demo`, then `gillnet scan export.csv`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Global")]
    threads: Option<u16>,
    /// Seed of everything random
    #[arg(long, global = true, default_value_t = 0, help_heading = "Global")]
    seed: u64,
    /// Show no progress or notes
    #[arg(long, short, global = true, help_heading = "Global")]
    quiet: bool,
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
    let monitor = if cli.quiet { Monitor::default() } else { Monitor::new(progress::Bars::default()) };
    let context = Context { monitor: monitor.into(), seed: cli.seed };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from)).build();
    match pool.map_err(Error::from).and_then(|pool| pool.install(|| cli.command.run(&context))) {
        Ok(status) => status as u8,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            2
        }
    }
}
