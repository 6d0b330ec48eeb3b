//! Shapes of flow within two hops, never through a hub.

use gillnet_graph::Digraph;

use super::is_hub;
use crate::Topic;
use crate::Unit::{Count, Share};
use crate::sink::Sink;
use crate::stats::{most, share};

type Step = for<'a> fn(&'a Digraph, u32) -> &'a [u32];

/// Where `first` and then `second` lead from `node`, in ascending order, once for each way there.
fn reach(graph: &Digraph, node: u32, first: Step, second: Step) -> Vec<u32> {
    let middles = first(graph, node).iter().filter(|&&middle| !is_hub(graph, middle));
    let mut ends: Vec<u32> =
        middles.flat_map(|&middle| second(graph, middle)).copied().filter(|&end| end != node).collect();
    ends.sort_unstable();
    ends
}

pub(super) fn measure(graph: &Digraph, node: u32, out: &mut impl Sink) {
    let (back, on): (Step, Step) = (Digraph::predecessors, Digraph::successors);
    for (prefix, subject, first, second) in [
        ("fan_in_", "accounts that paid its payers", back, back),
        ("fan_out_", "accounts that its payees paid", on, on),
        ("shared_funder_", "other accounts that its payers paid", back, on),
        ("shared_cash_out_", "other accounts that paid its payees", on, back),
    ] {
        let ends = reach(graph, node, first, second);
        let ways = || ends.chunk_by(|a, b| a == b);
        let among = |step: Step| ways().filter(|ways| step(graph, node).binary_search(&ways[0]).is_ok()).count() as f64;
        out.group(Topic::Flow, prefix, subject);
        out.put("count", Count, "the number of {}", ways().count() as f64);
        out.put("ways", Count, "the most routes to one of the {}", most(ways().map(|ways| ways.len() as f64)));
        out.put("hub_share", Share, "the share of hubs among the {}", share(ways().map(|ways| is_hub(graph, ways[0]))));
        out.put("payers", Count, "its payers among the {}", among(back));
        out.put("payees", Count, "its payees among the {}", among(on));
    }
    for (prefix, subject, step) in [("payer_", "its payers", back), ("payee_", "its payees", on)] {
        let others = step(graph, node);
        out.group(Topic::Flow, prefix, subject);
        out.put(
            "hub_share",
            Share,
            "the share of {} that are hubs",
            share(others.iter().map(|&other| is_hub(graph, other))),
        );
        out.put(
            "leaf_share",
            Share,
            "the share of {} that deal with nobody else",
            share(others.iter().map(|&other| graph.neighbours(other).nth(1).is_none())),
        );
    }
}
