//! How to read the records under one header.

use super::amount_name::AmountName;
use super::{Layout, Role, Shape, Trait, Unrecognised, plain_name};
use crate::{ColumnChoice, Unit};

/// What the format adds to the meaning of a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    Delimited(u8),
    /// A record may leave out its null fields.
    Json,
    /// A call within a call tree, which has a value only if it carried one.
    CallFrame,
    Parquet,
}

#[derive(Debug)]
pub(crate) struct Plan {
    columns: [Option<u16>; Role::COUNT],
    pub(crate) names: Vec<String>,
    pub(crate) dialect: Dialect,
    pub(crate) layout: &'static Layout,
    pub(crate) shape: Shape,
    /// What the amount column's name says.
    pub(crate) unit: Option<Unit>,
    pub(crate) coin: Option<String>,
    /// Every row is a token's, whatever its symbol.
    pub(crate) only_tokens: bool,
    /// No column for tokens, calls or kinds, so every row is a top-level transaction.
    pub(crate) only_transactions: bool,
    pub(crate) time_is_date: bool,
}

impl Plan {
    pub(crate) fn new(names: Vec<String>, dialect: Dialect, choices: &[ColumnChoice]) -> Result<Self, Unrecognised> {
        let plain: Vec<String> = names.iter().take(crate::limits::COLUMNS).map(|name| plain_name(name)).collect();
        let layout = Layout::of(&plain);
        let mut plan = Self {
            columns: [None; Role::COUNT],
            names,
            dialect,
            layout,
            shape: Shape::Transactions,
            unit: None,
            coin: None,
            only_tokens: false,
            only_transactions: false,
            time_is_date: false,
        };
        let amount_of_tokens = plan.assign(&plain, choices);
        plan.shape = plan.find_shape(&plain, amount_of_tokens).ok_or_else(|| plan.unrecognised())?;
        match plan.shape {
            Shape::Receipts => plan.recast(Role::Status, Role::Receipt),
            Shape::Blocks if !plan.has(Role::Block) => plan.columns[Role::Block as usize] = place(&plain, "number"),
            _ => {}
        }
        let names_token = plan.has_any(&[Role::Token, Role::Contract, Role::Symbol]);
        plan.only_tokens = plan.shape == Shape::Tokens && (layout.shape.is_some() || amount_of_tokens || !names_token);
        plan.only_transactions =
            plan.shape == Shape::Transactions && !plan.has_any(&[Role::Type, Role::Symbol, Role::Token]);
        let time_name = plan.column(Role::Time).map_or("", |column| &plain[column]);
        plan.time_is_date = time_name.contains("date");
        Ok(plan)
    }

    #[inline]
    pub(crate) fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize].map(usize::from)
    }

    #[inline]
    pub(crate) fn has(&self, role: Role) -> bool {
        self.columns[role as usize].is_some()
    }

    pub(crate) fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    pub(crate) fn name_of(&self, role: Role) -> &str {
        self.column(role).map_or(role.name(), |column| &self.names[column])
    }

    pub(crate) fn used(&self) -> impl Iterator<Item = (Role, usize)> {
        Role::all().filter_map(|role| Some((role, self.column(role)?)))
    }

    fn recast(&mut self, old: Role, new: Role) {
        if !self.has(new) {
            self.columns[new as usize] = self.columns[old as usize].take();
        }
    }

    /// Gives each role its best free column, and says whether the amount is named as one of tokens.
    fn assign(&mut self, plain: &[String], choices: &[ColumnChoice]) -> bool {
        let mut closed = [false; Role::COUNT];
        let mut give = |plan: &mut Self, role: Role, column: Option<u16>| {
            if !closed[role as usize] && (column.is_none() || !plan.columns.contains(&column)) {
                (plan.columns[role as usize], closed[role as usize]) = (column, true);
            }
        };
        for choice in choices {
            let exact = self.names.iter().take(plain.len()).position(|name| name.trim() == choice.name);
            let column = exact.map(|column| column as u16).or_else(|| place(plain, &plain_name(&choice.name)));
            if choice.name.is_empty() || column.is_some() {
                give(self, choice.role, column.filter(|_| !choice.name.is_empty()));
            }
        }
        let usual = Role::all().flat_map(|role| role.column_names().map(move |name| (name, role)));
        for (name, role) in self.layout.roles.iter().copied().chain(usual) {
            if let Some(column) = place(plain, name) {
                give(self, role, Some(column));
            }
        }

        let explorer = self.layout.is(Trait::WebExport);
        let named = |(column, name): (u16, &String)| Some((AmountName::parse(name, explorer)?, column));
        let mut amounts: Vec<_> = (0..).zip(plain).filter_map(named).collect();
        // Wei is exact, whether the name or the layout says it; after that, a stated unit beats a guess.
        let layout_unit = self.layout.unit;
        amounts.sort_by_key(|(name, _)| (name.unit.or(layout_unit) != Some(Unit::Wei), name.unit.is_none(), name.rank));
        amounts.iter().for_each(|(name, column)| give(self, name.role, Some(*column)));
        if self.has(Role::Value) {
            self.columns[Role::ValueIn as usize..=Role::ValueOut as usize].fill(None);
        } else if !self.has(Role::ValueOut) {
            // As in "value in ETH".
            self.recast(Role::ValueIn, Role::Value);
        }
        self.recast(Role::Date, Role::Time);

        let column = [Role::Value, Role::ValueIn, Role::ValueOut].iter().find_map(|&role| self.columns[role as usize]);
        let Some(column) = column else { return false };
        let Some((name, _)) = amounts.into_iter().find(|amount| amount.1 == column) else {
            let mut words = self.names[usize::from(column)].split(|c: char| !c.is_alphanumeric());
            self.unit = words.find_map(|word| Unit::named(word.as_bytes()));
            return false;
        };
        (self.unit, self.coin) = (name.unit, name.coin);
        name.of_tokens
    }
}

pub(super) fn place(plain: &[String], name: &str) -> Option<u16> {
    plain.iter().position(|known| known == name).map(|column| column as u16)
}
