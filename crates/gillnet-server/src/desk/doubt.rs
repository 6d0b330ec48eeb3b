//! When the model's `low` from one source is no all-clear for the server.

use gillnet_detect::scan::{Basis, Brief, Judge, Risk, Verdict};
use gillnet_ledger::Address;

use super::Desk;

/// The reason that a verdict gives in place of the all-clear.
#[derive(Clone, Copy)]
pub(super) struct Doubt(&'static str);

impl Desk {
    pub(super) fn doubt(
        &self,
        judge: &Judge,
        address: Address,
        brief: Brief,
        on_several_chains: bool,
    ) -> Option<Doubt> {
        if (brief.risk, brief.basis) != (Risk::Low, Some(Basis::Model)) {
            None
        } else if on_several_chains {
            Some(Doubt("it looks benign on one chain, but it also has transfers on another"))
        } else {
            let can_be_filled_in = self.lookups.is_some() && judge.ledger().is_growing() && !judge.is_new(address);
            can_be_filled_in.then_some(Doubt("it looks benign in the followed blocks, but its past is not in them"))
        }
    }
}

impl Doubt {
    pub(super) fn brief(self, brief: Brief) -> Brief {
        Brief { risk: Risk::Unknown, basis: None, ..brief }
    }

    pub(super) fn verdict(self, mut verdict: Verdict) -> Verdict {
        verdict.reasons.insert(0, self.0.into());
        Verdict { risk: Risk::Unknown, basis: None, false_positive_rate: None, ..verdict }
    }
}
