//! Addresses and hashes.

use gillnet_ledger::{Address, TxHash};

use super::Cell;
use crate::error::{Error, Result};

/// Reads an address in any letter case, with or without `0x`.
pub fn parse_address(text: &str) -> Result<Address> {
    let cell = Cell::Text(text.as_bytes()).tidy();
    cell.address().ok_or_else(|| Cell::Text(text.as_bytes()).not_an_address())
}

impl Cell<'_> {
    /// Fills `bytes` if the cell has exactly that many: raw, or as hex after `0x`, Postgres's `\x` or nothing.
    #[inline(always)]
    pub(crate) fn fill<const N: usize>(self, bytes: &mut [u8; N]) -> bool {
        match self {
            Self::Text([b'\\', b'x', digits @ ..] | digits) => const_hex::decode_to_slice(digits, bytes).is_ok(),
            Self::Bytes(raw) => raw.try_into().map(|raw| *bytes = raw).is_ok(),
            Self::Int(_) => false,
        }
    }

    #[inline(always)]
    pub(crate) fn bytes<const N: usize>(self) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).then_some(bytes)
    }

    #[inline(always)]
    pub(crate) fn address(self) -> Option<Address> {
        self.bytes().map(Address::new)
    }

    /// A transfer's sender or recipient, which exports leave out in several ways.
    #[inline]
    pub(crate) fn party(self) -> Result<Option<Address>> {
        let nobody = |word: &[u8]| {
            matches!(word, b"" | b"0" | b"0.0" | b"0x" | b"\\x" | b"genesis" | b"contract creation")
                || word.starts_with(b"create:")
        };
        match self.address() {
            None if !self.is_empty() && !self.word(nobody) => Err(self.not_an_address()),
            address => Ok(address),
        }
    }

    #[inline]
    pub(crate) fn hash(self) -> Result<Option<TxHash>> {
        let none = |word: &[u8]| matches!(word, b"" | b"0" | b"0x") || word.starts_with(b"genesis");
        match self.bytes() {
            None if !self.is_empty() && !self.word(none) => {
                Err(self.fault("is not a transaction hash, which has 64 hex digits"))
            }
            hash => Ok(hash.map(TxHash::new)),
        }
    }

    #[cold]
    pub(crate) fn not_an_address(self) -> Error {
        let text = self.text();
        let text = String::from_utf8_lossy(&text[..text.len().min(200)]);
        let digits = text.strip_prefix("0x").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        if let Some(digits) = digits.filter(|digits| digits.len() < 100) {
            self.fault(&format!("is not an address: it has {} hex digits, not 40", digits.len()))
        } else if text.contains("...") || text.contains('…') {
            self.fault("is a shortened address").hint("use the whole address")
        } else if text.ends_with(".eth") {
            self.fault("is a name, not an address").hint("use the address that the name points to")
        } else {
            self.fault("is not an address, which is 0x and 40 hex digits")
        }
    }
}
