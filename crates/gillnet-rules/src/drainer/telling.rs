//! A case as findings: one for the party charged, and one for each owner.

use gillnet_features::words::{counted, duration, percent};
use gillnet_ledger::{Address, ApprovalKind, Kind, Ledger, Row};
use hashbrown::HashSet;

use super::call::Call;
use super::case::Case;
use super::taking::Taking;
use super::{Drainers, Told};
use crate::lookback::{creator, moves};
use crate::{Finding, Role, Rule};

fn finding(subject: Address, role: Role, reason: String, trigger: Row, takings: &[&Taking]) -> Finding {
    let rows = takings.iter().flat_map(|taking| taking.rows.iter().copied()).collect();
    let approvals = takings.iter().filter_map(|taking| taking.leave.approval).collect();
    let culprits = takings.last().into_iter().flat_map(|taking| taking.parties()).collect();
    Finding { loss: true, trigger, approvals, culprits, ..Finding::new(subject, Rule::Drainer, role, reason, rows) }
}

/// How long after its approval the taking came.
fn delay(ledger: &Ledger, taking: &Taking) -> Option<u32> {
    Some(taking.time - ledger.approvals()[taking.leave.approval? as usize].time)
}

fn charge(ledger: &Ledger, party: Address, case: &Case, takings: &[&Taking]) -> String {
    let latest = takings[takings.len() - 1];
    let deed = match latest.contract {
        Some(contract) if contract == party => format!("{} used it to take", latest.signer),
        Some(contract) => format!("it used the contract {contract} to take"),
        None => "it took".to_owned(),
    };
    let owners = counted(takings.iter().map(|taking| taking.owner).collect::<HashSet<_>>().len(), "owner");
    let when = match takings.iter().map(|taking| delay(ledger, taking)).collect::<Option<Vec<_>>>() {
        Some(delays) => format!("within {} of their approvals", duration(delays.into_iter().max().unwrap_or(0).into())),
        None => "by their Permit2 signatures".to_owned(),
    };
    let split = case.split.map_or(String::new(), |split| {
        format!("; the proceeds were split each time, with {} going to {}", percent(split.share), split.operator)
    });
    format!("{deed} the tokens of {owners} {when}, and gave nothing back{split}")
}

fn loss(ledger: &Ledger, taking: &Taking, role: Role) -> String {
    let drainer = if role == Role::Accused { "a drainer" } else { "a suspected drainer" };
    let how = match taking.leave.approval.map(|at| &ledger.approvals()[at as usize]) {
        Some(approval) => {
            let gave = if taking.leave.own_act { "it approved" } else { "it signed a permit for" };
            let kept_by = if approval.kind == ApprovalKind::Permit2 { " in Permit2" } else { "" };
            format!("after {gave} {}; revoke that approval{kept_by}", approval.spender)
        }
        None => "with a Permit2 signature".to_owned(),
    };
    format!("{drainer}, {}, took its holding of the token {} {how}", taking.signer, taking.token)
}

impl Drainers {
    /// Adds what is new in a case that the latest taking completed.
    pub(super) fn report(&mut self, ledger: &Ledger, party: Address, case: &Case, findings: &mut Vec<Finding>) {
        let latest = &self.takings[self.takings.len() - 1];
        let trigger = latest.rows[0];
        if party != latest.signer && case.role == Role::Accused {
            self.news.tell(trigger, Told::AccusedContract(party));
        }
        let takings: Vec<&Taking> = case.takings.iter().map(|&at| &self.takings[at]).collect();
        findings.push(if self.news.tell(trigger, Told::Charge(party, case.role)) {
            finding(party, case.role, charge(ledger, party, case, &takings), trigger, &takings)
        } else {
            let reason = format!("the tokens of {} were taken in the same way", ledger.address(latest.owner));
            finding(party, case.role, reason, trigger, &[latest])
        });
        for (&at, taking) in case.takings.iter().zip(takings) {
            if self.news.tell(trigger, Told::Loss(at)) {
                let (owner, reason) = (ledger.address(taking.owner), loss(ledger, taking, case.role));
                findings.push(finding(owner, Role::Victim, reason, trigger, &[taking]));
            }
        }
    }

    /// ETH needs no approval: a drainer has its victim pay it to the contract.
    pub(super) fn payer_of_drainer(&self, ledger: &Ledger, call: &Call) -> Option<Finding> {
        let contract = call.callee.filter(|&callee| self.news.has(Told::AccusedContract(callee)))?;
        let (columns, row) = (ledger.columns(), call.rows.start);
        let pays = columns.kind[row as usize] == Kind::Transaction && moves(ledger, row);
        let is_accomplice = self.has_taken(call.signer) || creator(ledger, contract, row) == Some(call.signer);
        (pays && !is_accomplice && !call.recipients(ledger).contains(&columns.from[row as usize])).then(|| {
            let reason = format!("it paid ETH to a drainer's contract, {contract}, and got nothing back");
            Finding {
                loss: true,
                culprits: vec![contract],
                ..Finding::new(call.signer, Rule::Drainer, Role::Victim, reason, vec![row])
            }
        })
    }
}
