//! What a row between an account and a lookalike says about each of them, and about its token.

use gillnet_features::words::{ether, number};
use gillnet_ledger::{Address, Row};

use super::contact::{borrows_symbol, same_token};
use super::reader::{Event, Reader};
use super::resemblance::Resemblance;
use crate::movement::{Movement, Size};
use crate::tokens::Nature;
use crate::{Finding, Imitation, Role, Rule};

/// How far back a history is searched for the bait that a lookalike laid before it was unmasked.
const RECENT_ROWS: usize = 256;

impl Reader<'_> {
    pub(super) fn findings(&self, event: &Event) -> Vec<Finding> {
        let Event { row, case, is_first, is_payment, .. } = *event;
        let [movement, bait, dealing] = [row, case.bait, case.dealing.0].map(|row| self.movement(row));
        let (victim, lookalike, imitated) = (self.address(), self.ledger.address(self.other_end(row)), case.imitated);
        let mut rows = vec![row, case.bait, dealing.row];
        rows.dedup();
        let finding = |subject, role, reason| Finding {
            loss: is_payment,
            imitation: Some(Imitation { lookalike, imitated, victim }),
            witness: Some(victim),
            ..Finding::new(subject, Rule::Poisoning, role, reason, rows.clone())
        };
        let resemblance = Resemblance::of(lookalike, imitated);
        let (likeness, way) = (likeness(resemblance), way_in(&bait));
        let (who, whom) = (format!("{victim:#x}"), format!("{imitated:#x} ({likeness})"));
        let mut found = Vec::new();
        if is_payment {
            let sum = amount(&movement);
            let accusation = format!(
                "{who} PAID IT {sum}, after it entered that account's history by {way} as a lookalike of {whom}"
            );
            found.push(finding(lookalike, Role::Accused, accusation));
            let loss =
                format!("it PAID {sum} to {lookalike:#x}, a lookalike of {whom} that was planted in its history");
            found.push(finding(victim, Role::Victim, loss));
        } else {
            let accusation =
                format!("it imitates {whom}, which {who} had dealt with, and entered that account's history by {way}");
            let role = if resemblance.is_usual() { Role::Accused } else { Role::Suspected };
            found.push(finding(lookalike, role, accusation));
            let warning =
                || format!("{lookalike:#x} was planted in its history by {way}, to pass for {whom}; do not pay it");
            found.extend(is_first.then(|| finding(victim, Role::Target, warning())));
            if let Some((contract, role, name)) = counterfeit(&movement, &dealing, event, victim) {
                let reason =
                    format!("it has {name}, and its logs put a lookalike of {imitated:#x} in the history of {who}");
                found.push(Finding { rule: Rule::CounterfeitToken, ..finding(contract, role, reason) });
            }
        }
        found[0].planted = self.planted(event);
        found
    }

    fn planted(&self, event: &Event) -> Vec<Row> {
        let mut planted = Vec::new();
        if event.is_first && event.party.arrival.0 != event.row {
            let history = self.ledger.history(self.account);
            let earlier = history[..history.partition_point(|&row| row < event.row)].iter().rev().take(RECENT_ROWS);
            planted.push(event.party.arrival.0);
            planted.extend(
                earlier.filter(|&&row| row > event.party.arrival.0 && self.other_end(row) == self.other_end(event.row)),
            );
        }
        planted.extend((!event.is_payment).then_some(event.row));
        planted
    }
}

/// Anyone can send nothing or dust of an honest token, so only more than that tells against the token.
fn counterfeit(bait: &Movement, dealing: &Movement, event: &Event, victim: Address) -> Option<(Address, Role, String)> {
    let role = match bait.size() {
        Size::Zero => return None,
        _ if bait.from == victim => Role::Accused,
        Size::Substantial => Role::Suspected,
        _ => return None,
    };
    let name = match bait.nature {
        _ if same_token(bait, dealing) => return None,
        Nature::Namesake(symbol) => format!("the symbol {} without being that token", symbol.escape_debug()),
        Nature::Unplaced(_) | Nature::Unlisted if event.case.dealing.1.is_firm() && borrows_symbol(bait, dealing) => {
            format!("the symbol of the token {:#x}", dealing.contract()?)
        }
        _ => return None,
    };
    Some((bait.contract()?, role, name))
}

pub(super) fn likeness(Resemblance { leading, trailing, .. }: Resemblance) -> String {
    match (leading, trailing) {
        (0, _) => format!("the same last {trailing} digits"),
        (_, 0) => format!("the same first {leading} digits"),
        _ => format!("the same first {leading} and last {trailing} digits"),
    }
}

fn way_in(bait: &Movement) -> String {
    match (bait.size(), bait.nature) {
        (Size::Zero, _) => "a zero-value transfer".into(),
        (_, Nature::Disguised(symbol) | Nature::Namesake(symbol)) => format!("counterfeit {}", symbol.escape_debug()),
        (_, Nature::Listed(_)) => format!("dust ({})", amount(bait)),
        _ => format!("a transfer of {}", amount(bait)),
    }
}

/// A token goes by its contract, as its symbol is its author's own text.
fn amount(movement: &Movement) -> String {
    let Some(token) = movement.token else { return ether(movement.whole().unwrap_or_default()) };
    let count = movement.whole().map_or_else(|| format!("{} units", movement.amount), number);
    match (movement.nature, token.contract) {
        (Nature::Listed(_), _)
            if !token.symbol.is_empty() && token.symbol.chars().all(|c| c.is_ascii_alphanumeric()) =>
        {
            format!("{count} {}", token.symbol)
        }
        (_, Some(contract)) => format!("{count} of the token {contract:#x}"),
        (_, None) => format!("{count} of a token"),
    }
}
