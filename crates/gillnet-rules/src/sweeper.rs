//! Sweepers: an account that used to keep and spend its money, and is now emptied on every receipt.
//!
//! An exchange empties its deposit addresses in the same way, so the evidence of compromise is the change. Only the
//! swept account gets a finding, as a victim.

use std::sync::Arc;

use gillnet_features::words::{counted, duration};
use gillnet_ledger::{AccountId, Address, ApprovalKind, Kind, Ledger, Mark, Row, Time};
use hashbrown::{HashMap, HashSet};

use crate::lookback::{asset, moves, rows_before};
use crate::transaction::same_transaction;
use crate::{Detector, Finding, Role, Rule, Tokens};

/// A bot acts within a few blocks.
const PROMPT: Time = 60;
/// A sweep, with its fee, takes at least this share of what came.
const NEARLY_ALL: f64 = 0.9;
/// Sweeps in a row that show a bot. One is enough where the account's own code made it.
const FEWEST_SWEEPS: usize = 3;
/// The accounts that it must have paid before a bot came, keeping something. A deposit address never keeps any.
const FEWEST_PAYEES: usize = 2;
/// Slots in the table that remembers when accounts last received.
const SLOTS: usize = 1 << 14;

pub(crate) struct Sweepers {
    tokens: Arc<Tokens>,
    /// Positions among the ledger's approvals, by account.
    delegations: HashMap<Address, Vec<u32>>,
    first_internal: Option<Row>,
}

impl Sweepers {
    pub(crate) fn new(tokens: Arc<Tokens>) -> Self {
        Self { tokens, delegations: HashMap::new(), first_internal: None }
    }

    /// A finding if this row is the sweep that completes the evidence.
    fn judge(&self, ledger: &Ledger, row: Row) -> Option<Finding> {
        let columns = ledger.columns();
        let (account, sink, swept) = (columns.from[row as usize], columns.to[row as usize], asset(ledger, row));
        if !moves(ledger, row) || swept.is_some_and(|token| !self.tokens.is_listed(token)) {
            return None;
        }
        let past = rows_before(ledger, account, row + 1);
        let of_asset = past.iter().rev().copied().filter(|&row| asset(ledger, row) == swept && moves(ledger, row));
        let sweeps = sweeps(ledger, of_asset, account, sink);
        // Only a delegation lets an account that has a key send ETH from within another's payment.
        let is_by_code = |sweep: &[Row]| {
            let [out, receipt] = [sweep[0], sweep[1]].map(|row| columns.kind[row as usize]);
            (out, receipt) == (Kind::Internal, Kind::Transaction) && same_transaction(columns, sweep[0], sweep[1])
        };
        let by_code = sweeps.last().is_some_and(|first| is_by_code(first));
        if sweeps.len() != if by_code { 1 } else { FEWEST_SWEEPS } {
            return None;
        }
        // The compromise starts with the first dealing with the sink, which may be the theft of the standing balance.
        let deals = |&row: &Row| [&columns.from, &columns.to].iter().any(|ends| ends[row as usize] == sink);
        let (life, since) = past.split_at(past.iter().position(|row| deals(row) && moves(ledger, *row))?);
        let (payees, held) = own_payees(ledger, life, account);
        let is_theft = sweeps.last()?[0] == since[0] || cost(ledger, since[0]) >= NEARLY_ALL * held;
        let lives_on = |&row: &Row| {
            let (from, to) = (columns.from[row as usize], columns.to[row as usize]);
            (from == sink || (from == account && to != sink && asset(ledger, row) == swept)) && moves(ledger, row)
        };
        if payees < if by_code { 1 } else { FEWEST_PAYEES } || !is_theft || since.iter().any(lives_on) {
            return None;
        }
        // Code sweeps for ever, so only its first sweep is news.
        if by_code
            && since.iter().any(|&earlier| {
                earlier < row
                    && columns.from[earlier as usize] == account
                    && columns.kind[earlier as usize] == Kind::Internal
            })
        {
            return None;
        }

        let (owner, sink, payees) = (ledger.address(account), ledger.address(sink), counted(payees, "account"));
        let waits =
            sweeps.iter().map(|sweep| columns.time[sweep[0] as usize].abs_diff(columns.time[sweep[1] as usize]));
        let now = match by_code {
            true => {
                format!("now code that it was delegated to (EIP-7702) passes what it is paid straight on to {sink}")
            }
            false => format!(
                "then {FEWEST_SWEEPS} receipts in a row each went on to {sink} within {}",
                duration(waits.max()?.into())
            ),
        };
        let reason = format!(
            "it used to keep its money and had paid {payees}; {now}, so its key is probably stolen: send it nothing more"
        );
        let is_in_force = |&at: &u32| {
            let delegation = &ledger.approvals()[at as usize];
            (delegation.time, delegation.block) <= (columns.time[row as usize], columns.block.get(row))
        };
        let delegations = self.delegations.get(&owner).into_iter().flatten().copied();
        Some(Finding {
            loss: true,
            approvals: Vec::from_iter(delegations.rev().find(is_in_force)),
            witness: Some(owner),
            culprits: vec![sink],
            ..Finding::new(owner, Rule::Sweeper, Role::Victim, reason, sweeps.concat())
        })
    }
}

/// What the row cost its sender, in its own asset.
fn cost(ledger: &Ledger, row: Row) -> f64 {
    let columns = ledger.columns();
    let fee = columns.gas_used.get(row).zip(columns.gas_price.get(row));
    f64::from(columns.amount(row)) + fee.map_or(0.0, |(gas, price)| f64::from(gas) * price as f64)
}

/// The unbroken run of sweeps that `rows`, latest first, start with. Each is a payment and the receipts that it took.
fn sweeps(ledger: &Ledger, rows: impl Iterator<Item = Row>, account: AccountId, sink: AccountId) -> Vec<Vec<Row>> {
    let (columns, mut rows, mut sweeps) = (ledger.columns(), rows.peekable(), Vec::new());
    // A plain payment's gas shows that no contract took it in exchange for something.
    let is_plain = |row: Row| columns.gas_used.get(row).is_none_or(|gas| gas < 22_000);
    while let Some(out) = rows.next_if(|&row| columns.to[row as usize] == sink && is_plain(row)) {
        let is_taken = |&row: &Row| {
            let at = row as usize;
            columns.to[at] == account && columns.time[out as usize].abs_diff(columns.time[at]) <= PROMPT
        };
        let sweep: Vec<Row> = std::iter::once(out).chain(std::iter::from_fn(|| rows.next_if(is_taken))).collect();
        let received: f64 = sweep[1..].iter().map(|&row| f64::from(columns.amount(row))).sum();
        if received == 0.0 || cost(ledger, out) < NEARLY_ALL * received {
            break;
        }
        sweeps.push(sweep);
        if sweeps.len() > FEWEST_SWEEPS {
            break;
        }
    }
    sweeps
}

/// How many accounts it paid ETH in transactions of its own that did not just pass on what it had received,
/// and the least ETH that it then held.
fn own_payees(ledger: &Ledger, rows: &[Row], account: AccountId) -> (usize, f64) {
    let (columns, mut held, mut payees) = (ledger.columns(), 0.0, HashSet::new());
    for &row in rows.iter().filter(|&&row| asset(ledger, row).is_none() && moves(ledger, row)) {
        let at = row as usize;
        if columns.to[at] == account {
            held += columns.wei[at] as f64;
            continue;
        }
        let cost = cost(ledger, row);
        // With nothing seen to come in, the balance is from before the input.
        if columns.kind[at] == Kind::Transaction && (held == 0.0 || cost < NEARLY_ALL * held) {
            payees.insert(columns.to[at]);
        }
        held = (held - cost).max(0.0);
    }
    (payees.len(), held)
}

impl Detector for Sweepers {
    fn advance(&mut self, ledger: &Ledger, from: Mark) -> Vec<Finding> {
        for (at, approval) in (from.approvals as u32..).zip(&ledger.approvals()[from.approvals..]) {
            if approval.kind == ApprovalKind::Delegation {
                self.delegations.entry(approval.owner).or_default().push(at);
            }
        }
        let columns = ledger.columns();
        let internal =
            || Some((from.rows + columns.kind[from.rows..].iter().position(|&it| it == Kind::Internal)?) as Row);
        self.first_internal = self.first_internal.or_else(internal);
        let Some(&start) = columns.time.get(from.rows) else { return Vec::new() };
        // Accounts share slots, so the table only rules rows out.
        let (mut received, mut findings) = (vec![None::<Time>; SLOTS], Vec::new());
        let lead_in = columns.time[..from.rows].partition_point(|&time| time < start.saturating_sub(PROMPT));
        for at in lead_in..ledger.len() {
            let time = columns.time[at];
            if at >= from.rows
                && received[columns.from[at].index() % SLOTS].is_some_and(|it| time.abs_diff(it) <= PROMPT)
            {
                findings.extend(self.judge(ledger, at as Row));
            }
            received[columns.to[at].index() % SLOTS] = Some(time);
        }
        findings
    }

    fn rewind(&mut self, ledger: &Ledger, to: Mark) {
        for approval in ledger.approvals()[to.approvals..].iter().filter(|it| it.kind == ApprovalKind::Delegation) {
            self.delegations.get_mut(&approval.owner).and_then(Vec::pop);
        }
        self.first_internal.take_if(|row| *row as usize >= to.rows);
    }

    fn not_run(&self, _: &Ledger) -> Vec<&'static str> {
        Vec::from_iter(self.first_internal.is_none().then_some("EIP-7702 sweepers (no internal transfers)"))
    }
}
