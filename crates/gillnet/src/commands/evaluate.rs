use std::path::PathBuf;

use gillnet_detect::Method;
use gillnet_detect::evaluate::{Evaluation, Protocol, evaluate};
use gillnet_features::Workspace;
use gillnet_io::Source;
use gillnet_report::{html, tables, text};

use crate::flags::{Experiment, ExperimentFlags, named, read_labels};
use crate::output::{Format, OutputFlags};
use crate::{Context, Error, needs};

pub(super) const RESULT_FORMATS: &[Format] =
    &[Format::Table, Format::Json, Format::Html, Format::Csv, Format::Jsonl, Format::Parquet];

/// Measure methods on the same splits, and audit the data for shortcuts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gillnet evaluate transactions.csv --labels labels.csv --method rntn,context --protocol balanced"
)]
pub(crate) struct Evaluate {
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    flags: EvaluateFlags,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateFlags {
    /// The methods
    #[arg(long, default_value = "history", value_delimiter = ',', value_parser = named::<Method>())]
    method: Vec<Method>,
    /// Train on all of INPUT and test on this input, without the accounts labelled in both
    #[arg(long, value_name = "INPUT", num_args = 1.., conflicts_with = "protocol")]
    test_on: Vec<PathBuf>,
    /// The labels of --test-on [default: labels.csv in or beside it, else the training labels]
    #[arg(long, value_name = "FILE", requires = "test_on")]
    test_labels: Vec<PathBuf>,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

impl Evaluate {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let EvaluateFlags { experiment, test_on, test_labels, .. } = &self.flags;
        let output = self.output.resolve(RESULT_FORMATS, &experiment.paths(test_on.iter().chain(test_labels)))?;
        let evaluation = self.flags.evaluate(context)?;
        match output.format {
            Format::Table => output.write(|out| text::evaluation(&evaluation, out)),
            Format::Json => output.write_json(&evaluation),
            Format::Html => output.write_text(&html::evaluation(&evaluation)),
            _ => output.write_table(&tables::evaluation(&evaluation)),
        }
    }
}

impl EvaluateFlags {
    pub(crate) fn evaluate(&self, context: &Context) -> Result<Evaluation, Error> {
        let experiment = self.experiment.load(&self.method, Protocol::Temporal, context)?;
        let Experiment { methods, settings, plan, labels, ledger, .. } = &experiment;
        let workspace = Workspace::new(ledger, &context.monitor);
        needs::training(&workspace, methods, settings)?;
        let examples = experiment.examples(&workspace, labels)?;
        if self.test_on.is_empty() {
            return Ok(evaluate(methods, &workspace, &examples, None, plan, settings)?);
        }

        let files = self.test_label_files(context);
        let other_labels = if files.is_empty() { labels.clone() } else { read_labels(&files, &[], &[], context)? };
        let other = self.experiment.read_other(&self.test_on, context)?;
        let other = Workspace::new(&other, &context.monitor);
        let tested = experiment.examples(&other, &other_labels)?;
        Ok(evaluate(methods, &workspace, &examples, Some((&other, &tested)), plan, settings)?)
    }

    fn test_label_files(&self, context: &Context) -> Vec<PathBuf> {
        if !self.test_labels.is_empty() {
            return self.test_labels.clone();
        }
        let beside =
            |path: &PathBuf| if path.is_dir() { path.join("labels.csv") } else { path.with_file_name("labels.csv") };
        let on_disk = |path: &&PathBuf| matches!(context.source(path), Source::Path(_));
        let found: Vec<PathBuf> =
            self.test_on.iter().filter(on_disk).map(beside).filter(|path| path.is_file()).collect();
        found.iter().for_each(|path| context.monitor.note(format!("the test labels are from {}", path.display())));
        found
    }
}
