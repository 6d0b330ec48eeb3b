//! A ledger with what has been computed from it, so that folds, methods and studies share the work.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use gillnet_graph::{Digraph, EmbeddingError, EmbeddingSettings, Event, WeightedGraph};
use gillnet_ledger::{AccountId, Ledger, Row, eth};
use hashbrown::HashMap;

use crate::context::Neighbourhoods;
use crate::structure::Structure;
use crate::{AccountEmbedding, FeatureSet, Monitor, Values, behaviour, explicit, history, implicit};

const NO_NODE: u32 = u32::MAX;

pub struct Workspace<'a> {
    pub ledger: &'a Ledger,
    pub monitor: &'a Monitor,
    /// Stands in for the rows of the accounts that it holds.
    pub latest: Option<&'a HashMap<AccountId, history::Latest>>,
    nodes: OnceCell<Nodes>,
    digraph: OnceCell<Digraph>,
    weighted: OnceCell<WeightedGraph>,
    structure: OnceCell<Structure>,
    neighbourhoods: OnceCell<Neighbourhoods>,
    /// Only the latest is kept: at full size there is room for no more.
    embedding: RefCell<Option<(EmbeddingSettings, Arc<AccountEmbedding>)>>,
}

/// The accounts with a successful ETH transfer, which are the nodes of every graph.
pub(crate) struct Nodes {
    pub(crate) accounts: Vec<AccountId>,
    of_account: Vec<u32>,
}

impl Nodes {
    pub(crate) fn of(&self, account: AccountId) -> Option<u32> {
        Some(self.of_account[account.index()]).filter(|&node| node != NO_NODE)
    }
}

impl<'a> Workspace<'a> {
    pub fn new(ledger: &'a Ledger, monitor: &'a Monitor) -> Self {
        Self {
            ledger,
            monitor,
            latest: None,
            nodes: OnceCell::new(),
            digraph: OnceCell::new(),
            weighted: OnceCell::new(),
            structure: OnceCell::new(),
            neighbourhoods: OnceCell::new(),
            embedding: RefCell::new(None),
        }
    }

    pub(crate) fn nodes(&self) -> &Nodes {
        self.nodes.get_or_init(|| {
            let (columns, mut of_account) = (self.ledger.columns(), vec![NO_NODE; self.ledger.addresses().len()]);
            for row in self.eth_rows() {
                of_account[columns.from[row].index()] = 0;
                of_account[columns.to[row].index()] = 0;
            }
            let accounts: Vec<AccountId> =
                self.ledger.accounts().filter(|account| of_account[account.index()] == 0).collect();
            accounts.iter().zip(0..).for_each(|(account, node)| of_account[account.index()] = node);
            Nodes { accounts, of_account }
        })
    }

    /// The accounts with a successful ETH transfer, in node order.
    pub fn active_accounts(&self) -> &[AccountId] {
        &self.nodes().accounts
    }

    pub fn node(&self, account: AccountId) -> Option<u32> {
        self.nodes().of(account)
    }

    fn eth_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.ledger.len()).filter(|&row| self.ledger.is_eth_transfer(row as Row))
    }

    /// The successful ETH transfers, between nodes.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        let (columns, node) = (self.ledger.columns(), &self.nodes().of_account);
        self.eth_rows().map(|row| Event {
            from: node[columns.from[row].index()],
            to: node[columns.to[row].index()],
            amount: eth(columns.wei[row]),
            time: columns.time[row],
        })
    }

    pub fn digraph(&self) -> &Digraph {
        self.digraph
            .get_or_init(|| self.monitor.stage("graph", |_| Digraph::new(self.active_accounts().len(), self.events())))
    }

    pub fn weighted(&self) -> &WeightedGraph {
        self.weighted.get_or_init(|| {
            self.monitor.stage("graph", |_| WeightedGraph::new(self.active_accounts().len(), self.events()))
        })
    }

    pub fn neighbourhoods(&self) -> &Neighbourhoods {
        self.neighbourhoods.get_or_init(|| self.monitor.stage("context", |_| Neighbourhoods::new(self)))
    }

    /// An embedding trained on this ledger.
    pub fn embedding(&self, settings: &EmbeddingSettings) -> Result<Arc<AccountEmbedding>, EmbeddingError> {
        let kept = self.embedding.take().filter(|(trained_with, _)| trained_with == settings);
        let embedding = match kept {
            Some((_, embedding)) => embedding,
            None => Arc::new(AccountEmbedding::train(self, settings)?),
        };
        self.embedding.replace(Some((settings.clone(), Arc::clone(&embedding))));
        Ok(embedding)
    }

    pub fn forget_embedding(&self) {
        self.embedding.take();
    }

    /// The values of a set for [active accounts](Self::active_accounts).
    ///
    /// # Panics
    /// For [`FeatureSet::Embedding`]: its values belong to one training run, so they come from an [`AccountEmbedding`].
    pub fn values(&self, set: FeatureSet, accounts: &[AccountId]) -> Values {
        let ledger = self.ledger;
        if matches!(set, FeatureSet::Explicit | FeatureSet::Implicit) && ledger.columns().gas_used.is_empty() {
            self.monitor.note("the input does not say how much gas was used, so those columns are missing values");
        }
        self.monitor.stage(&set.to_string(), |_| match set {
            FeatureSet::Behaviour => behaviour::values(ledger, accounts),
            FeatureSet::Structure => self.structure.get_or_init(|| Structure::new(self)).values(self.nodes(), accounts),
            FeatureSet::Explicit => explicit::values(ledger, accounts),
            FeatureSet::Implicit => implicit::values(ledger, accounts),
            FeatureSet::History => history::values(ledger, accounts, self.monitor),
            FeatureSet::Context => self.neighbourhoods().values(self, accounts),
            FeatureSet::Embedding => panic!("embedding values come from an AccountEmbedding"),
        })
    }
}

/// An account's successful ETH transfers, oldest first, as positions in the columns.
pub(crate) fn eth_history(ledger: &Ledger, account: AccountId) -> impl DoubleEndedIterator<Item = usize> {
    history::warm(ledger, ledger.history(account));
    ledger.history(account).iter().filter(|&&row| ledger.is_eth_transfer(row)).map(|&row| row as usize)
}
