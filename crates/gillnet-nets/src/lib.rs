//! Graph neural networks that sort the nodes of a graph into two classes.
//!
//! A [`Graph`] holds the [`Link`]s and [`Inputs`] holds one row of numbers a node. [`Network::fit`] trains the
//! [`Architecture`] that its [`Settings`] name on some labelled nodes. The [`Network`] then scores the nodes of that
//! graph or of any other, and goes to and from bytes. The same seed gives the same network on any number of threads.
//!
//! ```
//! use gillnet_nets::{Architecture, Graph, Inputs, Link, Network, Orientation, Settings};
//!
//! // Nodes 0 and 1 look alike, and only their neighbours tell them apart.
//! let links = vec![Link { from: 2, to: 0, features: [0.5; 3] }, Link { from: 3, to: 1, features: [0.5; 3] }];
//! let graph = Graph::new(4, links, Orientation::Undirected)?;
//! let inputs = Inputs::new(&[0.5, 0.5, 1.0, 0.0], 1)?;
//!
//! let settings = Settings::new(Architecture::GraphSage);
//! let fit = Network::fit(&graph, &inputs, &[(0, true), (1, false)], &settings, &|_done, _total| ())?;
//!
//! let network = Network::from_bytes(&fit.network.to_bytes())?;
//! let scores = network.predict(&graph, &inputs, &[0, 1])?;
//! assert!(scores[0] > 0.9 && scores[1] < 0.1);
//! # Ok::<(), gillnet_nets::Error>(())
//! ```

mod adam;
mod batches;
mod block;
mod egos;
mod error;
mod graph;
mod inputs;
mod models;
mod network;
mod ops;
mod predict;
mod settings;
#[cfg(test)]
mod tests;
mod train;
mod weights;

pub use error::Error;
pub use graph::{Graph, Link, Orientation};
pub use inputs::Inputs;
pub use network::{Fit, Network};
pub use settings::{Architecture, Settings};

type Random = rand_xoshiro::Xoshiro256PlusPlus;
