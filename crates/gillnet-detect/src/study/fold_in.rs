//! How well a saved R-NTN model scores accounts that its training graph did not have.

use gillnet_features::{FeatureSet, Workspace};
use gillnet_learn::metrics::{Ranking, Rate};
use gillnet_learn::splits::stratified_folds;

use super::{Figure, Sheet, Study, Trial};
use crate::examples::{accounts, carry, classes, part, require, without};
use crate::{Error, Example, Method, Settings, scorer};

pub fn fold_in(workspace: &Workspace, examples: &[Example], settings: &Settings) -> Result<Study, Error> {
    require("the input", examples, 5, "label more accounts of the smaller class")?;
    let (kept, removed) = part(examples, &stratified_folds(&classes(examples), 5, settings.seed), 0);
    let earlier = without(workspace.ledger, &removed);
    let earlier = Workspace::new(&earlier, workspace.monitor);
    let train = carry(&kept, workspace.ledger, &earlier);
    let mut trials = Vec::new();
    for (name, sets) in [("all features", None), ("embedding alone", Some(vec![FeatureSet::Embedding]))] {
        let scorer = scorer::fit(Method::Rntn, &earlier, &train, &Settings { sets, ..settings.clone() })?;
        let outcomes = scorer.score(workspace, &accounts(&removed))?;
        let ranking = Ranking::new(
            outcomes
                .iter()
                .zip(&removed)
                .filter_map(|(outcome, example)| Some((scorer::rank(*outcome)?, example.phishing))),
        );
        let [interval] = ranking.bootstrap(400, settings.seed, |ranking| [ranking.auc()]);
        let scored = Rate::of(outcomes.iter().map(|&outcome| scorer::rank(outcome).is_some()));
        let placed = Rate::of(outcomes.iter().map(Result::is_ok));
        trials.push(Trial::new(
            name,
            [
                Figure::within("auc", ranking.auc(), interval),
                Figure::rate("scored", scored),
                Figure::rate("folded in", placed),
            ],
        ));
    }
    let notes = vec![format!(
        "{} labelled accounts and their transfers were removed before training; those that touch no trained account are scored from their other features, if any",
        removed.len()
    )];
    Ok(Study {
        title: "Folding in new accounts".into(),
        tables: vec![Sheet::new("The removed accounts", "features", 1, trials)],
        notes,
    })
}
