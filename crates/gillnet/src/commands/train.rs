use std::path::PathBuf;

use gillnet_detect::{Method, Model, training_examples};
use gillnet_features::Workspace;

use crate::flags::{Inputs, LabelFlags, MethodFlags, ReadFlags, named};
use crate::output::{check_destination, write_file};
use crate::{Context, Error, needs};

/// Train a model on your own labels, with risk tiers from its out-of-fold scores
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet train transactions.parquet --labels labels.csv -o ours.model")]
pub(crate) struct Train {
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    flags: TrainFlags,
}

#[derive(clap::Args)]
pub(crate) struct TrainFlags {
    #[command(flatten)]
    inputs: Inputs,
    /// The method
    #[arg(long, default_value = "history", value_parser = named::<Method>())]
    method: Method,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    tuning: MethodFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Train {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        check_destination(&self.output, &self.flags.inputs.and(self.flags.labels.paths()))?;
        save(&self.flags.train(context)?, &self.output, context)
    }
}

impl TrainFlags {
    pub(crate) fn train(&self, context: &Context) -> Result<Model, Error> {
        let settings = self.tuning.settings(context);
        settings.check(&[self.method])?;
        let (labels, ledger) = (self.labels.read(context)?, self.inputs.read(&self.reading, context)?);
        let workspace = Workspace::new(&ledger, &context.monitor);
        needs::training(&workspace, &[self.method], &settings)?;
        let examples = training_examples(&workspace, &labels, self.tuning.unlabelled, context.seed)?;
        Ok(Model::train(self.method, &workspace, &examples, &settings)?)
    }
}

pub(super) fn save(model: &Model, path: &std::path::Path, context: &Context) -> Result<(), Error> {
    write_file(path, |out| model.write(out))?;
    context.monitor.note(format!("wrote model {} to {}", model.card.version, path.display()));
    gillnet_report::text::tiers(&model.card.tiers).into_iter().for_each(|line| context.monitor.note(line));
    Ok(())
}
