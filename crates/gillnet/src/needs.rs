//! The memory that each job takes beyond its ledger. The figures are floors, so no job that would fit is refused.

use gillnet_detect::{Method, Settings};
use gillnet_features::{FeatureSet, Workspace, context, history};
use gillnet_graph::EmbeddingSettings;
use gillnet_io::Need;

use crate::Error;

/// A graph's links and each node's statistics, for one node with a few links.
const GRAPH_BYTES: usize = 200;
/// The same with a network's layers.
const NETWORK_BYTES: usize = 500;
/// A verdict with one reason.
const VERDICT_BYTES: usize = 300;
/// A simulated account's balance, role and place in the pools.
const SIMULATED_BYTES: usize = 24;
const SMALLER_GRAPH: &str = "cut the graph with `gillnet sample` or --since, or lower --dimensions";

fn check(job: &str, accounts: usize, bytes_each: usize, remedy: &str) -> Result<(), Error> {
    Ok(Need { job, count: accounts as u64, things: "accounts", bytes_each: bytes_each as u64, remedy }.check()?)
}

/// Training keeps two vectors an account, of two bytes a number.
fn embedding_bytes(dimensions: usize) -> usize {
    GRAPH_BYTES + 4 * dimensions
}

pub(crate) fn features(
    workspace: &Workspace,
    rows: usize,
    sets: &[FeatureSet],
    settings: &Settings,
) -> Result<(), Error> {
    let dimensions = settings.embedding(EmbeddingSettings::default()).dimensions;
    let row_bytes = |set: &FeatureSet| match set {
        FeatureSet::History => 4 * history::catalogue().len(),
        FeatureSet::Context => 4 * context::catalogue().len(),
        FeatureSet::Embedding => 4 * dimensions,
        _ => 64,
    };
    let job = "computing these features";
    if sets.contains(&FeatureSet::Embedding) {
        check(job, workspace.active_accounts().len(), embedding_bytes(dimensions), SMALLER_GRAPH)?;
    }
    check(job, rows, sets.iter().map(row_bytes).sum(), "choose accounts with --accounts, or one set at a time")
}

pub(crate) fn training(workspace: &Workspace, methods: &[Method], settings: &Settings) -> Result<(), Error> {
    methods.iter().try_for_each(|&method| {
        let bytes_each = match method {
            Method::History => 0,
            Method::Context => GRAPH_BYTES,
            Method::Rntn if settings.sets.as_ref().is_some_and(|sets| !sets.contains(&FeatureSet::Embedding)) => 0,
            Method::Rntn => embedding_bytes(settings.embedding(EmbeddingSettings::default()).dimensions),
            Method::Trans2vec => embedding_bytes(settings.dimensions.unwrap_or(0)),
            _ => NETWORK_BYTES,
        };
        check(&format!("method {method}"), workspace.active_accounts().len(), bytes_each, SMALLER_GRAPH)
    })
}

pub(crate) fn every_verdict(accounts: usize) -> Result<(), Error> {
    check("listing every account", accounts, VERDICT_BYTES, "leave out --all")
}

pub(crate) fn simulation(accounts: u64) -> Result<(), Error> {
    check("simulating", accounts as usize, SIMULATED_BYTES, "lower --accounts")
}
