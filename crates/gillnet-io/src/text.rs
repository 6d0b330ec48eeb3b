//! Keeps hostile text inert in a terminal, a message or a spreadsheet.

use std::borrow::Cow;

const QUOTED_CHARS: usize = 80;

/// Writes control, invisible and direction-changing characters as escapes such as `\u{1b}`.
///
/// ```
/// assert_eq!(gillnet_io::terminal_safe("US\u{202e}DT\u{1b}[2J é"), r"US\u{202e}DT\u{1b}[2J é");
/// ```
pub fn terminal_safe(text: &str) -> Cow<'_, str> {
    // Hangul fillers count as letters, but print as nothing.
    let filler = |c: char| matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}');
    let safe = |c: char| matches!(c, '"' | '\'' | '\\') || (c.escape_debug().len() == 1 && !filler(c));
    if text.chars().all(safe) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if safe(c) { escaped.push(c) } else { escaped.extend(c.escape_default()) }
    }
    Cow::Owned(escaped)
}

/// Text from a file for a message: safe, bounded and in quotes.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * QUOTED_CHARS + 4)]);
    match start.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("\"{}…\"", terminal_safe(&start[..end])),
        None => format!("\"{}\"", terminal_safe(&start)),
    }
}

/// Whether a CSV cell needs a leading apostrophe to stay text in a spreadsheet. One that already starts with an
/// apostrophe gets another, so that a reader can undo it.
pub(crate) fn needs_apostrophe(text: &str) -> bool {
    text.starts_with(['\'', '\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// "1 row", "2 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    let plural = if noun.ends_with('s') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}

/// The first few items, and how many more there are.
pub(crate) fn some_of(items: impl ExactSizeIterator<Item = impl ToString>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
