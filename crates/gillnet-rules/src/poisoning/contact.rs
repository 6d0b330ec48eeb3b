//! What one row shows of the ties between an account and the other party.

use gillnet_ledger::{Address, U256};

use crate::movement::{Movement, Size};
use crate::tokens::Nature;

/// From what a stranger can fake for nothing to what it cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contact {
    /// A zero-value transfer out of the account that it did not sign, or a counterfeit either way.
    Forged,
    /// It received nothing, or next to nothing.
    Crumb,
    /// An unknown token moved either way, so the log may say anything.
    Unverified,
    Small,
    /// It signed, but paid nothing.
    Called,
    Paid,
    Received,
}

impl Contact {
    /// `own_amount` is what the account once sent of this token under its own signature, which vouches for the token.
    pub(super) fn of(movement: &Movement, account: Address, own_amount: Option<U256>) -> Option<Self> {
        let (sent, signed, size) = (movement.from == account, movement.is_signed_by(account), movement.size());
        let is_real = movement.is_genuine() || own_amount.is_some();
        let is_disguised = matches!(movement.nature, Nature::Disguised(_));
        if movement.token.is_some() && (is_disguised || sent && size == Size::Zero) {
            return (!signed).then_some(Self::Forged);
        }
        Some(match size {
            Size::Zero if sent => Self::Called,
            _ if sent && (signed || is_real) => Self::Paid,
            Size::Substantial if !sent && is_real && !own_amount.is_some_and(|own| is_dust_beside(movement, own)) => {
                Self::Received
            }
            _ if signed => Self::Called,
            Size::Zero => Self::Crumb,
            _ if !is_real && matches!(movement.nature, Nature::Namesake(_)) => Self::Forged,
            _ if sent => Self::Unverified,
            Size::Crumb => Self::Crumb,
            Size::Substantial if !is_real => Self::Unverified,
            _ => Self::Small,
        })
    }

    /// Whether it is a poisoner's usual way in.
    pub(super) fn is_bait(self) -> bool {
        self <= Self::Crumb
    }

    /// Whether a poisoner could have afforded it.
    pub(super) fn is_cheap(self) -> bool {
        self <= Self::Small
    }

    pub(super) fn is_firm(self) -> bool {
        self >= Self::Paid
    }
}

/// For a token whose price nothing gives.
pub(super) fn is_dust_beside(movement: &Movement, usual: U256) -> bool {
    movement.amount <= usual / U256::from(100)
}

/// Whether both moved the same token, as far as the input tells tokens apart.
pub(super) fn same_token(a: &Movement, b: &Movement) -> bool {
    a.token
        .zip(b.token)
        .is_some_and(|(a, b)| a.contract == b.contract && (a.contract.is_some() || a.symbol == b.symbol))
}

/// Whether one token has the other's symbol, on another contract.
pub(super) fn borrows_symbol(a: &Movement, b: &Movement) -> bool {
    let borrows = a.token.zip(b.token).is_some_and(|(a, b)| a.symbol == b.symbol && !a.symbol.is_empty());
    borrows && !same_token(a, b)
}

/// Whether a transfer repeats a dealing in what may be another token, as poisoners do to look familiar.
pub(super) fn mimics(movement: &Movement, dealing: &Movement) -> bool {
    let same_amount =
        movement.amount == dealing.amount || movement.whole().is_some_and(|whole| dealing.whole() == Some(whole));
    let may_differ = movement.contract().is_none() || !same_token(movement, dealing);
    borrows_symbol(movement, dealing) || same_amount && may_differ
}
