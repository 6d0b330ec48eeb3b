//! What `evaluate` and `study` share: a labelled input, and how to train and measure on it.

use std::path::{Path, PathBuf};

use gillnet_detect::evaluate::{Plan, Protocol};
use gillnet_detect::{Example, Method, Settings, Unlabelled, labelled_examples};
use gillnet_features::Workspace;
use gillnet_ledger::{Labels, Ledger};

use super::{Inputs, LabelFlags, MethodFlags, PlanFlags, ReadFlags, distinct};
use crate::{Context, Error};

#[derive(clap::Args)]
pub(crate) struct ExperimentFlags {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    tuning: MethodFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

pub(crate) struct Experiment {
    pub(crate) methods: Vec<Method>,
    pub(crate) settings: Settings,
    pub(crate) plan: Plan,
    pub(crate) labels: Labels,
    pub(crate) ledger: Ledger,
    unlabelled: Unlabelled,
}

impl ExperimentFlags {
    /// The files that it reads, and `others`.
    pub(crate) fn paths<'a>(&'a self, others: impl IntoIterator<Item = &'a PathBuf>) -> Vec<&'a Path> {
        self.inputs.and(self.labels.paths().chain(others))
    }

    pub(crate) fn load(&self, methods: &[Method], usual: Protocol, context: &Context) -> Result<Experiment, Error> {
        let (methods, settings) = (distinct(methods), self.tuning.settings(context));
        settings.check(&methods)?;
        let (labels, ledger) = (self.labels.read(context)?, self.inputs.read(&self.reading, context)?);
        let (plan, unlabelled) = (self.plan.plan(usual), self.tuning.unlabelled);
        Ok(Experiment { methods, settings, plan, labels, ledger, unlabelled })
    }

    /// Another input, read and cut as the first one is.
    pub(crate) fn read_other(&self, paths: &[PathBuf], context: &Context) -> Result<Ledger, Error> {
        self.inputs.cut(self.reading.read(paths, context)?)
    }
}

impl Experiment {
    pub(crate) fn examples(&self, workspace: &Workspace, labels: &Labels) -> Result<Vec<Example>, Error> {
        let labelled = labelled_examples(workspace, labels, self.unlabelled)?;
        Ok(self.plan.select(workspace, labelled, self.settings.seed)?)
    }
}
