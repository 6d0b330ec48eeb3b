use gillnet_detect::scan::Options;
use gillnet_io::parse_address;
use gillnet_ledger::Address;

use super::Status;
use super::verdicts::VerdictFlags;
use crate::flags::{ExplorerFlags, distinct};
use crate::{Context, Error};

/// Fetch accounts' histories from Etherscan or another explorer, and judge them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ETHERSCAN_API_KEY=… gillnet check 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed")]
pub(crate) struct Check {
    #[arg(required = true, value_name = "ADDRESS", value_parser = parse_address)]
    addresses: Vec<Address>,
    #[command(flatten)]
    explorer: ExplorerFlags,
    /// The chain's id
    #[arg(long, value_name = "ID", default_value_t = 1)]
    chain: u64,
    #[command(flatten)]
    verdicts: VerdictFlags,
}

impl Check {
    pub(super) fn run(&self, context: &Context) -> Result<Status, Error> {
        let explorer = self.explorer.open(self.chain)?;
        let options = Options { accounts: Some(self.addresses.iter().copied().collect()), ..Options::default() };
        self.verdicts.judge(options, &[], context, || {
            let fetched = context
                .monitor
                .stage("fetching", |progress| explorer.histories(&distinct(&self.addresses), progress))?;
            fetched.notes.into_iter().for_each(|note| context.monitor.note(note));
            Ok(fetched.ledger)
        })
    }
}
