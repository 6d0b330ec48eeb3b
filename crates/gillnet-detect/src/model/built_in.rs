//! The model that ships in the binary, and how it is made.

use gillnet_features::Monitor;

use super::{HeldOut, Model, Tiers};
use crate::history::{Pool, Recipe, TrainingSet, View};
use crate::study::{self, Study};
use crate::{Dataset, Error, Method};

impl Model {
    pub fn built_in() -> Self {
        Self::read(&include_bytes!("../../built-in.model")[..]).expect("the built-in model is whole")
    }

    /// Trains a model as the built-in one was, and measures what its model card reports.
    pub fn rebuild(datasets: &[Dataset], seed: u64, monitor: &Monitor) -> Result<(Self, Study), Error> {
        let pool = Pool::new(datasets, seed, monitor);
        let set = monitor.stage("history", |_| TrainingSet::new(&pool.lives, &Recipe::BUILT_IN, seed));
        let folds = pool.cross_fit(&set, monitor)?;
        // The tiers must hold however an account is met, not only when its whole life is in the input.
        let views = View::USUAL.map(|(name, view)| (name, pool.held_out(&folds, view)));
        let benign = views.iter().flat_map(|(view, scores)| {
            let populations = pool.populations.iter().zip(&scores.benign).filter(|(_, scores)| !scores.is_empty());
            populations.map(move |(name, scores)| HeldOut { name: format!("{name}, {view}"), scores: scores.clone() })
        });
        let tiers = Tiers::new(&views[0].1.phishers, &benign.collect::<Vec<_>>());
        let card = study::model_card(&pool, &set, &folds, &views, &tiers, monitor)?;

        let phishers = pool.lives.iter().filter(|life| life.example.phishing);
        let until = phishers.filter_map(|life| life.payments.last()).map(|last| last.time).max().unwrap_or(0);
        let scorer = Box::new(monitor.stage("boosting", |progress| set.fit(|_| true, progress))?);
        Ok((
            Self::new(
                Method::History,
                scorer,
                tiers,
                until,
                datasets.iter().all(|dataset| dataset.ledger.is_mainnet()),
            )?,
            card,
        ))
    }
}
