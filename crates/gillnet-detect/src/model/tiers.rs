//! Risk tiers: thresholds tied to false-positive rates measured on accounts that the scoring model had not seen.

use gillnet_learn::metrics::Rate;
use serde::{Deserialize, Serialize};

use crate::scan::Risk;

/// The held-out scores of one benign population.
pub(crate) struct HeldOut {
    pub(crate) name: String,
    pub(crate) scores: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Population {
    pub name: String,
    /// Its accounts at this tier or above.
    pub flagged: Rate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tier {
    /// A score above this is in the tier.
    pub threshold: f32,
    pub benign: Vec<Population>,
    /// The scored phishers at this tier or above.
    pub recall: Rate,
}

impl Tier {
    fn new(limit: f64, phishers: &[f32], benign: &[HeldOut]) -> Self {
        let threshold = benign.iter().map(|population| threshold(&population.scores, limit)).fold(0.0, f32::max);
        let above = |scores: &[f32]| Rate::of(scores.iter().map(|&score| score > threshold));
        let benign = benign
            .iter()
            .map(|population| Population { name: population.name.clone(), flagged: above(&population.scores) });
        Self { threshold, benign: benign.collect(), recall: above(phishers) }
    }

    /// The rate in the population where it is highest.
    pub fn false_positive_rate(&self) -> Rate {
        self.benign
            .iter()
            .map(|population| population.flagged)
            .max_by(|a, b| a.rate.total_cmp(&b.rate))
            .unwrap_or(Rate::new(0, 0))
    }
}

/// The conformal rank: a new benign account exceeds it with probability at most `limit`.
/// With too few scores to promise that, it is the highest of them, and the tier's interval shows the doubt.
fn threshold(scores: &[f32], limit: f64) -> f32 {
    let mut descending = scores.to_vec();
    descending.sort_by(|a, b| b.total_cmp(a));
    let allowed = ((scores.len() + 1) as f64 * limit) as usize;
    descending.get(allowed.saturating_sub(1)).copied().unwrap_or(1.0)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tiers {
    /// Flags at most 1% of each benign population.
    pub high: Tier,
    /// With `high`, flags at most 5%.
    pub medium: Tier,
}

impl Tiers {
    pub(crate) fn new(phishers: &[f32], benign: &[HeldOut]) -> Self {
        Self { high: Tier::new(0.01, phishers, benign), medium: Tier::new(0.05, phishers, benign) }
    }

    pub fn risk(&self, score: f32) -> Risk {
        [Risk::High, Risk::Medium]
            .into_iter()
            .find(|&risk| self.of(risk).is_some_and(|tier| score > tier.threshold))
            .unwrap_or(Risk::Low)
    }

    pub fn of(&self, risk: Risk) -> Option<&Tier> {
        match risk {
            Risk::High => Some(&self.high),
            Risk::Medium => Some(&self.medium),
            Risk::Low | Risk::Unknown => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hardest_population_sets_each_threshold() {
        let population = |name: &str, top: f32| HeldOut {
            name: name.into(),
            scores: (1..=999).map(|rank| top * rank as f32 / 1000.0).collect(),
        };
        let tiers = Tiers::new(&[0.999, 0.97, 0.1], &[population("easy", 0.5), population("hard", 1.0)]);
        assert_eq!(tiers.high.benign.iter().map(|population| population.flagged.count).collect::<Vec<_>>(), [0, 9]);
        assert_eq!(tiers.medium.false_positive_rate().count, 49);
        assert_eq!([0.999, 0.97, 0.9].map(|score| tiers.risk(score)), [Risk::High, Risk::Medium, Risk::Low]);
        assert_eq!((tiers.high.recall.count, tiers.medium.recall.count), (1, 2));
    }

    #[test]
    fn tied_scores_never_push_a_tier_past_its_rate() {
        let tiers = Tiers::new(&[], &[HeldOut { name: "tied".into(), scores: vec![0.7; 500] }]);
        assert_eq!(tiers.risk(0.7), Risk::Low);
    }
}
