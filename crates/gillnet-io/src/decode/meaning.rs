//! What a row is: a transaction, a call within one, or a token's transfer.

use gillnet_ledger::{Address, Kind, Token, Transfer};

use super::row::Row;
use super::{ETH_LOGGER, Record, trace_path};
use crate::Unit;
use crate::cell::Cell;
use crate::error::Result;
use crate::limits::{MOST_DECIMALS, SYMBOL_CHARS};
use crate::schema::{Dialect, Role, Shape, Trait, is_coin};

/// What a row's kind or type column says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Action {
    #[default]
    Unsaid,
    Is(Kind),
    Nft,
    Create,
    SelfDestruct,
    Reward,
    /// Runs another account's code; whatever value it shows stays where it is.
    Borrow,
    /// Runs another account's code, and sends the value to the caller itself.
    CallCode,
    In,
    Out,
}

impl Action {
    fn of(cell: Cell) -> Self {
        // XBlock appends the trace path to the type.
        cell.word(|word| match word.split(|&byte| byte == b'_').next().unwrap_or(word) {
            b"transaction" | b"external" => Self::Is(Kind::Transaction),
            b"internal" => Self::Is(Kind::Internal),
            b"token" if word == b"token" => Self::Is(Kind::Token),
            b"erc20" | b"erc-20" => Self::Is(Kind::Token),
            b"nft" | b"erc721" | b"erc-721" | b"erc1155" | b"erc-1155" => Self::Nft,
            b"create" | b"create2" => Self::Create,
            b"suicide" | b"selfdestruct" | b"self-destruct" => Self::SelfDestruct,
            b"reward" | b"genesis" | b"daofork" | b"synthetic" => Self::Reward,
            b"delegatecall" | b"staticcall" | b"delegate" | b"static" => Self::Borrow,
            b"callcode" => Self::CallCode,
            b"in" => Self::In,
            b"out" => Self::Out,
            _ => Self::Unsaid,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Meaning {
    pub(super) action: Action,
    pub(super) token: Option<Token>,
    /// ETH that may have moved at the top level or within a call.
    pub(super) any_depth: bool,
    pub(super) path: Option<Vec<u32>>,
}

impl<R: Record> Row<'_, R> {
    /// Sets the transfer's kind. `unit` is the word after its amount.
    pub(super) fn meaning(&self, transfer: &mut Transfer, unit: &[u8]) -> Result<Meaning> {
        let plan = self.plan;
        let action = match Action::of(self.cell(Role::CallType)) {
            Action::Unsaid => Action::of(self.cell(Role::Type)),
            action => action,
        };
        let mut meaning = Meaning { action, any_depth: plan.layout.is(Trait::AnyDepth), ..Meaning::default() };
        meaning.token = self.token(transfer, action, unit)?;
        if meaning.token.as_ref().is_some_and(|token| token.contract == Some(ETH_LOGGER) && !token.nft) {
            (meaning.token, meaning.any_depth) = (None, true);
        }
        meaning.any_depth &= meaning.token.is_none();
        if plan.dialect == Dialect::CallFrame {
            meaning.path = Some(self.inherited.path.clone());
        } else if plan.shape == Shape::Traces && plan.has(Role::TracePath) {
            meaning.path = Some(trace_path::steps(&self.cell(Role::TracePath).text()));
        }
        let top = match (&meaning.path, plan.shape) {
            (Some(path), _) => path.is_empty(),
            (None, Shape::Traces) => self.count(Role::Depth)? == Some(0u32),
            // Only a transaction has a nonce, which tells the two apart in a dump of both.
            (None, Shape::Internal) => !self.cell(Role::Nonce).is_empty(),
            (None, _) => true,
        };
        transfer.kind = match action {
            _ if meaning.token.is_some() => Kind::Token,
            _ if meaning.any_depth => Kind::Internal,
            Action::Is(kind) if plan.shape != Shape::Traces => kind,
            Action::Reward => Kind::Internal,
            _ if top => Kind::Transaction,
            _ => Kind::Internal,
        };
        Ok(meaning)
    }

    fn token(&self, transfer: &Transfer, action: Action, unit: &[u8]) -> Result<Option<Token>> {
        let plan = self.plan;
        let named = self.cell(Role::Token);
        let mut contract = named.address();
        if contract.is_none() && transfer.to.is_some() {
            let may_be_token = |contract: &Address| match plan.shape {
                Shape::Tokens => true,
                shape => shape == Shape::Transactions && transfer.to != Some(*contract),
            };
            contract = self.read(Role::Contract, |cell| match plan.shape {
                Shape::Tokens => cell.party(),
                _ => Ok(cell.address()),
            })?;
            contract = contract.filter(may_be_token);
        }
        // A token column holds a contract or a name.
        let name_role = if named.address().is_none() && !plan.has(Role::Symbol) { Role::Token } else { Role::Symbol };
        let name = self.cell(name_role).text();
        if !named.is_empty() && named.text().starts_with(b"0x") && named.text().len() > 30 {
            self.party(Role::Token)?;
        }

        let is_eth =
            |name: &[u8]| name.is_empty() || Unit::named(name).is_some() || name.eq_ignore_ascii_case(b"ethereum");
        let stands_for_eth = |contract: Address| contract.is_zero() || contract == Address::repeat_byte(0xee);
        let coin_suffix = !unit.is_empty() && (is_eth(unit) || is_coin(unit) || plan.layout.is(Trait::PageData));
        let nft = action == Action::Nft || !self.cell(Role::TokenId).is_empty();
        let is_token = nft
            || action == Action::Is(Kind::Token)
            || contract.is_some_and(|contract| !stands_for_eth(contract))
            || !is_eth(&name)
            || (!unit.is_empty() && !coin_suffix)
            || (plan.only_tokens && !(Unit::named(unit).is_some() && name.is_empty()));
        if !is_token {
            return Ok(None);
        }
        let symbol = plan.column(name_role).map_or(unit.into(), |column| self.record.text(column));
        let symbol = String::from_utf8_lossy(&symbol);
        let symbol = match plan.dialect {
            Dialect::Delimited(_) if plan.layout.is(Trait::Own) => symbol.strip_prefix('\'').unwrap_or(&symbol),
            // Page data writes "Tether USD(USDT)".
            _ if name_role == Role::Token => {
                symbol.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map_or(&*symbol, |(_, symbol)| symbol)
            }
            _ => &symbol,
        };
        let decimals = self.count(Role::Decimals)?.filter(|&decimals| decimals <= MOST_DECIMALS);
        Ok(Some(Token { contract, symbol: symbol.chars().take(SYMBOL_CHARS).collect(), decimals, nft }))
    }
}
