//! What every command that gives verdicts judges with: the model and the user's lists.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gillnet_detect::Model;
use gillnet_detect::scan::{Options, Risk};
use gillnet_ledger::{Address, Label};

use crate::{Context, Error};

#[derive(clap::Args)]
pub(crate) struct JudgeFlags {
    /// A model from `gillnet train` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Addresses that you know to be phishing
    #[arg(long, value_name = "LIST")]
    known: Vec<PathBuf>,
    /// Addresses that you trust
    #[arg(long, value_name = "LIST")]
    allow: Vec<PathBuf>,
    /// A token list in the JSON of tokenlists.org: its contracts are real, and its symbols well known
    #[arg(long, value_name = "FILE")]
    tokens: Vec<PathBuf>,
}

impl JudgeFlags {
    /// The files that these flags name.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.model.iter().chain(&self.known).chain(&self.allow).chain(&self.tokens).map(PathBuf::as_path)
    }

    /// Reads the model, and the lists into `options`.
    pub(crate) fn load(&self, mut options: Options, context: &Context) -> Result<(Model, Options), Error> {
        let (known, allow) =
            (read_lists(&self.known, Label::Phishing, context)?, read_lists(&self.allow, Label::Benign, context)?);
        for path in &self.tokens {
            let list = gillnet_io::read_token_list(context.source(path))?;
            list.notes.into_iter().for_each(|note| context.monitor.note(note));
            let known = Arc::make_mut(&mut options.rules.tokens);
            list.tokens.iter().for_each(|(chain, token)| known.add(*chain, token));
        }
        let model = match &self.model {
            Some(path) => read_model(path)?,
            None => context.held.model.clone().unwrap_or_else(Model::built_in),
        };
        Ok((model, Options { known, allow, ..options }))
    }
}

/// Parses one of these risks.
pub(crate) fn risk(names: &[&'static str]) -> impl TypedValueParser<Value = Risk> + use<> {
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub(crate) fn read_model(path: &Path) -> Result<Model, Error> {
    File::open(path).map_err(Into::into).and_then(Model::read).map_err(|cause| Error::at(path, cause))
}

fn read_lists(paths: &[PathBuf], meaning: Label, context: &Context) -> Result<BTreeSet<Address>, Error> {
    let mut addresses = BTreeSet::new();
    for path in paths {
        let list = gillnet_io::read_list(context.source(path), meaning)?;
        list.notes.into_iter().for_each(|note| context.monitor.note(note));
        addresses.extend(list.addresses);
    }
    Ok(addresses)
}
