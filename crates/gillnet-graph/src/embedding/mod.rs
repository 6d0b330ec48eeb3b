//! Node vectors from skip-gram with negative sampling over biased walks.
//!
//! A `Corpus` streams walks. A `Trainer` merges each into a `Batch`, and `step` applies that to the `Model` with the
//! matrix products of `kernel`. `train` does so for a whole graph, and `fold` for new nodes beside stored ones.

mod batch;
mod corpus;
mod fold;
mod kernel;
mod model;
mod noise;
mod row;
mod select;
mod settings;
mod shards;
mod step;
mod stored;
#[cfg(test)]
mod tests;
mod train;
mod trainer;

pub use fold::Folded;
pub use settings::EmbeddingSettings;
pub use stored::Embedding;
pub use train::embed;

#[derive(Debug, thiserror::Error)]
pub enum EmbeddingError {
    #[error("the embedding's {name} must be {allowed}")]
    Setting { name: &'static str, allowed: &'static str },
    #[error("no memory for {nodes} vectors of {dimensions} dimensions")]
    Memory { nodes: usize, dimensions: usize, source: std::io::Error },
    #[error("the stored embedding's header is damaged")]
    Header(#[from] serde_json::Error),
    #[error("the stored embedding has {found} bytes of vectors, and its header calls for {expected}")]
    Length { found: usize, expected: u128 },
    #[error("the stored embedding holds a number that is out of range")]
    Value,
    #[error("the map to stored nodes must have an entry for each of {nodes} nodes, each below {stored}")]
    Map { nodes: usize, stored: usize },
}
