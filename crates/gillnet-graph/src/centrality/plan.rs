//! Which nodes of the core to search from, within a budget of work.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::search::Search;
use super::trees::Reach;
use crate::Components;
use crate::random::Random;
use crate::rows::Rows;

/// A search that ends within this much work is always made.
const SMALL_SEARCH: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) node: u32,
    /// An upper bound on the nodes and links that its search visits.
    pub(super) cost: u64,
    /// The probability with which it was chosen.
    pub(super) chance: f64,
}

/// Every node, as a source along `links`.
pub(super) fn all_sources(links: &Rows<u32>, components: &Components) -> Vec<Source> {
    let source = |search: &mut Search, node: u32| {
        let component = components.of_node[node as usize] as usize;
        let bound = components.nodes[component] + components.links[component];
        Source { node, cost: search.explore(links, node, SMALL_SEARCH).map_or(bound, |work| work as u64), chance: 1.0 }
    };
    let share = links.len().div_ceil(rayon::current_num_threads()).max(1);
    (0..links.len() as u32).into_par_iter().with_min_len(share).map_init(|| Search::new(links), source).collect()
}

/// The work that counts against the budget.
pub(super) fn large_work(sources: &[Source]) -> u64 {
    sources.iter().filter(|source| is_large(source)).map(|source| source.cost).fold(0, u64::saturating_add)
}

pub(super) fn large_count(sources: &[Source]) -> usize {
    sources.iter().filter(|source| is_large(source)).count()
}

fn is_large(source: &Source) -> bool {
    source.cost > SMALL_SEARCH as u64
}

/// Keeps the small searches, and of the others about `budget`'s worth, each with a chance in proportion to the
/// nodes that it stands for over its cost. Small components and heavy hubs are thus certain.
pub(super) fn sample(sources: Vec<Source>, weights: &[Reach], budget: u64, random: &mut Random) -> Vec<Source> {
    let (mut large, mut chosen): (Vec<_>, Vec<_>) = sources.into_iter().partition(is_large);
    let merit = |source: &Source| weights[source.node as usize].count / source.cost as f64;
    large.shuffle(random);
    large.sort_by(|a, b| merit(b).total_cmp(&merit(a)));

    let mut budget = budget as f64;
    let mut weight: f64 = large.iter().map(|source| weights[source.node as usize].count).sum();
    // Systematic sampling: a source is chosen whenever the running sum of chances passes a whole number.
    let mut running: f64 = random.random();
    for source in large {
        let chance = (merit(&source) * budget / weight).min(1.0);
        budget -= chance * source.cost as f64;
        weight -= weights[source.node as usize].count;
        running += chance;
        if running >= 1.0 {
            running -= 1.0;
            chosen.push(Source { chance, ..source });
        }
    }
    chosen
}
