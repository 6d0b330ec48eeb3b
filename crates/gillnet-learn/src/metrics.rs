//! How well scores separate two classes. Each figure equals scikit-learn's, ties included.

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The examples at one score.
#[derive(Clone, Copy, Debug)]
struct Step {
    score: f64,
    positives: u32,
    negatives: u32,
}

/// Scored examples, from the highest score down.
#[derive(Clone, Debug)]
pub struct Ranking {
    steps: Vec<Step>,
    positives: f64,
    negatives: f64,
}

impl Ranking {
    /// Takes each example's score and whether it is positive.
    pub fn new<S: Into<f64>>(examples: impl IntoIterator<Item = (S, bool)>) -> Self {
        let mut examples: Vec<(f64, bool)> = examples.into_iter().map(|(score, label)| (score.into(), label)).collect();
        examples.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let step = |tied: &[(f64, bool)]| {
            let positives = tied.iter().filter(|example| example.1).count() as u32;
            Step { score: tied[0].0, positives, negatives: tied.len() as u32 - positives }
        };
        Self::from_steps(examples.chunk_by(|a, b| a.0 == b.0).map(step).collect())
    }

    fn from_steps(steps: Vec<Step>) -> Self {
        let total = |count: fn(&Step) -> u32| steps.iter().map(|step| f64::from(count(step))).sum();
        Self { positives: total(|step| step.positives), negatives: total(|step| step.negatives), steps }
    }

    /// What is flagged at each distinct threshold, from the strictest.
    pub fn sweep(&self) -> impl Iterator<Item = Confusion> {
        self.steps.iter().scan(self.above(f64::INFINITY), |flagged, step| {
            flagged.add(step);
            Some(*flagged)
        })
    }

    /// What is flagged by scores above `threshold`.
    pub fn above(&self, threshold: f64) -> Confusion {
        let mut flagged = Confusion { caught: 0.0, accused: 0.0, positives: self.positives, negatives: self.negatives };
        self.steps.iter().take_while(|step| step.score > threshold).for_each(|step| flagged.add(step));
        flagged
    }

    /// The area under the ROC curve; NaN without both classes.
    pub fn auc(&self) -> f64 {
        let areas = self
            .sweep()
            .zip(&self.steps)
            .map(|(at, step)| f64::from(step.negatives) * (at.caught - f64::from(step.positives) / 2.0));
        areas.sum::<f64>() / (self.positives * self.negatives)
    }

    /// Average precision, the step-wise area under the precision-recall curve.
    pub fn pr_auc(&self) -> f64 {
        self.sweep().zip(&self.steps).map(|(at, step)| at.precision() * f64::from(step.positives)).sum::<f64>()
            / self.positives
    }

    /// The best recall of any threshold that flags at most `rate` of the negatives.
    pub fn recall_at(&self, rate: f64) -> f64 {
        self.sweep().take_while(|at| at.false_positive_rate() <= rate).last().map_or(0.0, |at| at.recall())
    }

    /// The threshold for [`Self::above`] with the highest F1, midway between two scores. It is at least `floor`:
    /// examples below that can never be flagged.
    pub fn best_f1_threshold(&self, floor: f64) -> f64 {
        let flaggable = self.steps.partition_point(|step| step.score >= floor);
        let best = self
            .sweep()
            .take(flaggable)
            .enumerate()
            .max_by(|a, b| a.1.f1().total_cmp(&b.1.f1()))
            .map_or(0, |best| best.0);
        let score = |step: usize| self.steps.get(step).map_or(floor, |step| step.score.max(floor));
        score(best).midpoint(score(best + 1))
    }

    /// The 95% percentile interval of each figure of `measure`, over resamples that keep the size of each class.
    pub fn bootstrap<const N: usize>(
        &self,
        resamples: usize,
        seed: u64,
        measure: impl Fn(&Self) -> [f64; N] + Sync,
    ) -> [Interval; N] {
        let pool = |count: fn(&Step) -> u32| -> Vec<u32> {
            self.steps.iter().zip(0..).flat_map(|(step, at)| std::iter::repeat_n(at, count(step) as usize)).collect()
        };
        let (positives, negatives) = (pool(|step| step.positives), pool(|step| step.negatives));
        let resample = |turn: usize| {
            let mut random = crate::random(seed, turn as u64);
            let mut draw = |pool: &[u32]| pool[random.random_range(0..pool.len())] as usize;
            let mut steps: Vec<Step> =
                self.steps.iter().map(|step| Step { positives: 0, negatives: 0, ..*step }).collect();
            positives.iter().for_each(|_| steps[draw(&positives)].positives += 1);
            negatives.iter().for_each(|_| steps[draw(&negatives)].negatives += 1);
            measure(&Self::from_steps(steps))
        };
        let figures: Vec<[f64; N]> = (0..resamples).into_par_iter().map(resample).collect();
        std::array::from_fn(|figure| {
            let mut values: Vec<f64> = figures.iter().map(|all| all[figure]).collect();
            values.sort_by(f64::total_cmp);
            Interval { low: values[resamples / 40], high: values[resamples - 1 - resamples / 40] }
        })
    }
}

/// The outcome of one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confusion {
    /// True positives.
    pub caught: f64,
    /// False positives.
    pub accused: f64,
    pub positives: f64,
    pub negatives: f64,
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

impl Confusion {
    fn add(&mut self, step: &Step) {
        self.caught += f64::from(step.positives);
        self.accused += f64::from(step.negatives);
    }

    pub fn precision(&self) -> f64 {
        ratio(self.caught, self.caught + self.accused)
    }

    pub fn recall(&self) -> f64 {
        ratio(self.caught, self.positives)
    }

    pub fn f1(&self) -> f64 {
        ratio(2.0 * self.caught, self.caught + self.accused + self.positives)
    }

    pub fn false_positive_rate(&self) -> f64 {
        ratio(self.accused, self.negatives)
    }

    pub fn accuracy(&self) -> f64 {
        ratio(self.caught + self.negatives - self.accused, self.positives + self.negatives)
    }

    /// The same outcome with the negative class as the one sought.
    pub fn mirrored(&self) -> Self {
        Self {
            caught: self.negatives - self.accused,
            accused: self.positives - self.caught,
            positives: self.negatives,
            negatives: self.positives,
        }
    }

    /// A figure averaged over both classes by their sizes.
    pub fn weighted(&self, figure: fn(&Self) -> f64) -> f64 {
        ratio(
            figure(self) * self.positives + figure(&self.mirrored()) * self.negatives,
            self.positives + self.negatives,
        )
    }
}

/// The precision to expect where there are `negatives_a_positive` negatives for each positive.
/// No false positive in a sample does not mean none at all, so that case takes the top of the rate's interval.
pub fn precision_at(recall: f64, false_positives: Rate, negatives_a_positive: f64) -> f64 {
    let rate = if false_positives.count == 0 { false_positives.interval.high } else { false_positives.rate };
    ratio(recall, recall + rate * negatives_a_positive)
}

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A counted share with its Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rate {
    pub count: usize,
    pub of: usize,
    pub rate: f64,
    pub interval: Interval,
}

impl Rate {
    pub fn new(count: usize, of: usize) -> Self {
        const Z: f64 = 1.959_963_984_540_054;
        let (hits, trials) = (count as f64, of as f64);
        let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
        let reach = Z / (trials + Z * Z) * (ratio(hits * (trials - hits), trials) + Z * Z / 4.0).sqrt();
        Self {
            count,
            of,
            rate: ratio(hits, trials),
            interval: Interval { low: (centre - reach).max(0.0), high: (centre + reach).min(1.0) },
        }
    }

    pub fn of(conditions: impl IntoIterator<Item = bool>) -> Self {
        let (count, of) =
            conditions.into_iter().fold((0, 0), |(count, of), holds| (count + usize::from(holds), of + 1));
        Self::new(count, of)
    }
}
