use std::path::PathBuf;

use gillnet_detect::{Dataset, Model, Unlabelled, labelled_examples};
use gillnet_features::Workspace;

use crate::flags::{ReadFlags, read_labels};
use crate::output::{Output, check_destination};
use crate::{Context, Error};

/// Train a model as the built-in one was trained, and print its model card's figures
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet rebuild data/txlist data/xblock data/recent -o built-in.model")]
pub(crate) struct Rebuild {
    /// Folders of transactions, each with a labels.csv. Each one's benign accounts are one population
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Rebuild {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        check_destination(&self.output, &[])?;
        let read = |folder: &PathBuf| {
            Ok((
                read_labels(&[folder.join("labels.csv")], &[], &[], context)?,
                self.reading.read(std::slice::from_ref(folder), context)?,
            ))
        };
        let inputs: Vec<_> = self.folders.iter().map(read).collect::<Result<_, Error>>()?;
        let mut datasets = Vec::new();
        for (folder, (labels, ledger)) in self.folders.iter().zip(&inputs) {
            let examples = labelled_examples(&Workspace::new(ledger, &context.monitor), labels, Unlabelled::Ignore)
                .map_err(|cause| Error::at(folder, cause))?;
            datasets.push(Dataset {
                name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
                ledger,
                examples,
            });
        }
        let (model, card) = Model::rebuild(&datasets, context.seed, &context.monitor)?;
        super::train::save(&model, &self.output, context)?;
        super::study::write(&card, &Output::TERMINAL)
    }
}
