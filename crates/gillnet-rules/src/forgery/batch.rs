//! Batch poisoning: one transaction that logs empty or counterfeit transfers out of many accounts that did not sign it.

use gillnet_features::words::counted;
use gillnet_ledger::{Address, Kind, Ledger, Row};
use hashbrown::{HashMap, HashSet};

use crate::movement::{Movement, Size};
use crate::transaction::same_transaction;
use crate::{Finding, Role, Rule, Tokens};

/// A sweep, an airdrop and a router's hops have one account in every transfer, or are fewer.
pub(super) const FEWEST_PAIRS: usize = 5;
/// How many of a recipient's first rows, and of its latest, are searched for a life of its own.
const LIFE_ROWS: usize = 32;
/// ERC-4337's entry points 0.6, 0.7 and 0.8. Whoever calls one only relays other people's operations.
const ENTRY_POINTS: [&str; 3] = [
    "0x5FF137D4b0FDCD49DcA30c7CF57E578a026d2789",
    "0x0000000071727De22E5E9d8BAf0edAc6f37da032",
    "0x4337084D9E255Ff0702461CF8895CE9E3b5Ff108",
];

/// How many of the transfers, taken in order, have no account in common with one taken before.
pub(super) fn separate_pairs<'a>(transfers: impl Iterator<Item = &'a Movement<'a>>) -> usize {
    let mut taken = HashSet::new();
    let is_separate = |transfer: &&Movement| {
        !taken.contains(&transfer.from) && taken.insert(transfer.to) && taken.insert(transfer.from)
    };
    transfers.filter(is_separate).count()
}

/// Takes one transaction's token transfers, and the ascending rows of those that are counterfeit.
pub(super) fn read(ledger: &Ledger, tokens: &Tokens, transfers: &[Movement], counterfeit: &[Row]) -> Vec<Finding> {
    if transfers.len() < FEWEST_PAIRS {
        return Vec::new();
    }
    let (empty, moved): (Vec<&Movement>, Vec<&Movement>) = transfers
        .iter()
        .partition(|transfer| transfer.size() == Size::Zero || counterfeit.binary_search(&transfer.row).is_ok());
    let forged = forgeries(empty, &moved);
    if separate_pairs(forged.iter().copied()) < FEWEST_PAIRS {
        return Vec::new();
    }
    let rows: Vec<Row> = forged.iter().map(|transfer| transfer.row).collect();
    let senders: HashSet<Address> = forged.iter().map(|transfer| transfer.from).collect();
    let kind = if forged.iter().all(|transfer| transfer.amount.is_zero()) {
        "zero-value"
    } else {
        "zero-value or counterfeit"
    };
    let batch = format!(
        "{} out of {} that did not sign",
        counted(forged.len(), &format!("{kind} transfer")),
        counted(senders.len(), "account")
    );

    let mut found = Vec::new();
    if let Some(signer) = forged[0].signer.filter(|&signer| !is_carrier(ledger, signer, transfers[0].row, &moved)) {
        let reason = format!("in one transaction, it logged {batch}");
        let finding = Finding::new(signer, Rule::BatchPoisoning, Role::Accused, reason, rows.clone());
        found.push(Finding { planted: rows, ..finding });
    }
    let mut namings: HashMap<Address, Vec<Row>> = HashMap::new();
    forged.iter().for_each(|transfer| namings.entry(transfer.to).or_default().push(transfer.row));
    let contracts: HashSet<Address> = transfers.iter().filter_map(Movement::contract).collect();
    let lives = |end: fn(&Movement) -> Address| {
        let ends: HashSet<Address> = forged.iter().map(|transfer| end(transfer)).collect();
        let alive = ends.into_iter().filter(|&address| has_own_life(ledger, tokens, address, transfers[0].row));
        alive.collect::<HashSet<Address>>()
    };
    let alive = lives(|transfer| transfer.to);
    // Most recipients are old accounts where the lookalikes are the senders.
    if 2 * alive.len() >= namings.len() && alive.len() > lives(|transfer| transfer.from).len() {
        return found;
    }
    for &&Movement { from, to, .. } in &forged {
        let Some(rows) = namings.remove(&to) else { continue };
        // With transfers both ways, either end may be the victim.
        let is_bystander = senders.contains(&to) || contracts.contains(&to) || tokens.is_listed(to) || is_burn(to);
        if !is_bystander && rows.len() < FEWEST_PAIRS && !alive.contains(&to) {
            let reason = format!("a forged log shows {from:#x} paying it, in one transaction of {batch}");
            let finding = Finding::new(to, Rule::BatchPoisoning, Role::Suspected, reason, rows.clone());
            found.push(Finding { planted: rows, culprits: Vec::from_iter(forged[0].signer), ..finding });
        }
    }
    found
}

/// The empty transfers that nothing explains: not a fee of nothing beside a payment, nor a few idle lines of a payroll.
fn forgeries<'a>(mut empty: Vec<&'a Movement<'a>>, moved: &[&Movement]) -> Vec<&'a Movement<'a>> {
    let spenders: HashSet<_> = moved.iter().map(|transfer| (transfer.from, transfer.contract())).collect();
    empty.retain(|transfer| {
        let is_own = transfer.is_signed_by(transfer.from) || spenders.contains(&(transfer.from, transfer.contract()));
        !is_own && !transfer.from.is_zero() && !transfer.to.is_zero()
    });
    let contracts: HashSet<_> = empty.iter().map(|transfer| transfer.contract()).collect();
    let is_payment =
        |transfer: &&&Movement| transfer.size() == Size::Substantial && contracts.contains(&transfer.contract());
    if moved.iter().filter(is_payment).count() >= empty.len() {
        empty.clear();
    }
    empty
}

/// Whether the signer may not have meant the logs: it relayed them, or traded a token that emits them.
fn is_carrier(ledger: &Ledger, signer: Address, first: Row, moved: &[&Movement]) -> bool {
    let columns = ledger.columns();
    let mut earlier = (0..first).rev().take_while(|&row| same_transaction(columns, row, first));
    let called =
        earlier.find(|&row| columns.kind[row as usize] == Kind::Transaction).and_then(|row| ledger.transfer(row).to);
    ENTRY_POINTS.iter().any(|entry| called.is_some() && entry.parse().ok() == called)
        || moved.iter().any(|transfer| transfer.to == signer || transfer.from == signer && !transfer.is_genuine())
}

/// Such as `0x00…dEaD` and the precompiles.
fn is_burn(address: Address) -> bool {
    address[..16].iter().all(|&byte| byte == 0)
}

/// Whether, by the end of this row's block, the address has signed anything or moved real value. A fresh lookalike has
/// done neither, and anyone else may have been named only to frame it.
fn has_own_life(ledger: &Ledger, tokens: &Tokens, address: Address, row: Row) -> bool {
    let moment = |row: Row| (ledger.columns().time[row as usize], ledger.columns().block.get(row));
    let history = ledger.account(address).map_or(&[][..], |account| ledger.history(account));
    let past = &history[..history.partition_point(|&earlier| moment(earlier) <= moment(row))];
    let sample = past.iter().take(LIFE_ROWS).chain(past.iter().skip(LIFE_ROWS).rev().take(LIFE_ROWS));
    sample.filter_map(|&row| Movement::of(ledger, tokens, row)).any(|movement| {
        let is_real = movement.is_genuine() || movement.is_signed_by(movement.from);
        let is_called = movement.token.is_none() && movement.amount.is_zero();
        movement.is_signed_by(address) || is_called || is_real && movement.size() == Size::Substantial
    })
}
