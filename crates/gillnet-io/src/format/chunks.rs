//! Cuts a stream of text into runs of whole rows, so that each can go to its own thread.

use std::io::Read;

use memchr::{memchr, memchr_iter, memrchr_iter};

use super::open::{Reader, read_whole};
use crate::error::{Error, Result};
use crate::limits::{MIB, ROW_BYTES};

/// Small enough to stay in a core's cache between reading and parsing.
const CHUNK_BYTES: usize = MIB / 2;

pub(super) struct Chunk {
    pub(super) text: Vec<u8>,
    /// The number of its first line in the file, from 1.
    pub(super) first_line: u64,
    pub(super) line_ends: usize,
    pub(super) has_quotes: bool,
}

pub(super) struct Chunks<'a> {
    /// `None` once it has ended.
    reader: Option<Reader<'a>>,
    unread: Vec<u8>,
    line: u64,
    /// Whether a line end between quotes belongs to the row.
    pub(super) quoting: bool,
    /// Lines end in a carriage return alone, as old Macs wrote them.
    returns: bool,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(reader: Reader<'a>, size: usize) -> Result<Self> {
        let mut chunks = Self { reader: Some(reader), unread: Vec::new(), line: 1, quoting: false, returns: false };
        chunks.fill(size.saturating_add(1).min(CHUNK_BYTES))?;
        if memchr(b'\n', &chunks.unread).is_none() && memchr(b'\r', &chunks.unread).is_some() {
            chunks.returns = true;
            chunks.mend_line_ends(0);
        }
        Ok(chunks)
    }

    /// The text that has been read and not yet handed out.
    pub(super) fn head(&self) -> &[u8] {
        &self.unread
    }

    pub(super) fn is_whole(&self) -> bool {
        self.reader.is_none()
    }

    pub(super) fn discard(&mut self, bytes: usize) {
        self.line += memchr_iter(b'\n', &self.unread[..bytes]).count() as u64;
        self.unread.drain(..bytes);
    }

    pub(super) fn into_whole(self) -> Result<Vec<u8>> {
        match self.reader {
            Some(reader) => read_whole(reader, self.unread),
            None => Ok(self.unread),
        }
    }

    pub(super) fn fill(&mut self, bytes: usize) -> Result<()> {
        let (Some(reader), start) = (&mut self.reader, self.unread.len()) else { return Ok(()) };
        self.unread.reserve_exact(bytes);
        let read = reader.take(bytes as u64).read_to_end(&mut self.unread);
        if !read.as_ref().is_ok_and(|&read| read == bytes) {
            self.reader = None;
        }
        self.mend_line_ends(start);
        read.map(drop).map_err(Error::io)
    }

    fn mend_line_ends(&mut self, start: usize) {
        if self.returns {
            self.unread[start..].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
    }

    /// Where the last whole row ends: at a line end with an even number of quotes before it.
    fn last_row_end(&self, mut quotes: usize) -> Option<usize> {
        let mut after = self.unread.len();
        memrchr_iter(b'\n', &self.unread).map(|end| end + 1).find(|&end| {
            if quotes > 0 {
                quotes -= memchr_iter(b'"', &self.unread[end..after]).count();
                after = end;
            }
            quotes.is_multiple_of(2)
        })
    }

    fn cut(&mut self) -> Result<Chunk> {
        loop {
            if self.unread.len() < CHUNK_BYTES / 2 {
                self.fill(CHUNK_BYTES - self.unread.len())?;
            }
            let quotes = if self.quoting { memchr_iter(b'"', &self.unread).count() } else { 0 };
            if let Some(end) = if self.is_whole() { Some(self.unread.len()) } else { self.last_row_end(quotes) } {
                let rest = self.unread.split_off(end);
                let text = std::mem::replace(&mut self.unread, rest);
                let (first_line, line_ends) = (self.line, memchr_iter(b'\n', &text).count());
                self.line += line_ends as u64;
                return Ok(Chunk { text, first_line, line_ends, has_quotes: quotes > 0 });
            }
            if self.unread.len() >= ROW_BYTES {
                let error = Error::new(format!("the row is over {} MiB, the limit for a row", ROW_BYTES / MIB));
                let error = if quotes > 0 { error.hint("look for a quote that is never closed") } else { error };
                return Err(error.in_row(self.line));
            }
            self.fill(self.unread.len().min(ROW_BYTES - self.unread.len()))?;
        }
    }
}

impl Iterator for Chunks<'_> {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Result<Chunk>> {
        let more = !self.is_whole() || !self.unread.is_empty();
        more.then(|| self.cut().inspect_err(|_| (self.reader, self.unread) = (None, Vec::new())))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.is_whole().then_some(1))
    }
}
