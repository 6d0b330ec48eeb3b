//! JSON Lines, which stream, and whole JSON documents.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter};
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::chunks::{Chunk, Chunks};
use super::json_tree::Walker;
use super::{Context, gather, map_in_order};
use crate::decode::Harvest;
use crate::error::{Error, Result};
use crate::limits::ROW_BYTES;
use crate::schema::Unrecognised;

/// Values of a long array that go to one thread.
const RUN: usize = 2048;

type Walked = (Harvest, Option<Unrecognised>);

pub(super) fn read(mut chunks: Chunks, context: &Context) -> Result<Result<Harvest, Unrecognised>> {
    let walked = if is_lines(&mut chunks)? {
        map_in_order(chunks, |chunk| read_lines(&chunk, context))?
    } else {
        read_document(&text(&chunks.into_whole()?), context)?
    };
    let (harvests, misses): (Vec<_>, Vec<_>) = walked.into_iter().unzip();
    let harvest = gather(harvests);
    let miss = misses.into_iter().flatten().rev().max_by_key(|miss| miss.likeness);
    if let Some(miss) = miss.filter(|miss| harvest.plans.is_empty() && (!harvest.is_reply || miss.is_near_miss())) {
        return Ok(Err(miss));
    }
    Ok(Ok(harvest))
}

/// Whether the first line is a whole value, with more after it.
fn is_lines(chunks: &mut Chunks) -> Result<bool> {
    loop {
        let head = chunks.head().trim_ascii_start();
        match memchr(b'\n', head).map(|end| head.split_at(end)) {
            Some((line, rest)) if !rest.trim_ascii().is_empty() => {
                return Ok(serde_json::from_slice::<IgnoredAny>(line).is_ok());
            }
            _ if chunks.is_whole() || chunks.head().len() >= ROW_BYTES => return Ok(false),
            _ => chunks.fill(chunks.head().len())?,
        }
    }
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

fn read_lines(chunk: &Chunk, context: &Context) -> Result<Walked> {
    let text = text(&chunk.text);
    let mut walker = Walker::new(context, chunk.line_ends.min(text.len() / 64) + 1, 0);
    let (mut start, escapes) = (0, memchr(b'\\', &chunk.text).is_some());
    for (line, end) in (chunk.first_line..).zip(memchr_iter(b'\n', text.as_bytes()).chain([text.len()])) {
        let value = text[start..end].trim_ascii();
        start = end + 1;
        if escapes && value.contains('\\') {
            walker.walk(value, Some(line))?;
        } else if !value.is_empty() {
            walker.walk_line(value, line)?;
        }
    }
    walker.finish()
}

/// One value or several, one after another.
fn read_document(text: &str, context: &Context) -> Result<Vec<Walked>> {
    let invalid = |error: serde_json::Error| match error.is_eof() {
        true => Error::new("the JSON is cut short").hint("download or export it again"),
        false => Error::new(format!("it is not valid JSON: {error}")),
    };
    let values = match text.trim_start().starts_with('[').then(|| serde_json::from_str::<Vec<&RawValue>>(text)) {
        Some(Ok(items)) => items,
        _ => serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(invalid)?,
    };
    map_in_order(values.chunks(RUN).enumerate().map(Ok), |(run, values)| {
        let mut walker = Walker::new(context, values.len(), (run * RUN) as u64);
        values.iter().try_for_each(|value| walker.walk(value.get(), None))?;
        walker.finish()
    })
}
