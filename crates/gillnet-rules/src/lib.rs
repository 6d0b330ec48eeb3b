//! Rules that find address poisoning, counterfeit tokens, drainers and sweepers.
//!
//! [`Rules`] reads a ledger in chain order, whole or block by block, and makes the same [`Finding`]s either way.

mod drainer;
mod finding;
mod forgery;
mod lookback;
mod movement;
mod poisoning;
mod rules;
mod sweeper;
mod tokens;
mod transaction;

use std::sync::Arc;

pub use finding::{Finding, Imitation, Role, Rule, Summary};
use gillnet_ledger::Address;
pub use poisoning::{Warning, imitated_by};
use rules::Detector;
pub use rules::Rules;
pub use tokens::{Major, Tokens};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub tokens: Arc<Tokens>,
    /// A payer and a recipient, to ask [`imitated_by`] of a whole ledger.
    pub payment: Option<(Address, Address)>,
}

impl Settings {
    fn detectors(&self) -> Vec<Box<dyn Detector>> {
        let tokens = || Arc::clone(&self.tokens);
        let mut detectors: Vec<Box<dyn Detector>> = vec![
            Box::new(poisoning::Poisoning::new(tokens())),
            Box::new(forgery::Forgery::new(tokens())),
            Box::new(drainer::Drainers::new(tokens())),
            Box::new(sweeper::Sweepers::new(tokens())),
        ];
        if let Some((payer, recipient)) = self.payment {
            detectors.push(Box::new(poisoning::Payment { tokens: tokens(), payer, recipient }));
        }
        detectors
    }
}
