use std::collections::BTreeSet;
use std::path::PathBuf;

use gillnet_features::{FeatureSet, Values, Workspace};
use gillnet_graph::EmbeddingSettings;
use gillnet_ledger::{AccountId, Address};
use gillnet_report::{tables, text};

use crate::flags::{EmbeddingFlags, Inputs, ReadFlags, distinct, named, read_accounts};
use crate::output::{Format, OutputFlags};
use crate::{Context, Error, needs};

/// Compute feature columns, unscaled, for each account with an ETH transfer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet features transactions.csv --set behaviour,structure -o features.csv")]
pub(crate) struct Features {
    /// Write each column's name, unit and meaning instead of the values
    #[arg(long)]
    describe: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    flags: FeatureFlags,
}

#[derive(clap::Args)]
pub(crate) struct FeatureFlags {
    #[command(flatten)]
    pub(crate) inputs: Inputs,
    /// The feature sets
    #[arg(long, default_value = "behaviour", value_delimiter = ',', value_parser = named::<FeatureSet>())]
    set: Vec<FeatureSet>,
    /// Write only these accounts' rows
    #[arg(long, value_name = "LIST")]
    accounts: Vec<PathBuf>,
    #[command(flatten)]
    embedding: EmbeddingFlags,
    #[command(flatten)]
    pub(crate) reading: ReadFlags,
}

impl Features {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        let formats: &[Format] =
            if self.describe { &[Format::Table] } else { &[Format::Csv, Format::Json, Format::Jsonl, Format::Parquet] };
        let output = self.output.resolve(formats, &self.flags.inputs.and(&self.flags.accounts))?;
        self.flags.compute(context, self.describe, |workspace, accounts, sets| {
            if !self.describe {
                return output.write_table(&tables::features(workspace.ledger, accounts, sets));
            }
            let features = sets.iter().flat_map(|set| &set.features);
            let rows: Vec<_> = features
                .map(|feature| vec![feature.name.clone(), feature.unit.to_string(), feature.description.clone()])
                .collect();
            output.write(|out| text::aligned(&rows, "", out))
        })
    }
}

impl FeatureFlags {
    pub(crate) fn sets(&self) -> Vec<FeatureSet> {
        distinct(&self.set)
    }

    pub(crate) fn named(&self, context: &Context) -> Result<Option<BTreeSet<Address>>, Error> {
        read_accounts(&self.accounts, context)
    }

    /// Gives `present` the accounts and each set's values. With `columns_only` there are no accounts.
    pub(crate) fn compute<T>(
        &self,
        context: &Context,
        columns_only: bool,
        present: impl FnOnce(&Workspace, &[AccountId], &[Values]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let settings = self.embedding.settings(context);
        settings.check(&[])?;
        let named = self.named(context)?;
        let ledger = self.inputs.read(&self.reading, context)?;
        let workspace = Workspace::new(&ledger, &context.monitor);
        let wanted = |account: &AccountId| {
            !columns_only && named.as_ref().is_none_or(|named| named.contains(&ledger.address(*account)))
        };
        let accounts: Vec<AccountId> = workspace.active_accounts().iter().copied().filter(wanted).collect();
        if let Some(idle @ 1..) = named.filter(|_| !columns_only).map(|named| named.len() - accounts.len()) {
            context.monitor.note(format!("{idle} of the accounts asked for have no successful ETH transfer here"));
        }

        needs::features(&workspace, accounts.len(), &self.sets(), &settings)?;
        let values = |set| -> Result<Values, gillnet_detect::Error> {
            Ok(match set {
                FeatureSet::Embedding => workspace
                    .embedding(&settings.embedding(EmbeddingSettings::default()))?
                    .place(&workspace)?
                    .values(&accounts),
                _ => workspace.values(set, &accounts),
            })
        };
        present(&workspace, &accounts, &self.sets().into_iter().map(values).collect::<Result<Vec<_>, _>>()?)
    }
}
