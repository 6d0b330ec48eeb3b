use gillnet_detect::scan::Options;
use gillnet_detect::scan::rules::Settings;
use gillnet_io::parse_address;
use gillnet_ledger::Address;

use super::Status;
use super::verdicts::VerdictFlags;
use crate::flags::{ExplorerFlags, distinct};
use crate::{Context, Error};

/// Fetch accounts' histories from Etherscan or another explorer, and judge them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ETHERSCAN_API_KEY=… gillnet check 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed

Before a payment, is the recipient a lookalike of someone you have dealt with?
  gillnet check --from 0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359 --to 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed")]
pub(crate) struct Check {
    #[arg(required_unless_present_any = ["from", "to"], conflicts_with_all = ["from", "to"], value_name = "ADDRESS", value_parser = parse_address)]
    addresses: Vec<Address>,
    /// The account that is about to pay; its history is searched for an address that --to imitates
    #[arg(long, value_name = "ADDRESS", requires = "to", value_parser = parse_address)]
    from: Option<Address>,
    /// The recipient to judge
    #[arg(long, value_name = "ADDRESS", requires = "from", value_parser = parse_address)]
    to: Option<Address>,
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
        let judged = self.addresses.iter().copied().chain(self.to);
        let wanted: Vec<Address> = judged.clone().chain(self.from).collect();
        let rules = Settings { payment: self.from.zip(self.to), ..Settings::default() };
        let options = Options { accounts: Some(judged.collect()), rules, ..Options::default() };
        self.verdicts.judge(options, &[], context, || {
            let fetched =
                context.monitor.stage("fetching", |progress| explorer.histories(&distinct(&wanted), progress))?;
            fetched.notes.into_iter().for_each(|note| context.monitor.note(note));
            Ok(fetched.ledger)
        })
    }
}
