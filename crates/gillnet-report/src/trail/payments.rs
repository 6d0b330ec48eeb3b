//! An account's payments in ETH and tokens, summed by counterparty.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use gillnet_detect::scan::rules::{Major, Tokens};
use gillnet_detect::scan::{TokenAmount, Transaction, any_payment};
use gillnet_ledger::{AccountId, Address, Ledger, Row, Time, Wei, eth};

/// Payments added up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sum {
    pub(crate) wei: Wei,
    /// By contract, or by symbol where the input names no contract.
    tokens: BTreeMap<Result<Address, String>, TokenAmount>,
    pub(crate) transfers: usize,
}

impl Sum {
    fn add(&mut self, wei: Wei, tokens: impl IntoIterator<Item = TokenAmount>, transfers: usize) {
        self.wei = self.wei.saturating_add(wei);
        self.transfers += transfers;
        for token in tokens {
            let entry = self.tokens.entry(token.contract.ok_or_else(|| token.symbol.clone()));
            entry.and_modify(|sum| sum.amount = sum.amount.saturating_add(token.amount)).or_insert(token);
        }
    }

    pub(crate) fn of<'a>(parties: impl IntoIterator<Item = &'a Party>) -> Self {
        let mut total = Self::default();
        for Party { sum, .. } in parties {
            total.add(sum.wei, sum.tokens.values().cloned(), sum.transfers);
        }
        total
    }

    /// Weightiest first.
    pub(crate) fn tokens(&self) -> Vec<&TokenAmount> {
        let mut tokens: Vec<_> = self.tokens.values().collect();
        tokens.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        tokens
    }

    /// A rough size in ETH, which orders payments and is never shown.
    pub(crate) fn weight(&self) -> f64 {
        eth(self.wei) + self.tokens.values().map(weight).sum::<f64>()
    }
}

/// The major token whose real contract this is, and the amount in whole ones.
pub(crate) fn as_major(token: &TokenAmount) -> Option<(Major, f64)> {
    static TOKENS: LazyLock<Tokens> = LazyLock::new(Tokens::default);
    let major = TOKENS.major(token.contract?)?;
    Some((major, f64::from(token.amount) / 10f64.powi(token.decimals.unwrap_or(major.decimals).into())))
}

/// Anyone can mint any amount of their own token, so only the major ones weigh anything.
fn weight(token: &TokenAmount) -> f64 {
    as_major(token).map_or(0.0, |(major, whole)| whole * major.ether)
}

/// All that went one way between an account and this one.
#[derive(Clone, Debug)]
pub(crate) struct Party {
    pub(crate) address: Address,
    pub(crate) first: Time,
    pub(crate) sum: Sum,
}

/// A payment, the other account in it, and whether it went out.
pub(super) type Payment = (Transaction, Address, bool);

/// Those among these rows of the account's history.
pub(super) fn payments(ledger: &Ledger, account: AccountId, rows: &[Row]) -> impl Iterator<Item = Payment> {
    let dealings = rows.iter().filter_map(move |&row| any_payment(ledger, account, row));
    dealings.map(|(row, other, sent)| (Transaction::of(ledger, row), ledger.address(other), sent))
}

/// The payers and the payees, largest first.
pub(super) fn by_party(payments: impl Iterator<Item = Payment>) -> [Vec<Party>; 2] {
    let mut sides: [BTreeMap<Address, Party>; 2] = Default::default();
    for (Transaction { time, wei, token, .. }, address, sent) in payments {
        let new = Party { address, first: time, sum: Sum::default() };
        let party = sides[usize::from(sent)].entry(address).or_insert(new);
        party.first = party.first.min(time);
        party.sum.add(wei, token.map(|token| *token), 1);
    }
    sides.map(|side| {
        let mut parties: Vec<Party> = side.into_values().collect();
        parties.sort_by_cached_key(|party| std::cmp::Reverse((party.sum.weight().to_bits(), party.sum.transfers)));
        parties
    })
}
