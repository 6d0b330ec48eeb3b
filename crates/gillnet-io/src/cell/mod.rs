//! One field of a record, and the values that it can spell.

mod hex;
mod number;
mod time;

use std::borrow::Cow;

pub use hex::parse_address;
pub(crate) use number::{Number, split_unit};
pub(crate) use time::When;
pub use time::parse_time;

use crate::Error;
use crate::text::quoted;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell<'a> {
    Text(&'a [u8]),
    /// Raw bytes from a binary column.
    Bytes(&'a [u8]),
    Int(i128),
}

const NULLS: [&str; 11] = ["null", "none", "nan", "nat", "n/a", "na", "<na>", "<nil>", "nil", "\\n", "-"];

impl<'a> Cell<'a> {
    pub(crate) const EMPTY: Self = Self::Text(b"");

    /// Without the spaces and quotes around it, and empty if it spells a missing value.
    #[inline(always)]
    pub(crate) fn tidy(self) -> Self {
        match self {
            Self::Text([b'0'..=b'9', .., b'0'..=b'z'] | [b'0'..=b'9'] | []) | Self::Bytes(_) | Self::Int(_) => self,
            Self::Text(text) => Self::Text(tidy_text(text)),
        }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        matches!(self, Self::Text([]) | Self::Bytes([]))
    }

    pub(crate) fn text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Bytes(bytes) => Cow::Owned(const_hex::encode_prefixed(bytes).into_bytes()),
            Self::Int(number) => Cow::Owned(number.to_string().into_bytes()),
        }
    }

    /// Calls `meaning` with the cell in lower case, or with its start if it is longer than any keyword.
    #[inline]
    pub(crate) fn word<T>(self, meaning: impl FnOnce(&[u8]) -> T) -> T {
        let mut word = [0; 24];
        let text = match self {
            Self::Int(0) => return meaning(b"0"),
            Self::Int(1) => return meaning(b"1"),
            Self::Text(text @ ([] | [b'0'..=b'9'])) => return meaning(text),
            _ => self.text(),
        };
        let length = text.len().min(word.len());
        word.iter_mut().zip(&*text).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
        meaning(&word[..length])
    }

    /// True or false, in any usual spelling.
    #[inline]
    pub(crate) fn flag(self) -> Option<bool> {
        self.word(|word| match word {
            b"1" | b"1.0" | b"0x1" | b"0x01" | b"true" | b"t" | b"yes" | b"y" => Some(true),
            b"0" | b"0.0" | b"0x0" | b"0x00" | b"false" | b"f" | b"no" | b"n" => Some(false),
            _ => None,
        })
    }

    /// An error that quotes the cell and then says `what` of it.
    #[cold]
    pub(crate) fn fault(self, what: &str) -> Error {
        Error::new(format!("{} {what}", quoted(self.text())))
    }
}

fn tidy_text(text: &[u8]) -> &[u8] {
    let padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\0' | '\u{200b}' | '\u{feff}');
    // ="0x…" is how exports keep a spreadsheet from reading a cell as a number.
    let text = text.strip_prefix(b"=\"").unwrap_or(text);
    let text = std::str::from_utf8(text).map_or(text.trim_ascii(), |text| text.trim_matches(padding).as_bytes());
    if text.len() <= 5 && NULLS.iter().any(|null| text.eq_ignore_ascii_case(null.as_bytes())) { b"" } else { text }
}
