//! One method's figures.

use std::collections::BTreeMap;

use gillnet_learn::metrics::{Confusion, Interval, Ranking, Rate, precision_at};
use serde::Serialize;

use super::UNSCORED;
use crate::Method;

const RESAMPLES: usize = 400;
const CURVE_POINTS: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub struct MethodResult {
    pub method: Method,
    /// These three are of the phishing class.
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub accuracy: f64,
    pub auc: f64,
    pub pr_auc: f64,
    pub recall_at_0_1pct_fpr: f64,
    pub recall_at_1pct_fpr: f64,
    pub recall_at_5pct_fpr: f64,
    pub false_positive_rate: f64,
    pub precision_at_prevalence: f64,
    pub threshold: f64,
    /// Test accounts without a score, which count as called benign.
    pub unscored: usize,
    /// `phishing`, `benign` and `weighted`.
    pub classes: BTreeMap<&'static str, ClassFigures>,
    /// 95% bootstrap intervals, by the figure's name.
    pub intervals: BTreeMap<&'static str, Interval>,
    /// By stage, with the `total` after reading.
    pub seconds: BTreeMap<String, f64>,
    pub peak_mb: f64,
    pub curves: Curves,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ClassFigures {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub support: usize,
}

/// The same thresholds in each, thinned to a few hundred.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Curves {
    pub false_positive_rate: Vec<f32>,
    pub recall: Vec<f32>,
    pub precision: Vec<f32>,
}

impl MethodResult {
    pub(super) fn new(method: Method, judged: &[(f32, bool)], threshold: f64, prevalence: f64, seed: u64) -> Self {
        let ranking = Ranking::new(judged.iter().copied());
        let called = ranking.above(threshold);
        let headline = |ranking: &Ranking| {
            let called = ranking.above(threshold);
            [called.precision(), called.recall(), called.f1(), ranking.auc(), ranking.pr_auc(), ranking.recall_at(0.01)]
        };
        let [precision, recall, f1, auc, pr_auc, recall_at_1pct_fpr] = headline(&ranking);
        let names = ["precision", "recall", "f1", "auc", "pr_auc", "recall_at_1pct_fpr"];
        let class = |support: f64, figure: &dyn Fn(fn(&Confusion) -> f64) -> f64| ClassFigures {
            precision: figure(Confusion::precision),
            recall: figure(Confusion::recall),
            f1: figure(Confusion::f1),
            support: support as usize,
        };
        let classes = [
            ("phishing", class(called.positives, &|figure| figure(&called))),
            ("benign", class(called.negatives, &|figure| figure(&called.mirrored()))),
            ("weighted", class(called.positives + called.negatives, &|figure| called.weighted(figure))),
        ];
        Self {
            method,
            precision,
            recall,
            f1,
            accuracy: called.accuracy(),
            auc,
            pr_auc,
            recall_at_0_1pct_fpr: ranking.recall_at(0.001),
            recall_at_1pct_fpr,
            recall_at_5pct_fpr: ranking.recall_at(0.05),
            false_positive_rate: called.false_positive_rate(),
            precision_at_prevalence: precision_at(
                recall,
                Rate::new(called.accused as usize, called.negatives as usize),
                prevalence,
            ),
            threshold,
            unscored: judged.iter().filter(|judged| judged.0 == UNSCORED).count(),
            classes: classes.into(),
            intervals: names.into_iter().zip(ranking.bootstrap(RESAMPLES, seed, headline)).collect(),
            seconds: BTreeMap::new(),
            peak_mb: 0.0,
            curves: Curves::new(&ranking),
        }
    }
}

impl Curves {
    fn new(ranking: &Ranking) -> Self {
        let (mut curves, mut next) = (Self::default(), 0.0);
        for at in ranking.sweep() {
            let travelled = at.recall() + at.false_positive_rate();
            if travelled >= next || travelled == 2.0 {
                next = travelled + 2.0 / CURVE_POINTS as f64;
                curves.false_positive_rate.push(at.false_positive_rate() as f32);
                curves.recall.push(at.recall() as f32);
                curves.precision.push(at.precision() as f32);
            }
        }
        curves
    }
}
