//! A finding on its way to another shard, where its rows have other numbers.

use gillnet_detect::scan::rules::Finding;
use gillnet_ledger::{Approval, Ledger, Row, Transfer};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Citation {
    /// Its rows are positions in `rows`, and its approvals in `approvals`.
    finding: Finding,
    /// Each row, and how many just like it come before.
    rows: Vec<(Transfer, usize)>,
    pub(crate) approvals: Vec<Approval>,
    /// Its place among the findings of its shard, which orders those with one trigger.
    pub(crate) number: usize,
}

/// The rows that are this transfer. Shards can differ in whether they know who signed it.
fn rows_like<'a>(ledger: &'a Ledger, transfer: &'a Transfer) -> impl Iterator<Item = Row> + 'a {
    let (columns, payer) = (ledger.columns(), transfer.from.or(transfer.to).and_then(|end| ledger.account(end)));
    let history = payer.map_or(&[][..], |payer| ledger.history(payer));
    let start = history.partition_point(|&row| columns.time[row as usize] < transfer.time);
    let second = history[start..].iter().copied().take_while(|&row| columns.time[row as usize] == transfer.time);
    second.filter(move |&row| Transfer { sender: transfer.sender, ..ledger.transfer(row) } == *transfer)
}

impl Citation {
    pub(crate) fn new(ledger: &Ledger, finding: &Finding, number: usize) -> Self {
        let mut rows = Vec::new();
        let mut cite = |&row: &Row| {
            let transfer = ledger.transfer(row);
            let earlier = rows_like(ledger, &transfer).take_while(|&other| other < row).count();
            rows.push((transfer, earlier));
            rows.len() as Row - 1
        };
        let approvals = finding.approvals.iter().map(|&at| ledger.approvals()[at as usize].clone()).collect();
        let finding = Finding {
            trigger: cite(&finding.trigger),
            rows: finding.rows.iter().map(&mut cite).collect(),
            planted: finding.planted.iter().map(&mut cite).collect(),
            approvals: Vec::new(),
            ..finding.clone()
        };
        Self { finding, rows, approvals, number }
    }

    pub(crate) fn transfers(&self) -> impl Iterator<Item = &Transfer> {
        self.rows.iter().map(|(transfer, _)| transfer)
    }

    /// The finding in this ledger's terms. A row that a hub has let go is left out.
    pub(crate) fn resolve(&self, ledger: &Ledger) -> Finding {
        let find = |&at: &Row| {
            let (transfer, earlier) = &self.rows[at as usize];
            rows_like(ledger, transfer).take(earlier + 1).last()
        };
        let find_approval = |cited: &Approval| {
            let start = ledger.approvals().partition_point(|approval| approval.time < cited.time);
            let mut second = ledger.approvals()[start..].iter().take_while(|approval| approval.time == cited.time);
            second.position(|it| Approval { sender: it.sender, ..cited.clone() } == *it).map(|at| (start + at) as u32)
        };
        let by_time = || {
            let time = self.rows[self.finding.trigger as usize].0.time;
            ledger.columns().time.partition_point(|&other| other < time) as Row
        };
        Finding {
            trigger: find(&self.finding.trigger).unwrap_or_else(by_time),
            rows: self.finding.rows.iter().filter_map(find).collect(),
            planted: self.finding.planted.iter().filter_map(find).collect(),
            approvals: self.approvals.iter().filter_map(find_approval).collect(),
            ..self.finding.clone()
        }
    }
}
