//! The commands for a caller in the same process: their flags, defaults and messages, with results as values.

mod graph;
mod remote;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use clap::{Args, Parser};
use gillnet_detect::Model;
use gillnet_detect::evaluate::Evaluation;
use gillnet_detect::scan::{self, Options, Scan};
use gillnet_features::{FeatureSet, Workspace};
use gillnet_io::{Batches, ReadOptions, Source, Table};
use gillnet_report::tables;
pub use remote::Remote;

use crate::commands::{EvaluateFlags, FeatureFlags, Held, Selection, TrainFlags};
use crate::flags::{GlobalFlags, JudgeFlags, ReadFlags};
use crate::output::{check_destination, write_file};
use crate::{Context, Error};

/// It prints as the command line's message does, after `error: `.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Failure(#[from] Error);

pub struct Call {
    /// What would follow the command's name, without the flags for output.
    pub arguments: Vec<OsString>,
    /// Each is read in place of the path that equals its name.
    pub held: Vec<Source>,
    /// In place of `--model`.
    pub model: Option<Model>,
    pub remote: Arc<Remote>,
}

/// What a call's flags come to, for work that runs elsewhere.
pub struct Resolved {
    pub reading: ReadOptions,
    pub chain: Option<u64>,
    pub options: Options,
}

#[derive(Parser)]
#[command(name = "gillnet", no_binary_name = true, disable_help_flag = true)]
struct Line<F: Args> {
    #[command(flatten)]
    global: GlobalFlags,
    #[command(flatten)]
    flags: F,
}

#[derive(Args)]
struct ScanFlags {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl ScanFlags {
    fn load(&self, context: &Context) -> Result<(Model, Options), Error> {
        self.judge.load(self.selection.options(context)?, context)
    }
}

impl Call {
    fn run<F: Args + Sync, T: Send>(
        self,
        work: impl FnOnce(&F, &Context) -> Result<T, Error> + Send,
    ) -> Result<T, Failure> {
        let Line::<F> { global, flags } = Line::try_parse_from(self.arguments).map_err(|usage| {
            let text = usage.render().to_string();
            let cause = text.trim_start_matches("error: ").split("\n\nUsage:").next().unwrap_or_default();
            Error::Usage(cause.trim_end().into())
        })?;
        let held = Held { sources: self.held, model: self.model };
        Ok(global.enter(Some(self.remote.observer(global.quiet)), held, |context| work(&flags, context))?)
    }

    /// `present` runs on the call's threads.
    pub fn scan<T: Send>(self, present: impl FnOnce(&Scan) -> T + Send) -> Result<T, Failure> {
        self.run(|flags: &ScanFlags, context| {
            let (model, options) = flags.load(context)?;
            let ledger = flags.selection.inputs.read_all(&flags.reading, context)?;
            let scan = scan::scan(ledger, &model, &options, &context.monitor)?;
            context.monitor.note(gillnet_report::text::tally(&scan.tally));
            Ok(present(&scan))
        })
    }

    pub fn features(self) -> Result<Batches, Failure> {
        self.run(|flags: &FeatureFlags, context| {
            flags.compute(context, false, |workspace, accounts, sets| {
                Ok(tables::features(workspace.ledger, accounts, sets).to_arrow())
            })
        })
    }

    pub fn describe_features(self) -> Result<Batches, Failure> {
        self.run(|flags: &FeatureFlags, context| {
            flags.compute(context, true, |_, _, sets| {
                let features: Vec<_> = sets.iter().flat_map(|set| &set.features).collect();
                Ok(Table::new(features.len())
                    .text("name", |row| Some(&features[row].name))
                    .text("unit", |row| Some(features[row].unit.to_string()))
                    .text("description", |row| Some(&features[row].description))
                    .to_arrow())
            })
        })
    }

    pub fn train(self) -> Result<Model, Failure> {
        self.run(|flags: &TrainFlags, context| {
            let model = flags.train(context)?;
            gillnet_report::text::tiers(&model.card.tiers).into_iter().for_each(|line| context.monitor.note(line));
            Ok(model)
        })
    }

    pub fn evaluate<T: Send>(self, present: impl FnOnce(&Evaluation) -> T + Send) -> Result<T, Failure> {
        self.run(|flags: &EvaluateFlags, context| Ok(present(&flags.evaluate(context)?)))
    }

    /// The nodes, then the links.
    pub fn graph(self) -> Result<(Batches, Batches), Failure> {
        self.run(graph::GraphFlags::tables)
    }

    /// The columns that the model's trees read in a scan with these flags.
    pub fn tree_inputs(self) -> Result<Batches, Failure> {
        self.run(|flags: &ScanFlags, context| {
            let (model, options) = flags.load(context)?;
            model.xgboost_json()?;
            let mut ledger = flags.selection.inputs.read(&flags.reading, context)?;
            options.new_rules().advance(&mut ledger);
            let workspace = Workspace::new(&ledger, &context.monitor);
            let mut accounts = workspace.active_accounts().to_vec();
            accounts
                .retain(|&each| options.accounts.as_ref().is_none_or(|named| named.contains(&ledger.address(each))));
            let (accounts, values) = model.tree_inputs(&workspace, &accounts)?;
            Ok(tables::features(&ledger, &accounts, &[values]).to_arrow())
        })
    }

    /// Reads the lists and the model of a scan, but not its input.
    pub fn resolve_scan(self) -> Result<(Resolved, Model), Failure> {
        self.run(|flags: &ScanFlags, context| {
            flags.selection.inputs.check()?;
            let (model, options) = flags.load(context)?;
            Ok((Resolved { reading: flags.reading.options(), chain: flags.reading.chain, options }, model))
        })
    }

    pub fn resolve_features(self) -> Result<(Resolved, Vec<FeatureSet>), Failure> {
        self.run(|flags: &FeatureFlags, context| {
            let FeatureFlags { inputs, reading, .. } = flags;
            inputs.check()?;
            let options =
                Options { accounts: flags.named(context)?, since: inputs.since, as_of: inputs.as_of, ..<_>::default() };
            Ok((Resolved { reading: reading.options(), chain: reading.chain, options }, flags.sets()))
        })
    }
}

pub fn load_model(path: &Path) -> Result<Model, Failure> {
    Ok(crate::flags::read_model(path)?)
}

pub fn save_model(model: &Model, path: &Path) -> Result<(), Failure> {
    check_destination(path, &[])?;
    Ok(write_file(path, |out| model.write(out))?)
}
