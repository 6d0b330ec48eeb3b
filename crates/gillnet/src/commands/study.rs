use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use gillnet_detect::evaluate::Protocol;
use gillnet_detect::study::{self, Journal, Setup};
use gillnet_detect::{Dataset, Method};
use gillnet_features::Workspace;
use gillnet_report::{html, tables, text};

use super::evaluate::RESULT_FORMATS;
use crate::flags::{Experiment, ExperimentFlags, named};
use crate::output::{Format, Output, OutputFlags};
use crate::{Context, Error, needs};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    /// R-NTN with each feature set alone and each pair
    Ablation,
    /// R-NTN's F1 and memory against walk length, walks and dimensions
    Sensitivity,
    /// Methods on 100%, 60% and 30% of the labelled accounts
    Scale,
    /// Features by class, and a random forest's ranking
    Importance,
    /// Recall when phishers disguise themselves, before and after training against it
    Evasion,
    /// A saved R-NTN model on accounts that its training graph lacked
    FoldIn,
}

/// Rerun an experiment
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet study ablation transactions.csv --labels labels.csv -o ablation.html")]
pub(crate) struct Study {
    #[arg(value_name = "STUDY")]
    kind: Kind,
    /// The methods, for the scale study
    #[arg(long, default_value = "rntn", value_delimiter = ',', value_parser = named::<Method>())]
    method: Vec<Method>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

impl Study {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let output = self.output.resolve(RESULT_FORMATS, &self.experiment.paths([]))?;
        let experiment = self.experiment.load(&self.method, Protocol::Balanced, context)?;
        let Experiment { methods, settings, plan, labels, ledger, .. } = &experiment;
        let workspace = Workspace::new(ledger, &context.monitor);
        if !matches!(self.kind, Kind::Importance | Kind::Evasion) {
            needs::training(&workspace, methods, settings)?;
        }
        let examples = experiment.examples(&workspace, labels)?;

        let mut key = DefaultHasher::new();
        let columns = ledger.columns();
        (env!("CARGO_PKG_VERSION"), format!("{:?}", (self.kind, settings, plan)), &examples).hash(&mut key);
        (&columns.from, &columns.to, &columns.wei, &columns.time, &columns.failed, &columns.kind).hash(&mut key);
        let beside = output.path.clone().unwrap_or(PathBuf::from("output"));
        let mut journal = Journal::open(
            beside.with_file_name(format!("gillnet-study-{:016x}.partial", key.finish())),
            &context.monitor,
        );

        let setup = Setup { workspace: &workspace, examples: &examples, plan, settings };
        let mut result = match self.kind {
            Kind::Ablation => study::ablation(setup, &mut journal),
            Kind::Sensitivity => study::sensitivity(setup, &mut journal),
            Kind::Scale => study::scale(methods, setup, &mut journal),
            Kind::Importance => study::importance(&workspace, &examples, settings),
            Kind::FoldIn => study::fold_in(&workspace, &examples, settings),
            Kind::Evasion => {
                study::evasion(&[Dataset { name: "benign".into(), ledger, examples }], context.seed, &context.monitor)
            }
        }?;
        if output.format != Format::Table {
            result.notes.extend(context.monitor.notes());
        }
        write(&result, &output)?;
        journal.discard();
        Ok(())
    }
}

pub(super) fn write(study: &study::Study, output: &Output) -> Result<(), Error> {
    match output.format {
        Format::Table => output.write(|out| text::study(study, out)),
        Format::Json => output.write_json(study),
        Format::Html => output.write_text(&html::study(study)),
        _ => output.write_table(&tables::study(study)),
    }
}
