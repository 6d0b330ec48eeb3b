use std::path::PathBuf;

use gillnet_features::{FeatureSet, Values, Workspace};
use gillnet_graph::EmbeddingSettings;
use gillnet_ledger::AccountId;
use gillnet_report::{tables, text};

use crate::flags::{EmbeddingFlags, Inputs, ReadFlags, distinct, named, read_accounts};
use crate::output::{Format, OutputFlags};
use crate::{Context, Error};

/// Compute feature columns, unscaled, for each account with an ETH transfer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet features transactions.csv --set behaviour,structure -o features.csv")]
pub(crate) struct Features {
    #[command(flatten)]
    inputs: Inputs,
    /// The feature sets
    #[arg(long, default_value = "behaviour", value_delimiter = ',', value_parser = named::<FeatureSet>())]
    set: Vec<FeatureSet>,
    /// Write only these accounts' rows
    #[arg(long, value_name = "LIST")]
    accounts: Vec<PathBuf>,
    /// Write each column's name, unit and meaning instead of the values
    #[arg(long)]
    describe: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    embedding: EmbeddingFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Features {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let formats: &[Format] =
            if self.describe { &[Format::Table] } else { &[Format::Csv, Format::Json, Format::Jsonl, Format::Parquet] };
        let output = self.output.resolve(formats, &self.inputs.and(&self.accounts))?;
        let settings = self.embedding.settings(context);
        settings.check(&[])?;
        let named = read_accounts(&self.accounts)?;
        let ledger = self.inputs.read(&self.reading, context)?;
        let workspace = Workspace::new(&ledger, &context.monitor);
        let wanted = |account: &AccountId| {
            !self.describe && (self.accounts.is_empty() || named.contains(&ledger.address(*account)))
        };
        let accounts: Vec<AccountId> = workspace.active_accounts().iter().copied().filter(wanted).collect();
        if accounts.len() < named.len() {
            context.monitor.note(format!(
                "{} of the accounts asked for have no successful ETH transfer here",
                named.len() - accounts.len()
            ));
        }

        let values = |set| -> Result<Values, gillnet_detect::Error> {
            Ok(match set {
                FeatureSet::Embedding => workspace
                    .embedding(&settings.embedding(EmbeddingSettings::default()))?
                    .place(&workspace)?
                    .values(&accounts),
                _ => workspace.values(set, &accounts),
            })
        };
        let sets: Vec<Values> = distinct(&self.set).into_iter().map(values).collect::<Result<_, _>>()?;
        if self.describe {
            let features = sets.iter().flat_map(|set| &set.features);
            let rows: Vec<_> = features
                .map(|feature| vec![feature.name.clone(), feature.unit.to_string(), feature.description.clone()])
                .collect();
            return output.write(|out| text::aligned(&rows, "", out));
        }
        output.write_table(&tables::features(&ledger, &accounts, &sets))
    }
}
