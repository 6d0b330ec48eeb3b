//! Finds what a header's columns mean, and which tool wrote it.

mod amount_name;
mod layout;
mod plan;
mod role;
mod shape;

pub(crate) use amount_name::is_coin;
pub(crate) use layout::{Layout, Shape, Trait};
pub(crate) use plan::{Dialect, Plan};
pub(crate) use role::Role;
pub(crate) use shape::Unrecognised;

/// A column's name without letter case, spaces or punctuation.
pub(crate) fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
