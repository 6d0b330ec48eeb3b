//! Lives from one or more data sets, in folds that keep campaigns together.

use gillnet_features::Monitor;
use gillnet_learn::splits::grouped_folds;
use gillnet_ledger::Ledger;
use hashbrown::HashSet;

use super::{Life, TrainingSet, View};
use crate::examples::campaigns;
use crate::scorer::{HistoryScorer, Outcome};
use crate::{Error, Example};

/// Transfers with their labels. Its benign accounts are one population.
pub struct Dataset<'a> {
    pub name: String,
    pub ledger: &'a Ledger,
    pub examples: Vec<Example>,
}

pub(crate) struct Pool {
    pub(crate) lives: Vec<Life>,
    pub(crate) populations: Vec<String>,
    /// Each life's fold.
    pub(crate) folds: Vec<usize>,
    /// Phishers with too little history for any score.
    pub(crate) unscored_phishers: usize,
}

impl Pool {
    pub(crate) const FOLDS: usize = 5;

    /// An account in several data sets is taken from the first.
    pub(crate) fn new(datasets: &[Dataset], seed: u64, monitor: &Monitor) -> Self {
        let (mut lives, mut seen, mut phishers) = (Vec::new(), HashSet::new(), 0);
        for (population, Dataset { ledger, examples, .. }) in datasets.iter().enumerate() {
            let mut examples = examples.clone();
            examples.retain(|example| seen.insert(ledger.address(example.account)));
            phishers += examples.iter().filter(|example| example.phishing).count();
            lives.extend(Life::gather(ledger, &examples, population, seed, monitor));
        }
        let groups = campaigns(lives.iter().map(|life| (datasets[life.population].ledger, life.example)));
        let strata: Vec<usize> =
            lives.iter().map(|life| if life.example.phishing { 0 } else { life.population + 1 }).collect();
        Self {
            folds: grouped_folds(&strata, &groups, Self::FOLDS, seed),
            populations: datasets.iter().map(|dataset| dataset.name.clone()).collect(),
            unscored_phishers: phishers - strata.iter().filter(|&&stratum| stratum == 0).count(),
            lives,
        }
    }

    /// A model for each fold, fitted without it.
    pub(crate) fn cross_fit(&self, set: &TrainingSet, monitor: &Monitor) -> Result<Vec<HistoryScorer>, Error> {
        monitor.stage("cross-validation", |progress| {
            let fit = |fold| {
                set.fit(|life| self.folds[life] != fold, &|_, _| {})
                    .inspect(|_| progress(fold as u64 + 1, Self::FOLDS as u64))
            };
            (0..Self::FOLDS).map(fit).collect()
        })
    }

    /// Scores one view of some lives.
    pub(crate) fn score(&self, scorer: &HistoryScorer, lives: &[usize], view: View) -> Scores {
        // A stream that training never uses, so that a test view is not a training view again.
        let history =
            |&life: &usize| view.of(&self.lives[life].payments, &mut gillnet_learn::random(u64::MAX, life as u64));
        let mut scores = Scores::new(self.populations.len());
        lives
            .iter()
            .zip(scorer.score_views(lives, history))
            .for_each(|(&life, outcome)| scores.add(&self.lives[life], outcome));
        scores
    }

    pub(crate) fn select(&self, keep: impl Fn(usize, &Life) -> bool) -> Vec<usize> {
        (0..self.lives.len()).filter(|&life| keep(life, &self.lives[life])).collect()
    }

    /// Scores one view of every life with the model that has not seen it.
    pub(crate) fn held_out(&self, scorers: &[HistoryScorer], view: View) -> Scores {
        let mut all = Scores::new(self.populations.len());
        for (fold, scorer) in scorers.iter().enumerate() {
            let scores = self.score(scorer, &self.select(|life, _| self.folds[life] == fold), view);
            all.phishers.extend(scores.phishers);
            all.unscored_phishers += scores.unscored_phishers;
            all.benign.iter_mut().zip(scores.benign).for_each(|(all, scores)| all.extend(scores));
        }
        all
    }
}

#[derive(Clone)]
pub(crate) struct Scores {
    pub(crate) phishers: Vec<f32>,
    /// Phishers that the view left with too little history.
    pub(crate) unscored_phishers: usize,
    /// By population.
    pub(crate) benign: Vec<Vec<f32>>,
}

impl Scores {
    fn new(populations: usize) -> Self {
        Self { phishers: Vec::new(), unscored_phishers: 0, benign: vec![Vec::new(); populations] }
    }

    fn add(&mut self, life: &Life, outcome: Outcome) {
        self.unscored_phishers += usize::from(life.example.phishing && outcome.is_err());
        if life.example.phishing { &mut self.phishers } else { &mut self.benign[life.population] }.extend(outcome);
    }
}
