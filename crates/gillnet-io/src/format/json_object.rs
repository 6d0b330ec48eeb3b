//! A JSON object as a flat record, its values still borrowed from the text.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::cell::Cell;
use crate::decode::Record;

/// Objects that only group some of their record's fields.
const GROUPS: [&str; 8] = ["action", "from", "to", "token", "total", "rawContract", "metadata", "created_contract"];

pub(super) struct Field<'a> {
    /// The key of the object that held it, for a field lifted out of one.
    pub(super) group: &'a str,
    pub(super) key: &'a str,
    /// As written, so that numbers keep every digit.
    pub(super) raw: &'a str,
    /// A string's text, where it has escapes.
    unescaped: Option<String>,
}

impl Field<'_> {
    pub(super) fn is_container(&self) -> bool {
        self.raw.starts_with(['{', '['])
    }

    pub(super) fn text(&self) -> &str {
        match (&self.unescaped, self.raw.as_bytes()) {
            (Some(text), _) => text,
            (None, [b'"', .., b'"']) => &self.raw[1..self.raw.len() - 1],
            (None, b"null") => "",
            (None, _) => self.raw,
        }
    }
}

#[derive(Default)]
pub(super) struct Object<'a> {
    pub(super) fields: Vec<Field<'a>>,
}

impl<'a> Object<'a> {
    /// Reads `text` in place of what it held.
    pub(super) fn parse(&mut self, text: &'a str) -> serde_json::Result<()> {
        self.fields.clear();
        self.append("", text)?;
        for at in 0..self.fields.len() {
            let Field { key, raw, .. } = self.fields[at];
            // A trace's result is part of it; any other result is a reply's content.
            if raw.starts_with('{')
                && (GROUPS.contains(&key) || (key == "result" && self.get("traceAddress").is_some()))
            {
                self.fields[at].key = "";
                self.append(key, raw)?;
            }
        }
        if memchr::memchr(b'\\', text.as_bytes()).is_some() {
            for field in self.fields.iter_mut().filter(|field| field.raw.starts_with('"') && field.raw.contains('\\')) {
                // Half a surrogate pair, as a token's name can hold, stays as it is written.
                field.unescaped = serde_json::from_str(field.raw).ok();
            }
        }
        Ok(())
    }

    fn append(&mut self, group: &'a str, text: &'a str) -> serde_json::Result<()> {
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.deserialize_map(Appender { group, fields: &mut self.fields })?;
        parser.end()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.group.is_empty() && field.key == key)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let name = |field: &Field| match field.group {
            "" => field.key.to_owned(),
            group => format!("{group}.{}", field.key),
        };
        self.fields.iter().map(name).collect()
    }
}

impl Record for Object<'_> {
    #[inline(always)]
    fn cell(&self, column: usize) -> Cell<'_> {
        self.fields.get(column).map_or(Cell::EMPTY, |field| Cell::Text(field.text().as_bytes()))
    }
}

struct Appender<'a, 'b> {
    group: &'a str,
    fields: &'b mut Vec<Field<'a>>,
}

impl<'a> Visitor<'a> for Appender<'a, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    #[inline]
    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
            self.fields.push(Field { group: self.group, key, raw: value.get(), unescaped: None });
        }
        Ok(())
    }
}

/// A key with escapes names no column that is read, so it need not be copied.
struct Key<'a>(&'a str);

impl<'a> Deserialize<'a> for Key<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Key(""))
    }
}

impl<'a> Visitor<'a> for Key<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'a str) -> Result<Self, E> {
        Ok(Self(key))
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }
}
