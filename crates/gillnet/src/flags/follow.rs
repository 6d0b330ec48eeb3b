//! Flags that say how to follow a chain, for `watch` and `serve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gillnet_chain::Node;
use gillnet_detect::Model;
use gillnet_detect::scan::{Options, Risk};
use gillnet_io::{LedgerFormat, Source, write_ledger};
use gillnet_watch::{FillIn, Follower, OpenExplorer, Outlet, Retention, Settings, is_store, read_store};

use super::blocks::block_number;
use super::risk;
use crate::output::check_destination;
use crate::{Context, Error};

#[derive(clap::Args)]
#[command(next_help_heading = "Following")]
pub(crate) struct FollowFlags {
    /// The SQLite file that holds the blocks and alerts; a run goes on where the last one stopped
    #[arg(long, value_name = "FILE")]
    pub(crate) store: Option<PathBuf>,
    /// The first block of a new store [default: the latest, or 0 on a chain of under 1,000]
    #[arg(long, value_name = "BLOCK", value_parser = block)]
    from: Option<u64>,
    /// Stop following once this block is stored
    #[arg(long, value_name = "BLOCK", value_parser = block)]
    until: Option<u64>,
    /// Stay this many blocks behind the node, so that fewer alerts are retracted
    #[arg(long, value_name = "N", default_value_t = 0)]
    confirmations: u32,
    /// How often to ask the node for a new block, as in 200ms
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = duration)]
    poll: Duration,
    /// Keep this long a stretch of the chain, as in 36h or 7d, however many rows it has
    #[arg(long, value_name = "TIME", value_parser = duration)]
    retain: Option<Duration>,
    /// Keep this many transfers and approvals [default: the store's last limits, or else 10000000 but 25h of mainnet at least]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    retain_rows: Option<u32>,
    /// Alert when an account first reaches this risk
    #[arg(long, value_name = "RISK", default_value = "high", value_parser = risk(&["high", "medium"]))]
    alert_on: Risk,
    // Plain text, as clap would quote a value that it failed to parse.
    /// Also post each alert here, in order and at least once
    #[arg(long, value_name = "URL", env = "GILLNET_WEBHOOK", hide_env_values = true)]
    webhook: Option<String>,
    /// With an explorer, fill in the earlier history of at most this many accounts an hour
    #[arg(long, value_name = "N", default_value_t = 600)]
    fill_ins: usize,
}

impl FollowFlags {
    /// Opens the store. Alerts go to the webhook, and to `output` if there is one.
    pub(crate) fn open(
        &self,
        (node, store): (Node, &Path),
        explorer: Box<OpenExplorer>,
        (model, options): (Model, Options),
        output: Option<Outlet>,
        context: &Context,
    ) -> Result<Follower, Error> {
        check_destination(store, &[])?;
        if self.from.zip(self.until).is_some_and(|(from, until)| from > until) {
            return Err(Error::Usage("--from is later than --until".into()));
        }
        let webhook = self.webhook.as_deref().filter(|url| !url.is_empty()).map(Outlet::webhook).transpose()?;
        let fill_in = FillIn { explorer, hourly: self.fill_ins };
        let settings = Settings {
            from: self.from,
            until: self.until,
            confirmations: self.confirmations.into(),
            poll: self.poll,
            retention: Retention {
                seconds: self.retain.map(|time| time.as_secs()),
                rows: self.retain_rows.map(u64::from),
            },
            alert_on: self.alert_on,
            outlets: output.into_iter().chain(webhook).collect(),
            fill_in: (self.fill_ins > 0).then_some(fill_in),
        };
        Follower::open(node, store, model, options, settings, Arc::clone(&context.monitor)).map_err(|cause| match cause
        {
            gillnet_watch::Error::Detect(cause) => cause.into(),
            cause => Error::at(store, cause),
        })
    }
}

/// Turns a store into the file that `fetch` would write of its blocks, so that it is an input like any other.
pub(crate) fn opened(source: Source) -> Result<Source, Error> {
    match source {
        Source::Path(path) if is_store(&path) => {
            let (ledger, mut bytes) = (read_store(&path).map_err(|cause| Error::at(&path, cause))?, Vec::new());
            write_ledger(&ledger, LedgerFormat::Parquet, &mut bytes)?;
            Ok(Source::Bytes { name: path.to_string_lossy().into(), bytes: bytes.into() })
        }
        other => Ok(other),
    }
}

fn block(text: &str) -> Result<u64, &'static str> {
    block_number(text).filter(|&number| number <= u32::MAX.into()).ok_or("write it as in 18000000 or 18M")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 1), ("s", 1_000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
    let read = |(unit, millis): (&str, u64)| Some(u64::from(text.strip_suffix(unit)?.parse::<u32>().ok()?) * millis);
    let millis = units.into_iter().find_map(read).filter(|&millis| millis > 0);
    millis.map(Duration::from_millis).ok_or("give a whole number above 0 and a unit: ms, s, m, h or d")
}
