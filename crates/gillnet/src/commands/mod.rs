//! One module a command.

mod check;
mod completions;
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

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use evaluate::EvaluateFlags;
pub(crate) use features::FeatureFlags;
use gillnet_detect::Model;
use gillnet_features::Monitor;
use gillnet_io::Source;
pub(crate) use scan::Selection;
pub(crate) use train::TrainFlags;

use crate::Error;

pub(crate) struct Context {
    pub(crate) monitor: Arc<Monitor>,
    pub(crate) seed: u64,
    pub(crate) held: Held,
}

/// What a caller in the same process gives in place of files.
#[derive(Default)]
pub(crate) struct Held {
    pub(crate) sources: Vec<Source>,
    pub(crate) model: Option<Model>,
}

impl Context {
    /// What is held under this name, or else the file.
    pub(crate) fn source(&self, path: &Path) -> Source {
        let is_named = |source: &&Source| match source {
            Source::Bytes { name, .. } | Source::Batches { name, .. } => path == name,
            Source::Path(_) => false,
        };
        self.held.sources.iter().find(is_named).map_or_else(|| path.into(), Source::clone)
    }

    pub(crate) fn sources(&self, paths: &[PathBuf]) -> Vec<Source> {
        paths.iter().map(|path| self.source(path)).collect()
    }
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
    Completions(completions::Completions),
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
            Self::Completions(command) => command.run(),
        }
        .map(|()| Status::Done)
    }
}
