//! Runs a call on other threads, while the caller's passes on notes and watches for Ctrl-C.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use arrow_pyarrow::{PyArrowType, Table};
use gillnet::library::{self, Failure, Remote};
use gillnet_io::{Batches, Source};
use pyo3::prelude::*;

use crate::model::Model;
use crate::raise;

const POLL: Duration = Duration::from_millis(50);

pub(crate) type Frame = PyArrowType<Table>;

pub(crate) fn frame(batches: Batches) -> PyResult<Frame> {
    let schema = batches[0].schema();
    Table::try_new(batches, schema).map(PyArrowType).map_err(raise)
}

pub(crate) fn source(name: String, table: Frame) -> Source {
    let (batches, schema) = table.0.into_inner();
    Source::Batches { name, schema, batches }
}

#[derive(FromPyObject)]
enum Held {
    File(Vec<u8>),
    Table(Frame),
}

/// The attributes of `gillnet._call.Call`.
#[derive(FromPyObject)]
pub(crate) struct Call {
    arguments: Vec<OsString>,
    held: BTreeMap<String, Held>,
    model: Option<Py<Model>>,
}

impl Call {
    pub(crate) fn run<T: Send>(
        self,
        py: Python,
        work: impl FnOnce(library::Call) -> Result<T, Failure> + Send,
    ) -> PyResult<T> {
        let held = self.held.into_iter().map(|(name, held)| match held {
            Held::File(bytes) => Source::Bytes { name, bytes: bytes.into() },
            Held::Table(table) => source(name, table),
        });
        // A frame's memory is released here, and not on a thread that would need the GIL to do so.
        let (held, remote): (Vec<Source>, Arc<Remote>) = (held.collect(), Arc::default());
        let model = self.model.map(|model| model.get().0.clone());
        let call = library::Call { arguments: self.arguments, held: held.clone(), model, remote: Arc::clone(&remote) };
        let (heard, outcome) = py.detach(|| {
            std::thread::scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                let worker = scope.spawn(move || {
                    let _running = running;
                    work(call)
                });
                let heard = loop {
                    let has_ended = ended.recv_timeout(POLL) != Err(RecvTimeoutError::Timeout);
                    match Python::attach(|py| attend(py, &remote)) {
                        Ok(()) if !has_ended => {}
                        heard => break heard,
                    }
                };
                remote.stop();
                (heard, worker.join())
            })
        });
        heard?;
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(raise)
    }
}

fn attend(py: Python, remote: &Remote) -> PyResult<()> {
    for note in remote.take_notes() {
        py.import("logging")?.call_method1("getLogger", ("gillnet",))?.call_method1("warning", (note,))?;
    }
    py.check_signals()
}
