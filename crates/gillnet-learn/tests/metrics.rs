use std::collections::BTreeMap;

use gillnet_learn::metrics::{Confusion, Ranking, Rate};

#[derive(serde::Deserialize)]
struct Case {
    scores: Vec<f64>,
    labels: Vec<u8>,
    answers: BTreeMap<String, f64>,
}

#[test]
fn figures_equal_scikit_learns() {
    for case in serde_json::from_str::<Vec<Case>>(include_str!("metrics.json")).unwrap() {
        let ranking = Ranking::new(case.scores.iter().zip(&case.labels).map(|(&score, &label)| (score, label == 1)));
        let called = ranking.above(0.5);
        let figures = [
            ("auc", ranking.auc()),
            ("pr_auc", ranking.pr_auc()),
            ("recall_at_1pct", ranking.recall_at(0.01)),
            ("recall_at_20pct", ranking.recall_at(0.2)),
            ("precision", called.precision()),
            ("recall", called.recall()),
            ("f1", called.f1()),
            ("negative_f1", called.mirrored().f1()),
            ("weighted_f1", called.weighted(Confusion::f1)),
            ("accuracy", called.accuracy()),
        ];
        for (name, ours) in figures {
            assert!((ours - case.answers[name]).abs() < 1e-12, "{name}: {ours} is not {}", case.answers[name]);
        }
    }
}

#[test]
fn the_bootstrap_of_a_recall_agrees_with_wilsons_interval() {
    // SciPy's binomtest(300, 1000).proportion_ci(method="wilson").
    let wilson = Rate::new(300, 1_000).interval;
    assert!((wilson.low - 0.272_407).abs() < 1e-6 && (wilson.high - 0.329_124).abs() < 1e-6, "{wilson:?}");
    let ranking = Ranking::new((0..1_100).map(|example| (f64::from(u8::from(example < 300)), example < 1_000)));
    let [resampled] = ranking.bootstrap(2_000, 0, |ranking| [ranking.above(0.5).recall()]);
    assert!((resampled.low - wilson.low).abs() < 0.004 && (resampled.high - wilson.high).abs() < 0.004);
}

#[test]
fn the_best_threshold_lies_between_the_classes() {
    assert_eq!(Ranking::new([(0.875, true), (0.375, true), (0.125, false)]).best_f1_threshold(0.0), 0.25);
    // Flagging everyone would be best, but those below the floor cannot be flagged.
    let unscored = [(-1.0, true); 5];
    assert_eq!(Ranking::new([(0.875, true), (0.125, false)].into_iter().chain(unscored)).best_f1_threshold(0.0), 0.5);
}
