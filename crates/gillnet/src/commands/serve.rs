use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gillnet_chain::{Explorer, Node};
use gillnet_detect::scan::{Judge, Options};
use gillnet_features::Monitor;
use gillnet_ledger::{Chain, Ledger};
use gillnet_server::{Access, Server, Sources};

use crate::flags::{ExplorerFlags, FollowFlags, JudgeFlags, NodeFlags, ReadFlags, read_accounts};
use crate::output::check_destination;
use crate::signals::stop_gently;
use crate::{Context, Error};

const DEFAULT_STORE: &str = "gillnet-chain.sqlite";

/// Serve a screening API and an analyst's page, over files, a followed chain or both
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gillnet serve dump.parquet --rpc http://127.0.0.1:8545\n  \
        curl http://127.0.0.1:8080/v1/accounts/0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed",
    mut_arg("store", |store| store.help(format!("The SQLite file of blocks and alerts [default: {DEFAULT_STORE}]")))
)]
pub(crate) struct Serve {
    /// Files, folders, or - for standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The address and port; any but loopback needs a token, and port 0 takes a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080", value_parser = socket)]
    listen: SocketAddr,
    /// The secret that every client must send. Prefer the variable, which other users cannot see
    #[arg(long, value_name = "SECRET", env = "GILLNET_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// A name by which clients may call the server, besides localhost and its addresses; it needs a token
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The SQLite file of analysts' decisions; the first decision makes it
    #[arg(long, value_name = "FILE", default_value = "gillnet-decisions.sqlite")]
    decisions: PathBuf,
    /// Take the input to hold the histories of these accounts, and only glimpses of the rest
    #[arg(long, value_name = "LIST", requires = "inputs")]
    accounts: Vec<PathBuf>,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    node: NodeFlags,
    #[command(flatten)]
    explorer: ExplorerFlags,
    #[command(flatten)]
    following: FollowFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

fn socket(text: &str) -> Result<SocketAddr, &'static str> {
    // Of `localhost`'s two addresses, every client tries the IPv4 one.
    let first = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.ok_or("write it as in 127.0.0.1:8080 or [::1]:8080")
}

impl Serve {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        check_destination(&self.decisions, &[])?;
        // The server's threads are outside this command's pool, so they reach the global one.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build_global();
        let token = self.token.clone().filter(|token| !token.is_empty());
        let access = Access { listen: self.listen, token, hosts: self.allow_host.clone() };
        let server = Server::open(access, &self.decisions, || self.sources(context))?;
        let (address, stopper) = (server.address()?, server.stopper());
        stop_gently(move || stopper.stop());
        // Even under --quiet: with port 0, nothing else tells it.
        let _ = writeln!(std::io::stderr(), "listening on http://{address}");
        Ok(server.run()?)
    }

    fn sources(&self, context: &Context) -> Result<Sources, Error> {
        // Other tools have people set ETH_RPC_URL for good, which is no wish to follow a chain beside some files.
        let store = self.following.store.as_deref();
        let follows = self.inputs.is_empty() || self.node.rpc.is_some() || store.is_some();
        let node = if follows { self.node.optional()? } else { None };
        if node.is_none() && store.is_some() {
            let usage = "--store needs a node\n  hint: pass --rpc URL, or give the store as an INPUT";
            return Err(Error::Usage(usage.into()));
        }
        let (model, options) = self.judging.load(Options::default(), context)?;
        let accounts = read_accounts(&self.accounts, context)?;
        let files = if self.inputs.is_empty() {
            Judge::new(Ledger::from_iter([]), &model, &options, &Monitor::default())
        } else {
            let ledger = self.reading.read(&self.inputs, context)?;
            Judge::new(ledger, &model, &Options { accounts, ..options.clone() }, &context.monitor)
        }?;
        let explorer = self.explorer(node.as_ref(), files.ledger().chain(), context)?.map(Arc::new);
        if self.inputs.is_empty() && node.is_none() && explorer.is_none() {
            context
                .monitor
                .note("with no INPUT, --rpc or ETHERSCAN_API_KEY, only uploads and your lists can be judged");
        }
        // Lookups and fill-ins keep to one rate limit.
        let (store, shared) = (store.unwrap_or(Path::new(DEFAULT_STORE)), explorer.clone());
        let for_fill_ins = Box::new(move |chain| Ok(shared.filter(|explorer| explorer.chain == chain)));
        let follow =
            |node| self.following.open((node, store), for_fill_ins, (model.clone(), options.clone()), None, context);
        let follower = node.map(follow).transpose()?;
        Ok(Sources { model, options, files, follower, explorer, notes: context.monitor.notes() })
    }

    /// For the chain that is served: an account's history on another would clear or accuse it wrongly.
    fn explorer(&self, node: Option<&Node>, of_files: Chain, context: &Context) -> Result<Option<Explorer>, Error> {
        if self.explorer.optional(1)?.is_none() {
            return Ok(None);
        }
        let chain = match (self.reading.chain, node, of_files) {
            (Some(id), ..) | (None, None, Chain::Other(Some(id))) => id,
            (None, Some(node), _) => node.chain_id().map_err(|cause| {
                Error::Usage(format!("{cause}\n  hint: pass --chain ID to start before the node can tell its chain"))
            })?,
            (None, None, Chain::Mainnet) => 1,
            (None, None, Chain::Other(None)) => {
                context.monitor.note("the input is not from mainnet, so no account is looked up without --chain ID");
                return Ok(None);
            }
        };
        self.explorer.optional(chain)
    }
}
