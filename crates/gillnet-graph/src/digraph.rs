use rayon::prelude::*;

use crate::Event;
use crate::rows::Rows;

/// A directed graph with parallel events merged into one link, and no self-loops.
#[derive(Clone, Debug, PartialEq)]
pub struct Digraph {
    outgoing: Rows<u32>,
    incoming: Rows<u32>,
}

impl Digraph {
    /// # Panics
    /// If an event links a node that is not below `nodes`.
    pub fn new(nodes: usize, events: impl IntoIterator<Item = Event>) -> Self {
        let events = events.into_iter().filter(|event| event.from != event.to);
        let mut links: Vec<u64> = events.map(|event| u64::from(event.from) << 32 | u64::from(event.to)).collect();
        links.par_sort_unstable();
        links.dedup();
        Self::from_outgoing(Rows::group(nodes, links.iter().map(|&link| ((link >> 32) as u32, link as u32))))
    }

    fn from_outgoing(outgoing: Rows<u32>) -> Self {
        let incoming = Rows::group(outgoing.len(), outgoing.pairs().map(|(from, &to)| (to, from)));
        Self { outgoing, incoming }
    }

    pub fn node_count(&self) -> usize {
        self.outgoing.len()
    }

    pub fn link_count(&self) -> usize {
        self.outgoing.item_count()
    }

    /// The nodes that `node` links to, in ascending order.
    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        self.outgoing.row(node)
    }

    /// The nodes that link to `node`, in ascending order.
    #[inline]
    pub fn predecessors(&self, node: u32) -> &[u32] {
        self.incoming.row(node)
    }

    /// The nodes linked with `node` in either direction, each once, in ascending order.
    pub fn neighbours(&self, node: u32) -> impl Iterator<Item = u32> {
        let mut sides = [self.successors(node), self.predecessors(node)];
        std::iter::from_fn(move || {
            let next = *sides.iter().filter_map(|side| side.first()).min()?;
            sides = sides.map(|side| side.strip_prefix(&[next]).unwrap_or(side));
            Some(next)
        })
    }

    /// Every link as `(from, to)`, in ascending order.
    pub fn links(&self) -> impl Iterator<Item = (u32, u32)> {
        self.outgoing.pairs().map(|(from, &to)| (from, to))
    }

    /// The links as followed forwards, then backwards.
    pub(crate) fn directions(&self) -> [&Rows<u32>; 2] {
        [&self.outgoing, &self.incoming]
    }

    /// The links among `kept`, which must ascend, with each node renumbered to its place there.
    pub(crate) fn induced(&self, kept: &[u32]) -> Self {
        let mut places = vec![None; self.node_count()];
        for (place, &node) in (0u32..).zip(kept) {
            places[node as usize] = Some(place);
        }
        Self::from_outgoing(Rows::build(kept.len(), 0, |place, links| {
            links.extend(self.successors(kept[place as usize]).iter().filter_map(|&to| places[to as usize]));
        }))
    }
}
