//! Pages through one of an account's lists, newest first, by moving the block cursor.

use std::ops::RangeInclusive;

use gillnet_io::ETH_LOGGER;
use gillnet_ledger::Address;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Explorer;
use crate::{Error, Journal, Service};

/// Etherscan's free tier cuts a larger page to this without saying so.
const PAGE: usize = 1_000;
/// No query can be paged past 10,000 rows.
const PAGES: usize = 10;
/// Rows carry their transactions' input, which can be 128 kB each.
const MOST_BYTES: usize = 256 << 20;
/// Queries of one list that may time out, each after some 20 seconds.
const MOST_TIMEOUTS: u32 = 12;
/// Above every chain's latest block, and within the 32-bit integers that explorers take.
pub(crate) const LAST_BLOCK: u64 = i32::MAX as u64;

/// The latest rows of a list.
#[derive(Default)]
pub(crate) struct List {
    /// As the explorer wrote them.
    pub(crate) rows: Vec<String>,
    /// Older rows were left unfetched.
    pub(crate) capped: bool,
    /// The explorer could not give all the rows of the blocks that were fetched.
    pub(crate) incomplete: bool,
}

struct Row {
    block: u64,
    /// `None` for EIP-7708's ETH "token", whose rows repeat the other two lists.
    json: Option<String>,
}

struct Pager<'a> {
    explorer: &'a Explorer,
    journal: Option<&'a Journal>,
    action: &'a str,
    address: String,
    timeouts: u32,
    list: List,
}

impl Explorer {
    /// The list `action` up to and including a block, as far back as the page that reaches `most_rows`.
    pub(crate) fn list(
        &self,
        (action, address): (&str, Address),
        last_block: u64,
        most_rows: usize,
        journal: Option<&Journal>,
    ) -> Result<List, Error> {
        let address = format!("{address:#x}");
        let mut pager = Pager { explorer: self, journal, action, address, timeouts: 0, list: List::default() };
        let (mut spans, mut rows, mut bytes) = (vec![RangeInclusive::new(0, last_block)], 0, 0);
        while rows < most_rows && bytes < MOST_BYTES {
            let Some(span) = spans.pop() else { break };
            for row in pager.newest(span, &mut spans)? {
                (rows, bytes) = (rows + 1, bytes + row.json.as_ref().map_or(0, String::len));
                pager.list.rows.extend(row.json);
            }
        }
        Ok(List { capped: !spans.is_empty(), ..pager.list })
    }
}

impl Pager<'_> {
    /// The rows of a span's newest blocks. What remains of the span goes to `rest`, newest last.
    fn newest(&mut self, span: RangeInclusive<u64>, rest: &mut Vec<RangeInclusive<u64>>) -> Result<Vec<Row>, Error> {
        let (start, end) = (*span.start(), *span.end());
        let Some(mut rows) = self.page(&span, 1)? else {
            // Most of an open-ended span lies past the chain's head, so halving it would not help.
            let middle = start + ((end - start) / 2).min(start.max(1 << 24));
            rest.extend([start..=middle, middle + 1..=end].into_iter().filter(|span| !span.is_empty()));
            return Ok(Vec::new());
        };
        if rows.len() < PAGE {
            return Ok(rows);
        }
        // A full page may end inside a block, and equal rows are real, so that block is fetched again whole.
        let oldest = rows[rows.len() - 1].block;
        rows.retain(|row| row.block > oldest);
        if rows.is_empty() {
            rest.extend((start < oldest).then(|| start..=oldest - 1));
            return self.one_block(oldest);
        }
        rest.push(start..=oldest);
        Ok(rows)
    }

    fn one_block(&mut self, block: u64) -> Result<Vec<Row>, Error> {
        let (mut rows, mut pages) = (Vec::new(), 0);
        while pages < PAGES {
            let Some(page) = self.page(&(block..=block), pages + 1)? else { continue };
            pages += 1;
            rows.extend(page);
            if rows.len() < pages * PAGE {
                return Ok(rows);
            }
        }
        self.list.incomplete = true;
        Ok(rows)
    }

    /// `None` if the query timed out.
    fn page(&mut self, span: &RangeInclusive<u64>, page: usize) -> Result<Option<Vec<Row>>, Error> {
        let Self { explorer, action, .. } = *self;
        let key = format!("{} {action} {} {span:?} {page}", explorer.journal_name(), self.address);
        let saved = self.journal.and_then(|journal| String::from_utf8(journal.get(&key)?).ok());
        if let Some(rows) = saved.and_then(|json| rows(&json, span)) {
            return Ok(Some(rows));
        }
        let [start, end, page, offset] = [*span.start(), *span.end(), page as u64, PAGE as u64].map(|n| n.to_string());
        let list = [("module", "account"), ("action", action), ("address", &self.address), ("sort", "desc")];
        let place = [("startblock", &*start), ("endblock", &end), ("page", &page), ("offset", &offset)];
        let Some(found) = explorer.call(&[list, place].concat())? else {
            self.timeouts += 1;
            let (service, last) = (Service::Explorer, "the query timed out".into());
            let too_many = Error::Unavailable { service, tries: MOST_TIMEOUTS, last };
            return if self.timeouts < MOST_TIMEOUTS { Ok(None) } else { Err(too_many) };
        };
        let disordered = || explorer.endpoint.refused("its rows are not the blocks asked for, newest first");
        let rows = rows(&found.json, span).ok_or_else(disordered)?;
        self.list.incomplete |= !found.complete;
        // An incomplete page is worth asking for again.
        if let Some(journal) = self.journal.filter(|_| found.complete) {
            journal.put(&key, found.json.as_bytes())?;
        }
        Ok(Some(rows))
    }
}

/// `None` unless they are all in the span, and in order where the cursor depends on that.
fn rows(json: &str, span: &RangeInclusive<u64>) -> Option<Vec<Row>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Fields {
        block_number: String,
        contract_address: Option<String>,
    }
    let row = |raw: &RawValue| {
        let fields: Fields = serde_json::from_str(raw.get()).ok()?;
        let is_eth = fields.contract_address.is_some_and(|contract| contract.parse() == Ok(ETH_LOGGER));
        let block = fields.block_number.parse().ok().filter(|block| span.contains(block))?;
        Some(Row { block, json: (!is_eth).then(|| raw.get().to_owned()) })
    };
    let rows: Vec<Row> =
        serde_json::from_str::<Vec<&RawValue>>(json).ok()?.into_iter().map(row).collect::<Option<_>>()?;
    (rows.len() < PAGE || rows.is_sorted_by(|a, b| a.block >= b.block)).then_some(rows)
}
