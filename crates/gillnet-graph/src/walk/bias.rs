use serde::{Deserialize, Serialize};

use crate::{Link, WeightedGraph};

/// How a walk chooses among a node's links. Where all weights are 0, it chooses evenly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bias {
    /// In proportion to the link's amount: R-NTN's eq. 18.
    Amount,
    /// In proportion to `exp(-age / tau)`, where a link's age is how long before the node's last event its own last
    /// event was: eq. 19. Without a `tau`, it is the median of the graph's positive ages.
    Recency { tau: Option<f64> },
    /// Trans2Vec's: in proportion to `amount^alpha * time^(1 - alpha)`, where a link's time is its rank among the
    /// node's links from the oldest up.
    Blend { alpha: f64 },
}

impl Bias {
    /// The same bias with whatever it takes from the graph filled in.
    pub fn fitted(self, graph: &WeightedGraph) -> Self {
        match self {
            Self::Recency { tau: None } => Self::Recency { tau: median_positive_age(graph) },
            fixed => fixed,
        }
    }

    pub(crate) fn is_valid(self) -> bool {
        match self {
            Self::Recency { tau: Some(tau) } => tau > 0.0 && tau.is_finite(),
            Self::Blend { alpha } => (0.0..=1.0).contains(&alpha),
            Self::Amount | Self::Recency { tau: None } => true,
        }
    }

    /// Appends a weight for each of one node's links.
    pub(super) fn weigh(self, links: &[Link], weights: &mut Vec<f64>) {
        match self {
            Self::Amount => weights.extend(links.iter().map(|link| link.amount)),
            // A fitted bias lacks a tau only if every age is 0, and then any will do.
            Self::Recency { tau } => {
                weights.extend(ages(links).map(|age| (-f64::from(age) / tau.unwrap_or(1.0)).exp()))
            }
            Self::Blend { alpha } => {
                let mut times: Vec<u32> = links.iter().map(|link| link.time).collect();
                times.sort_unstable();
                let rank = |link: &Link| times.partition_point(|&time| time <= link.time) as f64;
                weights.extend(links.iter().map(|link| link.amount.powf(alpha) * rank(link).powf(1.0 - alpha)));
            }
        }
    }
}

fn ages(links: &[Link]) -> impl Iterator<Item = u32> {
    let last = links.iter().map(|link| link.time).max().unwrap_or(0);
    links.iter().map(move |link| last - link.time)
}

fn median_positive_age(graph: &WeightedGraph) -> Option<f64> {
    let mut ages: Vec<u32> =
        graph.linked_nodes().flat_map(|node| ages(graph.links(node))).filter(|&age| age > 0).collect();
    let middles = [ages.len().checked_sub(1)? / 2, ages.len() / 2];
    Some(middles.into_iter().map(|middle| f64::from(*ages.select_nth_unstable(middle).1) / 2.0).sum())
}
