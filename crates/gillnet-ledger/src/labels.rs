//! Which addresses are known to be phishing, and which benign.

use std::collections::BTreeMap;

use crate::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    Benign,
    Phishing,
}

impl Label {
    pub fn name(self) -> &'static str {
        match self {
            Self::Benign => "benign",
            Self::Phishing => "phishing",
        }
    }
}

/// Ordered by address, so that nothing depends on the order of a label file.
pub type Labels = BTreeMap<Address, Label>;
