//! Reads an account's history into its book, and decides who is a lookalike.

use std::cmp::Reverse;

use gillnet_ledger::{AccountId, Address, Ledger, Row, U256, WEI_PER_ETH, Wei};

use super::book::{Book, Case, Party, Trust};
use super::contact::{Contact, is_dust_beside, mimics, same_token};
use super::resemblance::Resemblance;
use crate::Tokens;
use crate::movement::{Movement, Size};

/// The most that one stranger may match any of the counterparties by chance.
const MOST_CHANCE: f64 = 1.0 / 20_000.0;
/// The most that any of the strangers so far may have.
const MOST_CHANCE_IN_ALL: f64 = 1.0 / 100.0;
/// A shorter match than the usual counts only among this many counterparties.
const SMALL_CIRCLE: u32 = 100;
/// Poisoners seldom send more, and people who try an address out seldom less.
const MOST_USUAL_DUST: Wei = WEI_PER_ETH / 10_000;

/// A row between the account and a lookalike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub(super) row: Row,
    pub(super) party: Party,
    pub(super) case: Case,
    /// The row unmasked it.
    pub(super) is_first: bool,
    pub(super) is_payment: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) tokens: &'a Tokens,
    pub(super) account: AccountId,
}

impl<'a> Reader<'a> {
    pub(super) fn address(&self) -> Address {
        self.ledger.address(self.account)
    }

    /// For a row that the book holds.
    pub(super) fn movement(&self, row: Row) -> Movement<'a> {
        Movement::of(self.ledger, self.tokens, row).expect("a book holds only movements")
    }

    pub(super) fn other_end(&self, row: Row) -> AccountId {
        let (from, to) = (self.ledger.columns().from[row as usize], self.ledger.columns().to[row as usize]);
        if from == self.account { to } else { from }
    }

    pub(super) fn catch_up(&self, book: &mut Book) -> Vec<Event> {
        let history = self.ledger.history(self.account);
        let unread = &history[std::mem::replace(&mut book.read, history.len())..];
        unread.iter().filter_map(|&row| self.read(book, row)).collect()
    }

    fn read(&self, book: &mut Book, row: Row) -> Option<Event> {
        let movement = Movement::of(self.ledger, self.tokens, row)?;
        if movement.from.is_zero() || movement.to.is_zero() {
            return None;
        }
        let own_row = movement.contract().and_then(|contract| book.own_tokens.get(&contract));
        let contact = Contact::of(&movement, self.address(), own_row.map(|&row| self.ledger.columns().amount(row)))?;
        if let Some(contract) = movement.contract().filter(|_| contact == Contact::Paid && !movement.is_genuine()) {
            book.own_tokens.entry(contract).or_insert(row);
        }

        let (other, now) = (self.other_end(row), (row, contact));
        let before = book.parties.get(&other).copied();
        let mut party = before.unwrap_or(Party { arrival: now, best: now, is_regular: false, case: None });
        let is_first = party.case.is_none();
        if is_first {
            let bait = match contact {
                Contact::Paid if party.best.1 == Contact::Forged => party.best,
                _ => (row, contact.max(party.best.1)),
            };
            party.case = bait.1.is_cheap().then(|| self.case(book, other, party.arrival.0, bait)).flatten();
            let turns_regular =
                party.trust() == Some(Trust::Lured) && (party.best.1, contact) == (Contact::Paid, Contact::Paid);
            party.is_regular |= turns_regular;
            // A counterfeit copies the latest transfer.
            if contact > party.best.1 || contact == party.best.1 && contact == Contact::Unverified {
                party.best = now;
            }
            if party.best == now || turns_regular || party.case.is_some() {
                book.enter(self.ledger, row, other, party);
            }
        }
        let case = party.case?;
        let in_real_token = || {
            let dealing = self.movement(case.dealing.0);
            movement.from == self.address() && same_token(&movement, &dealing) && !mimics(&movement, &dealing)
        };
        let is_payment = contact == Contact::Paid || !is_first && contact == Contact::Unverified && in_real_token();
        (is_payment || contact.is_cheap()).then_some(Event { row, party, case, is_first, is_payment })
    }

    /// The party that a stranger imitates, if any. `contact` is the firmest that the stranger has made.
    fn case(&self, book: &Book, stranger: AccountId, arrival: Row, (bait, contact): (Row, Contact)) -> Option<Case> {
        let (address, movement) = (self.ledger.address(stranger), self.movement(bait));
        // An airdrop reaches so many accounts that some match of it is likely: it needs the usual digits, and a token's
        // contract that hands out its own token is no lookalike at all.
        let may_be_short = book.crowd.trusted <= SMALL_CIRCLE
            && (contact == Contact::Forged || contact == Contact::Crumb && movement.is_genuine());
        if movement.contract() == Some(address) {
            return None;
        }
        let convincing = |(account, model): (AccountId, &Party)| {
            let (imitated, trust) = (self.ledger.address(account), model.trust()?);
            let likeness = Resemblance::of(address, imitated);
            let convinces = account != stranger
                && (likeness.is_usual() || may_be_short && likeness.is_close())
                && is_beyond_chance(book, likeness, contact)
                && (contact == Contact::Forged || !likeness.is_slip())
                // Someone who mines addresses in one pattern has several of them.
                && !Resemblance::of(self.address(), imitated).is_close()
                && (model.arrival.0 < arrival || contact == Contact::Forged || contact.is_bait() && trust == Trust::Firm)
                && self.outranks(model, trust, &movement, contact);
            convinces.then_some((trust, Reverse(likeness.weight), model.best, imitated))
        };
        let (.., dealing, imitated) = book.alike(address).filter_map(convincing).min()?;
        Some(Case { imitated, dealing, bait })
    }

    /// Whether, of two alike, the model is so much the better known that the other must be the copy.
    fn outranks(&self, model: &Party, trust: Trust, bait: &Movement, contact: Contact) -> bool {
        let dealing = self.movement(model.best.0);
        let may_be_planted = model.best.1 == Contact::Unverified && dealing.has_outside_signer();
        match (trust, contact) {
            (_, Contact::Forged) => true,
            (Trust::Lured, _) => {
                let first = self.movement(model.arrival.0);
                let is_test_payment = first.token.is_none() && first.amount > U256::from(MOST_USUAL_DUST);
                is_test_payment && bait.token.is_none() && bait.amount < first.amount
            }
            (_, Contact::Crumb) => !may_be_planted,
            _ if same_token(bait, &dealing) && bait.to == self.address() => {
                is_dust_beside(bait, dealing.amount) || trust == Trust::Firm && bait.size() == Size::Small
            }
            (Trust::Firm, _) => !same_token(bait, &dealing) || mimics(bait, &dealing),
            (Trust::Slight, _) => contact == Contact::Unverified && !may_be_planted && mimics(bait, &dealing),
        }
    }
}

/// Innocent strangers do not forge transfers, so only those that did can match by chance.
fn is_beyond_chance(book: &Book, likeness: Resemblance, contact: Contact) -> bool {
    let (crowd, is_forged) = (book.crowd, contact == Contact::Forged);
    let chance = likeness.chance() * f64::from(crowd.trusted);
    let tries = 1 + if is_forged { crowd.forged } else { crowd.strangers };
    (is_forged || chance <= MOST_CHANCE) && chance * f64::from(tries) <= MOST_CHANCE_IN_ALL
}
