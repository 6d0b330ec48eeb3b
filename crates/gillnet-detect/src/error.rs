//! What can go wrong, with what to do about it.

use gillnet_features::FeatureSet;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "none of the {0} labelled addresses has a successful ETH transfer in the input\n  hint: check that the labels belong to these transactions"
    )]
    NoLabelMatches(usize),
    #[error(
        "{what} has {phishing} phishing and {benign} benign accounts, and needs at least {needed} of each\n  hint: {hint}"
    )]
    TooFewExamples { what: String, phishing: usize, benign: usize, needed: usize, hint: &'static str },
    #[error("{reader} cannot read the feature set {set}\n  hint: leave it out of --set")]
    WrongSet { reader: String, set: FeatureSet },
    #[error(
        "a model of method {0} reads a whole graph, so it cannot follow a chain\n  hint: use the built-in model, or train one of method history"
    )]
    NeedsGraph(crate::Method),
    #[error("method {0} has no boosted trees\n  hint: those of history, context and rntn can be exported")]
    NoTrees(crate::Method),
    #[error("no transfer lies between --since and --as-of")]
    EmptyWindow,
    #[error("this is not a Gillnet model\n  hint: `gillnet train` makes one")]
    NotAModel,
    #[error("the model has format version {0}, which is newer than this program\n  hint: upgrade Gillnet")]
    NewerModel(u32),
    #[error("the model reads the feature {0:?}, which this program does not know\n  hint: upgrade Gillnet")]
    UnknownFeature(String),
    #[error("the model is truncated or damaged: {0}\n  hint: copy it again, or train it again")]
    DamagedModel(String),
    #[error(transparent)]
    Learn(#[from] gillnet_learn::Error),
    #[error(transparent)]
    Embedding(#[from] gillnet_graph::EmbeddingError),
    #[error(transparent)]
    Network(#[from] gillnet_nets::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::DamagedModel(cause.to_string())
    }
}
