//! Pendant trees. A node with one neighbour meets the rest of the graph only through it, so it can be folded into
//! that neighbour as a weight, again and again, until only the core is left. Only the core needs searching.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::Digraph;

/// Indices of everything that is kept once for each direction.
pub(super) const OUT: usize = 0;
pub(super) const IN: usize = 1;

/// A set of nodes, as seen from one node: how many they are, and the sum of their distances.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub(super) count: f64,
    pub(super) distance: f64,
}

impl Reach {
    /// The same nodes as seen from `steps` further away.
    pub(super) fn further(self, steps: f64) -> Self {
        Self { count: self.count, distance: self.distance + self.count * steps }
    }
}

impl Add for Reach {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, distance: self.distance + other.distance }
    }
}

impl AddAssign for Reach {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Reach {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { count: self.count - other.count, distance: self.distance - other.distance }
    }
}

impl Mul<f64> for Reach {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { count: self.count * factor, distance: self.distance * factor }
    }
}

struct Fold {
    leaf: u32,
    parent: u32,
    /// Whether the leaf links to its parent, and whether the parent links to it.
    linked: [bool; 2],
}

pub(super) struct Trees {
    /// The nodes that are left with links, in ascending order.
    pub(super) core: Vec<u32>,
    /// For each node, the part of its own tree that it reaches and the part that reaches it, itself included.
    pub(super) inside: Vec<[Reach; 2]>,
    /// For each node, the paths through it that have both ends in its own tree.
    paths_inside: Vec<f64>,
    folds: Vec<Fold>,
}

impl Trees {
    pub(super) fn fold(graph: &Digraph) -> Self {
        let nodes = 0..graph.node_count() as u32;
        // The XOR of a node's remaining neighbours is the neighbour itself once only one is left.
        let summary = |node| graph.neighbours(node).fold((0u32, 0), |(count, xor), other| (count + 1, xor ^ other));
        let mut remaining: Vec<(u32, u32)> = nodes.clone().map(summary).collect();
        let mut inside = vec![[Reach { count: 1.0, distance: 0.0 }; 2]; nodes.len()];
        let (mut paths_inside, mut folds) = (vec![0.0; nodes.len()], Vec::new());
        for mut leaf in nodes.clone() {
            while let (1, parent) = remaining[leaf as usize] {
                let linked = graph.directions().map(|links| links.row(leaf).binary_search(&parent).is_ok());
                let (branch, trunk) = (inside[leaf as usize], inside[parent as usize]);
                for (away, towards) in [(OUT, IN), (IN, OUT)] {
                    if linked[away] {
                        paths_inside[parent as usize] += branch[towards].count * (trunk[away].count - 1.0);
                        inside[parent as usize][towards] += branch[towards].further(1.0);
                    }
                }
                remaining[leaf as usize].0 = 0;
                let (count, xor) = remaining[parent as usize];
                remaining[parent as usize] = (count - 1, xor ^ leaf);
                folds.push(Fold { leaf, parent, linked });
                leaf = parent;
            }
        }
        Self { core: nodes.filter(|&node| remaining[node as usize].0 > 0).collect(), inside, paths_inside, folds }
    }

    /// Given what each core node reaches, and is reached by, outside its own tree, fills in the same for the others.
    pub(super) fn unfold(&self, outside: &mut [[Reach; 2]]) {
        for &Fold { leaf, parent, linked } in self.folds.iter().rev() {
            let (leaf, parent) = (leaf as usize, parent as usize);
            for (way, back) in [(OUT, IN), (IN, OUT)] {
                if linked[way] {
                    let own = if linked[back] { self.inside[leaf][way].further(1.0) } else { Reach::default() };
                    outside[leaf][way] = (outside[parent][way] + (self.inside[parent][way] - own)).further(1.0);
                }
            }
        }
    }

    /// The paths through `node` with at least one end in its own tree.
    pub(super) fn paths_through(&self, node: usize, outside: [Reach; 2]) -> f64 {
        let inside = self.inside[node];
        self.paths_inside[node]
            + (inside[IN].count - 1.0) * outside[OUT].count
            + (inside[OUT].count - 1.0) * outside[IN].count
    }
}
