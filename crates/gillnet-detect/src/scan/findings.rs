//! The rules' findings as a verdict shows them.

use std::cmp::Reverse;

use gillnet_features::words::counted;
use gillnet_ledger::Address;
use gillnet_rules::{Role, Rule};
use hashbrown::HashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::reasons::Subject;
use super::{Evidence, Judge};

const MOST_FINDINGS: usize = 10;
const MOST_REASONS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Finding {
    pub rule: Rule,
    pub role: Role,
    pub reason: String,
    /// Whether assets were lost.
    pub loss: bool,
    pub imitation: Option<Imitation>,
}

/// An address made to pass for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Imitation {
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub lookalike: Address,
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub imitated: Address,
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub victim: Address,
}

impl Judge {
    /// The gravest findings about the subject, which also go into its reasons and evidence.
    pub(super) fn tell_findings(
        &self,
        subject: &Subject,
        reasons: &mut Vec<String>,
        evidence: &mut Option<Evidence>,
    ) -> Vec<Finding> {
        if subject.standing.by_rules == <_>::default() {
            return Vec::new();
        }
        let mut found: Vec<_> = self.rules.findings(subject.address).collect();
        found.sort_by_key(|finding| Reverse((finding.role, finding.loss)));
        let evidence = evidence.get_or_insert_default();
        evidence.cite_as_proof(&self.ledger, found.iter().flat_map(|finding| finding.rows.iter().copied()));
        // An attack that is repeated adds evidence, but nothing new to say.
        let mut said = HashSet::new();
        found.retain(|&finding| said.insert(&finding.reason));
        reasons.extend(found.iter().take(MOST_REASONS).map(|finding| finding.reason.clone()));
        if found.len() > MOST_REASONS {
            reasons.push(format!("the rules made {} about it", counted(found.len() - MOST_REASONS, "more finding")));
        }
        found.truncate(MOST_FINDINGS);
        evidence.cite_approvals(&self.ledger, found.iter().flat_map(|finding| finding.approvals.iter().copied()));
        let shown = |finding: &gillnet_rules::Finding| Finding {
            rule: finding.rule,
            role: finding.role,
            reason: finding.reason.clone(),
            loss: finding.loss,
            imitation: finding.imitation.map(|of| Imitation {
                lookalike: of.lookalike,
                imitated: of.imitated,
                victim: of.victim,
            }),
        };
        found.into_iter().map(shown).collect()
    }
}
