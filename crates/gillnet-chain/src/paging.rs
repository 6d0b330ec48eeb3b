//! Pages through one of an account's lists, newest first, by moving the block cursor.

use gillnet_ledger::Address;
use serde_json::Value;

use crate::{Error, Explorer};

/// Etherscan's free tier cuts a larger page to this without saying so.
const PAGE: usize = 1_000;
/// No query can be paged past this many rows.
const WINDOW: usize = 10_000;
/// Paging stops once a list has this many rows, so that an exchange does not take hours.
const MOST_ROWS: usize = 20_000;
/// Above every chain's latest block, and within the 32-bit integers that explorers take.
const LAST_BLOCK: u64 = i32::MAX as u64;

impl Explorer {
    /// The latest rows of the list `action`, and whether they are all of it.
    pub(crate) fn list(&mut self, action: &str, address: Address) -> Result<(Vec<Value>, bool), Error> {
        let (mut rows, mut whole, mut end) = (Vec::new(), true, LAST_BLOCK);
        let mut fetch = |start: u64, end: u64, page: usize| {
            let numbers = [("startblock", start), ("endblock", end), ("page", page as u64), ("offset", PAGE as u64)];
            let mut query =
                vec![("action", action.into()), ("address", format!("{address:#x}")), ("sort", "desc".into())];
            query.extend(numbers.map(|(name, number)| (name, number.to_string())));
            let (page, complete) = self.call(&query)?;
            whole &= complete;
            let blocks: Option<Vec<u64>> = page.iter().map(block).collect();
            match blocks.filter(|blocks| {
                blocks.is_sorted_by(|a, b| a >= b) && blocks.iter().all(|block| (start..=end).contains(block))
            }) {
                Some(blocks) => Ok((page, blocks)),
                None => Err(Error::Refused("its rows are not the blocks asked for, newest first".into())),
            }
        };
        let mut block_fitted = true;
        while rows.len() < MOST_ROWS {
            let (mut page, blocks) = fetch(0, end, 1)?;
            if page.len() < PAGE {
                rows.append(&mut page);
                return Ok((rows, whole && block_fitted));
            }
            // A full page may end inside a block, and equal rows are real, so that block is fetched again whole.
            end = blocks[blocks.len() - 1];
            if blocks[0] != end {
                rows.extend(page.drain(..blocks.partition_point(|&block| block > end)));
                continue;
            }
            for number in 1..=WINDOW / PAGE {
                page = fetch(end, end, number)?.0;
                let full = page.len() >= PAGE;
                rows.append(&mut page);
                block_fitted &= !(full && number == WINDOW / PAGE);
                if !full {
                    break;
                }
            }
            let Some(earlier) = end.checked_sub(1) else { return Ok((rows, whole && block_fitted)) };
            end = earlier;
        }
        Ok((rows, false))
    }
}

fn block(row: &Value) -> Option<u64> {
    row["blockNumber"].as_str()?.parse().ok()
}
