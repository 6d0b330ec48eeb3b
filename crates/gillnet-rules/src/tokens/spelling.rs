//! How a token's symbol reads to a person.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;

/// Without the padding of a fixed-width symbol, and with Tether's own sign as the letter that it stands for.
pub(super) fn tidy(symbol: &str) -> String {
    symbol.trim_matches([' ', '\0']).replace('₮', "T")
}

/// The same for symbols that look alike: by Unicode's confusables, and whatever their case, accents and blanks.
pub(super) fn appearance(symbol: &str) -> String {
    let mut seen = String::with_capacity(symbol.len());
    // The Braille blank is no white space to Unicode.
    let shows = |c: &char| !(c.is_whitespace() || c.is_control() || is_combining_mark(*c) || *c == '\u{2800}');
    for c in symbol.chars().filter(shows) {
        if c.is_ascii() {
            seen.push(c);
        } else {
            seen.extend(in_ascii(c).chars().filter(shows));
        }
    }
    let merged = seen.chars().map(|c| match c.to_ascii_uppercase() {
        'I' | '1' | '|' => 'L',
        '0' => 'O',
        c => c,
    });
    let mut merged: String = merged.collect();
    // Counterfeits often add the standard's name, as exchanges do.
    merged.truncate(merged.strip_suffix("-ERC2O").unwrap_or(&merged).len());
    merged
}

/// The ASCII that the character passes for, or else the character.
fn in_ascii(c: char) -> String {
    let forms = [c.to_string(), c.nfkd().collect(), c.to_uppercase().collect()];
    let mut skeletons = forms.iter().map(|form| skeleton(form).filter(|&c| !is_combining_mark(c)).collect::<String>());
    skeletons.find(|skeleton| skeleton.is_ascii()).unwrap_or_else(|| c.to_string())
}

/// Whether two ASCII symbols differ only as `DAl` does from `DAI`.
pub(super) fn is_confusable(a: &str, b: &str) -> bool {
    a != b && skeleton(a).eq(skeleton(b))
}

/// Whether two ASCII symbols have the same letters, as `Usdt-ERC20` and `USDT` do.
pub(super) fn is_same_word(symbol: &str, known: &str) -> bool {
    let letters = |text: &str| text.to_ascii_uppercase().replace(' ', "");
    letters(symbol).starts_with(&letters(known))
}
