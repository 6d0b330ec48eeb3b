//! An evaluation as the same sheets that studies are made of.

use gillnet_detect::evaluate::{Evaluation, MethodResult};
use gillnet_detect::study::{Figure, Sheet, Study, Trial};
use gillnet_features::words::grouped;

pub(crate) fn evaluation(evaluation: &Evaluation) -> Study {
    let by_method = |title: &str, charted, figures: &dyn Fn(&MethodResult) -> Vec<(&'static str, f64)>| {
        let trial = |result: &MethodResult| {
            let figure =
                |(name, value)| Figure { interval: result.intervals.get(name).copied(), ..Figure::new(name, value) };
            Trial::new(result.method, figures(result).into_iter().map(figure))
        };
        Sheet::new(title, "method", charted, evaluation.results.iter().map(trial).collect())
    };
    let classes = evaluation.results.iter().flat_map(|result| {
        ["phishing", "benign", "weighted"].map(|name| {
            let class = result.classes[name];
            let figures = [
                ("precision", class.precision),
                ("recall", class.recall),
                ("f1", class.f1),
                ("accounts", class.support as f64),
            ];
            Trial::new(format!("{}, {name}", result.method), figures.map(|(name, value)| Figure::new(name, value)))
        })
    });
    let shortcuts = evaluation.shortcuts.iter().map(|shortcut| {
        Trial::new(
            format!("{} (phishers {})", shortcut.feature, shortcut.phishers_are),
            [Figure::new("auc", shortcut.auc)],
        )
    });
    let tables = vec![
        by_method("The phishing class, with 95% intervals", 1, &|of| {
            vec![("f1", of.f1), ("precision", of.precision), ("recall", of.recall)]
        }),
        by_method("Ranking", 0, &|of| {
            vec![("auc", of.auc), ("pr_auc", of.pr_auc), ("recall_at_1pct_fpr", of.recall_at_1pct_fpr)]
        }),
        by_method(
            &format!("In use, with 1 phisher to {} benign accounts", grouped(evaluation.prevalence as u128)),
            0,
            &|of| {
                vec![
                    ("false_positive_rate", of.false_positive_rate),
                    ("precision_at_prevalence", of.precision_at_prevalence),
                    ("accuracy", of.accuracy),
                    ("seconds", of.seconds["total"]),
                    ("peak_mb", of.peak_mb),
                ]
            },
        ),
        Sheet::new("By class", "method", 0, classes.collect()),
        Sheet::new("Shortcuts: one fact alone", "fact", 1, shortcuts.collect()),
    ];
    let title = format!(
        "Evaluation, {}: {} phishing and {} benign accounts",
        evaluation.protocol,
        grouped(evaluation.phishing as u128),
        grouped(evaluation.benign as u128)
    );
    Study { title, tables, notes: evaluation.notes.clone() }
}
