//! From a ledger to named columns, one module a [`FeatureSet`].
//!
//! A [`Workspace`] holds a ledger with the graphs and graph-wide features computed from it so far, and gives
//! [`Values`] for any accounts. Long stages report to a [`Monitor`].

mod behaviour;
pub mod context;
mod embedding;
mod explicit;
mod feature;
pub mod history;
mod implicit;
mod moments;
mod monitor;
mod sample;
mod set;
mod sink;
mod stats;
mod structure;
mod totals;
mod values;
pub mod words;
mod workspace;

pub use behaviour::Activity;
pub use embedding::{AccountEmbedding, Placement};
pub use feature::{Feature, Unit};
pub use monitor::{Monitor, Observer};
pub use sample::sample;
pub use set::FeatureSet;
pub use sink::Topic;
pub use totals::Totals;
pub use values::{Numbers, Values};
pub use workspace::Workspace;
