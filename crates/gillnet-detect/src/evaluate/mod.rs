//! Measures methods on the same splits, and audits the data for shortcuts that flatter them all.

mod memory;
mod protocol;
mod results;
mod shortcuts;

use std::collections::BTreeMap;
use std::time::Instant;

use gillnet_features::Workspace;
use gillnet_learn::metrics::Ranking;
pub use memory::release_memory_with;
pub use protocol::Protocol;
use protocol::{Part, Split};
pub use results::{ClassFigures, Curves, MethodResult};
use serde::Serialize;
pub use shortcuts::Shortcut;

use crate::examples::{accounts, carry, require};
use crate::matching::pair_off;
use crate::scorer::{self, Scorer};
use crate::{Error, Example, Likeness, Method, Settings};

/// How to split and judge.
#[derive(Clone, Debug)]
pub struct Plan {
    pub protocol: Protocol,
    /// Keeps only phishers and benign accounts that are alike in these ways.
    pub matched: Vec<Likeness>,
    /// A score above it is a phishing call. Without one it is 0.5, or under `temporal` the best on validation.
    pub threshold: Option<f64>,
    /// The real number of benign accounts for each phisher.
    pub prevalence: f64,
}

#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// A protocol, or `test-on`.
    pub protocol: String,
    /// The accounts in all parts together.
    pub phishing: usize,
    pub benign: usize,
    pub prevalence: f64,
    pub results: Vec<MethodResult>,
    pub shortcuts: Vec<Shortcut>,
    pub notes: Vec<String>,
}

impl Plan {
    /// The examples that are left after matching.
    pub fn select(&self, workspace: &Workspace, examples: Vec<Example>, seed: u64) -> Result<Vec<Example>, Error> {
        require("the input", &examples, 1, "give labels of both classes, or pass --unlabelled benign")?;
        if self.matched.is_empty() {
            return Ok(examples);
        }
        let matched = pair_off(workspace.ledger, &examples, &self.matched, 1, seed);
        let phishers = examples.iter().filter(|example| example.phishing).count();
        let by = self.matched.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        workspace.monitor.note(format!(
            "{} of {phishers} phishers were matched with a benign account of like {by}",
            matched.len() / 2
        ));
        require("the matched set", &matched, 5, "match on fewer things")?;
        Ok(matched)
    }
}

/// With `test_on`, trains on all of the first data set and tests on the other's accounts that are not labelled in both.
pub fn evaluate(
    methods: &[Method],
    workspace: &Workspace,
    examples: &[Example],
    test_on: Option<(&Workspace, &[Example])>,
    plan: &Plan,
    settings: &Settings,
) -> Result<Evaluation, Error> {
    settings.check(methods)?;
    let (ledger, monitor) = (workspace.ledger, workspace.monitor);
    let unshared = test_on.map(|(other, theirs)| {
        let shared = accounts(&carry(examples, ledger, other));
        let unshared: Vec<Example> =
            theirs.iter().filter(|example| shared.binary_search(&example.account).is_err()).copied().collect();
        monitor.note(format!(
            "{} accounts are in both data sets and are left out of the test",
            theirs.len() - unshared.len()
        ));
        (other.ledger, unshared)
    });
    let (audited, judged) = match &unshared {
        Some((other, unshared)) => {
            require("the test set", unshared, 1, "add the missing class to it with --test-labels")?;
            (*other, unshared.as_slice())
        }
        None => (ledger, examples),
    };
    let shortcuts = shortcuts::audit(audited, judged, monitor);

    let before = monitor.seconds();
    let mut results = Vec::new();
    for &method in methods {
        // A workspace of its own, so that no method is timed with another's features ready.
        let fresh = Workspace::new(ledger, monitor);
        let mut result = match &unshared {
            Some((other, test)) => measure(method, &fresh, plan, settings, || {
                let scorer = scorer::fit(method, &fresh, examples, settings)?;
                let judged = judge(scorer.as_ref(), &Workspace::new(other, monitor), test)?;
                Ok(Tested { judged, threshold: None, epoch: scorer.epoch_seconds() })
            }),
            None => run(method, &fresh, examples, plan, settings),
        }?;
        result.seconds.extend(before.get_key_value("reading").map(|(stage, seconds)| (stage.clone(), *seconds)));
        results.push(result);
    }
    let protocol = if test_on.is_some() { "test-on".into() } else { plan.protocol.to_string() };
    let phishing = judged.iter().filter(|example| example.phishing).count();
    Ok(Evaluation {
        protocol,
        phishing,
        benign: judged.len() - phishing,
        prevalence: plan.prevalence,
        results,
        shortcuts,
        notes: monitor.notes(),
    })
}

/// Each example's score and class. An account that gets no score ranks last: a phisher among those is a miss.
type Judged = Vec<(f32, bool)>;
const UNSCORED: f32 = -1.0;

fn judge(scorer: &dyn Scorer, workspace: &Workspace, examples: &[Example]) -> Result<Judged, Error> {
    let outcomes = scorer.score(workspace, &accounts(examples))?;
    Ok(outcomes
        .into_iter()
        .zip(examples)
        .map(|(outcome, example)| (scorer::rank(outcome).unwrap_or(UNSCORED), example.phishing))
        .collect())
}

pub(crate) fn run(
    method: Method,
    workspace: &Workspace,
    examples: &[Example],
    plan: &Plan,
    settings: &Settings,
) -> Result<MethodResult, Error> {
    let splits = plan.protocol.splits(workspace.ledger, examples, settings.seed)?;
    measure(method, workspace, plan, settings, || {
        let mut tested = Tested::default();
        for Split { train, validation, test } in &splits {
            let scorer =
                train.within(workspace, |workspace, examples| scorer::fit(method, workspace, examples, settings))?;
            let judge =
                |part: &Part| part.within(workspace, |workspace, examples| judge(scorer.as_ref(), workspace, examples));
            if let Some(validation) = validation.as_ref().filter(|_| plan.threshold.is_none()) {
                tested.threshold = Some(Ranking::new(judge(validation)?).best_f1_threshold(0.0));
            }
            tested.judged.extend(judge(test)?);
            tested.epoch = scorer.epoch_seconds();
        }
        Ok(tested)
    })
}

#[derive(Default)]
struct Tested {
    judged: Judged,
    /// The best on validation, where there was any.
    threshold: Option<f64>,
    epoch: Option<f64>,
}

fn measure(
    method: Method,
    workspace: &Workspace,
    plan: &Plan,
    settings: &Settings,
    work: impl FnOnce() -> Result<Tested, Error>,
) -> Result<MethodResult, Error> {
    let (monitor, start) = (workspace.monitor, Instant::now());
    let before = monitor.seconds();
    let (outcome, peak_mb) = memory::peak_during(work);
    let Tested { judged, threshold: tuned, epoch } = outcome?;
    let spent =
        monitor.seconds().into_iter().map(|(stage, seconds)| (seconds - before.get(&stage).unwrap_or(&0.0), stage));
    let mut seconds: BTreeMap<String, f64> =
        spent.filter(|(seconds, _)| *seconds > 0.0).map(|(seconds, stage)| (stage, seconds)).collect();
    seconds.insert("total".into(), start.elapsed().as_secs_f64());
    seconds.extend(epoch.map(|epoch| ("epoch".into(), epoch)));
    let threshold = plan.threshold.or(tuned).unwrap_or(0.5);
    Ok(MethodResult {
        seconds,
        peak_mb,
        ..MethodResult::new(method, &judged, threshold, plan.prevalence, settings.seed)
    })
}
