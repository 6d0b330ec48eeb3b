//! Ego graphs: a node with a sample of those within two hops, and how each of them stands to each other.

use std::ops::Range;

use crate::graph::PAIR_FEATURES;
use crate::{Graph, Link, Random};

/// The most members of an ego graph, its centre included.
pub(crate) const MEMBERS: usize = 32;
/// Two members are 0 to 4 hops apart, by way of the centre at worst.
pub(crate) const DISTANCES: usize = 5;
/// The first hop leaves this many places to the second, if the second can fill them.
const SECOND_HOP: usize = 12;

/// One value for each place in an ego graph.
pub(crate) type Lanes = [f32; MEMBERS];

/// How one member sees each of the others.
#[derive(Clone)]
pub(crate) struct Outlook {
    /// Hops, or [`DISTANCES`] at a place that no member has.
    pub distance: Lanes,
    /// The mean, along a shortest path, of the features of the links towards this member and of those away from it.
    pub path: [Lanes; PAIR_FEATURES],
}

/// Ego graphs laid end to end, one row a member, each with its centre first.
pub(crate) struct Egos {
    pub members: Vec<u32>,
    pub outlooks: Vec<Outlook>,
    starts: Vec<usize>,
}

impl Egos {
    /// `random` gives the generator for each centre's sample.
    pub(crate) fn new(graph: &Graph, centres: &[u32], mut random: impl FnMut(u32) -> Random) -> Self {
        let rows = centres.len() * MEMBERS;
        let mut egos = Self { members: Vec::with_capacity(rows), outlooks: Vec::with_capacity(rows), starts: vec![0] };
        for &centre in centres {
            let members = sample(graph, centre, &mut random(centre));
            let links = Induced::new(graph, &members);
            egos.outlooks.extend((0..members.len()).map(|member| links.outlook(member)));
            egos.members.extend(members);
            egos.starts.push(egos.members.len());
        }
        egos
    }

    /// The rows of each ego graph.
    pub(crate) fn spans(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }
}

fn sample(graph: &Graph, centre: u32, random: &mut Random) -> Vec<u32> {
    let first: Vec<u32> = graph.draw(centre, MEMBERS - 1, random).collect();
    let (kept, spare) = first.split_at(first.len().min(MEMBERS - 1 - SECOND_HOP));
    let mut members = [&[centre], kept].concat();
    let admit = |members: &mut Vec<u32>, node| {
        if members.len() < MEMBERS && !members.contains(&node) {
            members.push(node);
        }
    };
    // Those with few neighbours go first, so that the room they leave goes to the rest.
    let mut parents = kept.to_vec();
    parents.sort_by_key(|&parent| graph.neighbours(parent).len());
    for (done, &parent) in parents.iter().enumerate() {
        let share = (MEMBERS - members.len()).div_ceil(parents.len() - done);
        let children = graph.draw(parent, share + 1, random).filter(|&node| node != centre).take(share);
        children.for_each(|node| admit(&mut members, node));
    }
    spare.iter().for_each(|&node| admit(&mut members, node));
    members
}

/// The links among the members of one ego graph.
struct Induced {
    /// One bit for each member that is linked either way.
    adjacent: [u32; MEMBERS],
    features: [[[f32; 3]; MEMBERS]; MEMBERS],
}

impl Induced {
    fn new(graph: &Graph, members: &[u32]) -> Self {
        let mut induced = Self { adjacent: [0; MEMBERS], features: [[[0.0; 3]; MEMBERS]; MEMBERS] };
        for (from, &node) in members.iter().enumerate() {
            let mut join = |to: usize, link: &Link| {
                induced.adjacent[from] |= 1 << to;
                induced.adjacent[to] |= 1 << from;
                induced.features[from][to] = link.features;
            };
            // Whichever list is shorter is looked up in the other.
            let links = graph.links_from(node);
            if links.len() < members.len() {
                let found = links.iter().filter_map(|link| Some((members.iter().position(|&to| to == link.to)?, link)));
                found.for_each(|(to, link)| join(to, link));
            } else {
                let found = members.iter().enumerate().filter_map(|(at, &to)| Some((at, graph.link(node, to)?)));
                found.for_each(|(to, link)| join(to, link));
            }
        }
        induced
    }

    /// Searches breadth first from one member.
    fn outlook(&self, member: usize) -> Outlook {
        let mut outlook = Outlook { distance: [DISTANCES as f32; MEMBERS], path: [[0.0; MEMBERS]; PAIR_FEATURES] };
        outlook.distance[member] = 0.0;
        let (mut seen, mut frontier) = (1u32 << member, 1u32 << member);
        for hops in 1..DISTANCES {
            let before = seen;
            for near in bits(frontier) {
                for far in bits(self.adjacent[near] & !seen) {
                    outlook.distance[far] = hops as f32;
                    let step = [self.features[far][near], self.features[near][far]];
                    for (sums, feature) in outlook.path.iter_mut().zip(step.as_flattened()) {
                        sums[far] = sums[near] + feature;
                    }
                }
                seen |= self.adjacent[near];
            }
            frontier = seen & !before;
        }
        let shares = outlook.distance.map(|hops| hops.max(1.0).recip());
        outlook.path.iter_mut().for_each(|sums| sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum *= share));
        outlook
    }
}

fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
