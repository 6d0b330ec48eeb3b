//! R-NTN's Algorithm 1 on a ledger.

use gillnet_graph::{SampleSettings, sample_neighbourhoods};
use gillnet_ledger::{AccountId, Claim, Coverage, Ledger};

use crate::Workspace;

/// The successful ETH transfers among the `sources` and the neighbours drawn for them.
/// An account that loses any of its transfers is recorded as a glimpse.
pub fn sample(workspace: &Workspace, sources: &[AccountId], settings: &SampleSettings) -> Ledger {
    let sources: Vec<u32> = sources.iter().filter_map(|&account| workspace.node(account)).collect();
    let (ledger, graph) = (workspace.ledger, workspace.weighted());
    let mut kept = vec![false; ledger.addresses().len()];
    for node in workspace.monitor.stage("sampling", |_| sample_neighbourhoods(graph, &sources, settings)) {
        kept[workspace.active_accounts()[node as usize].index()] = true;
    }
    let columns = ledger.columns();
    let sample = ledger.filter(|row| {
        ledger.is_eth_transfer(row)
            && kept[columns.from[row as usize].index()]
            && kept[columns.to[row as usize].index()]
    });
    let claim = |account: AccountId| {
        let original = ledger.account(sample.address(account)).expect("a sample has no new accounts");
        let intact = crate::workspace::eth_history(ledger, original).count() == sample.history(account).len();
        if intact { ledger.claim(original) } else { Claim::shown(Coverage::Glimpse) }
    };
    let claims = sample.accounts().map(claim).collect();
    sample.with_claims(claims)
}
