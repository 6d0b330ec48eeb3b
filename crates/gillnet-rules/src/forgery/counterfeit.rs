//! Counterfeit tokens: a well-known symbol in disguise, or in plain letters on a contract that forges transfers.

use gillnet_ledger::{Address, Ledger, Row};
use hashbrown::{HashMap, HashSet};

use super::batch::{FEWEST_PAIRS, separate_pairs};
use crate::movement::Movement;
use crate::tokens::Nature;
use crate::{Finding, Role, Rule};

/// Transfers between this many separate pairs of accounts are no exchange's sweep and no airdrop.
const FEWEST_FORGERIES: usize = 3;

/// The conduct of an unlisted token with a well-known symbol. Each entry has the row that made it.
#[derive(Debug, Default)]
struct Record {
    holders: HashMap<Address, Row>,
    /// Those who signed a transfer of their own, as the users of an honest token do.
    owners: HashMap<Address, Row>,
    /// Transfers out of accounts that neither held the token nor signed.
    forgeries: Vec<Row>,
    in_forgeries: HashMap<Address, Row>,
    unmasked: Option<Row>,
}

#[derive(Debug, Default)]
pub(super) struct Counterfeits(HashMap<Address, Record>);

impl Counterfeits {
    /// Takes one transaction's token transfers, and makes a finding of each that is counterfeit.
    pub(super) fn read(&mut self, ledger: &Ledger, transfers: &[Movement]) -> Vec<Finding> {
        let is_watched = |transfer: &Movement| matches!(transfer.nature, Nature::Namesake(_) | Nature::Unplaced(_));
        if transfers.iter().any(is_watched) {
            self.observe(ledger, transfers);
        }
        transfers.iter().filter_map(|transfer| self.finding(transfer, transfers[0].row)).collect()
    }

    fn observe(&mut self, ledger: &Ledger, transfers: &[Movement]) {
        // A pool or a seller gets something back. A forger may log both ways, but only in its own tokens.
        let is_real = |transfer: &&Movement| transfer.is_genuine() || transfer.nature == Nature::Unlisted;
        let paid: HashSet<Address> =
            transfers.iter().filter(is_real).filter(|real| !real.amount.is_zero()).map(|real| real.to).collect();
        // No one signer is all of these senders.
        let is_crowd = separate_pairs(transfers.iter()) >= FEWEST_PAIRS;
        for transfer in transfers.iter().filter(|transfer| !transfer.amount.is_zero()) {
            let Some(contract) = transfer.contract().filter(|&contract| can_judge(ledger, transfer, contract)) else {
                continue;
            };
            let (record, Movement { row, from, to, .. }) = (self.0.entry(contract).or_default(), *transfer);
            let is_unsigned = transfer.has_outside_signer() || transfer.signer.is_none() && is_crowd;
            let is_funded = from.is_zero() || from == contract || record.holders.contains_key(&from);
            // A sweep or an airdrop out of holders from before the input has one account in every transfer.
            let stands_alone = ![from, to].iter().any(|end| record.in_forgeries.contains_key(end))
                || was_created_before(ledger, contract, row);
            if transfer.is_signed_by(from) {
                record.owners.entry(from).or_insert(row);
            } else if is_unsigned && !is_funded && stands_alone && !to.is_zero() && !paid.contains(&from) {
                record.forgeries.push(row);
                record.in_forgeries.extend([(from, row), (to, row)]);
                if record.forgeries.len() >= FEWEST_FORGERIES.max(record.owners.len() + 1) {
                    record.unmasked.get_or_insert(row);
                }
            }
            record.holders.entry(to).or_insert(row);
        }
    }

    fn finding(&self, transfer: &Movement, transaction_start: Row) -> Option<Finding> {
        let (contract, row) = (transfer.contract()?, transfer.row);
        let finding = |reason, rows: Vec<Row>| Finding {
            planted: rows.clone(),
            ..Finding::new(contract, Rule::CounterfeitToken, Role::Accused, reason, rows)
        };
        match transfer.nature {
            Nature::Disguised(symbol) => {
                let reason =
                    format!("its symbol is spelled with other characters to pass for {}", symbol.escape_debug());
                Some(Finding { witness: Some(transfer.to), ..finding(reason, vec![row]) })
            }
            Nature::Namesake(symbol) | Nature::Unplaced(symbol) => {
                let record = self.0.get(&contract)?;
                let mut rows = vec![row];
                if record.unmasked? == row {
                    rows.extend(record.forgeries.iter().take_while(|&&earlier| earlier < transaction_start));
                }
                let symbol = symbol.escape_debug();
                let reason = format!(
                    "it has the symbol {symbol}, and logs transfers out of accounts that neither held it nor signed"
                );
                Some(finding(reason, rows))
            }
            Nature::Listed(_) | Nature::Unlisted => None,
        }
    }

    /// Takes every transfer from some row on, in any order.
    pub(super) fn forget(&mut self, transfer: &Movement, end: Row) {
        let Some(record) = transfer.contract().and_then(|contract| self.0.get_mut(&contract)) else { return };
        for entries in [&mut record.holders, &mut record.owners, &mut record.in_forgeries] {
            for account in [transfer.from, transfer.to] {
                if entries.get(&account).is_some_and(|&row| row >= end) {
                    entries.remove(&account);
                }
            }
        }
        record.forgeries.truncate(record.forgeries.partition_point(|&row| row < end));
        record.unmasked.take_if(|row| *row >= end);
    }
}

/// Where the real contract is unknown this may be it, with holders from before the input: unless it was created there.
fn can_judge(ledger: &Ledger, transfer: &Movement, contract: Address) -> bool {
    match transfer.nature {
        Nature::Namesake(_) => true,
        Nature::Unplaced(_) => was_created_before(ledger, contract, transfer.row),
        _ => false,
    }
}

fn was_created_before(ledger: &Ledger, contract: Address, row: Row) -> bool {
    let Some(account) = ledger.account(contract) else { return false };
    let creates = |first: usize| ledger.columns().creation[first] && ledger.columns().to[first] == account;
    ledger.history(account).first().is_some_and(|&first| first < row && creates(first as usize))
}
