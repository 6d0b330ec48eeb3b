use std::path::PathBuf;

use gillnet_io::{LedgerFormat, write_ledger};
use gillnet_sim::{Chain, Scenes, Settings};

use crate::output::write_file;
use crate::{Context, Error, needs};

/// Write a simulated chain with its labels, for trials and benchmarks
///
/// The chain, of the size asked for, is transactions.csv with labels.csv. Beside it, attacks.csv with attack-labels.csv
/// holds a few hundred more rows: poisoning, a counterfeit token, drainers and sweepers, and their honest twins.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gillnet simulate --accounts 100000 --transfers 1000000 -o chain\n  gillnet scan chain"
)]
pub(crate) struct Simulate {
    /// The most accounts
    #[arg(long, value_name = "N")]
    accounts: u64,
    /// The number of transfers
    #[arg(long, value_name = "M")]
    transfers: u64,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
}

impl Simulate {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        needs::simulation(self.accounts.min(Settings::MAX_ACCOUNTS))?;
        let mut chain =
            Chain::new(Settings { accounts: self.accounts, transfers: self.transfers, seed: context.seed })?;
        std::fs::create_dir_all(&self.output).map_err(|cause| Error::at(&self.output, cause))?;
        context.monitor.stage("simulating", |progress| {
            write_file(&self.output.join("transactions.csv"), |out| chain.write_transactions(out, progress))
        })?;
        write_file(&self.output.join("labels.csv"), |out| chain.write_labels(out))?;
        let scenes = Scenes::new(context.seed);
        write_file(&self.output.join("attacks.csv"), |out| {
            write_ledger(&scenes.script.ledger(), LedgerFormat::Csv, out)
        })?;
        write_file(&self.output.join("attack-labels.csv"), |out| scenes.write_labels(out))
    }
}
