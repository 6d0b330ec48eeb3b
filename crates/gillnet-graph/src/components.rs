//! Weakly connected components, by union-find with path halving.

use crate::Digraph;

/// Components are numbered from 0 in the order of their smallest nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Components {
    /// Each node's component.
    pub of_node: Vec<u32>,
    /// Each component's number of nodes.
    pub nodes: Vec<u64>,
    /// Each component's number of directed links.
    pub links: Vec<u64>,
}

pub fn components(graph: &Digraph) -> Components {
    let (of_node, count) = label(graph.node_count(), graph.links());
    let (mut nodes, mut links) = (vec![0; count], vec![0; count]);
    for (node, &component) in (0..).zip(&of_node) {
        nodes[component as usize] += 1;
        links[component as usize] += graph.successors(node).len() as u64;
    }
    Components { of_node, nodes, links }
}

/// Each node's component, and the number of components.
pub(crate) fn label(nodes: usize, links: impl Iterator<Item = (u32, u32)>) -> (Vec<u32>, usize) {
    let mut parents: Vec<u32> = (0..nodes as u32).collect();
    links.for_each(|(from, to)| {
        let (from, to) = (root(&mut parents, from), root(&mut parents, to));
        parents[from.max(to) as usize] = from.min(to);
    });
    // A parent is never above its child, so it has been replaced by its label when the child's turn comes.
    let mut count = 0;
    for node in 0..nodes {
        let parent = parents[node] as usize;
        parents[node] = if parent == node { count } else { parents[parent] };
        count += u32::from(parent == node);
    }
    (parents, count as usize)
}

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
