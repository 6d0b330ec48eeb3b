//! Lists as JSON, and GraphSense TagPacks, which are YAML.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::words::{Header, Word};
use super::{Entry, List};
use crate::cell::Cell;
use crate::error::{Error, Result};

/// `None` if the text is neither.
pub(super) fn read(text: &str) -> Result<Option<List>> {
    let start = text.trim_start();
    if start.starts_with('{')
        || start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', '"', ']']))
    {
        let mut list = List::default();
        for value in serde_json::Deserializer::from_str(text).into_iter() {
            collect(&value.map_err(|error| Error::new(format!("it is not valid JSON: {error}")))?, "", &mut list);
        }
        return Ok(Some(list));
    }
    text.lines().any(|line| line.starts_with("tags:")).then(|| read_tagpack(text)).transpose()
}

pub(super) fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// `label` is the key above, as in `{"phishing": [...], "benign": [...]}`.
fn collect(value: &Value, label: &str, list: &mut List) {
    let is_address = |text: &str| Cell::Text(text.as_bytes()).tidy().address().is_some();
    let push = |list: &mut List, address: String, label: String| {
        list.entries.push(Entry { row: list.entries.len() as u64 + 1, address, label, chain: String::new() });
    };
    match value {
        // A list without any address is of something else, such as keywords or domains.
        Value::Array(items)
            if items.iter().filter_map(Value::as_str).any(|item| item.trim().starts_with("0x") || is_address(item)) =>
        {
            let paired = items.len() == 2 && matches!(Word::of(&spell(&items[1])), Word::Is(_));
            let label = if paired { spell(&items[1]) } else { label.to_owned() };
            items[..items.len() - usize::from(paired)].iter().for_each(|item| push(list, spell(item), label.clone()));
        }
        Value::Array(items) => items.iter().for_each(|item| collect(item, label, list)),
        Value::Object(fields) if fields.keys().any(|key| is_address(key)) => {
            let label_of =
                |value: &Value| value.as_object().map_or_else(|| spell(value), |fields| record(fields, 0).1.label);
            // The values are labels or names.
            let are_labels =
                2 * fields.values().filter(|value| matches!(Word::of(&label_of(value)), Word::Is(_))).count()
                    > fields.len();
            for (address, value) in fields {
                push(list, address.clone(), if are_labels { label_of(value) } else { label.to_owned() });
            }
        }
        Value::Object(fields) => {
            let (header, mut entry) = record(fields, list.entries.len() as u64 + 1);
            let named = header.address.and_then(|column| fields.iter().nth(column));
            if named.is_some_and(|(key, value)| value.is_string() && (key != "id" || is_address(&entry.address))) {
                if header.label.is_none() {
                    entry.label = label.to_owned();
                }
                list.loose |= header.loose;
                list.entries.push(entry);
                return;
            }
            for (key, value) in fields {
                let is_label = matches!(Word::of(key), Word::Is(_)) && key.len() > 1;
                collect(value, if is_label { key } else { label }, list);
            }
        }
        _ => {}
    }
}

fn record(fields: &Map<String, Value>, row: u64) -> (Header, Entry) {
    let header = Header::new(fields.keys().map(String::as_str));
    let entry = header.entry(row, |column| fields.values().nth(column).map(spell));
    (header, entry)
}

/// A pack's own fields are the defaults of its tags.
#[derive(Deserialize)]
struct Tag {
    address: Option<String>,
    currency: Option<String>,
    network: Option<String>,
    abuse: Option<String>,
    category: Option<String>,
    #[serde(default)]
    tags: Vec<Tag>,
}

fn read_tagpack(text: &str) -> Result<List> {
    let pack: Tag =
        serde_yaml_ng::from_str(text).map_err(|error| Error::new(format!("it is not a valid TagPack: {error}")))?;
    let entry = |(row, tag): (u64, &Tag)| {
        let first = |choices: [&Option<String>; 4]| choices.into_iter().flatten().next().cloned().unwrap_or_default();
        Entry {
            row,
            address: tag.address.clone().unwrap_or_default(),
            label: first([&tag.abuse, &pack.abuse, &tag.category, &pack.category]),
            chain: first([&tag.network, &pack.network, &tag.currency, &pack.currency]),
        }
    };
    Ok(List { entries: (1..).zip(&pack.tags).map(entry).collect(), loose: true, unexplained: None })
}
