//! Measures of each node's place in a directed graph.

mod assortativity;
mod pagerank;
mod paths;
mod plan;
mod search;
mod trees;

pub use assortativity::assortativity;
pub use pagerank::pagerank;
pub use paths::{Accuracy, PathCentralities, PathSettings, path_centralities};
