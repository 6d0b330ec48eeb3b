//! Block numbers as people write them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;

/// `A:B` with both ends included, or one block alone.
#[derive(Clone, Debug)]
pub(crate) struct BlockRange {
    first: u64,
    /// `None` for the latest.
    last: Option<u64>,
}

impl FromStr for BlockRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unreadable = "write it as in 18000000:18000100, 18M:18.1M or 22431080:latest";
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let first = block_number(first).ok_or(unreadable)?;
        let last =
            if matches!(last.trim(), "" | "latest") { None } else { Some(block_number(last).ok_or(unreadable)?) };
        if last.is_some_and(|last| last < first) {
            Err("its first block is after its last")
        } else {
            Ok(Self { first, last })
        }
    }
}

impl BlockRange {
    /// The blocks, if a node whose latest is `head` has them all.
    pub(crate) fn up_to(&self, head: u64) -> Result<RangeInclusive<u64>, Error> {
        match self.last.unwrap_or(head).max(self.first) {
            last if last <= head => Ok(self.first..=last),
            last => Err(Error::Usage(format!("there is no block {last} yet: the node's latest is {head}"))),
        }
    }
}

/// Digits, with or without separators, in hex, or with `k` or `M` after them.
pub(super) fn block_number(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    if let Some(hex) = text.strip_prefix("0x") {
        return u64::from_str_radix(hex, 16).ok();
    }
    let scaled = [('k', 3), ('m', 6)].into_iter().find_map(|(suffix, zeros)| Some((text.strip_suffix(suffix)?, zeros)));
    // Before a suffix, a comma could be a decimal mark.
    let Some((number, zeros)) = scaled else { return text.replace([',', '_'], "").parse().ok() };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    format!("{whole}{fraction:0<zeros$}").parse().ok().filter(|_| !whole.is_empty() && fraction.len() <= zeros)
}
