//! The part of a graph that one layer needs: some target nodes, and an edge to each from every source that it hears.

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};

use crate::graph::{PAIR_FEATURES, starts};
use crate::{Architecture, Graph, Random};

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edge {
    /// The other end's row.
    pub end: u32,
    /// A convolution's coefficient. For attention, how many edges this one stands for in a sample.
    pub weight: f32,
}

pub(crate) struct Block {
    /// The node in each source row. The targets come first, so a target has the same row in and out of the layer.
    pub sources: Vec<u32>,
    pub edges: Vec<Edge>,
    starts: Vec<usize>,
    by_source: OnceLock<BySource>,
}

/// The edges in the order of their sources, in which slopes are gathered without two threads writing one row.
pub(crate) struct BySource {
    pub edges: Vec<Edge>,
    /// Each edge's place in [`Block::edges`].
    pub places: Vec<u32>,
    starts: Vec<usize>,
}

impl Block {
    /// With a `sample`, each target hears at most that many neighbours, weighted to stand for them all.
    pub(crate) fn new(
        graph: &Graph,
        architecture: Architecture,
        targets: &[u32],
        mut sample: Option<(usize, &mut Random)>,
    ) -> Self {
        let loops = graph.has_loops() && architecture != Architecture::GraphSage;
        let degree = |node| (graph.neighbours(node).len() + usize::from(loops)) as f32;
        let weight = |source, target| match architecture {
            Architecture::Gcn if degree(source) == 0.0 => 0.0,
            Architecture::Gcn => (degree(source) * degree(target)).sqrt().recip(),
            Architecture::GraphSage => degree(target).recip(),
            _ => 1.0,
        };

        let mut rows = HashMap::with_capacity(2 * targets.len());
        rows.extend(targets.iter().copied().zip(0..));
        let (mut sources, mut edges, mut starts, mut drawn) = (targets.to_vec(), Vec::new(), vec![0], Vec::new());
        for (&target, row) in targets.iter().zip(0..) {
            if loops {
                edges.push(Edge { end: row, weight: weight(target, target) });
            }
            let all = graph.neighbours(target);
            let heard = match &mut sample {
                Some((most, random)) if all.len() > *most => {
                    drawn.clear();
                    drawn.extend(graph.draw(target, *most, random));
                    &drawn
                }
                _ => all,
            };
            let stands_for = all.len() as f32 / heard.len() as f32;
            edges.extend(heard.iter().map(|&source| {
                let end = *rows.entry(source).or_insert_with(|| {
                    sources.push(source);
                    sources.len() as u32 - 1
                });
                Edge { end, weight: stands_for * weight(source, target) }
            }));
            starts.push(edges.len());
        }
        Self { sources, edges, starts, by_source: OnceLock::new() }
    }

    pub(crate) fn targets(&self) -> usize {
        self.starts.len() - 1
    }

    /// The places of the edges into these targets.
    #[inline(always)]
    pub(crate) fn span(&self, targets: Range<usize>) -> Range<usize> {
        self.starts[targets.start]..self.starts[targets.end]
    }

    #[inline(always)]
    pub(crate) fn edges_into(&self, target: usize) -> &[Edge] {
        &self.edges[self.span(target..target + 1)]
    }

    /// Each edge's source row and target row.
    pub(crate) fn ends(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.targets()).flat_map(|target| self.edges_into(target).iter().map(move |edge| (edge.end, target as u32)))
    }

    /// For each edge, the features of the link into its target and of the link back; 0 where there is none.
    pub(crate) fn link_features(&self, graph: &Graph) -> Vec<f32> {
        let mut features = Vec::with_capacity(self.edges.len() * PAIR_FEATURES);
        for (source, target) in self.ends() {
            let (source, target) = (self.sources[source as usize], self.sources[target as usize]);
            for link in [graph.link(source, target), graph.link(target, source)] {
                features.extend(link.map_or([0.0; 3], |link| link.features));
            }
        }
        features
    }

    pub(crate) fn by_source(&self) -> &BySource {
        self.by_source.get_or_init(|| {
            let starts = starts(self.sources.len(), self.edges.iter().map(|edge| edge.end));
            let mut next = starts.clone();
            let (mut edges, mut places) = (vec![Edge::default(); self.edges.len()], vec![0; self.edges.len()]);
            for (place, (source, target)) in self.ends().enumerate() {
                let at = &mut next[source as usize];
                edges[*at] = Edge { end: target, weight: self.edges[place].weight };
                places[*at] = place as u32;
                *at += 1;
            }
            BySource { edges, places, starts }
        })
    }
}

impl BySource {
    #[inline(always)]
    pub(crate) fn span(&self, source: usize) -> Range<usize> {
        self.starts[source]..self.starts[source + 1]
    }
}
