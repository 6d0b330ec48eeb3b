//! Feature set `embedding`: vectors from biased walks and skip-gram (R-NTN's eq. 17 to 20), keyed by address.

use gillnet_graph::{Embedding, EmbeddingError, EmbeddingSettings, Folded};
use gillnet_ledger::{AccountId, Address};

use crate::{Feature, Numbers, Unit, Values, Workspace};

/// One training run's vectors. Those of another run are in another space and must never be mixed with them.
pub struct AccountEmbedding {
    /// In ascending order, one for each of the embedding's nodes.
    addresses: Vec<Address>,
    embedding: Embedding,
}

impl AccountEmbedding {
    pub(crate) fn train(workspace: &Workspace, settings: &EmbeddingSettings) -> Result<Self, EmbeddingError> {
        let graph = workspace.weighted();
        let embedding =
            workspace.monitor.stage("embedding", |progress| gillnet_graph::embed(graph, settings, progress))?;
        let addresses = workspace.active_accounts().iter().map(|&account| workspace.ledger.address(account)).collect();
        Ok(Self { addresses, embedding })
    }

    /// `None` unless there is one address for each vector, in ascending order.
    pub fn from_parts(addresses: Vec<Address>, embedding: Embedding) -> Option<Self> {
        (addresses.len() == embedding.node_count() && addresses.is_sorted()).then_some(Self { addresses, embedding })
    }

    pub fn parts(&self) -> (&[Address], &Embedding) {
        (&self.addresses, &self.embedding)
    }

    fn stored_nodes(&self, workspace: &Workspace) -> Vec<Option<u32>> {
        let find = |&account: &AccountId| {
            self.addresses.binary_search(&workspace.ledger.address(account)).ok().map(|at| at as u32)
        };
        workspace.active_accounts().iter().map(find).collect()
    }

    /// Whether the ledger's graph is near enough to the trained one: a quarter of each is in the other.
    pub fn resembles(&self, workspace: &Workspace) -> bool {
        let stored = self.stored_nodes(workspace);
        4 * stored.iter().flatten().count() >= stored.len().max(self.addresses.len())
    }

    /// Places a ledger's accounts in this space: known ones keep their vectors, and new ones are folded in.
    pub fn place<'a>(&'a self, workspace: &'a Workspace) -> Result<Placement<'a>, EmbeddingError> {
        let (stored, graph) = (self.stored_nodes(workspace), workspace.weighted());
        let folded = workspace.monitor.stage("fold-in", |progress| self.embedding.fold_in(graph, &stored, progress))?;
        Ok(Placement { folded, workspace, dimensions: self.embedding.dimensions() })
    }
}

pub struct Placement<'a> {
    folded: Folded<'a>,
    workspace: &'a Workspace<'a>,
    dimensions: usize,
}

impl Placement<'_> {
    /// Whether the account's vector rests on accounts of the training run. If not, it means nothing.
    pub fn is_anchored(&self, account: AccountId) -> bool {
        self.workspace.node(account).is_some_and(|node| self.folded.is_anchored(node))
    }

    pub fn values(&self, accounts: &[AccountId]) -> Values {
        let mut numbers = Vec::with_capacity(accounts.len() * self.dimensions);
        for &account in accounts {
            numbers.extend(self.folded.vector(self.workspace.node(account).expect("an active account")));
        }
        let feature =
            |index| Feature::new(format!("embedding_{index}"), Unit::Number, "a coordinate of its place in the graph");
        Values { features: (0..self.dimensions).map(feature).collect(), numbers: Numbers::Single(numbers) }
    }
}
