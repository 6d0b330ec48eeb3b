//! A block's transactions, receipts and calls as transfers and approvals.

use alloy_primitives::U256;
use gillnet_io::{Event, decode_log, pack_call_path, predates_status};
use gillnet_ledger::{Approval, Kind, Transfer};

use super::traces::Call;
use super::wire::{Receipt, Transaction};
use super::{Block, Header};

/// There is one receipt for each transaction, and one list of calls if there are any.
pub(super) fn block(
    header: Header,
    transactions: &[Transaction],
    receipts: &[Receipt],
    calls: Option<&[Vec<Call>]>,
) -> Block {
    let mut block = Block { header, transfers: Vec::new(), approvals: Vec::new(), traced: calls.is_some() };
    for (index, (transaction, receipt)) in transactions.iter().zip(receipts).enumerate() {
        let calls = calls.map_or(&[][..], |calls| &calls[index]);
        let (top, start) = (top_level(&header, index as u32, transaction, receipt, calls), block.transfers.len());
        let delegations = transaction.authorization_list.iter().flatten().zip(0..);
        block.approvals.extend(delegations.filter_map(|(authorization, position)| {
            Some(approval_within(&top, authorization.delegation(small(transaction.chain_id))?, Some(position)))
        }));
        block.transfers.extend(internal(&top, calls));
        add_logs(&mut block, &top, receipt);
        block.transfers.push(top);
        block.transfers[start..].sort_by_key(|row| (row.kind, row.position, row.from, row.to, row.amount));
    }
    block
}

fn top_level(header: &Header, index: u32, transaction: &Transaction, receipt: &Receipt, calls: &[Call]) -> Transfer {
    let block = Some(header.number as u32);
    // Before Byzantium, only a trace shows a failure.
    let status = receipt.status.filter(|_| !predates_status(block, header.time));
    Transfer {
        from: Some(transaction.from),
        to: transaction.to.or(receipt.contract_address.filter(|created| !created.is_zero())),
        amount: transaction.value,
        time: header.time,
        failed: status.map_or(calls.first().is_some_and(|top| top.failed), |status| status.is_zero()),
        hash: Some(transaction.hash),
        block,
        index: Some(index),
        creation: transaction.to.is_none(),
        nonce: small(transaction.nonce),
        gas: small(transaction.gas),
        gas_used: small(receipt.gas_used),
        gas_price: small(receipt.effective_gas_price.or(transaction.gas_price)),
        ..Transfer::default()
    }
}

/// The inner calls that moved ETH or made a contract, or would have: the ones that explorers list.
fn internal<'a>(top: &'a Transfer, calls: &'a [Call]) -> impl Iterator<Item = Transfer> + 'a {
    // A trace marks only the call that failed, but the calls below it are undone too.
    let mut undone: Option<&[u32]> = None;
    calls.iter().filter(|call| !call.path.is_empty()).filter_map(move |call| {
        undone = undone.filter(|path| call.path.starts_with(path)).or(call.failed.then_some(&call.path));
        let (creation, to) = match call.opcode.as_str() {
            "create" | "create2" => (true, call.to),
            // These show the caller's value, which stays where it is.
            "delegatecall" | "staticcall" => return None,
            "callcode" => (false, call.from),
            _ => (false, call.to),
        };
        let (kind, failed) = (Kind::Internal, top.failed || undone.is_some());
        let transfer =
            Transfer { kind, from: call.from, to, amount: call.value, creation, failed, ..Transfer::default() };
        (creation || !call.value.is_zero()).then(|| within(top, transfer, pack_call_path(&call.path)))
    })
}

fn add_logs(block: &mut Block, top: &Transfer, receipt: &Receipt) {
    let mut own_value = Some((top.from, top.to, top.amount));
    let mut topics = Vec::new();
    for log in receipt.logs.iter().filter(|log| !top.failed && log.removed != Some(true)) {
        topics.clear();
        topics.extend(log.topics.iter().map(|topic| topic.0));
        let position = log.log_index.map(|index| index.to());
        match decode_log(Some(log.address), &topics, &log.data) {
            Some(Event::Approval(approval)) => block.approvals.push(approval_within(top, approval, position)),
            Some(Event::Transfer(transfer)) if transfer.kind == Kind::Token => {
                block.transfers.push(within(top, transfer, position));
            }
            // EIP-7708's logs repeat the trace, and the transaction's own value.
            Some(Event::Transfer(eth)) => {
                let is_own = own_value.take_if(|own| *own == (eth.from, eth.to, eth.amount)).is_some();
                block.transfers.extend((!block.traced && !is_own).then(|| within(top, eth, None)));
            }
            None => {}
        }
    }
}

fn small<T: TryFrom<U256>>(number: Option<U256>) -> Option<T> {
    number?.try_into().ok()
}

fn within(top: &Transfer, transfer: Transfer, position: Option<u64>) -> Transfer {
    let Transfer { time, hash, block, index, from: sender, .. } = *top;
    Transfer { time, hash, block, index, sender, position, ..transfer }
}

fn approval_within(top: &Transfer, approval: Approval, position: Option<u64>) -> Approval {
    let Transfer { time, hash, block, index, from: sender, .. } = *top;
    Approval { time, hash, block, index, sender, position, ..approval }
}
