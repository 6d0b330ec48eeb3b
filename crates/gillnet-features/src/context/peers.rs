//! Statistics of an account's payers and of its payees, kept apart.

use gillnet_graph::Digraph;
use gillnet_ledger::{AccountId, Ledger, Wei, eth};

use crate::Unit::Number;
use crate::sink::Sink;
use crate::stats::{mean, most};
use crate::workspace::{Nodes, eth_history};
use crate::{Activity, Topic};

struct Subject<'a> {
    graph: &'a Digraph,
    node: u32,
    own: &'a Activity,
}

impl Subject<'_> {
    /// The geometric mean of the neighbours that `others` have.
    fn breadth(&self, others: &[u32]) -> f64 {
        let neighbours = |&other: &u32| self.graph.predecessors(other).len() + self.graph.successors(other).len();
        if others.is_empty() { 0.0 } else { mean(others.iter().map(|other| (neighbours(other) as f64).ln())).exp() }
    }
}

type Trait = (&'static str, &'static str, fn(&Subject) -> f64);

const TRAITS: [Trait; 9] = [
    ("payers", "number of payers", |of| of.graph.predecessors(of.node).len() as f64),
    ("payees", "number of payees", |of| of.graph.successors(of.node).len() as f64),
    ("received", "number of transfers received", |of| of.own.received),
    ("sent", "number of transfers sent", |of| of.own.sent),
    ("value_in", "ETH received", |of| eth(of.own.wei_in)),
    ("value_out", "ETH sent", |of| eth(of.own.wei_out)),
    ("lifetime", "lifetime in seconds", |of| of.own.span()),
    ("payer_breadth", "payers' typical number of neighbours", |of| of.breadth(of.graph.predecessors(of.node))),
    ("payee_breadth", "payees' typical number of neighbours", |of| of.breadth(of.graph.successors(of.node))),
];

/// The logarithm of one plus each trait.
pub(super) type Profile = [f32; TRAITS.len()];

pub(super) fn profile(graph: &Digraph, node: u32, own: &Activity) -> Profile {
    TRAITS.map(|(_, _, measure)| (measure(&Subject { graph, node, own }) as f32).ln_1p())
}

/// Unlike `history`, these count every transfer, however old or small.
pub(super) fn own(profile: &Profile, out: &mut impl Sink) {
    for ((name, description, _), &value) in TRAITS.iter().zip(profile) {
        out.group(Topic::Flow, "own_", description);
        out.put(name, Number, "the logarithm of its {}", value.into());
    }
}

/// A neighbour, and all that passed in one direction.
pub(super) struct Tie {
    node: u32,
    wei: Wei,
}

/// The account's payers and its payees.
pub(super) fn ties(ledger: &Ledger, nodes: &Nodes, graph: &Digraph, account: AccountId) -> [Vec<Tie>; 2] {
    let (columns, node) = (ledger.columns(), nodes.of(account).expect("an active account"));
    let mut ties = [graph.predecessors(node), graph.successors(node)]
        .map(|side| side.iter().map(|&node| Tie { node, wei: 0 }).collect::<Vec<_>>());
    for row in eth_history(ledger, account) {
        let (side, other) = if columns.from[row] == account {
            (&mut ties[1], columns.to[row])
        } else {
            (&mut ties[0], columns.from[row])
        };
        if let Ok(at) = side.binary_search_by_key(&nodes.of(other), |tie| Some(tie.node)) {
            side[at].wei = side[at].wei.saturating_add(columns.wei[row]);
        }
    }
    ties
}

pub(super) fn summarise(
    profiles: &[Profile],
    ties: &[Tie],
    (topic, prefix, whom): (Topic, &str, &str),
    out: &mut impl Sink,
) {
    let total: f64 = ties.iter().map(|tie| eth(tie.wei)).sum();
    for (at, (name, description, _)) in TRAITS.iter().enumerate() {
        let value = |tie: &Tie| f64::from(profiles[tie.node as usize][at]);
        out.group(topic, format_args!("{prefix}_{name}_"), format_args!("logarithm of the {description} of {whom}"));
        out.put("mean", Number, "the mean {}", mean(ties.iter().map(value)));
        out.put(
            "by_value",
            Number,
            "the mean {}, weighted by value",
            ties.iter().map(|tie| value(tie) * eth(tie.wei)).sum::<f64>() / total,
        );
        out.put("least", Number, "the least {}", -most(ties.iter().map(|tie| -value(tie))));
        out.put("most", Number, "the greatest {}", most(ties.iter().map(value)));
    }
}
