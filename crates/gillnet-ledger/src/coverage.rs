//! How much of each account's life a ledger holds.

use serde::Serialize;
use utoipa::ToSchema;

/// Ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    /// Seen only as the counterparty of other accounts.
    Glimpse,
    /// Its history stops at a row cap.
    CutOff,
    /// All of its transfers within some span of time.
    Window,
    Whole,
}

impl Coverage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Glimpse => "glimpse",
            Self::CutOff => "cut-off",
            Self::Window => "window",
            Self::Whole => "whole",
        }
    }
}

/// Why the ledger believes its coverage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CoverageSource {
    /// A bare file of many accounts: each counts as a window, unless its nonces show gaps.
    #[default]
    Assumed,
    /// The input is one or more exports of single accounts, or a file that records whom it covers.
    Owners,
    /// The user named the covered accounts.
    Named,
}

/// One account's coverage, and how firm it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub coverage: Coverage,
    /// The input shows it, so naming accounts does not change it. Otherwise it is an assumption about a bare file.
    pub shown: bool,
}

impl Claim {
    pub const fn shown(coverage: Coverage) -> Self {
        Self { coverage, shown: true }
    }

    pub const fn assumed(coverage: Coverage) -> Self {
        Self { coverage, shown: false }
    }
}
