//! Method `history`: symmetric trees on an account's own transfers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gillnet_features::history::{FEWEST_TRANSFERS, History, Latest, catalogue};
use gillnet_features::{Feature, FeatureSet, Workspace};
use gillnet_learn::{Matrix, SymmetricTrees, sigmoid};
use gillnet_ledger::AccountId;
use rayon::prelude::*;

use super::inputs::{load_symmetric, save_symmetric};
use super::{Abstention, Boosted, Outcome, Question, Scorer, leading};
use crate::history::{Life, Recipe, TrainingSet};
use crate::model::Parts;
use crate::{Error, Example};

pub(crate) struct HistoryScorer(pub(crate) SymmetricTrees);

fn features<'a>(histories: impl IntoIterator<Item = &'a History>) -> Matrix {
    let mut values = Vec::new();
    histories.into_iter().for_each(|history| history.append_features(&mut values));
    Matrix::new(values, catalogue().len())
}

impl HistoryScorer {
    pub(super) fn fit(workspace: &Workspace, examples: &[Example], seed: u64) -> Result<Self, Error> {
        let lives = Life::gather(workspace.ledger, examples, 0, seed, workspace.monitor);
        let set = workspace.monitor.stage("history", |_| TrainingSet::new(&lives, &Recipe::USER, seed));
        workspace.monitor.stage("boosting", |progress| set.fit(|_| true, progress))
    }

    pub(super) fn load(parts: &Parts) -> Result<Self, Error> {
        load_symmetric(parts, catalogue()).map(Self)
    }

    /// Scores whichever history `view` makes of each item.
    pub(crate) fn score_views<T: Sync>(&self, items: &[T], view: impl Fn(&T) -> History + Sync) -> Vec<Outcome> {
        let batch = |items: &[T]| {
            let histories: Vec<Option<History>> =
                items.iter().map(|item| Some(view(item)).filter(History::earns_a_score)).collect();
            let mut margins = self.0.margins(&features(histories.iter().flatten())).into_iter();
            let outcome = |history: &Option<_>| {
                history.as_ref().and_then(|_| margins.next()).map(sigmoid).ok_or(Abstention::TooLittleHistory)
            };
            histories.iter().map(outcome).collect::<Vec<_>>()
        };
        let size = items.len().div_ceil(4 * rayon::current_num_threads()).clamp(32, 1_024);
        items.par_chunks(size).flat_map_iter(batch).collect()
    }
}

impl Scorer for HistoryScorer {
    fn score(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<Vec<Outcome>, Error> {
        let (ledger, latest) = (workspace.ledger, workspace.latest);
        // Most accounts of a dump have a row or two, which are not worth fetching.
        let history = |&account: &AccountId| {
            if ledger.history(account).len() < FEWEST_TRANSFERS {
                History::default()
            } else {
                latest.and_then(|kept| kept.get(&account)).map_or_else(|| History::of(ledger, account), Latest::history)
            }
        };
        let mut outcomes = Vec::with_capacity(accounts.len());
        workspace.monitor.stage("scoring", |progress| {
            for batch in accounts.chunks(1 << 18) {
                outcomes.extend(self.score_views(batch, history));
                progress(outcomes.len() as u64, accounts.len() as u64);
            }
        });
        Ok(outcomes)
    }

    fn explain(&self, workspace: &Workspace, questions: &[Question]) -> Result<Vec<Vec<String>>, Error> {
        let (ledger, monitor, done, total) = (workspace.ledger, workspace.monitor, AtomicU64::new(0), questions.len());
        let batch = |questions: &[Question]| {
            monitor.advance(done.fetch_add(questions.len() as u64, Relaxed), total as u64);
            let histories: Vec<History> = questions.iter().map(|&(account, _)| History::of(ledger, account)).collect();
            let contributions = self.0.explain(&features(&histories));
            let reasons = |((history, row), &(_, raised)): ((&History, &[f32]), &Question)| {
                let by_topic = catalogue().iter().map(|feature| feature.1).zip(row.iter().copied());
                leading(by_topic, raised).into_iter().filter_map(|topic| history.describe(topic)).collect()
            };
            histories.iter().zip(contributions.rows()).zip(questions).map(reasons).collect::<Vec<Vec<String>>>()
        };
        let size = questions.len().div_ceil(rayon::current_num_threads()).clamp(64, 2_048);
        Ok(questions.par_chunks(size).flat_map_iter(batch).collect())
    }

    fn save(&self, parts: &mut Parts) -> Result<(), Error> {
        save_symmetric(parts, &self.0, catalogue());
        Ok(())
    }

    fn as_boosted(&self) -> Option<&dyn Boosted> {
        Some(self)
    }
}

impl Boosted for HistoryScorer {
    fn xgboost_json(&self) -> Result<Vec<u8>, Error> {
        Ok(self.0.to_xgboost(&Vec::from_iter(catalogue().iter().map(|column| &*column.0.name))))
    }

    fn inputs(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<(Matrix, Vec<Feature>), Error> {
        let sets = [workspace.values(FeatureSet::History, accounts)];
        Ok((super::matrix(&sets, accounts.len()), sets[0].features.clone()))
    }
}
