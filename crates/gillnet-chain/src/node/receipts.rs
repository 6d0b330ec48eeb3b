//! A block's receipts: in one call where the node can, and otherwise one for each transaction.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;

use super::wire::{Receipt, Transaction};
use super::{Header, Node};
use crate::Error;

const OF_BLOCK: &str = "eth_getBlockReceipts";
const OF_TRANSACTION: &str = "eth_getTransactionReceipt";
/// From clients that take only a block's number.
const INVALID_PARAMS: i64 = -32602;

impl Node {
    /// Exactly one for each transaction, in their order.
    pub(super) fn receipts(&self, header: &Header, transactions: &[Transaction]) -> Result<Vec<Receipt>, Error> {
        let receipts = self.unchecked_receipts(header, transactions)?;
        let (number, found, wanted) = (header.number, receipts.len(), transactions.len());
        if found != wanted {
            return Err(self.endpoint.passing(&format!("it has {found} receipts for the {wanted} of block {number}")));
        }
        let belongs = |(receipt, transaction): (&Receipt, &Transaction)| {
            receipt.transaction_hash == transaction.hash && receipt.block_hash == Some(header.hash)
        };
        if !receipts.iter().zip(transactions).all(belongs) {
            return Err(self.endpoint.passing(&format!("its receipts are not those of block {number}")));
        }
        Ok(receipts)
    }

    fn unchecked_receipts(&self, header: &Header, transactions: &[Transaction]) -> Result<Vec<Receipt>, Error> {
        if self.has_block_receipts.load(Relaxed) {
            match self.ask::<Vec<Option<Receipt>>>(OF_BLOCK, &json!([header.hash]))? {
                Ok(receipts) => return Ok(receipts.into_iter().flatten().flatten().collect()),
                Err(fault) if fault.withholds(OF_BLOCK) || fault.code == INVALID_PARAMS => {
                    self.has_block_receipts.store(false, Relaxed);
                }
                Err(fault) => return Err(self.failure(OF_BLOCK, &fault)),
            }
        }
        let params: Vec<_> = transactions.iter().map(|transaction| json!([transaction.hash])).collect();
        let answers = self.ask_each(OF_TRANSACTION, &params)?.into_iter().filter_map(Result::transpose);
        answers.collect::<Result<_, _>>().map_err(|fault| self.failure(OF_TRANSACTION, &fault))
    }
}
