//! Methods, models, verdicts and experiments.
//!
//! [`Model::train`] fits a [`Method`] to [`Example`]s and sets its risk tiers; [`Model::built_in`] needs no training.
//! [`scan::scan`] turns a model's scores and the user's lists into verdicts. [`evaluate`] and [`study`] measure methods.

mod error;
pub mod evaluate;
mod examples;
mod history;
mod matching;
mod method;
mod model;
pub mod scan;
mod scorer;
pub mod study;

pub use error::Error;
pub use examples::{Example, Unlabelled, labelled_examples, training_examples};
pub use history::Dataset;
pub use matching::Likeness;
pub use method::{Method, Scaling, Settings};
pub use model::{Card, Model, Population, Tier, Tiers};
