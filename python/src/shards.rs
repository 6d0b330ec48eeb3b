//! The steps of a job that is cut by account, for `gillnet.spark` to run.

use std::path::PathBuf;

use gillnet::library::{self, Resolved};
use gillnet_shard::{Letter, Outcome, Task};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::call::{Call, Frame, frame, source};
use crate::raise;

/// The attributes of `gillnet.spark._Plan`.
#[derive(FromPyObject)]
struct Plan {
    call: Call,
    is_scan: bool,
    details: bool,
    tables: u16,
    shards: u32,
    hub_rows: Option<usize>,
}

#[pyclass(frozen, module = "gillnet._native")]
pub(crate) struct Job {
    job: gillnet_shard::Job,
    pool: ThreadPool,
}

#[pymethods]
impl Job {
    #[new]
    fn new(py: Python, plan: Plan, threads: usize, scratch: PathBuf) -> PyResult<Self> {
        let Plan { call, is_scan, details, tables, shards, hub_rows } = plan;
        let (Resolved { reading, chain, options }, task) = if is_scan {
            call.run(py, library::Call::resolve_scan).map(|(flags, model)| (flags, Task::Scan { model, details }))
        } else {
            call.run(py, library::Call::resolve_features).map(|(flags, sets)| (flags, Task::Features(sets)))
        }?;
        let hub_rows = hub_rows.unwrap_or(gillnet_shard::Job::HUB_ROWS);
        let job = gillnet_shard::Job { task, reading, chain, options, tables, shards, hub_rows, scratch };
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(raise)?;
        Ok(Self { job: job.checked().map_err(raise)?, pool })
    }

    fn rounds(&self) -> usize {
        self.job.rounds()
    }

    fn columns_read(&self, py: Python, name: String, table: Frame) -> PyResult<Vec<usize>> {
        let table = source(name, table);
        self.work(py, |job| job.columns_read(table.clone()))
    }

    fn scatter(&self, py: Python, table: u16, name: String, rows: Frame) -> PyResult<Vec<Letter>> {
        let rows = source(name, rows);
        self.work(py, |job| job.scatter(table, rows.clone()))
    }

    fn inbox(this: Py<Self>, round: usize, shard: u32) -> Inbox {
        Inbox { inbox: Some(this.get().job.inbox(round, shard)), job: this }
    }
}

impl Job {
    fn work<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&gillnet_shard::Job) -> Result<T, gillnet_shard::Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| self.pool.install(|| work(&self.job))).map_err(raise)
    }
}

#[derive(IntoPyObject)]
enum Finished {
    Letters(Vec<Letter>),
    Rows(Frame),
}

#[pyclass(module = "gillnet._native")]
pub(crate) struct Inbox {
    job: Py<Job>,
    /// `None` once it is finished.
    inbox: Option<gillnet_shard::Inbox>,
}

#[pymethods]
impl Inbox {
    fn take(&mut self, letter: &[u8]) -> PyResult<()> {
        self.inbox.as_mut().ok_or_else(finished)?.take(&self.job.get().job, letter).map_err(raise)
    }

    fn finish(&mut self, py: Python) -> PyResult<Finished> {
        let inbox = self.inbox.take().ok_or_else(finished)?;
        match self.job.get().work(py, |job| inbox.finish(job))? {
            Outcome::Letters(letters) => Ok(Finished::Letters(letters)),
            Outcome::Rows(batches) => frame(batches).map(Finished::Rows),
        }
    }
}

fn finished() -> PyErr {
    raise("the inbox is finished")
}
