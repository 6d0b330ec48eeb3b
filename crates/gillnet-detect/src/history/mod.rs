//! Training data for method `history`: each account is shown whole, cut off, through a window, rescaled and disguised.

mod evasion;
mod pool;
mod views;

pub(crate) use evasion::Evasion;
use gillnet_features::Monitor;
use gillnet_features::history::{FEWEST_TRANSFERS, Payment, catalogue};
use gillnet_learn::{Matrix, Progress, SymmetricTrees, TreeSettings};
use gillnet_ledger::Ledger;
pub use pool::Dataset;
pub(crate) use pool::{Pool, Scores};
use rand::seq::SliceRandom;
use rayon::prelude::*;
pub(crate) use views::View;

use crate::examples::require;
use crate::scorer::HistoryScorer;
use crate::{Error, Example};

/// More accounts of one class than this add time and memory, and next to no accuracy.
const MOST_ACCOUNTS_A_CLASS: usize = 20_000;

/// All that an account ever paid and was paid, oldest first.
pub(crate) struct Life {
    pub(crate) example: Example,
    /// Which benign population it is in. It means nothing for a phisher.
    pub(crate) population: usize,
    pub(crate) payments: Vec<Payment>,
}

impl Life {
    /// The lives of the examples that have enough history for a score.
    pub(crate) fn gather(
        ledger: &Ledger,
        examples: &[Example],
        population: usize,
        seed: u64,
        monitor: &Monitor,
    ) -> Vec<Self> {
        let life = |&example: &Example| {
            let rows = ledger.history(example.account).iter();
            let mut payments: Vec<Payment> =
                rows.flat_map(|&row| Payment::in_row(ledger, example.account, row)).collect();
            payments.sort_unstable();
            (payments.len() >= FEWEST_TRANSFERS).then_some(Self { example, population, payments })
        };
        let mut lives = Vec::new();
        for phishing in [true, false] {
            let mut class: Vec<Example> =
                examples.iter().filter(|example| example.phishing == phishing).copied().collect();
            if class.len() > MOST_ACCOUNTS_A_CLASS {
                class.shuffle(&mut gillnet_learn::random(seed, 2));
            }
            let mut found = class.iter().filter_map(life);
            lives.extend(found.by_ref().take(MOST_ACCOUNTS_A_CLASS));
            if found.next().is_some() {
                monitor.note(format!(
                    "method history trains on a random {MOST_ACCOUNTS_A_CLASS} accounts of a larger class"
                ));
            }
        }
        lives
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    /// Each view of a life that is trained on, with its weight.
    pub(crate) views: &'static [(View, f32)],
    /// Whether the disguised views among them are used.
    pub(crate) disguises: bool,
    pub(crate) trees: TreeSettings,
}

impl Recipe {
    /// For `train`, where someone is waiting.
    pub(crate) const USER: Self = Self {
        views: &[(View::Whole, 1.0), (View::Early, 0.6), (View::Window, 0.25), (View::Disguised, 0.2)],
        disguises: true,
        trees: TreeSettings {
            rounds: 200,
            depth: 6,
            rate: 0.15,
            column_share: 0.15,
            row_share: 0.6,
            penalty: 10.0,
            bins: 48,
            trees_a_round: 1,
            seed: 0,
        },
    };

    pub(crate) const BUILT_IN: Self = Self {
        views: &[
            (View::Whole, 1.0),
            (View::UpToReceipt(5), 0.5),
            (View::Early, 0.25),
            (View::Window, 0.2),
            (View::Repriced, 0.3),
            (View::Late, 0.07),
            (View::Forwarding, 0.12),
            (View::Dusted, 0.1),
            (View::Disguised, 0.15),
        ],
        disguises: true,
        trees: TreeSettings { rounds: 1_000, rate: 0.05, ..Self::USER.trees },
    };
}

/// The features of every view of some lives, computed once for all the models that are fitted to parts of them.
pub(crate) struct TrainingSet<'a> {
    lives: &'a [Life],
    features: Matrix,
    /// Each row's life and weight.
    rows: Vec<(usize, f32)>,
    trees: TreeSettings,
}

impl<'a> TrainingSet<'a> {
    pub(crate) fn new(lives: &'a [Life], recipe: &Recipe, seed: u64) -> Self {
        let measure = |(index, life): (usize, &Life)| {
            let (mut random, mut values, mut rows) =
                (gillnet_learn::random(seed, index as u64), Vec::new(), Vec::new());
            let unused = |view: View| {
                (view == View::Disguised && !recipe.disguises) || (view.is_for_benign() && life.example.phishing)
            };
            for &(view, weight) in recipe.views.iter().filter(|(view, _)| !unused(*view)) {
                let history = view.of(&life.payments, &mut random);
                if history.earns_a_score() {
                    history.append_features(&mut values);
                    rows.push((index, weight));
                }
            }
            (values, rows)
        };
        let (values, rows): (Vec<_>, Vec<_>) = lives.par_iter().enumerate().map(measure).unzip();
        Self {
            lives,
            features: Matrix::new(values.concat(), catalogue().len()),
            rows: rows.concat(),
            trees: TreeSettings { seed, ..recipe.trees },
        }
    }

    /// Fits the lives that `keep` accepts, by index. Phishers weigh as much as all benign populations, which weigh alike.
    pub(crate) fn fit(&self, keep: impl Fn(usize) -> bool, progress: Progress) -> Result<HistoryScorer, Error> {
        let examples: Vec<Example> =
            (0..self.lives.len()).filter(|&life| keep(life)).map(|life| self.lives[life].example).collect();
        require(
            "the training set, counting accounts with three or more transfers,",
            &examples,
            1,
            "label accounts with longer histories",
        )?;
        let kept: Vec<usize> = (0..self.rows.len()).filter(|&row| keep(self.rows[row].0)).collect();
        let class = |row: usize| {
            let life = &self.lives[self.rows[row].0];
            if life.example.phishing { 0 } else { life.population + 1 }
        };
        let mut totals = vec![0.0; kept.iter().map(|&row| class(row) + 1).max().unwrap_or(1)];
        kept.iter().for_each(|&row| totals[class(row)] += self.rows[row].1);
        let populations = totals[1..].iter().filter(|&&total| total > 0.0).count() as f32;
        let half = examples.len() as f32 / 2.0;
        let weight = |&row: &usize| {
            self.rows[row].1 / totals[class(row)] * if class(row) == 0 { half } else { half / populations }
        };
        let (weights, positive): (Vec<f32>, Vec<bool>) = kept.iter().map(|row| (weight(row), class(*row) == 0)).unzip();
        Ok(HistoryScorer(SymmetricTrees::fit(self.features.select(kept), &positive, &weights, &self.trees, progress)?))
    }
}
