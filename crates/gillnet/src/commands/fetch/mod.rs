mod labels;
mod progress;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gillnet_chain::{Collection, Fetched, Journal, neighbours};
use gillnet_io::parse_address;
use gillnet_ledger::{Address, Label, Labels};
use labels::{labelled, write_labels};
use progress::Progress;

use super::convert::LEDGER_FORMATS;
use crate::flags::{BlockRange, ExplorerFlags, LabelFlags, NodeFlags, read_accounts};
use crate::output::{OutputFlags, check_destination};
use crate::{Context, Error};

/// Collect accounts' histories from an explorer, or a range of blocks from a node
#[derive(clap::Args)]
#[command(
    after_help = "What has arrived is kept in FILE.partial, so the same command resumes after an interruption.

Examples:
  gillnet fetch --accounts bad.txt --phishing bad.txt --random 1000 --labels-out y.csv -o x.parquet
  gillnet fetch --blocks 22431080:22431090 --rpc http://127.0.0.1:8545 -o blocks.parquet",
    group = clap::ArgGroup::new("what").args(["addresses", "accounts", "blocks"]).required(true).multiple(true),
    mut_arg("output", |output| output.required(true).help("The file to write, whole or not at all: CSV or Parquet"))
)]
pub(crate) struct Fetch {
    /// Fetch these accounts' histories
    #[arg(value_name = "ADDRESS", value_parser = parse_address)]
    addresses: Vec<Address>,
    /// Fetch the histories of the addresses in this file
    #[arg(long, value_name = "LIST")]
    accounts: Vec<PathBuf>,
    /// Fetch these blocks from a node, both ends included, as in 18000000:18000100, 18M:18.1M or 22431080:latest
    #[arg(long, value_name = "A:B", conflicts_with_all = ["addresses", "accounts", "neighbours", "random", "labels_out"])]
    blocks: Option<BlockRange>,
    /// Also fetch the accounts that paid ETH to those listed, or were paid by them
    #[arg(long, alias = "neighbors")]
    neighbours: bool,
    /// Of an account with more neighbours, fetch a random choice of this many
    #[arg(long, value_name = "N", default_value_t = 100, requires = "neighbours", alias = "most-neighbors")]
    most_neighbours: usize,
    /// Also fetch this many random accounts that were active when the listed ones were, as negatives
    #[arg(long, value_name = "N")]
    random: Option<usize>,
    /// Also write a table for `gillnet train`: the labels of the fetched accounts, with the random ones as benign
    #[arg(long, value_name = "FILE")]
    labels_out: Option<PathBuf>,
    /// The chain's id [default: 1, or the node's with --blocks]
    #[arg(long, value_name = "ID")]
    chain: Option<u64>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    explorer: ExplorerFlags,
    #[command(flatten)]
    node: NodeFlags,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Fetch {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let reads: Vec<&Path> = self.accounts.iter().chain(self.labels.paths()).map(PathBuf::as_path).collect();
        let output = self.output.resolve(LEDGER_FORMATS, &reads)?;
        if let Some(path) = &self.labels_out {
            check_destination(path, &reads)?;
            if output.path.as_ref().map(std::path::absolute).transpose()? == Some(std::path::absolute(path)?) {
                return Err(Error::at(path, Error::Usage("two outputs have this name".into())));
            }
        }
        let labels = self.labels.paths().next().map(|_| self.labels.read(context)).transpose()?;

        let progress = Progress::open(output.path.as_deref(), context)?;
        let collect = || {
            let (fetched, account_labels) = match &self.blocks {
                Some(range) => (self.fetch_blocks(range, &progress.journal, context)?, Labels::new()),
                None => self.fetch_accounts(&labels.clone().unwrap_or_default(), &progress.journal, context)?,
            };
            let Fetched { ledger, notes } = fetched;
            notes.into_iter().for_each(|note| context.monitor.note(note));
            output.write_table(&labelled(&ledger, labels.as_ref()))?;
            self.labels_out.iter().try_for_each(|path| write_labels(path, &account_labels))?;
            context.monitor.note(format!(
                "wrote {} transfers among {} accounts",
                ledger.len(),
                ledger.addresses().len()
            ));
            Ok(())
        };
        let outcome = collect();
        progress.close(outcome.is_ok(), context)?;
        outcome
    }

    fn fetch_blocks(&self, range: &BlockRange, journal: &Journal, context: &Context) -> Result<Fetched, Error> {
        let node = self.node.open()?;
        let (chain, head) = node.greet()?;
        if let Some(asked) = self.chain.filter(|&asked| asked != chain) {
            return Err(Error::Usage(format!("the node is on chain {chain}, not {asked}")));
        }
        let range = range.up_to(head)?;
        Ok(context.monitor.stage("fetching", |progress| node.blocks(chain, range, journal, progress))?)
    }

    /// Also gives the labels of the accounts fetched.
    fn fetch_accounts(
        &self,
        labels: &Labels,
        journal: &Journal,
        context: &Context,
    ) -> Result<(Fetched, Labels), Error> {
        let (monitor, chain) = (&context.monitor, self.chain.unwrap_or(1));
        let explorer = self.explorer.open(chain)?;
        let mut listed: BTreeSet<Address> = read_accounts(&self.accounts, context)?.unwrap_or_default();
        listed.extend(&self.addresses);
        let node = self.random.map(|_| self.node.optional()).transpose()?.flatten();
        if let Some((other, _)) = node.as_ref().map(|node| node.greet()).transpose()?.filter(|&(id, _)| id != chain) {
            let hint = "hint: pass --chain, or --rpc= to draw the random accounts through the explorer";
            return Err(Error::Usage(format!("the node is on chain {other}, not {chain}\n  {hint}")));
        }

        let (mut collection, mut all) = (Collection::new(&explorer, Some(journal)), Vec::from_iter(listed.clone()));
        monitor.stage("fetching", |progress| collection.add(&all, progress))?;
        let mut fetched = collection.merged()?;
        let idle = listed.iter().filter(|&&address| fetched.ledger.account(address).is_none()).count();
        if idle > 0 {
            monitor.note(format!("the explorer has no transfers for {idle} of the {} accounts listed", listed.len()));
        }
        if self.neighbours {
            let (around, crowded) = neighbours(&fetched.ledger, &listed, self.most_neighbours, context.seed);
            if crowded > 0 {
                let most = self.most_neighbours;
                monitor.note(format!("--most-neighbours {most} left some out, for {crowded} of the accounts listed"));
            }
            monitor.stage("neighbours", |progress| collection.add(&around, progress))?;
            all.extend(around);
        }
        let mut random = Vec::new();
        if let Some(count) = self.random {
            let eligible = |address: &Address| labels.get(address) != Some(&Label::Phishing);
            random = monitor.stage("drawing", |progress| {
                let (among, draw) = ((&fetched.ledger, &listed), (count, context.seed));
                collection.draw_active(among, draw, eligible, node.as_ref(), progress)
            })?;
            if random.len() < count {
                monitor
                    .note(format!("only {} random accounts were found near the listed ones' payments", random.len()));
            }
            monitor.stage("random accounts", |progress| collection.add(&random, progress))?;
        }
        if all.len() + random.len() > listed.len() {
            fetched = collection.merged()?;
        }
        let known = all.into_iter().filter_map(|address| Some((address, *labels.get(&address)?)));
        Ok((fetched, known.chain(random.into_iter().map(|address| (address, Label::Benign))).collect()))
    }
}
