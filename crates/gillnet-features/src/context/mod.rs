//! Feature set `context`: what an account's payers and payees are like, and how money flows two hops around it.
//!
//! [`Known`] adds how near it is to labelled accounts. Nothing here reads a date, a block or a gas price.

mod ages;
mod flow;
mod known;
mod peers;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use ages::Ages;
use gillnet_graph::Digraph;
use gillnet_ledger::{AccountId, Time};
pub use known::Known;
use rayon::prelude::*;

use crate::sink::{Catalogue, Sink};
use crate::{Activity, Feature, Topic, Values, Workspace};

/// An account with more neighbours than this is treated as an exchange: having it in common means nothing.
pub const HUB_NEIGHBOURS: usize = 200;

/// An account with more rows than this is measured once, though training asks for it in every fold.
const COSTLY_ROWS: usize = 500;

fn is_hub(graph: &Digraph, node: u32) -> bool {
    graph.predecessors(node).len() + graph.successors(node).len() > HUB_NEIGHBOURS
}

/// Every feature of the set with its topic, in order.
pub fn catalogue() -> &'static [(Feature, Topic)] {
    static CATALOGUE: LazyLock<Vec<(Feature, Topic)>> = LazyLock::new(|| {
        let mut catalogue = Catalogue::default();
        Neighbourhoods { profiles: vec![Default::default()], lives: Vec::new(), costly: Mutex::default() }.measure(
            &Digraph::new(1, []),
            0,
            &Default::default(),
            &Ages::default(),
            &mut catalogue,
        );
        catalogue.features
    });
    &CATALOGUE
}

/// Each node's own statistics, as its neighbours see them.
pub struct Neighbourhoods {
    profiles: Vec<peers::Profile>,
    /// The first and last transfer of each node that is not a hub.
    lives: Vec<Option<[Time; 2]>>,
    costly: Mutex<HashMap<AccountId, Vec<f32>>>,
}

impl Neighbourhoods {
    pub(crate) fn new(workspace: &Workspace) -> Self {
        let (ledger, graph) = (workspace.ledger, workspace.digraph());
        let describe = |(node, &account)| {
            let (node, own) = (node as u32, Activity::of(ledger, account));
            (peers::profile(graph, node, &own), (!is_hub(graph, node)).then_some([own.first, own.last]))
        };
        let (profiles, lives) = workspace.active_accounts().par_iter().enumerate().map(describe).unzip();
        Self { profiles, lives, costly: Mutex::default() }
    }

    pub(crate) fn values(&self, workspace: &Workspace, accounts: &[AccountId]) -> Values {
        let (ledger, graph, nodes) = (workspace.ledger, workspace.digraph(), workspace.nodes());
        Values::measure(workspace.monitor, catalogue(), accounts, |account, row| {
            let (is_costly, start) = (ledger.history(account).len() > COSTLY_ROWS, row.len());
            if is_costly && let Some(measured) = self.costly.lock().unwrap().get(&account) {
                return row.extend_from_slice(measured);
            }
            let node = nodes.of(account).expect("an active account");
            let ages = Ages::of(ledger, account, |other| self.lives[nodes.of(other)? as usize]);
            self.measure(graph, node, &peers::ties(ledger, nodes, graph, account), &ages, row);
            if is_costly {
                self.costly.lock().unwrap().insert(account, row[start..].to_vec());
            }
        })
    }

    fn measure(
        &self,
        graph: &Digraph,
        node: u32,
        [payers, payees]: &[Vec<peers::Tie>; 2],
        ages: &Ages,
        out: &mut impl Sink,
    ) {
        peers::summarise(&self.profiles, payers, (Topic::PayersConduct, "payer", "its payers"), out);
        peers::summarise(&self.profiles, payees, (Topic::PayeesConduct, "payee", "its payees"), out);
        peers::own(&self.profiles[node as usize], out);
        flow::measure(graph, node, out);
        ages.measure(out);
    }
}
