//! R-NTN's experiments: ablation, sensitivity to the embedding's settings, and scale.

use gillnet_features::FeatureSet::{Behaviour, Embedding, Structure};
use gillnet_features::Workspace;
use gillnet_graph::EmbeddingSettings;
use gillnet_learn::metrics::Interval;
use gillnet_learn::splits::stratified_folds;

use super::{Figure, Journal, Sheet, Study, Trial};
use crate::evaluate::{Plan, run};
use crate::examples::{carry, classes, without};
use crate::{Error, Example, Method, Settings};

const REPEATS: u64 = 5;

/// What a study starts from.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub workspace: &'a Workspace<'a>,
    pub examples: &'a [Example],
    pub plan: &'a Plan,
    pub settings: &'a Settings,
}

fn figures(
    method: Method,
    workspace: &Workspace,
    examples: &[Example],
    plan: &Plan,
    settings: &Settings,
) -> Result<Vec<Figure>, Error> {
    let result = run(method, workspace, examples, plan, settings)?;
    let within = |name, value| Figure::within(name, value, result.intervals[name]);
    let mut figures = vec![
        within("f1", result.f1),
        within("auc", result.auc),
        within("precision", result.precision),
        within("recall", result.recall),
    ];
    figures.insert(1, Figure::new("peak_mb", result.peak_mb));
    figures.push(Figure::new("seconds", result.seconds["total"]));
    Ok(figures)
}

/// Each feature set alone, each pair, and all three, on one embedding.
pub fn ablation(setup: Setup, journal: &mut Journal) -> Result<Study, Error> {
    let Setup { workspace, examples, plan, settings } = setup;
    let choices: [&[_]; 7] = [
        &[Behaviour],
        &[Structure],
        &[Embedding],
        &[Behaviour, Structure],
        &[Behaviour, Embedding],
        &[Structure, Embedding],
        &[Behaviour, Structure, Embedding],
    ];
    let mut trials = Vec::new();
    for sets in choices {
        let name = sets.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ");
        let settings = Settings { sets: Some(sets.to_vec()), ..settings.clone() };
        let mut found = journal
            .once(name.clone(), workspace.monitor, || figures(Method::Rntn, workspace, examples, plan, &settings))?;
        // The trials share their features, so time and memory belong to none of them.
        found.retain(|figure| figure.interval.is_some());
        trials.push(Trial::new(name, found));
    }
    Ok(Study {
        title: "Ablation".into(),
        tables: vec![Sheet::new("R-NTN by feature set", "features", 2, trials)],
        notes: Vec::new(),
    })
}

/// F1 and memory as each embedding setting moves and the others stay.
pub fn sensitivity(setup: Setup, journal: &mut Journal) -> Result<Study, Error> {
    let Setup { workspace, examples, plan, settings } = setup;
    type Axis = (&'static str, &'static [usize], fn(&mut Settings) -> &mut Option<usize>);
    let axes: [Axis; 3] = [
        ("walk length", &[10, 20, 30, 40, 50, 60], |settings| &mut settings.walk_length),
        ("walks", &[10, 20, 30, 40, 50, 60, 70], |settings| &mut settings.walks),
        ("dimensions", &[32, 64, 128, 256, 512], |settings| &mut settings.dimensions),
    ];
    let (mut tables, mut done) = (Vec::new(), 0);
    workspace.monitor.stage("sensitivity", |progress| {
        for (name, values, field) in axes {
            let mut trials = Vec::new();
            for &value in values {
                let mut settings = settings.clone();
                *field(&mut settings) = Some(value);
                let EmbeddingSettings { walks, length, dimensions, .. } =
                    settings.embedding(EmbeddingSettings::default());
                // The last trial's would count towards this one's memory.
                workspace.forget_embedding();
                let run = || figures(Method::Rntn, workspace, examples, plan, &settings);
                trials.push(Trial::new(
                    value,
                    journal.once(format!("{walks} {length} {dimensions}"), workspace.monitor, run)?,
                ));
                done += 1;
                progress(done, axes.iter().map(|axis| axis.1.len() as u64).sum());
            }
            tables.push(Sheet::new(format!("R-NTN by {name}"), name, 2, trials));
        }
        Ok(Study { title: "Sensitivity".into(), tables, notes: Vec::new() })
    })
}

/// Each method on 100%, 60% and 30% of the labelled accounts with their transfers.
pub fn scale(methods: &[Method], setup: Setup, journal: &mut Journal) -> Result<Study, Error> {
    let Setup { workspace, examples, plan, settings } = setup;
    let mut tables = Vec::new();
    for &method in methods {
        let mut trials = Vec::new();
        for tenths in [10, 6, 3] {
            let repeat = |turn: u64| {
                let settings = Settings { seed: settings.seed.wrapping_add(turn), ..settings.clone() };
                journal.once(format!("{method} {tenths} {turn}"), workspace.monitor, || {
                    let folds = stratified_folds(&classes(examples), 10, settings.seed);
                    let removed: Vec<Example> = examples
                        .iter()
                        .zip(folds)
                        .filter(|&(_, fold)| fold >= tenths)
                        .map(|(example, _)| *example)
                        .collect();
                    let smaller = without(workspace.ledger, &removed);
                    let smaller = Workspace::new(&smaller, workspace.monitor);
                    figures(method, &smaller, &carry(examples, workspace.ledger, &smaller), plan, &settings)
                })
            };
            let repeats: Vec<Vec<Figure>> = (0..REPEATS).map(repeat).collect::<Result<_, _>>()?;
            let summary = |(at, figure): (usize, &Figure)| {
                let values = || repeats.iter().map(|figures| figures[at].value);
                let range =
                    Interval { low: values().fold(f64::MAX, f64::min), high: values().fold(f64::MIN, f64::max) };
                Figure::within(&figure.name, values().sum::<f64>() / REPEATS as f64, range)
            };
            trials.push(Trial::new(format!("{}%", 10 * tenths), repeats[0].iter().enumerate().map(summary)));
        }
        tables.push(Sheet::new(format!("{method} by share of the labelled accounts"), "share", 1, trials));
    }
    Ok(Study {
        title: "Scale".into(),
        tables,
        notes: vec![format!("each figure is the mean of {REPEATS} repeats, with their lowest and highest")],
    })
}
