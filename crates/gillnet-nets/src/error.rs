/// Why a network could not be trained, read or applied.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("node {node} is not in a graph of {nodes} nodes")]
    NoSuchNode { node: u32, nodes: usize },
    #[error("the link from node {from} to node {to} {fault}")]
    Link { from: u32, to: u32, fault: &'static str },
    #[error("{values} input values do not make whole rows of {width}")]
    RaggedInputs { values: usize, width: usize },
    #[error("input {column} of node {node} is not a finite number")]
    InputNotFinite { node: usize, column: usize },
    #[error("there are inputs for {rows} nodes, and the graph has {nodes}")]
    InputRows { rows: usize, nodes: usize },
    #[error("the network reads {expected} inputs a node, and was given {found}")]
    InputWidth { expected: usize, found: usize },
    #[error("{name} must be {requirement}")]
    Setting { name: &'static str, requirement: &'static str },
    #[error("training needs examples of both classes")]
    OneClass,
    #[error("the network's numbers overflowed: scale the inputs, or train at a lower rate")]
    Overflow,
    #[error("not a saved network: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("the saved network's weights {0:?} are missing, damaged or not of its architecture")]
    Weights(String),
    #[error(transparent)]
    Tensor(#[from] candle_core::Error),
}
