//! Reads amounts, and gathers what they show of the file's decimal mark and unit.

use gillnet_ledger::{U256, Wei};

use super::Record;
use super::doubts::Doubts;
use super::row::Row;
use crate::cell::{Cell, Number, split_unit};
use crate::error::{Error, Result};
use crate::schema::{Dialect, Role};
use crate::{DecimalMark, ReadOptions};

/// More ether than there is, so a larger number counts something smaller.
const MOST_ETHER: u64 = 200_000_000;
/// A trillion coins, which no chain has.
pub(crate) const MOST_WEI: Wei = 10u128.pow(30);

/// How a row's number becomes its amount.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The power of ten to apply, if the header or the cell settles it.
    pub(crate) known: Option<u8>,
    /// The power of ten that a count of whole coins or tokens would need.
    pub(crate) whole: u8,
    pub(crate) of_tokens: bool,
    /// A failed call can name any amount, so it proves nothing.
    pub(crate) failed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Amounts {
    /// Point or comma.
    pub(crate) marks: Doubts,
    /// Rows whose number reads one way with a decimal point and another with a comma.
    pub(crate) doubtful: Vec<(gillnet_ledger::Row, [Number; 2], Scale)>,
    /// For each row, whether it holds its number as written, to be scaled once the unit is known.
    pub(crate) unscaled: Vec<bool>,
    /// ETH amounts without a stated unit: one too large for ether, one with a fraction, and one that could be either.
    pub(crate) huge: Option<Error>,
    pub(crate) fraction: Option<Error>,
    pub(crate) open: Option<Error>,
    pub(crate) token_fraction: bool,
    pub(crate) abridged: bool,
}

impl Amounts {
    /// The amount to store, and whether it is unscaled. A number with a fraction is taken as whole coins or tokens.
    #[inline(always)]
    pub(crate) fn place(&mut self, number: Number, scale: Scale, describe: impl Fn(&str) -> Error) -> (U256, bool) {
        self.abridged |= number.is_abridged();
        if let Some(decimals) = scale.known {
            return (number.scaled(decimals), false);
        }
        let written = number.scaled(0);
        let (example, what, is_whole) = match (scale.of_tokens, number.has_fraction()) {
            (true, true) => {
                self.token_fraction = true;
                return (number.scaled(scale.whole), false);
            }
            (true, false) => return (written, true),
            _ if written > U256::from(MOST_ETHER) => (&mut self.huge, "is too large for ether", false),
            (false, true) => (&mut self.fraction, "has a fraction, which wei cannot", true),
            (false, false) => (&mut self.open, "could be wei or ether", false),
        };
        if example.is_none() && !number.is_zero() && (is_whole || !scale.failed) {
            *example = Some(describe(what));
        }
        if is_whole { (number.scaled(scale.whole), false) } else { (written, true) }
    }
}

/// An amount cell, read.
pub(super) struct Written<'a> {
    pub(super) role: Role,
    pub(super) number: Number,
    /// Its reading with a decimal comma, where `number` is that with a point and both are possible.
    pub(super) other: Option<Number>,
    /// The mark that it proves.
    pub(super) mark: Option<DecimalMark>,
    /// The word after the number.
    pub(super) unit: &'a [u8],
    /// In hex or binary, so in the smallest unit.
    pub(super) raw: bool,
}

impl Written<'_> {
    #[inline]
    pub(super) fn plain(role: Role, number: Number) -> Self {
        Self { role, number, other: None, mark: None, unit: b"", raw: false }
    }
}

impl<'a, R: Record> Row<'a, R> {
    /// Reads over a plain zero, and says whether the row has an amount.
    #[inline(always)]
    pub(super) fn amount_into(&self, written: &mut Written<'a>, options: &ReadOptions) -> Result<bool> {
        let unusual = match self.plan.column(Role::Value).map(|column| self.record.cell(column).digits()) {
            Some(Some(digits)) => {
                written.number = Number::whole(U256::from(digits));
                return Ok(true);
            }
            Some(None) => self.amount_in(Role::Value, options)?,
            None => self.sided_amount(options)?,
        };
        Ok(unusual.map(|unusual| *written = unusual).is_some())
    }

    fn sided_amount(&self, options: &ReadOptions) -> Result<Option<Written<'a>>> {
        let sides = [self.amount_in(Role::ValueIn, options)?, self.amount_in(Role::ValueOut, options)?];
        let moved = |side: &Written| !side.number.is_zero();
        match sides {
            [Some(received), Some(sent)] if moved(&received) && moved(&sent) && received.number != sent.number => {
                Err(self.place(Role::ValueOut, Error::new("the row has two different amounts, one in and one out")))
            }
            [Some(side), _] | [_, Some(side)] if moved(&side) => Ok(Some(side)),
            [Some(zero), Some(_)] => Ok(Some(zero)),
            _ => Ok(None),
        }
    }

    fn amount_in(&self, role: Role, options: &ReadOptions) -> Result<Option<Written<'a>>> {
        self.read(role, |cell| (!cell.is_empty()).then(|| self.spelled_amount(role, cell, options)).transpose())
    }

    fn spelled_amount(&self, role: Role, cell: Cell<'a>, options: &ReadOptions) -> Result<Written<'a>> {
        if let Some(quantity) = cell.quantity() {
            return Ok(Written { raw: true, ..Written::plain(role, Number::whole(quantity)) });
        }
        if let Cell::Int(number @ 0..) = cell {
            return Ok(Written::plain(role, Number::whole(U256::from(number))));
        }
        let not_an_amount = || match cell {
            Cell::Int(..0) | Cell::Text([b'-', ..]) => cell.fault("is negative, which no transfer is"),
            _ => cell.fault("is not an amount"),
        };
        let Cell::Text(text) = cell else { return Err(not_an_amount()) };
        let (text, unit) = split_unit(text);
        let read = |mark| Number::parse(text, mark);
        let (point, comma) = match (options.decimal_mark, self.plan.dialect) {
            (Some(DecimalMark::Point), _) => (read(DecimalMark::Point), None),
            (Some(DecimalMark::Comma), Dialect::Delimited(_)) => (None, read(DecimalMark::Comma)),
            // Semicolons come from the same locales as thousands points.
            (_, dialect) => match read(DecimalMark::Point) {
                Some(number) if dialect != Dialect::Delimited(b';') && !text.contains(&b',') => (Some(number), None),
                point => (point, read(DecimalMark::Comma)),
            },
        };
        let marked = text.iter().any(|byte| matches!(byte, b'.' | b','));
        let (number, other, mark) = match (point, comma) {
            (Some(point), Some(comma)) => (point, (point != comma).then_some(comma), None),
            (Some(point), None) => (point, None, marked.then_some(DecimalMark::Point)),
            (None, Some(comma)) => (comma, None, marked.then_some(DecimalMark::Comma)),
            (None, None) => return Err(not_an_amount()),
        };
        Ok(Written { role, number, other, mark, unit, raw: false })
    }
}
