//! One module a command.

mod check;
mod convert;
mod demo;
mod evaluate;
mod features;
mod fetch;
mod inspect;
mod rebuild;
mod sample;
mod scan;
mod serve;
mod simulate;
mod study;
mod train;
mod verdicts;
mod watch;

use std::sync::Arc;

use gillnet_features::Monitor;

use crate::Error;

pub(crate) struct Context {
    pub(crate) monitor: Arc<Monitor>,
    pub(crate) seed: u64,
}

pub(crate) enum Status {
    Done = 0,
    /// `--fail-on` was met.
    RiskFound = 1,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Scan(scan::Scan),
    Check(check::Check),
    Fetch(fetch::Fetch),
    Watch(watch::Watch),
    Serve(serve::Serve),
    Demo(demo::Demo),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Features(features::Features),
    Sample(sample::Sample),
    Train(train::Train),
    Evaluate(evaluate::Evaluate),
    Study(study::Study),
    Simulate(simulate::Simulate),
    Rebuild(rebuild::Rebuild),
}

impl Command {
    pub(crate) fn run(&self, context: &Context) -> Result<Status, Error> {
        match self {
            Self::Scan(command) => return command.run(context),
            Self::Check(command) => return command.run(context),
            Self::Fetch(command) => command.run(context),
            Self::Watch(command) => command.run(context),
            Self::Serve(command) => command.run(context),
            Self::Demo(command) => command.run(context),
            Self::Inspect(command) => command.run(context),
            Self::Convert(command) => command.run(context),
            Self::Features(command) => command.run(context),
            Self::Sample(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Evaluate(command) => command.run(context),
            Self::Study(command) => command.run(context),
            Self::Simulate(command) => command.run(context),
            Self::Rebuild(command) => command.run(context),
        }
        .map(|()| Status::Done)
    }
}
