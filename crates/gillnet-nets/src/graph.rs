use rand::seq::index;
use rayon::prelude::*;

use crate::{Error, Random};

/// The features of both directions between two nodes.
pub(crate) const PAIR_FEATURES: usize = 6;

/// All that passed from one node to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    /// Scaled to 0..1. Only EGAT and the Graphormers read them.
    pub features: [f32; 3],
}

/// Whom a node hears from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orientation {
    /// From the other end of each of its links, and from itself.
    #[default]
    Undirected,
    /// Only from the nodes that link to it.
    Directed,
}

/// Nodes numbered from 0, and the links between them.
#[derive(Clone, Debug)]
pub struct Graph {
    orientation: Orientation,
    /// Sorted by both ends.
    links: Vec<Link>,
    link_starts: Vec<usize>,
    neighbours: Vec<u32>,
    neighbour_starts: Vec<usize>,
    in_degrees: Vec<u32>,
}

impl Graph {
    /// The links may come in any order. None may be repeated, or join a node to itself.
    pub fn new(nodes: usize, mut links: Vec<Link>, orientation: Orientation) -> Result<Self, Error> {
        links.par_sort_unstable_by_key(|link| pack(link.from, link.to));
        let mut in_degrees = vec![0; nodes];
        let mut previous = None;
        for &Link { from, to, features } in &links {
            let faulty = |fault| Err(Error::Link { from, to, fault });
            if from.max(to) as usize >= nodes {
                return Err(Error::NoSuchNode { node: from.max(to), nodes });
            } else if from == to {
                return faulty("is a loop");
            } else if previous.replace((from, to)) == Some((from, to)) {
                return faulty("is given twice");
            } else if !features.iter().all(|feature| feature.is_finite()) {
                return faulty("has a feature that is not a finite number");
            }
            in_degrees[to as usize] += 1;
        }

        let mut heard: Vec<u64> = links.iter().map(|link| pack(link.to, link.from)).collect();
        if orientation == Orientation::Undirected {
            heard.extend(links.iter().map(|link| pack(link.from, link.to)));
        }
        heard.par_sort_unstable();
        heard.dedup();
        Ok(Self {
            orientation,
            link_starts: starts(nodes, links.iter().map(|link| link.from)),
            links,
            neighbours: heard.iter().map(|&pair| pair as u32).collect(),
            neighbour_starts: starts(nodes, heard.iter().map(|&pair| (pair >> 32) as u32)),
            in_degrees,
        })
    }

    pub fn nodes(&self) -> usize {
        self.in_degrees.len()
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.orientation == Orientation::Undirected
    }

    /// The other nodes that this one hears from.
    pub(crate) fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours[self.neighbour_starts[node as usize]..self.neighbour_starts[node as usize + 1]]
    }

    /// Up to `most` different neighbours, in random order.
    pub(crate) fn draw(&self, node: u32, most: usize, random: &mut Random) -> impl Iterator<Item = u32> + use<'_> {
        let all = self.neighbours(node);
        index::sample(random, all.len(), most.min(all.len())).into_iter().map(|at| all[at])
    }

    pub(crate) fn links_from(&self, node: u32) -> &[Link] {
        &self.links[self.link_starts[node as usize]..self.link_starts[node as usize + 1]]
    }

    pub(crate) fn in_degree(&self, node: u32) -> usize {
        self.in_degrees[node as usize] as usize
    }

    pub(crate) fn link(&self, from: u32, to: u32) -> Option<&Link> {
        let links = self.links_from(from);
        links.binary_search_by_key(&to, |link| link.to).ok().map(|at| &links[at])
    }

    /// The given nodes, then the others that they hear from.
    pub(crate) fn widen(&self, nodes: &[u32]) -> Vec<u32> {
        let mut seen = vec![false; self.nodes()];
        nodes.iter().for_each(|&node| seen[node as usize] = true);
        let heard = nodes.iter().flat_map(|&node| self.neighbours(node));
        let new = heard.filter(|&&node| !std::mem::replace(&mut seen[node as usize], true));
        nodes.iter().chain(new).copied().collect()
    }
}

fn pack(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Where each group would start, and the last end, were the members sorted by group.
pub(crate) fn starts(groups: usize, members: impl Iterator<Item = u32>) -> Vec<usize> {
    let mut starts = vec![0; groups + 1];
    members.for_each(|group| starts[group as usize + 1] += 1);
    (0..groups).for_each(|group| starts[group + 1] += starts[group]);
    starts
}
