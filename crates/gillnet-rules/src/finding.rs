//! What a rule says about one address.

use gillnet_ledger::{Address, Row};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Sweeper,
    BatchPoisoning,
    Poisoning,
    CounterfeitToken,
    Drainer,
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// An attack was aimed at it, with no loss so far. Its risk and category stay as they are.
    Target,
    Victim,
    /// The evidence has an innocent reading, if an unlikely one: the risk is `medium`.
    Suspected,
    /// The risk is `high`.
    Accused,
}

/// An address made to pass for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imitation {
    pub lookalike: Address,
    pub imitated: Address,
    pub victim: Address,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// It need not be an account of the ledger: a token's contract often is not.
    pub subject: Address,
    pub rule: Rule,
    pub role: Role,
    /// A sentence about the subject.
    pub reason: String,
    /// Whether assets were lost, which puts the finding before the others of its role.
    pub loss: bool,
    /// The row that completed the evidence. The finding falls when its block does.
    pub trigger: Row,
    /// The evidence.
    pub rows: Vec<Row>,
    /// More evidence, as positions in the ledger's approvals.
    pub approvals: Vec<u32>,
    /// The rows that the attacker planted, which no score or account of losses may read.
    pub planted: Vec<Row>,
    pub imitation: Option<Imitation>,
    /// An account whose own rows alone make exactly this finding, if there is one.
    pub witness: Option<Address>,
    /// Whose conduct it rests on, besides a lookalike's.
    #[serde(skip)]
    pub culprits: Vec<Address>,
}

impl Finding {
    /// One that the latest of these rows completes.
    pub(crate) fn new(subject: Address, rule: Rule, role: Role, reason: String, rows: Vec<Row>) -> Self {
        Self {
            subject,
            rule,
            role,
            reason,
            loss: false,
            trigger: rows.iter().copied().max().unwrap_or_default(),
            rows,
            approvals: Vec::new(),
            planted: Vec::new(),
            imitation: None,
            witness: None,
            culprits: Vec::new(),
        }
    }
}

/// All findings about one address, in short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// The gravest that suspects or accuses it.
    pub charge: Option<(Role, Rule)>,
    pub victim: bool,
    pub target: bool,
}

impl Summary {
    pub(crate) fn with(self, finding: &Finding) -> Self {
        match finding.role {
            Role::Target => Self { target: true, ..self },
            Role::Victim => Self { victim: true, ..self },
            role => Self { charge: self.charge.max(Some((role, finding.rule))), ..self },
        }
    }
}
