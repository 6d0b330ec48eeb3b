use std::path::{Path, PathBuf};

use gillnet_features::Workspace;
use gillnet_ledger::Labels;

use crate::flags::{LabelFlags, ReadFlags, opened};
use crate::output::{Format, OutputFlags};
use crate::{Context, Error};

/// Say what an input holds and how it was read; as HTML, draw its graph
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet inspect exports/ --format json")]
pub(crate) struct Inspect {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Inspect {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let reads: Vec<&Path> = self.inputs.iter().chain(self.labels.paths()).map(PathBuf::as_path).collect();
        let output = self.output.resolve(&[Format::Table, Format::Json, Format::Html], &reads)?;
        if output.format == Format::Html {
            let labels = if self.labels.paths().next().is_some() { self.labels.read(context)? } else { Labels::new() };
            let ledger = self.reading.read(&self.inputs, context)?;
            return output
                .write_text(&gillnet_report::html::graph(&Workspace::new(&ledger, &context.monitor), &labels));
        }
        let sources: Vec<_> = self.inputs.iter().map(|path| opened(path.into())).collect::<Result<_, _>>()?;
        let inspection = self.reading.with(context, |options| gillnet_io::inspect(sources, options))?;
        if output.format == Format::Json {
            output.write_json(&inspection)
        } else {
            output.write_text(&format!("{}\n", inspection.to_string().trim_end()))
        }
    }
}
