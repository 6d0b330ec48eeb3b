//! One row as the poisoning and counterfeit rules read it: what moved, how much it is worth, and who signed.

use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row, Token, U256, eth};

use crate::tokens::{Nature, Tokens, Worth};

/// Roughly a dollar.
pub(crate) const CRUMB_ETH: f64 = 0.001;
/// With unknown decimals: a dollar of USDT or USDC, which have the fewest among the major tokens.
const CRUMB_UNITS: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Size {
    Zero,
    /// Up to about a dollar.
    Crumb,
    /// Under about ten.
    Small,
    Substantial,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Movement<'a> {
    pub(crate) row: Row,
    pub(crate) from: Address,
    pub(crate) to: Address,
    pub(crate) signer: Option<Address>,
    pub(crate) amount: U256,
    /// `None` for ETH.
    pub(crate) token: Option<&'a Token>,
    /// ETH counts as listed.
    pub(crate) nature: Nature<'a>,
}

impl<'a> Movement<'a> {
    /// `None` unless the row succeeded between two different accounts.
    pub(crate) fn of(ledger: &'a Ledger, tokens: &'a Tokens, row: Row) -> Option<Self> {
        let (columns, at) = (ledger.columns(), row as usize);
        let ends = [columns.from[at], columns.to[at]];
        if columns.failed[at] || ends[0] == ends[1] || ends.contains(&AccountId::NOBODY) {
            return None;
        }
        let [from, to] = ends.map(|end| ledger.address(end));
        let signer = if columns.kind[at] == Kind::Transaction { Some(from) } else { columns.sender.get(row) };
        let token = columns.token.get(row).map(|(token, _)| &**token);
        let ether = Nature::Listed(Worth { decimals: Some(18), dollar: CRUMB_ETH });
        let nature = token.map_or(ether, |token| tokens.nature(token, ledger.chain()));
        Some(Self { row, from, to, signer, amount: columns.amount(row), token, nature })
    }

    pub(crate) fn contract(&self) -> Option<Address> {
        self.token?.contract
    }

    /// Whether it is ETH or a listed token, whose transfers of more than nothing cannot be forged.
    pub(crate) fn is_genuine(&self) -> bool {
        matches!(self.nature, Nature::Listed(_))
    }

    pub(crate) fn is_signed_by(&self, address: Address) -> bool {
        self.signer == Some(address)
    }

    /// Whether somebody is known to have signed who is at neither end.
    pub(crate) fn has_outside_signer(&self) -> bool {
        self.signer.is_some_and(|signer| signer != self.from && signer != self.to)
    }

    fn worth(&self) -> Worth {
        if let Nature::Listed(worth) = self.nature { worth } else { Worth::UNKNOWN }
    }

    /// In ETH or whole tokens, where the decimals are known.
    pub(crate) fn whole(&self) -> Option<f64> {
        let Some(token) = self.token else { return Some(eth(self.amount.saturating_to())) };
        let decimals = token.decimals.or(self.worth().decimals).filter(|_| !token.nft)?;
        Some(f64::from(self.amount) / 10f64.powi(decimals.into()))
    }

    pub(crate) fn size(&self) -> Size {
        if self.token.is_some_and(|token| token.nft) {
            return Size::Substantial;
        }
        match self.whole().map_or(f64::from(self.amount) / CRUMB_UNITS, |whole| whole / self.worth().dollar) {
            0.0 => Size::Zero,
            ..=1.0 => Size::Crumb,
            ..10.0 => Size::Small,
            _ => Size::Substantial,
        }
    }
}
