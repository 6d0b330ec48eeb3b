//! Scans of uploaded exports. The latest few stay in memory, so that their accounts can be opened and linked to.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, RwLock};

use axum::body::Bytes;
use axum::http::StatusCode;
use gillnet_detect::scan::{Judge, Tally, Verdict};
use gillnet_features::Monitor;
use gillnet_io::{ReadOptions, Source};
use gillnet_ledger::Address;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Desk, SharedJudge, random_id};
use crate::limits::{self, MIB};
use crate::problem::Problem;

pub(crate) struct Upload {
    pub(crate) id: String,
    pub(crate) names: Vec<String>,
    pub(crate) transfers: usize,
    /// Of the upload alone, when it was scanned.
    pub(crate) tally: Tally,
    pub(crate) notes: Vec<String>,
    /// The accounts that `scan` would list, and whether each is one that it was asked about.
    pub(crate) listed: Vec<(Address, bool)>,
    /// Kept so that another file can be added.
    files: Vec<Bytes>,
    pub(super) judge: SharedJudge,
}

pub(super) struct Uploads {
    /// Newest first.
    kept: Mutex<VecDeque<Arc<Upload>>>,
    turns: Arc<Semaphore>,
}

impl Default for Uploads {
    fn default() -> Self {
        Self { kept: Mutex::default(), turns: Arc::new(Semaphore::new(limits::UPLOADS_AT_ONCE)) }
    }
}

impl Uploads {
    pub(super) fn judges(&self) -> Vec<SharedJudge> {
        self.kept.lock().unwrap().iter().map(|upload| Arc::clone(&upload.judge)).collect()
    }

    fn keep(&self, upload: &Arc<Upload>, replaced: Option<&str>) {
        let (mut kept, mut rows) = (self.kept.lock().unwrap(), upload.transfers);
        kept.retain(|older| Some(older.id.as_str()) != replaced);
        kept.truncate(limits::UPLOADS_KEPT - 1);
        kept.retain(|older| {
            rows += older.transfers;
            rows <= limits::UPLOAD_ROWS_KEPT
        });
        kept.push_front(Arc::clone(upload));
    }
}

fn unreadable(cause: impl ToString) -> Problem {
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
}

impl Desk {
    pub(crate) fn upload(&self, id: &str) -> Result<Arc<Upload>, Problem> {
        let found = self.uploads.kept.lock().unwrap().iter().find(|upload| upload.id == id).cloned();
        found.ok_or_else(|| Problem::not_found("there is no such scan, or it is no longer kept; upload the file again"))
    }

    /// Taken before a body is read, and held until it is scanned.
    pub(crate) fn upload_turn(&self) -> Result<OwnedSemaphorePermit, Problem> {
        let turn = Arc::clone(&self.uploads.turns).try_acquire_owned();
        turn.map_err(|_| Problem::busy(limits::UPLOADS_AT_ONCE, "uploads at once"))
    }

    /// Scans a file, together with those of the scan `onto`, which the new one replaces. The name is only a label.
    pub(crate) fn scan(
        &self,
        (name, file): (String, Bytes),
        onto: Option<&str>,
        reading: ReadOptions,
        chain: Option<u64>,
    ) -> Result<Arc<Upload>, Problem> {
        let earlier = onto.map(|id| self.upload(id)).transpose()?;
        let (mut names, mut files) = earlier.map(|scan| (scan.names.clone(), scan.files.clone())).unwrap_or_default();
        names.push(name);
        files.push(file);
        if files.len() > limits::UPLOAD_FILES || files.iter().map(Bytes::len).sum::<usize>() > limits::UPLOAD_BYTES {
            let (most, size) = (limits::UPLOAD_FILES, limits::UPLOAD_BYTES / MIB);
            return Err(Problem::too_large(format!("a scan takes at most {most} files, of {size} MiB in all")));
        }
        let reading = ReadOptions { most_bytes: Some((limits::UNPACKED_BYTES / files.len()) as u64), ..reading };
        let sources =
            names.iter().zip(&files).map(|(name, bytes)| Source::Bytes { name: name.clone(), bytes: bytes.clone() });

        // One thread of its own: in the shared pool it would hold up the follower, and the lookups behind its lock.
        let (pool, monitor) = (rayon::ThreadPoolBuilder::new().num_threads(1).build(), Monitor::default());
        let pool = pool.map_err(Problem::internal)?;
        let mut judge = pool.install(|| self.judge_upload(sources.collect(), &reading, chain, &monitor))?;

        // Held until the scan is kept, so that it misses no decision.
        let decisions = self.decisions.lock().unwrap();
        decisions.teach(&mut judge);
        let (listed, tally) = pool.install(|| judge.listed());
        let (transfers, judge) = (judge.ledger().len(), Arc::new(RwLock::new(judge)));
        let upload = Upload { id: random_id(), names, transfers, tally, notes: monitor.notes(), listed, files, judge };
        let upload = Arc::new(upload);
        self.uploads.keep(&upload, onto);
        Ok(upload)
    }

    fn judge_upload(
        &self,
        sources: Vec<Source>,
        reading: &ReadOptions,
        chain: Option<u64>,
        monitor: &Monitor,
    ) -> Result<Judge, Problem> {
        let loaded = gillnet_io::read_memory(sources, reading)
            .map_err(|error| if error.is_too_large() { Problem::too_large(error) } else { unreadable(error) })?;
        loaded.notes.into_iter().for_each(|note| monitor.note(note));
        Judge::new(loaded.ledger.said_to_be_on(chain), &self.model, &self.options, monitor).map_err(unreadable)
    }

    /// Some of the verdicts that an upload lists, as they stand now and with what the other sources add.
    pub(crate) fn listed(&self, upload: &Arc<Upload>, offset: usize, limit: usize) -> Result<Vec<Verdict>, Problem> {
        let view = self.view_with(Some(Arc::clone(upload)));
        let verdict = |&(address, asked): &(Address, bool)| Ok(Verdict { asked, ..view.verdict(address)? });
        upload.listed.iter().skip(offset).take(limit).map(verdict).collect()
    }
}
