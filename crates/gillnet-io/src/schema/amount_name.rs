//! Names of amount columns: a stem, perhaps with a unit before or after it.

use super::Role;
use crate::Unit;

/// Best first. Exact forms come before those that a tool derives from them.
#[rustfmt::skip]
const STEMS: [&str; 28] = [
    "rawcontractvalue", "valuelossless", "valuestring", "valuebinary", "amountraw", "rawamount", "rawvalue", "valueraw",
    "value", "amount", "actionvalue", "actionbalance", "totalvalue", "tokenvalue", "tokenstransferred", "tokenamount",
    "quantity", "txvalue", "transactionvalue", "transfervalue", "txamount", "transactionamount", "transferamount",
    "transferred", "valuef64", "wad", "val", "amt",
];

/// Other chains' own coins, as their explorers name them.
const COINS: [&str; 18] = [
    "bnb", "matic", "pol", "avax", "ftm", "xdai", "celo", "cro", "glmr", "movr", "mnt", "etc", "ht", "bera", "hype",
    "mon", "sei", "btt",
];

pub(crate) fn is_coin(name: &[u8]) -> bool {
    COINS.iter().any(|coin| name.eq_ignore_ascii_case(coin.as_bytes()))
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct AmountName {
    pub(super) role: Role,
    /// Lower is better.
    pub(super) rank: usize,
    pub(super) unit: Option<Unit>,
    /// The other chain's coin that it is counted in.
    pub(super) coin: Option<String>,
    pub(super) of_tokens: bool,
}

impl AmountName {
    /// `explorer` allows any coin after `Value_IN`, as each of Etherscan's sister sites writes its own.
    pub(super) fn parse(name: &str, explorer: bool) -> Option<Self> {
        let with_unit = |role, rank, unit: &str, any_coin: bool| {
            let known = Unit::named(unit.as_bytes());
            let coin = (known.is_none() && !unit.is_empty()).then(|| unit.to_uppercase());
            let whole = coin.as_ref().map(|_| Unit::Ether);
            let of_tokens = name.starts_with("token");
            let valid = coin.is_none() || is_coin(unit.as_bytes()) || (any_coin && unit != "usd");
            valid.then(|| Self { role, rank, unit: known.or(whole), coin, of_tokens })
        };
        let sides = [("valuein", Role::ValueIn), ("amountin", Role::ValueIn)];
        let sides = sides.into_iter().chain([("valueout", Role::ValueOut), ("amountout", Role::ValueOut)]);
        let mut sides = sides.filter_map(|(stem, role)| with_unit(role, 0, name.strip_prefix(stem)?, explorer));
        let mut stems = STEMS.iter().enumerate().filter_map(|(rank, stem)| {
            with_unit(Role::Value, rank, name.strip_prefix(stem).or_else(|| name.strip_suffix(stem))?, false)
        });
        let unit_alone = || Unit::named(name.as_bytes()).and_then(|_| with_unit(Role::Value, STEMS.len(), name, false));
        sides.next().or_else(|| stems.next()).or_else(unit_alone)
    }
}
