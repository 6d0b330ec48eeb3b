//! Method `context`: an account's own history, its neighbours' conduct, and its nearness to labelled accounts.

use gillnet_features::context::{self, Known};
use gillnet_features::history::{self, History};
use gillnet_features::{Feature, FeatureSet, Topic, Workspace};
use gillnet_learn::splits::stratified_folds;
use gillnet_learn::{Matrix, SymmetricTrees, TreeSettings, sigmoid};
use gillnet_ledger::{AccountId, Address};

use super::inputs::{BATCH, load_symmetric, matrix, save_symmetric};
use super::{Boosted, Outcome, Question, Scorer, leading};
use crate::examples::{accounts, classes, part};
use crate::model::Parts;
use crate::{Error, Example};

/// A training account's nearness is measured to the other folds' labels only.
const NEARNESS_FOLDS: usize = 10;

pub(super) struct ContextScorer {
    trees: SymmetricTrees,
    /// The training accounts, and whether each is phishing.
    labels: Vec<(Address, bool)>,
}

fn catalogue() -> impl Iterator<Item = &'static (Feature, Topic)> {
    history::catalogue().iter().chain(context::catalogue()).chain(Known::catalogue())
}

fn read(workspace: &Workspace, known: &Known, accounts: &[AccountId]) -> Matrix {
    let [own, around] = [FeatureSet::History, FeatureSet::Context].map(|set| workspace.values(set, accounts));
    matrix(&[own, around, workspace.monitor.stage("context", |_| known.values(workspace, accounts))], accounts.len())
}

impl ContextScorer {
    pub(super) fn fit(workspace: &Workspace, examples: &[Example], seed: u64) -> Result<Self, Error> {
        let folds = stratified_folds(&classes(examples), NEARNESS_FOLDS, seed);
        let (mut values, mut positive) = (Vec::new(), Vec::new());
        for fold in 0..NEARNESS_FOLDS {
            let (others, own) = part(examples, &folds, fold);
            let known = Known::new(workspace, others.iter().map(|example| (example.account, example.label())));
            values.extend_from_slice(read(workspace, &known, &accounts(&own)).values());
            positive.extend(classes(&own));
        }
        let (rows, weights) = (Matrix::new(values, catalogue().count()), vec![1.0; positive.len()]);
        let settings = TreeSettings {
            rounds: 250,
            rate: 0.12,
            column_share: 0.2,
            row_share: 0.7,
            penalty: 3.0,
            bins: 32,
            seed,
            ..TreeSettings::default()
        };
        let trees = workspace
            .monitor
            .stage("boosting", |progress| SymmetricTrees::fit(rows, &positive, &weights, &settings, progress))?;
        Ok(Self {
            trees,
            labels: examples
                .iter()
                .map(|example| (workspace.ledger.address(example.account), example.phishing))
                .collect(),
        })
    }

    pub(super) fn load(parts: &Parts) -> Result<Self, Error> {
        let trees = load_symmetric(parts, catalogue())?;
        Ok(Self { trees, labels: parts.json("labels")? })
    }

    fn known(&self, workspace: &Workspace) -> Known {
        let present = |&(address, phishing): &(Address, bool)| {
            let example = Example { account: workspace.ledger.account(address)?, phishing };
            Some((example.account, example.label()))
        };
        Known::new(workspace, self.labels.iter().filter_map(present))
    }
}

impl Scorer for ContextScorer {
    fn score(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<Vec<Outcome>, Error> {
        let known = self.known(workspace);
        let margins = accounts.chunks(BATCH).flat_map(|batch| self.trees.margins(&read(workspace, &known, batch)));
        Ok(margins.map(|margin| Ok(sigmoid(margin))).collect())
    }

    fn explain(&self, workspace: &Workspace, questions: &[Question]) -> Result<Vec<Vec<String>>, Error> {
        let (known, columns): (_, Vec<_>) = (self.known(workspace), catalogue().collect());
        let mut reasons = Vec::with_capacity(questions.len());
        for batch in questions.chunks(BATCH) {
            let rows = read(workspace, &known, &batch.iter().map(|question| question.0).collect::<Vec<_>>());
            for ((shares, values), &(account, raised)) in self.trees.explain(&rows).rows().zip(rows.rows()).zip(batch) {
                let own = History::of(workspace.ledger, account);
                let strongest = |topic: Topic| {
                    let in_topic = (0..columns.len()).filter(|&at| columns[at].1 == topic).map(|at| (at, shares[at]));
                    let column = leading(in_topic, raised)[0];
                    columns[column].0.state(values[column].into())
                };
                let topics = leading(columns.iter().map(|column| column.1).zip(shares.iter().copied()), raised);
                reasons.push(
                    topics.into_iter().map(|topic| own.describe(topic).unwrap_or_else(|| strongest(topic))).collect(),
                );
            }
        }
        Ok(reasons)
    }

    fn save(&self, parts: &mut Parts) -> Result<(), Error> {
        save_symmetric(parts, &self.trees, catalogue());
        parts.put_json("labels", &self.labels);
        Ok(())
    }

    fn as_boosted(&self) -> Option<&dyn Boosted> {
        Some(self)
    }
}

impl Boosted for ContextScorer {
    fn xgboost_json(&self) -> Result<Vec<u8>, Error> {
        Ok(self.trees.to_xgboost(&Vec::from_iter(catalogue().map(|column| &*column.0.name))))
    }

    fn inputs(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<(Matrix, Vec<Feature>), Error> {
        Ok((read(workspace, &self.known(workspace), accounts), catalogue().map(|column| column.0.clone()).collect()))
    }
}
