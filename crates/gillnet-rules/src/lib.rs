//! Rules that find address poisoning, counterfeit tokens, drainers and sweepers.
//!
//! [`Rules`] reads a ledger in chain order, whole or block by block, and makes the same [`Finding`]s either way.

mod finding;
mod rules;

pub use finding::{Finding, Imitation, Role, Rule, Summary};
use rules::Detector;
pub use rules::Rules;

#[derive(Clone, Debug, Default)]
pub struct Settings {}

impl Settings {
    fn detectors(&self) -> Vec<Box<dyn Detector>> {
        vec![]
    }
}
