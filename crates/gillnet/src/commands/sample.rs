use gillnet_detect::{Unlabelled, labelled_examples};
use gillnet_features::Workspace;
use gillnet_graph::SampleSettings;

use crate::flags::{Inputs, LabelFlags, ReadFlags};
use crate::output::OutputFlags;
use crate::{Context, Error};

/// Cut a smaller graph from around the labelled accounts (R-NTN's Algorithm 1)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet sample transactions.parquet --labels labels.csv -o sample.csv")]
pub(crate) struct Sample {
    #[command(flatten)]
    inputs: Inputs,
    /// The most hops from a source (the paper's k)
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// The most accounts around one source, itself included (the paper's K)
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(2..))]
    size: u32,
    /// Grow from phishers alone, as the paper does; centrality then reveals the label
    #[arg(long)]
    phishers_only: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Sample {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let output = self.output.resolve(super::convert::LEDGER_FORMATS, &self.inputs.and(self.labels.paths()))?;
        let (labels, ledger) = (self.labels.read(context)?, self.inputs.read(&self.reading, context)?);
        let workspace = Workspace::new(&ledger, &context.monitor);
        let examples = labelled_examples(&workspace, &labels, Unlabelled::Ignore)?;
        let sources: Vec<_> = examples
            .iter()
            .filter(|example| example.phishing || !self.phishers_only)
            .map(|example| example.account)
            .collect();
        if sources.is_empty() {
            return Err(Error::Usage(
                "no account in the input is labelled phishing\n  hint: leave out --phishers-only".into(),
            ));
        }
        let settings = SampleSettings { depth: self.depth as usize, size: self.size as usize, seed: context.seed };
        let sample = gillnet_features::sample(&workspace, &sources, &settings);
        context.monitor.note(format!(
            "kept {} accounts and {} transfers around {} sources",
            sample.addresses().len(),
            sample.len(),
            sources.len()
        ));
        super::convert::write(&sample, &output)
    }
}
