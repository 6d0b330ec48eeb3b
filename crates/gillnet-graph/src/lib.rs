//! Sparse graphs whose nodes are the numbers `0..n`, built from lists of [`Event`]s.
//!
//! - A [`Digraph`] says who paid whom. It gives [`components`], [`assortativity`], [`pagerank`], and betweenness
//!   and closeness as [`path_centralities`].
//! - A [`WeightedGraph`] says how much and how lately, in either direction. It gives [`sample_neighbourhoods`],
//!   the biased walks of a [`Walker`], and through [`embed`] an [`Embedding`], which can be saved and can
//!   [fold in](Embedding::fold_in) the new nodes of a later graph.
//!
//! No result depends on the order of the events. Only [`embed`] depends on the number of threads in rayon's pool.
//!
//! ```
//! use gillnet_graph::{Accuracy, Digraph, EmbeddingSettings, Event, PathSettings, WeightedGraph};
//!
//! let events = [(0, 1), (1, 2)].map(|(from, to)| Event { from, to, amount: 1.0, time: 0 });
//! let paths = gillnet_graph::path_centralities(&Digraph::new(3, events), &PathSettings::default(), &|_, _| ());
//! assert_eq!((paths.betweenness, paths.accuracy), (vec![0.0, 1.0, 0.0], Accuracy::Exact));
//!
//! let embedding = gillnet_graph::embed(&WeightedGraph::new(3, events), &EmbeddingSettings::default(), &|_, _| ())?;
//! assert_eq!(embedding.vector(2).len(), 256);
//! # Ok::<(), gillnet_graph::EmbeddingError>(())
//! ```

mod centrality;
mod components;
mod digraph;
mod embedding;
mod prefetch;
mod progress;
mod random;
mod rows;
mod sample;
mod walk;
mod weighted;

pub use centrality::{Accuracy, PathCentralities, PathSettings, assortativity, pagerank, path_centralities};
pub use components::{Components, components};
pub use digraph::Digraph;
pub use embedding::{Embedding, EmbeddingError, EmbeddingSettings, Folded, embed};
pub use progress::Progress;
pub use sample::{SampleSettings, sample_neighbourhoods};
pub use walk::{Bias, Walker};
pub use weighted::{Link, WeightedGraph};

/// Something that passed from one node to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub from: u32,
    pub to: u32,
    /// A negative or NaN amount counts as 0.
    pub amount: f64,
    pub time: u32,
}
