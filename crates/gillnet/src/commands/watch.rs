use gillnet_detect::scan::Options;
use gillnet_watch::Outlet;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::flags::{ExplorerFlags, FollowFlags, JudgeFlags, NodeFlags};
use crate::{Context, Error};

/// Follow a chain, and print an alert as a JSON line when an account first becomes high risk
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet watch --rpc http://127.0.0.1:8545 --store chain.db >> alerts.jsonl\n  \
    gillnet scan chain.db")]
pub(crate) struct Watch {
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    node: NodeFlags,
    #[command(flatten)]
    following: FollowFlags,
    #[command(flatten)]
    explorer: ExplorerFlags,
}

impl Watch {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let node = self.node.open()?;
        let (judging, output) = (self.judging.load(Options::default(), context)?, Outlet::lines(std::io::stdout()));
        let follower = self.following.open(node, &self.explorer, judging, Some(output), context)?;

        let (mut signals, handle) = (Signals::new([SIGINT, SIGTERM])?, follower.handle());
        let listening = signals.handle();
        std::thread::spawn(move || {
            let mut signals = signals.forever();
            signals.next();
            handle.stop();
            // The store survives any end, so the impatient get theirs at once.
            signals.next().map(emulate_default_handler)
        });
        let followed = follower.run(|_| {});
        listening.close();
        Ok(followed?)
    }
}
