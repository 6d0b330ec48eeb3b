//! What a header's rows are, or why they are nothing known.

use super::plan::place;
use super::{Dialect, Plan, Role, Shape, Trait};
use crate::Error;
use crate::text::{quoted, some_of};

/// Why a header is not one of transfers.
#[derive(Clone, Debug)]
pub(crate) struct Unrecognised {
    /// How many of sender, recipient, amount, time and hash it has.
    pub(crate) likeness: usize,
    pub(crate) is_address_list: bool,
    pub(crate) error: Error,
}

impl Unrecognised {
    pub(crate) fn other(cause: &str) -> Self {
        Self { likeness: 0, is_address_list: false, error: Error::new(cause) }
    }

    pub(crate) fn address_list() -> Self {
        let error = Error::new("it is a list of addresses or labels, not of transfers");
        Self {
            likeness: 1,
            is_address_list: true,
            error: error.hint("pass labels with --labels, and other lists with --accounts"),
        }
    }

    /// Whether it looks so much like transfers that leaving it out would lose some.
    pub(crate) fn is_near_miss(&self) -> bool {
        self.likeness >= 2
    }
}

impl Plan {
    fn has_amount(&self) -> bool {
        self.has_any(&[Role::Value, Role::ValueIn, Role::ValueOut, Role::TokenId])
    }

    pub(super) fn find_shape(&self, plain: &[String], amount_of_tokens: bool) -> Option<Shape> {
        let named = |names: &[&str]| names.iter().any(|name| place(plain, name).is_some());
        let (from, to) = (self.has(Role::From), self.has(Role::To));
        // JSON may leave out the null recipient of a creation, or the null sender of a reward.
        let may_omit_one =
            self.dialect == Dialect::Json && (self.has_any(&[Role::Nonce, Role::TracePath]) || named(&["tracetype"]));
        let moves = (from && to) || ((from || to) && (may_omit_one || self.has(Role::Created)));
        if self.dialect == Dialect::CallFrame {
            return from.then_some(Shape::Traces);
        }
        if moves && (self.has_amount() || (self.dialect == Dialect::Json && self.has(Role::TracePath))) {
            let of_tokens = self.has_any(&[Role::Token, Role::LogIndex, Role::TokenId, Role::Decimals])
                || (self.has(Role::Contract) && self.has(Role::Symbol));
            return Some(match self.layout.shape {
                Some(shape) => shape,
                None if self.layout.is(Trait::Own) => Shape::Transactions,
                None if of_tokens || amount_of_tokens => Shape::Tokens,
                None if self.has_any(&[Role::TracePath, Role::Depth]) => Shape::Traces,
                None if self.has(Role::CallType) || named(&["parenttransactionhash", "parenttxnhash"]) => {
                    Shape::Internal
                }
                None => Shape::Transactions,
            });
        }
        let receipt = named(&["cumulativegasused", "effectivegasprice", "logs"]) && self.has(Role::Hash);
        let block = self.has(Role::Time) && (self.has(Role::Block) || named(&["number"]));
        if self.has(Role::Topics) && self.has(Role::Data) {
            Some(Shape::Logs)
        } else if receipt && !self.has_amount() && !self.has(Role::Nonce) {
            Some(Shape::Receipts)
        } else {
            let of_accounts = self.has_any(&[Role::From, Role::To, Role::Address]);
            (block && !of_accounts && (!self.has_amount() || named(&["miner"]))).then_some(Shape::Blocks)
        }
    }

    pub(super) fn unrecognised(&self) -> Unrecognised {
        let needed =
            [("from", self.has(Role::From)), ("to", self.has(Role::To)), ("value", self.has_amount())].into_iter();
        let missing: Vec<&str> = needed.filter(|(_, found)| !found).map(|(role, _)| role).collect();
        let names = some_of(self.names.iter().map(quoted), 12);
        let flags = missing.iter().map(|role| format!("--column {role}=NAME")).collect::<Vec<_>>().join(" ");
        let error = Error::new(format!("no column for {} among {names}", missing.join(", ")))
            .hint(format!("name the column with {flags}; a table needs a header row"));
        if self.has(Role::Address) && !self.has_any(&[Role::From, Role::To]) {
            return Unrecognised::address_list();
        }
        let others = usize::from(self.has(Role::Time)) + usize::from(self.has(Role::Hash));
        Unrecognised { likeness: 3 - missing.len() + others, is_address_list: false, error }
    }
}
