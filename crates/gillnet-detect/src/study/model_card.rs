//! Everything that `docs/model-card.md` reports about a model trained as the built-in one is.

use gillnet_features::Monitor;
use gillnet_features::history::{History, MOST_PAYMENTS};
use gillnet_learn::metrics::{Ranking, Rate, precision_at};

use super::{Figure, Sheet, Study, Trial};
use crate::history::{Pool, Scores, TrainingSet, View};
use crate::scorer::HistoryScorer;
use crate::{Error, Tiers};

/// 1 January 2020.
const LATER_PHISHERS_FROM: u32 = 1_577_836_800;
/// A replayed life is scored after each of its first payments, and then each time it has grown by this factor.
const REPLAY_GROWTH: f64 = 1.05;

fn ranking(phishers: &[f32], misses: usize, benign: &[f32]) -> Ranking {
    let phishers = phishers.iter().copied().chain(std::iter::repeat_n(-1.0, misses));
    Ranking::new(phishers.map(|score| (score, true)).chain(benign.iter().map(|&score| (score, false))))
}

/// Recall at 1% false positives: the mean over the populations, then against each.
pub(super) fn recalls(pool: &Pool, phishers: &[f32], misses: usize, against: &Scores) -> Vec<Figure> {
    let populations = pool.populations.iter().zip(&against.benign).filter(|(_, scores)| !scores.is_empty());
    let recall = |(name, benign): (&String, &Vec<f32>)| {
        let ranking = ranking(phishers, misses, benign);
        let [interval] = ranking.bootstrap(400, 0, |ranking| [ranking.recall_at(0.01)]);
        Figure::within(name, ranking.recall_at(0.01), interval)
    };
    let each: Vec<Figure> = populations.map(recall).collect();
    let mean = Figure::new("mean", each.iter().map(|figure| figure.value).sum::<f64>() / each.len() as f64);
    std::iter::once(mean).chain(each).collect()
}

pub(crate) fn model_card(
    pool: &Pool,
    set: &TrainingSet,
    folds: &[HistoryScorer],
    views: &[(&str, Scores)],
    tiers: &Tiers,
    monitor: &Monitor,
) -> Result<Study, Error> {
    let whole = &views[0].1;
    let mut recall: Vec<Trial> =
        views.iter().map(|(name, scores)| Trial::new(name, recalls(pool, &scores.phishers, 0, scores))).collect();
    recall.push(Trial::new(
        "whole, with too little history as a miss",
        recalls(pool, &whole.phishers, pool.unscored_phishers, whole),
    ));
    for power in [1, 2] {
        let scaled = pool.held_out(folds, View::Scaled(-power));
        let figures = recalls(pool, &scaled.phishers, scaled.unscored_phishers, whole);
        recall.push(Trial::new(format!("phishers' amounts divided by {}", 10i32.pow(power as u32)), figures));
    }
    recall.push(later_phishers(pool, set, monitor)?);

    let (mut flagged, mut precision) = (Vec::new(), Vec::new());
    for (name, tier) in [("high", &tiers.high), ("high or medium", &tiers.medium)] {
        let above = |scores: &[f32]| Rate::of(scores.iter().map(|&score| score > tier.threshold));
        for (view, scores) in views {
            let benign =
                pool.populations.iter().zip(&scores.benign).map(|(name, scores)| Figure::rate(name, above(scores)));
            flagged.push(Trial::new(
                format!("{name}, {view}"),
                std::iter::once(Figure::rate("phishers", above(&scores.phishers))).chain(benign),
            ));
        }
        let at = |odds: u32| {
            Figure::new(format!("1:{odds}"), precision_at(tier.recall.rate, tier.false_positive_rate(), odds.into()))
        };
        precision.push(Trial::new(name, [at(50), at(2_500)]));
    }
    flagged.push(monitor.stage("replay", |_| ever_high(pool, folds, tiers.high.threshold)));

    let tables = vec![
        Sheet::new("Recall at 1% false positives, by benign population", "view", 1, recall),
        Sheet::new("Share of accounts flagged", "tier and view", 0, flagged),
        Sheet::new("Precision to expect, at the highest false-positive rate", "tier", 0, precision),
        Sheet::new(
            "With one benign population left out of training",
            "population",
            1,
            left_out(pool, set, whole, monitor)?,
        ),
    ];
    let counts =
        pool.populations.iter().zip(&whole.benign).map(|(name, scores)| format!("{} benign from {name}", scores.len()));
    let notes = vec![
        format!("scored: {} phishers, {}", whole.phishers.len(), counts.collect::<Vec<_>>().join(", ")),
        format!("{} more phishers have an ETH transfer but too little history", pool.unscored_phishers),
    ];
    Ok(Study { title: "Model card".into(), tables, notes })
}

/// Trains on the phishers that began before 2020 and tests on the later ones, against half of the benign folds.
fn later_phishers(pool: &Pool, set: &TrainingSet, monitor: &Monitor) -> Result<Trial, Error> {
    let tested = |life: usize| match &pool.lives[life] {
        phisher if phisher.example.phishing => phisher.payments[0].time >= LATER_PHISHERS_FROM,
        _ => pool.folds[life] % 2 == 1,
    };
    let scorer = monitor.stage("later phishers", |progress| set.fit(|life| !tested(life), progress))?;
    let scores = pool.score(&scorer, &pool.select(|life, _| tested(life)), View::Whole);
    Ok(Trial::new("phishers from 2020 on, trained on earlier ones", recalls(pool, &scores.phishers, 0, &scores)))
}

fn left_out(pool: &Pool, set: &TrainingSet, whole: &Scores, monitor: &Monitor) -> Result<Vec<Trial>, Error> {
    let present: Vec<usize> =
        (0..pool.populations.len()).filter(|&population| !whole.benign[population].is_empty()).collect();
    let trial = |&population: &usize| {
        let tested = |life: usize| {
            if pool.lives[life].example.phishing {
                pool.folds[life] < 2
            } else {
                pool.lives[life].population == population
            }
        };
        let scorer = monitor.stage("leaving out", |progress| set.fit(|life| !tested(life), progress))?;
        let scores = pool.score(&scorer, &pool.select(|life, _| tested(life)), View::Whole);
        let unseen = ranking(&scores.phishers, 0, &scores.benign[population]);
        let [interval] = unseen.bootstrap(400, 0, |ranking| [ranking.auc()]);
        let figures = [
            Figure::within("auc, left out", unseen.auc(), interval),
            Figure::new("auc, trained on", ranking(&whole.phishers, 0, &whole.benign[population]).auc()),
            Figure::new("recall at 1%, left out", unseen.recall_at(0.01)),
        ];
        Ok(Trial::new(&pool.populations[population], figures))
    };
    if present.len() < 2 { Ok(Vec::new()) } else { present.iter().map(trial).collect() }
}

fn ever_high(pool: &Pool, folds: &[HistoryScorer], threshold: f32) -> Trial {
    let mut high = vec![false; pool.lives.len()];
    for (fold, scorer) in folds.iter().enumerate() {
        let mut moments = Vec::new();
        for life in pool.select(|life, _| pool.folds[life] == fold) {
            let length = pool.lives[life].payments.len();
            let next = |&seen: &usize| {
                (seen < length).then(|| ((seen as f64 * REPLAY_GROWTH) as usize).clamp(seen + 1, length))
            };
            moments.extend(std::iter::successors(Some(3), next).map(|seen| (life, seen)));
        }
        let so_far = |&(life, seen): &(usize, usize)| {
            History::new(pool.lives[life].payments[seen.saturating_sub(MOST_PAYMENTS)..seen].to_vec())
        };
        for (&(life, _), outcome) in moments.iter().zip(scorer.score_views(&moments, so_far)) {
            high[life] |= outcome.is_ok_and(|score| score > threshold);
        }
    }
    let share = |lives: Vec<usize>| Rate::of(lives.into_iter().map(|life| high[life]));
    let benign = pool.populations.iter().enumerate().map(|(at, name)| {
        Figure::rate(name, share(pool.select(|_, life| !life.example.phishing && life.population == at)))
    });
    let phishers = Figure::rate("phishers", share(pool.select(|_, life| life.example.phishing)));
    Trial::new("high at any time in a replayed life", std::iter::once(phishers).chain(benign))
}
