//! Recall of method `history` when phishers disguise themselves, before and after training against that.

use gillnet_features::Monitor;
use strum::VariantArray;

use super::model_card::recalls;
use super::{Figure, Sheet, Study, Trial};
use crate::history::{Evasion, Pool, Recipe, TrainingSet, View};
use crate::{Dataset, Error};

pub fn evasion(datasets: &[Dataset], seed: u64, monitor: &Monitor) -> Result<Study, Error> {
    let pool = Pool::new(datasets, seed, monitor);
    let attacks = std::iter::once(("none".to_string(), View::Whole))
        .chain(Evasion::VARIANTS.iter().map(|&evasion| (evasion.to_string(), View::Evading(evasion))));
    let (mut trials, views): (Vec<Trial>, Vec<View>) = attacks.map(|(name, view)| (Trial::new(name, []), view)).unzip();
    for (name, disguises) in [("before", false), ("after", true)] {
        let set =
            monitor.stage("history", |_| TrainingSet::new(&pool.lives, &Recipe { disguises, ..Recipe::USER }, seed));
        let folds = pool.cross_fit(&set, monitor)?;
        let plain = pool.held_out(&folds, View::Whole);
        for (trial, &view) in trials.iter_mut().zip(&views) {
            let evading = pool.held_out(&folds, view);
            let mut figures = recalls(&pool, &evading.phishers, evading.unscored_phishers, &plain);
            // With one population the mean is that population's figure, which has an interval.
            let figure = figures.swap_remove(usize::from(figures.len() == 2));
            trial.figures.push(Figure { name: name.into(), ..figure });
        }
    }
    let notes = vec![
        "before and after training on disguised histories; five folds, with each campaign in one".into(),
        "a phisher that an evasion leaves with under three transfers counts as a miss".into(),
    ];
    Ok(Study {
        title: "Evasion".into(),
        tables: vec![Sheet::new("Recall at 1% false positives", "evasion", 2, trials)],
        notes,
    })
}
