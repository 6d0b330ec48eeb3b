//! A `watch` process that is still running, and what its store holds.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command};

use rusqlite::types::Value as Cell;
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

use crate::support::{Scratch, wait_for};

/// Dropping it is `kill -9`.
pub(crate) struct Running<'a> {
    scratch: &'a Scratch,
    process: Child,
}

impl<'a> Running<'a> {
    /// Its output is added to `out.jsonl` and `log.txt`.
    pub(crate) fn start(scratch: &'a Scratch, line: &str) -> Self {
        let file = |name| File::options().create(true).append(true).open(scratch.path(name)).unwrap();
        Self {
            scratch,
            process: scratch.command(line).stdout(file("out.jsonl")).stderr(file("log.txt")).spawn().unwrap(),
        }
    }

    /// Fails at once if the process ends first.
    #[track_caller]
    pub(crate) fn until(&mut self, what: &str, holds: impl Fn(&Scratch) -> bool) {
        wait_for(what, || {
            assert!(self.process.try_wait().unwrap().is_none(), "watch ended: {}", self.scratch.read("log.txt"));
            holds(self.scratch).then_some(())
        });
    }

    /// Waits until the store's latest block has this hash.
    #[track_caller]
    pub(crate) fn reach(&mut self, store: &str, hash: &str) {
        let tip = "SELECT hash FROM blocks ORDER BY number DESC LIMIT 1";
        self.until(hash, |scratch| select(&scratch.path(store), tip).is_ok_and(|rows| rows == [hash]));
    }

    /// Sends a signal, and gives the exit status.
    pub(crate) fn stop(self, signal: &str) -> i32 {
        assert!(Command::new("kill").args([signal, &self.process.id().to_string()]).status().unwrap().success());
        self.end()
    }

    pub(crate) fn end(mut self) -> i32 {
        wait_for("watch to end", || self.process.try_wait().unwrap()).code().unwrap()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub(crate) fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each row's cells, joined by spaces.
pub(crate) fn select(store: &Path, query: &str) -> rusqlite::Result<Vec<String>> {
    let connection = Connection::open_with_flags(store, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut query = connection.prepare(query)?;
    let text = |cell| match cell {
        Cell::Text(text) => text,
        Cell::Integer(number) => number.to_string(),
        other => format!("{other:?}"),
    };
    let columns = query.column_count();
    let cells = |row: &rusqlite::Row| (0..columns).map(|at| row.get(at).map(text)).collect::<Result<Vec<_>, _>>();
    query.query_map([], |row| Ok(cells(row)?.join(" ")))?.collect()
}

/// The stores have the same blocks and the same alerts standing, word for word. Only their logs may differ.
#[track_caller]
pub(crate) fn assert_same_store(scratch: &Scratch, ours: &str, clean: &str) {
    let standing = "events WHERE id IN (SELECT id FROM alerts) ORDER BY cursor";
    let tables = ["chain", "block_rows", "transfer_rows", "approval_rows", "alerts"].map(|it| format!("* FROM {it}"));
    for query in tables.into_iter().chain([format!("json FROM {standing}")]) {
        let [ours, clean] = [ours, clean].map(|name| select(&scratch.path(name), &format!("SELECT {query}")).unwrap());
        ours.iter().zip(&clean).for_each(|(ours, clean)| assert_eq!(ours, clean, "{query}"));
        assert_eq!(ours.len(), clean.len(), "{query}");
    }
}
