//! Bounds on input, each far above anything real.

pub(crate) const MIB: usize = 1 << 20;

/// One CSV row or JSON line, and so one field.
pub(crate) const ROW_BYTES: usize = 64 * MIB;
/// JSON that is not one value a line is held in memory whole, and so is a sheet or a list of addresses.
pub(crate) const DOCUMENT_BYTES: usize = 1024 * MIB;
/// Arrays and objects around a record.
pub(crate) const JSON_DEPTH: usize = 32;
/// Calls within calls, as the EVM limits them.
pub(crate) const CALL_DEPTH: usize = 1025;
pub(crate) const COLUMNS: usize = 16_384;
/// Lines searched for a header.
pub(crate) const TITLE_LINES: usize = 50;
pub(crate) const NUMBER_BYTES: usize = 256;
/// How much of a token's symbol is kept.
pub const SYMBOL_CHARS: usize = 256;
/// With more decimals, one whole token would not fit 256 bits.
pub const MOST_DECIMALS: u8 = 77;

const EXPANSION: u64 = 200;

/// What this many compressed bytes may expand to, given the caller's own limit. Real exports expand 3 to 30 times.
pub(crate) fn expanded(compressed: u64, most: Option<u64>) -> u64 {
    compressed.saturating_mul(EXPANSION).max(128 * MIB as u64).min(most.unwrap_or(u64::MAX))
}

/// Input has outgrown [`expanded`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooLarge(pub(crate) Option<u64>);

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            Some(most) => write!(f, "it expands to over {} MiB, the limit here", most / MIB as u64),
            None => write!(f, "it expands to over {EXPANSION} times its size, the limit for compressed input"),
        }
    }
}

impl std::error::Error for TooLarge {}
