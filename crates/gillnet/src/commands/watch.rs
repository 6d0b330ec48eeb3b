use std::sync::Arc;

use gillnet_detect::scan::Options;
use gillnet_watch::Outlet;

use crate::flags::{ExplorerFlags, FollowFlags, JudgeFlags, NodeFlags};
use crate::signals::stop_gently;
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
        let missing = "following a chain needs a store\n  hint: pass --store FILE; a new one is made";
        let store = self.following.store.as_deref().ok_or_else(|| Error::Usage(missing.into()))?;
        let flags = self.explorer.clone();
        let explorer = Box::new(move |chain| Ok(flags.optional(chain)?.map(Arc::new)));
        let follower = self.following.open((node, store), explorer, judging, Some(output), context)?;

        let handle = follower.handle();
        stop_gently(move || handle.stop());
        Ok(follower.run(|_| {})?)
    }
}
