use rayon::prelude::*;

use crate::Event;
use crate::rows::Rows;

/// All the events between two nodes, in either direction, as one of them sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// The node at the other end.
    pub node: u32,
    /// The time of the last event.
    pub time: u32,
    /// The sum of the amounts: finite, and not negative.
    pub amount: f64,
}

/// A symmetric graph with one [`Link`] for each pair of different nodes that share an event.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightedGraph {
    links: Rows<Link>,
}

impl WeightedGraph {
    /// # Panics
    /// If an event links a node that is not below `nodes`.
    pub fn new(nodes: usize, events: impl IntoIterator<Item = Event>) -> Self {
        let ascending = |Event { from, to, amount, time }| Event {
            from: from.min(to),
            to: from.max(to),
            amount: if amount > 0.0 { amount.min(f64::MAX) } else { 0.0 },
            time,
        };
        let mut pairs: Vec<Event> = events.into_iter().filter(|event| event.from != event.to).map(ascending).collect();
        // Adding each pair's amounts from the smallest up makes the rounding independent of the input's order.
        pairs.par_sort_unstable_by_key(|event| {
            u128::from(event.from) << 96 | u128::from(event.to) << 64 | u128::from(event.amount.to_bits())
        });
        pairs.dedup_by(|event, pair| {
            let same = (event.from, event.to) == (pair.from, pair.to);
            if same {
                pair.amount = (pair.amount + event.amount).min(f64::MAX);
                pair.time = pair.time.max(event.time);
            }
            same
        });
        pairs.shrink_to_fit();
        let both_ends = pairs.iter().flat_map(|&Event { from, to, amount, time }| {
            [(from, Link { node: to, time, amount }), (to, Link { node: from, time, amount })]
        });
        Self { links: Rows::group(nodes, both_ends) }
    }

    pub fn node_count(&self) -> usize {
        self.links.len()
    }

    /// The number of linked pairs.
    pub fn link_count(&self) -> usize {
        self.links.item_count() / 2
    }

    /// The links of `node`, in ascending order of their other end.
    #[inline]
    pub fn links(&self, node: u32) -> &[Link] {
        self.links.row(node)
    }

    /// The nodes that have a link.
    pub(crate) fn linked_nodes(&self) -> impl Iterator<Item = u32> {
        (0..self.node_count() as u32).filter(|&node| !self.links(node).is_empty())
    }
}
