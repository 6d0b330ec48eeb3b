//! Alerts that the follower raised on a history filled in from the explorer. Its judge does not keep those rows, so
//! without these a verdict could clear an account that was just alerted on.

use gillnet_detect::scan::{Basis, Brief, Category, Risk, Verdict};
use gillnet_learn::metrics::Rate;
use gillnet_ledger::Address;
use gillnet_watch::{Event, EventKind, Handle};
use hashbrown::HashMap;
use serde::Deserialize;

/// Events read from the store at a time.
const STEP: usize = 1_000;

#[derive(Deserialize)]
struct Alert {
    #[serde(skip)]
    cursor: u64,
    history: String,
    risk: Risk,
    score: Option<f32>,
    category: Option<Category>,
    basis: Option<Basis>,
    reasons: Vec<String>,
    false_positive_rate: Option<Rate>,
}

/// Those that are neither retracted nor expired, each account's in the order raised.
#[derive(Default)]
pub(super) struct Filled(HashMap<Address, Vec<Alert>>);

impl Filled {
    pub(super) fn read(follower: &Handle) -> Result<Self, gillnet_watch::Error> {
        let (mut filled, mut after) = (Self::default(), 0);
        while let events = follower.events(after, STEP)?
            && let Some(last) = events.last()
        {
            filled.take_in(&events);
            after = last.cursor;
        }
        Ok(filled)
    }

    pub(super) fn take_in(&mut self, events: &[Event]) {
        for event in events {
            if event.kind == EventKind::Retraction {
                self.0.entry(event.address).and_modify(|alerts| alerts.retain(|alert| alert.risk != event.risk));
            } else if let Some(alert) =
                serde_json::from_str(&event.json).ok().filter(|it: &Alert| it.history == "filled")
            {
                self.0.entry(event.address).or_default().push(Alert { cursor: event.cursor, ..alert });
            }
        }
    }

    pub(super) fn expire_before(&mut self, cursor: u64) {
        self.0.retain(|_, alerts| {
            alerts.retain(|alert| alert.cursor >= cursor);
            !alerts.is_empty()
        });
    }

    /// The account's alert, if it is graver than what the model or a rule says.
    fn outranking(&self, address: Address, brief: Brief) -> Option<&Alert> {
        let is_open = matches!(brief.basis, None | Some(Basis::Model | Basis::Rule));
        self.0.get(&address)?.last().filter(|alert| is_open && alert.risk > brief.risk)
    }

    pub(super) fn raise_brief(&self, address: Address, brief: Brief) -> Brief {
        self.outranking(address, brief).map_or(brief, |&Alert { score, risk, category, basis, .. }| Brief {
            score,
            risk,
            category,
            basis,
        })
    }

    pub(super) fn raise(&self, verdict: &mut Verdict) {
        let Some(alert) = self.outranking(verdict.address, verdict.brief()) else { return };
        (verdict.risk, verdict.score, verdict.category) = (alert.risk, alert.score, alert.category);
        (verdict.basis, verdict.false_positive_rate) = (alert.basis, alert.false_positive_rate);
        verdict.not_checked.retain(|&check| check != "the model");
        verdict.reasons = alert.reasons.clone();
        verdict.reasons.push("this is from its alert, which also read its earlier history in the explorer".into());
    }

    pub(super) fn has(&self, address: Address) -> bool {
        self.0.contains_key(&address)
    }
}
