//! What the user can say about the input.

use std::str::FromStr;
use std::sync::Arc;

use crate::Error;
use crate::schema::Role;
use crate::text::quoted;

/// Called from any thread with the bytes read so far and the total, which leaves out pipes.
pub type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

/// Every setting is for input that does not settle the matter itself.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// `--unit`
    pub unit: Option<Unit>,
    /// `--date-order`
    pub date_order: Option<DateOrder>,
    /// `--decimal-comma` or `--decimal-point`
    pub decimal_mark: Option<DecimalMark>,
    /// `--column`
    pub columns: Vec<ColumnChoice>,
    /// `--skip-bad-rows`
    pub skip_bad_rows: bool,
    pub progress: Option<Progress>,
    /// A lower limit on what each compressed, Parquet or xlsx file may expand to, for files from strangers.
    pub most_bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Wei,
    Gwei,
    Ether,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wei => "wei",
            Self::Gwei => "gwei",
            Self::Ether => "ether",
        }
    }

    /// The power of ten that turns it into wei.
    pub(crate) fn decimals(self) -> u8 {
        match self {
            Self::Wei => 0,
            Self::Gwei => 9,
            Self::Ether => 18,
        }
    }

    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        let names = [("eth", Self::Ether), ("ether", Self::Ether), ("wei", Self::Wei), ("gwei", Self::Gwei)];
        names.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes())).map(|(_, unit)| unit)
    }
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text.as_bytes()).ok_or_else(|| Error::new(format!("{} is not wei, gwei or ether", quoted(text))))
    }
}

/// Whether 01/02/2024 starts with the day or the month.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    Dmy,
    Mdy,
}

impl FromStr for DateOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::Dmy),
            "mdy" => Ok(Self::Mdy),
            _ => Err(Error::new(format!("{} is not dmy or mdy", quoted(text)))),
        }
    }
}

/// Whether one and a half is 1.5 or 1,5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl FromStr for DecimalMark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(Error::new(format!("{} is not point or comma", quoted(text)))),
        }
    }
}

/// `ROLE=NAME` gives a role to the column of that name; `ROLE=` gives it to none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnChoice {
    pub(crate) role: Role,
    pub(crate) name: String,
}

impl FromStr for ColumnChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let choice = text.split_once('=').and_then(|(role, name)| Some((Role::named(role)?, name.trim().to_owned())));
        choice.map(|(role, name)| Self { role, name }).ok_or_else(|| {
            let roles = Role::all().map(Role::name).collect::<Vec<_>>().join(", ");
            Error::new(format!("{} is not ROLE=NAME", quoted(text))).hint(format!("the roles are {roles}"))
        })
    }
}
