//! Opens a file, tells its format from its bytes, and feeds its records to sinks in parallel.

mod arrow;
pub(crate) mod batches;
mod chunks;
pub(crate) mod csv;
mod json;
mod json_object;
mod json_reply;
mod json_template;
mod json_tree;
mod open;
pub(crate) mod parquet;
pub(crate) mod xlsx;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use hashbrown::HashMap;
use rayon::prelude::*;

pub(crate) use open::{Content, open};

use crate::ReadOptions;
use crate::decode::{Harvest, Sink, Store};
use crate::error::Result;
use crate::inputs::Input;
use crate::schema::{Dialect, Plan, Unrecognised};
use chunks::Chunks;

type Planned = Result<Arc<Plan>, Unrecognised>;

/// What all the files of one call share.
pub(crate) struct Context<'a> {
    pub(crate) options: &'a ReadOptions,
    pub(crate) store: Store,
    plans: RwLock<HashMap<(Dialect, Vec<u8>), Planned>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(options: &'a ReadOptions, store: Store) -> Self {
        Self { options, store, plans: RwLock::default() }
    }

    fn sink(&self, expected_rows: usize) -> Sink<'_> {
        Sink::new(self.options, &self.store, expected_rows)
    }

    fn advance(&self, bytes: u64) {
        let (done, total) = self.store.advance(bytes);
        self.options.progress.iter().for_each(|progress| progress(done, total));
    }

    /// Files and records with the same header share a plan. `header` is any spelling that determines the names.
    fn plan(&self, dialect: Dialect, header: Vec<u8>, names: impl FnOnce() -> Vec<String>) -> Planned {
        const MOST_REMEMBERED: usize = 4096;
        let key = (dialect, header);
        if let Some(known) = self.plans.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let plan = Plan::new(names(), dialect, &self.options.columns).map(Arc::new);
        let mut plans = self.plans.write().unwrap_or_else(PoisonError::into_inner);
        if plans.len() < MOST_REMEMBERED { plans.entry(key).or_insert(plan).clone() } else { plan }
    }
}

/// A file, or one sheet of a workbook.
pub(crate) struct Opened {
    pub(crate) name: String,
    pub(crate) format: &'static str,
    pub(crate) content: Result<Harvest, Unrecognised>,
}

pub(crate) fn read_file(input: &Input, context: &Context) -> Result<Vec<Opened>> {
    let one = |format, content| vec![Opened { name: input.name.clone(), format, content }];
    if !input.may_hold_data() {
        return Ok(one("other", Err(Unrecognised::other("its extension is not that of a table"))));
    }
    let advance = |bytes| context.advance(bytes);
    let read = || match open(input, context.options.most_bytes, &advance)? {
        Content::Parquet(source) => Ok(one("Parquet", parquet::read(&source, context)?)),
        Content::Batches(schema, table) => Ok(one("Arrow", batches::read(schema, table, context)?)),
        Content::Workbook(bytes) => {
            let read_sheet = |(sheet, text): (String, Vec<u8>)| {
                let name = format!("{} (sheet {})", input.name, crate::text::quoted(sheet));
                let content =
                    Chunks::new(Box::new(&text[..]), text.len()).and_then(|chunks| csv::read(chunks, context));
                Ok(Opened { content: content.map_err(|error| error.in_file(&name))?, name, format: "xlsx" })
            };
            xlsx::sheets_as_csv(&bytes, context.options.most_bytes)?.into_iter().map(read_sheet).collect()
        }
        Content::Text(reader, size) => {
            let chunks = Chunks::new(reader, size)?;
            Ok(match chunks.head().trim_ascii_start() {
                [] if chunks.is_whole() => one("empty", Err(Unrecognised::other("the file is empty"))),
                [b'{', ..] => one("JSON", json::read(chunks, context)?),
                [b'[', rest @ ..] if matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b']' | b'"', ..]) => {
                    one("JSON", json::read(chunks, context)?)
                }
                _ => one("CSV", csv::read(chunks, context)?),
            })
        }
    };
    read().map_err(|error: crate::Error| error.in_file(&input.name))
}

/// Maps items on all threads as they arrive. The results keep their order, and the error is that of the first item
/// that fails, however the threads ran.
pub(crate) fn map_in_order<T: Send, U: Send>(
    items: impl Iterator<Item = Result<T>> + Send,
    work: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let failures = AtomicUsize::new(0);
    let run = |(number, item): (usize, Result<T>)| {
        (number, item.and_then(&work).inspect_err(|_| _ = failures.fetch_add(1, Relaxed)))
    };
    let items = items.enumerate();
    let mut results: Vec<_> = if items.size_hint().1.is_some_and(|most| most <= 1) {
        items.map(run).collect()
    } else {
        items.take_while(|_| failures.load(Relaxed) == 0).par_bridge().map(run).collect()
    };
    results.sort_unstable_by_key(|(number, _)| *number);
    results.into_iter().map(|(_, result)| result).collect()
}

fn gather(harvests: Vec<Harvest>) -> Harvest {
    harvests.into_iter().reduce(Harvest::append).unwrap_or_default()
}
