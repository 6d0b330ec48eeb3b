//! Sorts records by time in bounded memory: in runs, which go to one temporary file and are merged.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use gillnet_ledger::Time;

use crate::Error;

pub(crate) struct Spool {
    folder: PathBuf,
    run_records: usize,
    bytes: Vec<u8>,
    /// Each record's time, start and length.
    index: Vec<(Time, usize, u32)>,
    file: Option<File>,
    runs: Vec<Range<u64>>,
}

impl Spool {
    pub(crate) fn new(folder: PathBuf, run_records: usize) -> Self {
        Self { folder, run_records, bytes: Vec::new(), index: Vec::new(), file: None, runs: Vec::new() }
    }

    pub(crate) fn push(&mut self, time: Time, record: &[u8]) -> io::Result<()> {
        self.index.push((time, self.bytes.len(), record.len() as u32));
        self.bytes.extend_from_slice(record);
        if self.index.len() < self.run_records { Ok(()) } else { self.spill() }
    }

    fn sorted(&mut self) -> impl Iterator<Item = (Time, &[u8])> {
        self.index.sort_by_key(|entry| entry.0);
        self.index.iter().map(|&(time, start, length)| (time, &self.bytes[start..][..length as usize]))
    }

    fn spill(&mut self) -> io::Result<()> {
        let mut file = self.file.take().map_or_else(|| tempfile::tempfile_in(&self.folder), Ok)?;
        let (start, mut out) = (file.stream_position()?, BufWriter::with_capacity(1 << 16, file));
        for (time, record) in self.sorted() {
            out.write_all(&time.to_le_bytes())?;
            out.write_all(&(record.len() as u32).to_le_bytes())?;
            out.write_all(record)?;
        }
        self.runs.push(start..out.stream_position()?);
        self.file = Some(out.into_inner()?);
        self.bytes.clear();
        self.index.clear();
        Ok(())
    }

    /// Shows every record, oldest first.
    pub(crate) fn drain(mut self, mut visit: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        if self.file.is_none() {
            return self.sorted().try_for_each(|(_, record)| visit(record));
        }
        self.spill()?;
        drop((self.bytes, self.index));
        let file = self.file.as_ref().expect("it has spilled");
        let open = |left| BufReader::with_capacity(1 << 16, Run { file, left });
        let mut runs: Vec<_> = self.runs.into_iter().map(open).collect();
        let (mut next, mut record) = (BinaryHeap::new(), Vec::new());
        for (at, run) in runs.iter_mut().enumerate() {
            next.extend(number(run)?.map(|time| Reverse((time, at))));
        }
        while let Some(Reverse((_, at))) = next.pop() {
            let run = &mut runs[at];
            record.resize(number(run)?.unwrap_or(0) as usize, 0);
            run.read_exact(&mut record)?;
            visit(&record)?;
            next.extend(number(run)?.map(|time| Reverse((time, at))));
        }
        Ok(())
    }
}

/// `None` at the end.
fn number(run: &mut impl BufRead) -> io::Result<Option<u32>> {
    if run.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut bytes = [0; 4];
    run.read_exact(&mut bytes)?;
    Ok(Some(u32::from_le_bytes(bytes)))
}

/// A stretch of a file whose position other runs also move.
struct Run<'a> {
    file: &'a File,
    left: Range<u64>,
}

impl Read for Run<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.left.start))?;
        let bytes = self.file.take(self.left.end - self.left.start).read(buffer)?;
        self.left.start += bytes as u64;
        Ok(bytes)
    }
}
