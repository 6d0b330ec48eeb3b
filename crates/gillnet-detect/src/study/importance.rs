//! Fishing for Phishers' Table 4 and its random forest's ranking of features.

use gillnet_features::{FeatureSet, Workspace};
use gillnet_learn::{TreeSettings, Trees};

use super::{Figure, Sheet, Study, Trial};
use crate::examples::{accounts, classes, require};
use crate::scorer::matrix;
use crate::{Error, Example, Settings};

pub fn importance(workspace: &Workspace, examples: &[Example], settings: &Settings) -> Result<Study, Error> {
    require("the input", examples, 2, "give both phishing and benign labels")?;
    let sets = settings.sets.clone().unwrap_or(vec![FeatureSet::Implicit]);
    if sets.contains(&FeatureSet::Embedding) {
        return Err(Error::WrongSet { reader: "the importance study".into(), set: FeatureSet::Embedding });
    }
    let values: Vec<_> = sets.iter().map(|&set| workspace.values(set, &accounts(examples))).collect();
    let (rows, names): (_, Vec<&str>) = (
        matrix(&values, examples.len()),
        values.iter().flat_map(|set| &set.features).map(|feature| feature.name.as_str()).collect(),
    );

    let by_class = |(column, name): (usize, &&str)| {
        let figures = [("phishing", true), ("benign", false)].map(|(class, phishing)| {
            let of_class = rows.rows().zip(examples).filter(|(_, example)| example.phishing == phishing);
            let present: Vec<f64> =
                of_class.map(|(row, _)| f64::from(row[column])).filter(|value| !value.is_nan()).collect();
            let mean = present.iter().sum::<f64>() / present.len() as f64;
            let variance = present.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
                / present.len().saturating_sub(1) as f64;
            [("mean", mean), ("max", present.iter().copied().fold(f64::NAN, f64::max)), ("sd", variance.sqrt())]
                .map(|(figure, value)| Figure::new(format!("{class} {figure}"), value))
        });
        Trial::new(name, figures.concat())
    };
    let statistics = Sheet::new("Features by class", "feature", 0, names.iter().enumerate().map(by_class).collect());

    let column_share = (names.len() as f64).sqrt().recip();
    let forest = TreeSettings {
        rounds: 1,
        trees_a_round: 200,
        depth: 14,
        rate: 1.0,
        column_share,
        row_share: 0.632,
        seed: settings.seed,
        ..TreeSettings::default()
    };
    let forest =
        workspace.monitor.stage("forest", |progress| Trees::fit(rows, &classes(examples), &forest, progress))?;
    let mut ranked: Vec<(&str, f64)> = names.into_iter().zip(forest.importance()).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let ranking =
        ranked.into_iter().map(|(name, share)| Trial::new(name, [Figure::new("importance", share)])).collect();
    let notes = vec![
        "importance is the feature's share of the loss removed by the splits of a random forest of 200 trees".into(),
    ];
    Ok(Study {
        title: "Feature importance".into(),
        tables: vec![Sheet::new("A random forest's ranking", "feature", 1, ranking), statistics],
        notes,
    })
}
