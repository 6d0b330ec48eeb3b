//! Nearness to labelled accounts. An account's own label never reaches its own values.

use std::sync::LazyLock;

use gillnet_graph::Digraph;
use gillnet_ledger::{AccountId, Label};

use super::is_hub;
use crate::Unit::{Count, Share};
use crate::sink::{Catalogue, Sink};
use crate::{Feature, Topic, Values, Workspace};

/// Labelled nodes, and how many of them each node dealt with.
pub struct Known {
    labels: Vec<Option<Label>>,
    /// By label: the labelled nodes that this one paid, and those that paid it.
    touches: Vec<[[u32; 2]; 2]>,
}

impl Known {
    pub fn new(workspace: &Workspace, labelled: impl IntoIterator<Item = (AccountId, Label)>) -> Self {
        let nodes = labelled.into_iter().filter_map(|(account, label)| Some((workspace.node(account)?, label)));
        Self::on(workspace.digraph(), nodes)
    }

    fn on(graph: &Digraph, labelled: impl IntoIterator<Item = (u32, Label)>) -> Self {
        let mut known = Self { labels: vec![None; graph.node_count()], touches: vec![[[0; 2]; 2]; graph.node_count()] };
        for (node, label) in labelled {
            known.labels[node as usize] = Some(label);
            for (way, others) in [graph.predecessors(node), graph.successors(node)].into_iter().enumerate() {
                others.iter().for_each(|&other| known.touches[other as usize][label as usize][way] += 1);
            }
        }
        known
    }

    pub fn catalogue() -> &'static [(Feature, Topic)] {
        static CATALOGUE: LazyLock<Vec<(Feature, Topic)>> = LazyLock::new(|| {
            let (graph, mut catalogue) = (Digraph::new(1, []), Catalogue::default());
            Known::on(&graph, []).measure(&graph, 0, &mut catalogue);
            catalogue.features
        });
        &CATALOGUE
    }

    pub fn values(&self, workspace: &Workspace, accounts: &[AccountId]) -> Values {
        let (graph, nodes) = (workspace.digraph(), workspace.nodes());
        Values::measure(workspace.monitor, Self::catalogue(), accounts, |account, row| {
            self.measure(graph, nodes.of(account).expect("an active account"), row)
        })
    }

    fn measure(&self, graph: &Digraph, node: u32, out: &mut impl Sink) {
        let sides = [graph.predecessors(node), graph.successors(node)];
        for label in [Label::Phishing, Label::Benign] {
            let (name, is_own) = (label.name(), self.labels[node as usize] == Some(label));
            for (side, others) in ["payer", "payee"].into_iter().zip(sides) {
                let ordinary = || others.iter().filter(|&&other| !is_hub(graph, other));
                let labelled = ordinary().filter(|&&other| self.labels[other as usize] == Some(label)).count() as f64;
                let [paid, paid_by] = [0, 1].map(|way| {
                    let own = |other: &u32| u32::from(is_own && sides[way].binary_search(other).is_ok());
                    ordinary().filter(|&other| self.touches[*other as usize][label as usize][way] > own(other)).count()
                        as f64
                });
                for (relation, count, words) in [
                    ("is", labelled, "are"),
                    ("paid", paid, "also paid other"),
                    ("paid_by", paid_by, "were paid by other"),
                ] {
                    out.group(
                        Topic::Nearness,
                        format_args!("{side}_{relation}_{name}_"),
                        format_args!("its {side}s that {words} accounts labelled {name}"),
                    );
                    out.put("count", Count, "the number of {}", count);
                    out.put("share", Share, "the share of {}", count / others.len() as f64);
                }
            }
        }
    }
}
