//! The question before a payment: is the recipient a lookalike of someone that the payer knows?

use std::cmp::Reverse;

use gillnet_ledger::{AccountId, Address, Coverage, Ledger, Mark, Row};

use super::book::{Book, Party, Trust};
use super::findings::likeness;
use super::reader::Reader;
use super::resemblance::{FEWEST_DIGITS, Resemblance};
use crate::{Detector, Finding, Imitation, Role, Rule, Tokens};

/// A false warning before a payment costs little, so more chance is allowed than in an accusation.
const MOST_CHANCE: f64 = 1.0 / 1_000.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub imitated: Address,
    /// A sentence about the recipient.
    pub reason: String,
    /// A dealing between the payer and the imitated address.
    pub row: Row,
}

/// Whom the recipient passes for in the payer's history, which it need not be in. It reads that whole history.
pub fn imitated_by(ledger: &Ledger, tokens: &Tokens, payer: Address, recipient: Address) -> Option<Warning> {
    let mut book = Book::default();
    Reader { ledger, tokens, account: ledger.account(payer)? }.catch_up(&mut book);
    let own = ledger.account(recipient).and_then(|account| book.parties.get(&account));
    let standing = |party: &Party| Some((party.trust()?, party.arrival.0));
    let model = |(&account, party): (&AccountId, &Party)| {
        let (imitated, (trust, arrival)) = (ledger.address(account), standing(party)?);
        let likeness = Resemblance::of(recipient, imitated);
        // Of two that it knows as well, the earlier is the original. A test payment does not make the real one suspect.
        let is_better_known = match own.and_then(standing) {
            Some((Trust::Slight, own_arrival)) => {
                trust == Trust::Firm || trust == Trust::Slight && arrival < own_arrival
            }
            Some(own) => (trust, arrival) < own,
            None => true,
        };
        let is_rare = (likeness.weight >= FEWEST_DIGITS || likeness.is_close())
            && likeness.chance() * f64::from(book.crowd.trusted) <= MOST_CHANCE;
        (imitated != recipient && is_better_known && is_rare).then_some((
            trust,
            Reverse(likeness.weight),
            party.best.0,
            imitated,
        ))
    };
    let (row, imitated) = match own.and_then(|party| party.case) {
        Some(case) => (case.dealing.0, case.imitated),
        None => book.parties.iter().filter_map(model).min().map(|(.., row, imitated)| (row, imitated))?,
    };
    let resemblance = Resemblance::of(recipient, imitated);
    let how =
        if resemblance.is_slip() { "so close that one of them is mistyped".into() } else { likeness(resemblance) };
    let reason = format!(
        "DO NOT PAY IT: it looks like {imitated:#x} ({how}), which {payer:#x} has dealt with, but is another address"
    );
    Some(Warning { imitated, reason, row })
}

/// Asks the question of a whole ledger, and makes its answer a finding.
pub(crate) struct Payment {
    pub(crate) tokens: std::sync::Arc<Tokens>,
    pub(crate) payer: Address,
    pub(crate) recipient: Address,
}

impl Detector for Payment {
    fn advance(&mut self, ledger: &Ledger, from: Mark) -> Vec<Finding> {
        let warning = (from.rows == 0).then(|| imitated_by(ledger, &self.tokens, self.payer, self.recipient)).flatten();
        let finding = |Warning { imitated, reason, row }| Finding {
            imitation: Some(Imitation { lookalike: self.recipient, imitated, victim: self.payer }),
            witness: Some(self.payer),
            ..Finding::new(self.recipient, Rule::Poisoning, Role::Accused, reason, vec![row])
        };
        warning.map(finding).into_iter().collect()
    }

    fn rewind(&mut self, _: &Ledger, _: Mark) {}

    fn not_run(&self, ledger: &Ledger) -> Vec<&'static str> {
        match ledger.account(self.payer).map(|payer| ledger.coverage(payer)) {
            None | Some(Coverage::Glimpse) => vec!["lookalikes of the payer's counterparties (it has no history)"],
            Some(Coverage::CutOff) => vec!["lookalikes of the payer's older counterparties (its history is cut off)"],
            Some(_) => Vec::new(),
        }
    }
}
