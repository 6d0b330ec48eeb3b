//! Feature set `context`: what an account's payers and payees are like, and how money flows two hops around it.
//!
//! [`Known`] adds how near it is to labelled accounts. Nothing here reads a date, a block or a gas price.

mod flow;
mod known;
mod peers;

use std::sync::LazyLock;

use gillnet_graph::Digraph;
use gillnet_ledger::AccountId;
pub use known::Known;
use rayon::prelude::*;

use crate::sink::{Catalogue, Sink};
use crate::{Activity, Feature, Topic, Values, Workspace};

/// An account with more neighbours than this is treated as an exchange: having it in common means nothing.
pub const HUB_NEIGHBOURS: usize = 200;

fn is_hub(graph: &Digraph, node: u32) -> bool {
    graph.predecessors(node).len() + graph.successors(node).len() > HUB_NEIGHBOURS
}

/// Every feature of the set with its topic, in order.
pub fn catalogue() -> &'static [(Feature, Topic)] {
    static CATALOGUE: LazyLock<Vec<(Feature, Topic)>> = LazyLock::new(|| {
        let mut catalogue = Catalogue::default();
        Neighbourhoods { profiles: vec![Default::default()] }.measure(
            &Digraph::new(1, []),
            0,
            &Default::default(),
            &mut catalogue,
        );
        catalogue.features
    });
    &CATALOGUE
}

/// Each node's own statistics, as its neighbours see them.
pub struct Neighbourhoods {
    profiles: Vec<peers::Profile>,
}

impl Neighbourhoods {
    pub(crate) fn new(workspace: &Workspace) -> Self {
        let (ledger, graph) = (workspace.ledger, workspace.digraph());
        let profile = |(node, &account)| peers::profile(graph, node as u32, &Activity::of(ledger, account));
        Self { profiles: workspace.active_accounts().par_iter().enumerate().map(profile).collect() }
    }

    pub(crate) fn values(&self, workspace: &Workspace, accounts: &[AccountId]) -> Values {
        let (ledger, graph, nodes) = (workspace.ledger, workspace.digraph(), workspace.nodes());
        Values::measure(catalogue(), accounts, |account, row| {
            let node = nodes.of(account).expect("an active account");
            self.measure(graph, node, &peers::ties(ledger, nodes, graph, account), row);
        })
    }

    fn measure(&self, graph: &Digraph, node: u32, [payers, payees]: &[Vec<peers::Tie>; 2], out: &mut impl Sink) {
        peers::summarise(&self.profiles, payers, (Topic::PayersConduct, "payer", "its payers"), out);
        peers::summarise(&self.profiles, payees, (Topic::PayeesConduct, "payee", "its payees"), out);
        peers::own(&self.profiles[node as usize], out);
        flow::measure(graph, node, out);
    }
}
