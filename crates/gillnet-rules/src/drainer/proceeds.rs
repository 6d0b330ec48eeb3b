//! Where a pull ended up.

use std::collections::BTreeMap;
use std::ops::Range;

use gillnet_ledger::{Address, Ledger, Row};

use super::call::{Call, Pull};
use crate::lookback::asset;

/// Drainers' operators keep a tenth to two fifths of the loot. A fee for relaying or processing a payment is less.
const OPERATORS_SHARE: Range<f64> = 0.095..0.405;

/// Proceeds that were shared between two accounts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    /// Who got the smaller share.
    pub(super) operator: Address,
    pub(super) share: f64,
}

impl Split {
    pub(super) fn is_like(self, other: Self) -> bool {
        self.operator == other.operator && (self.share - other.share).abs() < 0.001
    }
}

/// Those who got more than a fee's share, and the split if it has a drainer's form.
pub(super) fn of(ledger: &Ledger, call: &Call, pull: &Pull) -> (Vec<Address>, Option<Split>) {
    let gains = gains(ledger, call, pull);
    let total: f64 = gains.values().sum();
    let shares = gains.into_iter().map(|(account, gain)| (account, gain / total));
    let shares: Vec<_> = shares.filter(|&(_, share)| share > 1e-6).collect();
    let is_fungible = ledger.columns().token.get(pull.rows[0]).is_some_and(|(token, _)| !token.nft);
    let split = shares.iter().find(|(_, share)| is_fungible && shares.len() == 2 && OPERATORS_SHARE.contains(share));
    let beneficiaries = shares.iter().filter(|(_, share)| *share >= OPERATORS_SHARE.start).map(|share| share.0);
    (beneficiaries.collect(), split.map(|&(operator, share)| Split { operator, share }))
}

/// Where one account takes the pull and passes it on, perhaps with other owners' tokens, its payments count instead.
fn gains(ledger: &Ledger, call: &Call, pull: &Pull) -> BTreeMap<Address, f64> {
    let columns = ledger.columns();
    let (recipient, amount) = (|row: Row| columns.to[row as usize], |row: Row| f64::from(columns.amount(row)));
    let hub = recipient(pull.rows[0]);
    let of_hub = |&row: &Row| {
        [columns.from[row as usize], recipient(row)].contains(&hub) && asset(ledger, row) == Some(pull.token)
    };
    let of_hub: Vec<Row> = call.moves(ledger).filter(of_hub).collect();
    let runs = of_hub.chunk_by(|&a, &b| (recipient(a) == hub) == (recipient(b) == hub));
    let mut runs = runs.skip_while(|run| !run.contains(&pull.rows[0]));
    let sum = |rows: &[Row]| rows.iter().copied().map(amount).sum::<f64>();
    let (payments, kept) = match (runs.next(), runs.next()) {
        (Some(taken), Some(passed_on)) if pull.rows.iter().all(|&row| recipient(row) == hub) => {
            (passed_on, (sum(taken) - sum(passed_on)).max(0.0))
        }
        _ => (&pull.rows[..], 0.0),
    };
    let mut gains = BTreeMap::from([(ledger.address(hub), kept)]);
    payments.iter().for_each(|&row| *gains.entry(ledger.address(recipient(row))).or_default() += amount(row));
    gains
}
