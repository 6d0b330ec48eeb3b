//! Which addresses the followed chain may hold, so that lookups of all others need not wait while a block is judged.

use gillnet_detect::scan::Judge;
use gillnet_ledger::Address;

/// 8 MB, of which the default retention sets a few percent.
const BITS: usize = 1 << 26;

/// One bit for the last digits of each address. It has false positives, which only cost the wait.
pub(super) struct Seen(Vec<u64>);

fn place(address: Address) -> (usize, u64) {
    let [.., a, b, c, d] = address.into_array();
    let bit = u32::from_be_bytes([a, b, c, d]) as usize % BITS;
    (bit / 64, 1 << (bit % 64))
}

impl Seen {
    pub(super) fn of(judge: &Judge) -> Self {
        let mut seen = Self(vec![0; BITS / 64]);
        seen.extend(judge.ledger().addresses().iter().copied().chain(judge.rules().subjects()));
        seen
    }

    pub(super) fn extend(&mut self, addresses: impl Iterator<Item = Address>) {
        addresses.map(place).for_each(|(word, bit)| self.0[word] |= bit);
    }

    pub(super) fn may_hold(&self, address: Address) -> bool {
        let (word, bit) = place(address);
        self.0[word] & bit != 0
    }
}
