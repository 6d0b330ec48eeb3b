//! Flags that several commands share, and what they resolve to.

mod blocks;
mod experiment;
mod follow;
mod global;
mod input;
mod judge;
mod method;
mod services;

use std::str::FromStr;

pub(crate) use blocks::BlockRange;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub(crate) use experiment::{Experiment, ExperimentFlags};
pub(crate) use follow::{FollowFlags, opened};
pub(crate) use global::GlobalFlags;
pub(crate) use input::{Inputs, LabelFlags, ReadFlags, read_accounts, read_labels};
pub(crate) use judge::{JudgeFlags, read_model, risk};
pub(crate) use method::{EmbeddingFlags, MethodFlags, PlanFlags};
pub(crate) use services::{ExplorerFlags, NodeFlags};
use strum::VariantNames;

/// Parses a library's enum, and lets `--help` and errors list its names.
pub(crate) fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// In the order given, each once.
pub(crate) fn distinct<T: Copy + PartialEq>(items: &[T]) -> Vec<T> {
    items.iter().enumerate().filter(|&(at, item)| !items[..at].contains(item)).map(|(_, item)| *item).collect()
}
