//! Delimited text: finds the header and the separator, then reads rows.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::{memchr, memchr_iter};
use simd_csv::{ZeroCopyByteRecord, ZeroCopyReader, ZeroCopyReaderBuilder};

use super::chunks::{Chunk, Chunks};
use super::{Context, gather, map_in_order};
use crate::cell::Cell;
use crate::decode::{Harvest, Record, Skip};
use crate::error::{Error, Result};
use crate::limits::TITLE_LINES;
use crate::schema::{Dialect, Plan, Trait, Unrecognised};

pub(crate) const SEPARATORS: [u8; 4] = *b",\t;|";
const HEADER_BYTES: usize = 1 << 17;

impl Record for ZeroCopyByteRecord<'_> {
    #[inline(always)]
    fn cell(&self, column: usize) -> Cell<'_> {
        Cell::Text(self.unquote(column).unwrap_or_default())
    }

    fn text(&self, column: usize) -> Cow<'_, [u8]> {
        self.unescape(column).unwrap_or_default()
    }
}

pub(crate) fn reader(text: &[u8], separator: u8) -> ZeroCopyReader<&[u8]> {
    let mut builder = ZeroCopyReaderBuilder::with_capacity(text.len().clamp(8, 16 << 10));
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

pub(crate) fn fields(line: &[u8], separator: u8) -> Vec<String> {
    let text = |field: Cow<[u8]>| String::from_utf8_lossy(&field).trim().to_owned();
    let mut reader = reader(line, separator);
    reader.read_byte_record().ok().flatten().map_or(Vec::new(), |record| record.unescaped_iter().map(text).collect())
}

pub(super) fn read(mut chunks: Chunks, context: &Context) -> Result<Result<Harvest, Unrecognised>> {
    let (plan, separator, header_end) = match find_header(chunks.head(), context) {
        Ok(found) => found,
        Err(unrecognised) => return Ok(Err(unrecognised)),
    };
    chunks.discard(header_end);
    chunks.quoting = true;
    let mut harvest = gather(map_in_order(chunks, |chunk| read_chunk(&chunk, separator, &plan, context))?);
    harvest.count(&plan, 0);
    Ok(Ok(harvest))
}

/// The first line that is a header of transfers, under any separator, and where it ends.
fn find_header(head: &[u8], context: &Context) -> Result<(Arc<Plan>, u8, usize), Unrecognised> {
    let (mut best, mut end) = (None::<Unrecognised>, 0);
    let lines = head.split_inclusive(|&byte| byte == b'\n').inspect(|line| end += line.len());
    let mut lines = lines.filter(|line| !line.trim_ascii().is_empty()).take(TITLE_LINES);
    let found = lines.find_map(|line| {
        let separators = SEPARATORS.into_iter().filter(|&byte| line.len() < HEADER_BYTES && line.contains(&byte));
        separators.into_iter().find_map(|separator| {
            let plan = context.plan(Dialect::Delimited(separator), line.to_vec(), || fields(line, separator));
            let remember = |miss: Unrecognised| {
                if best.as_ref().is_none_or(|best| miss.likeness > best.likeness) {
                    best = Some(miss);
                }
            };
            plan.map_err(remember).ok().map(|plan| (plan, separator))
        })
    });
    if let Some((plan, separator)) = found {
        return Ok((plan, separator, end));
    }
    let start = head.trim_ascii_start();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let words = first_line.split(|byte| !byte.is_ascii_alphanumeric());
    let addresses = words.filter(|word| Cell::Text(word).address().is_some()).count();
    Err(match best {
        Some(best) if best.likeness > 0 => best,
        _ if head
            .split(|&byte| byte == b'\n')
            .take(TITLE_LINES)
            .any(|line| line.starts_with(b"{") || line.starts_with(b"[{")) =>
        {
            Unrecognised::other("there is a comment or other text above its JSON")
        }
        _ if memchr(0, head).is_some() => {
            Unrecognised::other("it is not text, Parquet or xlsx; UTF-16 needs its byte-order mark")
        }
        _ if start.starts_with(b"<") => Unrecognised::other("it is a web page or XML, not a table"),
        _ if addresses == 1 => Unrecognised::address_list(),
        Some(best) => Unrecognised { likeness: addresses, ..best },
        None => Unrecognised::other("no line is a header with commas, tabs, semicolons or bars between its names"),
    })
}

fn read_chunk(chunk: &Chunk, separator: u8, plan: &Arc<Plan>, context: &Context) -> Result<Harvest> {
    let mut sink = context.sink(chunk.line_ends.min(chunk.text.len() / 64) + 1);
    let named = plan.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    // One field past the last that is read shows that the row was not cut within it.
    let needed = named.min(plan.used().map(|(_, column)| column + 2).max().unwrap_or(0));
    let mut reader = reader(&chunk.text, separator);
    let mut next_line = chunk.first_line;
    loop {
        let start = reader.position() as usize;
        let Some(record) = reader.read_byte_record().map_err(Error::new)? else { return sink.finish() };
        let blank_lines = chunk.text[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        let line = next_line + blank_lines.filter(|&&byte| byte == b'\n').count() as u64;
        let inner_lines = if chunk.has_quotes { memchr_iter(b'\n', record.as_slice()).count() } else { 0 };
        next_line = line + 1 + inner_lines as u64;

        let ordinary = record.len() == plan.names.len() && inner_lines == 0;
        let checked = if ordinary { Ok(()) } else { check_form(&record, plan, needed) };
        if let Err(error) = checked.and_then(|()| sink.take(plan, &record, line)) {
            let cell = |column| record.cell(column).tidy();
            if plan.used().all(|(_, column)| *cell(column).text() == *plan.names[column].as_bytes()) {
                sink.harvest.skip(Skip::Header, 1);
            } else if !record.unquoted_iter().all(|field| field.trim_ascii().is_empty()) {
                // A stray quote joins rows, and skipping the lot would lose good ones.
                if inner_lines > 0 && check_quotes(&record).is_err() {
                    return Err(error.in_row(line));
                }
                sink.reject(error.in_row(line))?;
            }
        }
    }
}

pub(crate) fn check_quotes(record: &ZeroCopyByteRecord) -> Result<()> {
    let well_quoted = |field: &[u8]| match field.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.split(|&byte| byte != b'"').all(|quotes| quotes.len().is_multiple_of(2)),
        _ => false,
    };
    if record.iter().all(|field| memchr(b'\n', field).is_none() || well_quoted(field)) {
        return Ok(());
    }
    Err(Error::new("a quote opens in this row and does not close in it")
        .hint("remove the quote, or quote the whole field"))
}

fn check_form(record: &ZeroCopyByteRecord, plan: &Plan, needed: usize) -> Result<()> {
    check_quotes(record)?;
    let surplus = || record.unquoted_iter().skip(plan.names.len()).any(|field| !field.trim_ascii().is_empty());
    if record.len() < needed || (!plan.layout.is(Trait::WebExport) && surplus()) {
        let fields = crate::text::count(record.len(), "field");
        return Err(Error::new(format!("the row has {fields}, but the header has {}", plan.names.len())));
    }
    Ok(())
}
