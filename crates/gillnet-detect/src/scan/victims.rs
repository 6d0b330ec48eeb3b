//! Who lost money to an account at high risk, and how to say so.

use std::cmp::Reverse;

use gillnet_features::words::{counted, ether};
use gillnet_ledger::{AccountId, Address, eth};
use rayon::prelude::*;

use super::dealings::{Dealing, Party, payments, sum_by_party, token_payments};
use super::reasons::Subject;
use super::standing::Standing;
use super::{Basis, Evidence, Judge};

/// A victim's reasons name at most this many of the accounts that it paid.
const MOST_LOSSES: usize = 3;

impl Judge {
    pub(super) fn standing(&self, account: AccountId) -> &Standing {
        &self.standings[account.index()]
    }

    /// Whether its verdict calls it a victim, whatever its own risk. The cost grows with its history.
    pub fn lost_money(&self, address: Address) -> bool {
        self.is_victim(&self.subject(address))
    }

    pub(super) fn is_victim(&self, subject: &Subject) -> bool {
        let lost = |account| self.token_losses(account).next().is_some() || !self.takers(account).is_empty();
        subject.standing.is_victim_by_rule() || !subject.standing.is_service() && subject.account.is_some_and(lost)
    }

    /// Whether each account of the ledger is a victim.
    pub(super) fn victims(&self) -> Vec<bool> {
        let ledger = &self.ledger;
        let takers: Vec<AccountId> =
            ledger.accounts().filter(|&account| self.standing(account).robs_payers()).collect();
        let mut victims: Vec<bool> = self.standings.iter().map(Standing::is_victim_by_rule).collect();
        let dealings = takers.iter().flat_map(|&taker| payments(ledger, taker).chain(token_payments(ledger, taker)));
        dealings.filter(|dealing| !dealing.2).for_each(|(_, payer, _)| victims[payer.index()] = true);
        victims.par_iter_mut().enumerate().filter(|(_, maybe)| **maybe).for_each(|(at, victim)| {
            *victim = self.is_victim(&self.subject_at(AccountId(at as u32)));
        });
        victims
    }

    /// The accounts at high risk that kept most of what this one paid them, the largest first.
    fn takers(&self, account: AccountId) -> Vec<Party> {
        let with_takers = payments(&self.ledger, account).filter(|payment| self.standing(payment.1).robs_payers());
        let mut takers = sum_by_party(&self.ledger, with_takers);
        takers.retain(Party::gained);
        takers.sort_by_key(|party| Reverse(party.wei[1]));
        takers
    }

    /// A token log can be forged, so it counts only where a person has named the recipient.
    fn token_losses(&self, account: AccountId) -> impl Iterator<Item = Dealing> {
        token_payments(&self.ledger, account).filter(|&(_, to, sent)| sent && self.standing(to).is_named_phisher())
    }

    pub(super) fn tell_losses(&self, account: AccountId, reasons: &mut Vec<String>, evidence: &mut Evidence) {
        let (ledger, mut takers) = (&self.ledger, self.takers(account));
        let which = |account| match self.standing(account).decision().1 {
            Some(Basis::Analyst) => format!("{:#x}, which an analyst confirmed as phishing", ledger.address(account)),
            Some(Basis::List) => format!("{:#x}, which is on your list of known phishers", ledger.address(account)),
            _ => format!("{:#x}, which the model ranks high", ledger.address(account)),
        };
        let loss = |party: &Party| format!("it paid {} to {}", ether(eth(party.wei[1])), which(party.account));
        reasons.extend(takers.iter().take(MOST_LOSSES).map(loss));
        if takers.len() > MOST_LOSSES {
            reasons.push(format!("it paid {} at high risk", counted(takers.len() - MOST_LOSSES, "more account")));
        }
        reasons.extend(self.token_losses(account).take(MOST_LOSSES).map(|(row, to, _)| {
            let place = ledger.columns().hash.get(row).map(|hash| format!(" in {hash}")).unwrap_or_default();
            format!("a token log{place} shows it paying {}; such a log can be forged", which(to))
        }));
        takers.sort_by_key(|party| party.account);
        let lost = |&(_, to, sent): &Dealing| sent && takers.binary_search_by_key(&to, |party| party.account).is_ok();
        evidence.cite(ledger, payments(ledger, account).filter(lost).map(|payment| payment.0));
    }
}
