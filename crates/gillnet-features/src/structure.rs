//! Feature set `structure`: R-NTN's 14 features of an account's place in the graph (eq. 10 to 16).

use gillnet_graph::{Accuracy, Components, PathCentralities, PathSettings};
use gillnet_ledger::AccountId;

use crate::Unit::{Count, Number, Share};
use crate::feature::Definition;
use crate::moments::Moments;
use crate::workspace::Nodes;
use crate::{Values, Workspace};

const FEATURES: [Definition<Place>; 14] = [
    ("component_degree_in_mean", Number, "mean transfers received in its component", |at| at.degrees[0].mean()),
    ("component_degree_in_std", Number, "deviation of transfers received in its component", |at| {
        at.degrees[0].deviation()
    }),
    ("component_degree_in_max", Count, "most transfers received in its component", |at| at.degrees[0].most()),
    ("component_degree_out_mean", Number, "mean transfers sent in its component", |at| at.degrees[1].mean()),
    ("component_degree_out_std", Number, "deviation of transfers sent in its component", |at| {
        at.degrees[1].deviation()
    }),
    ("component_degree_out_max", Count, "most transfers sent in its component", |at| at.degrees[1].most()),
    ("component_degree_mean", Number, "mean transfers in its component", |at| at.degrees[2].mean()),
    ("component_degree_std", Number, "deviation of transfers in its component", |at| at.degrees[2].deviation()),
    ("component_degree_max", Count, "most transfers in its component", |at| at.degrees[2].most()),
    ("density", Share, "density of links in its component", |at| 2.0 * at.links / (at.size * (at.size + 1.0))),
    ("assortativity", Number, "likeness of its number of neighbours to theirs", |at| at.assortativity),
    ("betweenness", Number, "shortest paths that pass through it", |at| at.betweenness),
    ("closeness", Share, "nearness to the accounts whose payments can reach it", |at| at.closeness),
    ("pagerank", Share, "PageRank", |at| at.pagerank),
];

struct Place {
    /// In, out and both, over its component.
    degrees: [Moments; 3],
    size: f64,
    links: f64,
    assortativity: f64,
    betweenness: f64,
    closeness: f64,
    pagerank: f64,
}

pub(crate) struct Structure {
    components: Components,
    degrees: Vec<[Moments; 3]>,
    assortativity: Vec<f64>,
    paths: PathCentralities,
    pagerank: Vec<f64>,
}

impl Structure {
    pub(crate) fn new(workspace: &Workspace) -> Self {
        let graph = workspace.digraph();
        let components = gillnet_graph::components(graph);
        let mut transfers = vec![[0u32; 2]; graph.node_count()];
        for event in workspace.events() {
            transfers[event.to as usize][0] += 1;
            transfers[event.from as usize][1] += 1;
        }
        let mut degrees = vec![[Moments::default(); 3]; components.nodes.len()];
        for (own, &component) in transfers.iter().zip(&components.of_node) {
            let [received, sent] = own.map(u64::from);
            degrees[component as usize]
                .iter_mut()
                .zip([received, sent, received + sent])
                .for_each(|(moments, degree)| moments.add(degree));
        }
        // The sample of sources keeps one seed, so that a saved model meets the values that it was trained on.
        let (paths, pagerank) = workspace.monitor.stage("centralities", |progress| {
            (
                gillnet_graph::path_centralities(graph, &PathSettings::default(), progress),
                gillnet_graph::pagerank(graph),
            )
        });
        workspace.monitor.note(match paths.accuracy {
            Accuracy::Exact => "betweenness and closeness are exact".into(),
            Accuracy::Sampled { searches, of } => {
                format!("betweenness and closeness are sampled, from {searches} of {of} searches")
            }
        });
        Self { components, degrees, assortativity: gillnet_graph::assortativity(graph), paths, pagerank }
    }

    pub(crate) fn values(&self, nodes: &Nodes, accounts: &[AccountId]) -> Values {
        Values::compute(accounts, &FEATURES, |account| {
            let node = nodes.of(account).expect("an active account") as usize;
            let component = self.components.of_node[node] as usize;
            Place {
                degrees: self.degrees[component],
                size: self.components.nodes[component] as f64,
                links: self.components.links[component] as f64,
                assortativity: self.assortativity[node],
                betweenness: self.paths.betweenness[node],
                closeness: self.paths.closeness[node],
                pagerank: self.pagerank[node],
            }
        })
    }
}
