//! A short cut for JSON Lines, where nearly every line has the keys and spacing of the one before.

use memchr::memchr;

use super::json_object::Object;

/// The text between the values of a flat object, and after the last.
#[derive(Default)]
pub(super) struct Template<'a> {
    gaps: Vec<&'a str>,
}

impl<'a> Template<'a> {
    /// Learns from an object that was parsed in full from `text`.
    pub(super) fn learn(&mut self, text: &'a str, object: &Object<'a>) {
        self.gaps.clear();
        if object.fields.iter().any(|field| field.is_container() && field.raw != "[]") || text.contains('\\') {
            return;
        }
        let mut end = 0;
        for field in &object.fields {
            let start = field.raw.as_ptr().addr() - text.as_ptr().addr();
            self.gaps.push(&text[end..start]);
            end = start + field.raw.len();
        }
        self.gaps.push(&text[end..]);
    }

    /// Puts the values of `text`, which has no backslash, in the object that was learnt from.
    /// `None` if it does not match, and then the object is spoilt.
    #[inline]
    pub(super) fn refill(&self, mut text: &'a str, object: &mut Object<'a>) -> Option<()> {
        let (last, gaps) = self.gaps.split_last()?;
        for (gap, field) in gaps.iter().zip(&mut object.fields) {
            text = text
                .get(gap.len()..)
                .filter(|_| gap.bytes().zip(text.bytes()).fold(0, |odd, (a, b)| odd | (a ^ b)) == 0)?;
            (field.raw, text) = text.split_at_checked(value_length(text.as_bytes())?)?;
        }
        (text == *last).then_some(())
    }
}

#[inline]
fn value_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'"', rest @ ..] => memchr(b'"', rest).map(|end| end + 2),
        [b'0'..=b'9', ..] => {
            text.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'))
        }
        _ => {
            ["null", "true", "false", "[]"].iter().find(|word| text.starts_with(word.as_bytes())).map(|word| word.len())
        }
    }
}
