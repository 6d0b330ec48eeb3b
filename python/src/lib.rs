//! Python bindings of Gillnet. The package spells each call as a command line, and this runs it without the GIL.

mod call;
mod model;
mod shards;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(gillnet, Error, PyValueError, "Bad input or options, with the command line's message.");

fn raise(error: impl ToString) -> PyErr {
    Error::new_err(error.to_string())
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use gillnet::library;
    use gillnet_report::tables;
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::Error;
    use crate::call::{Call, Frame, frame};
    #[pymodule_export]
    use crate::model::Model;
    use crate::raise;
    #[pymodule_export]
    use crate::shards::{Inbox, Job};

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }

    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| gillnet::run(arguments))
    }

    #[pyfunction]
    fn scan(py: Python, call: Call) -> PyResult<Frame> {
        frame(call.run(py, |call| call.scan(|scan| tables::verdicts(&scan.verdicts).to_arrow()))?)
    }

    #[pyfunction]
    fn scan_json(py: Python, call: Call) -> PyResult<String> {
        call.run(py, |call| call.scan(serde_json::to_string))?.map_err(raise)
    }

    #[pyfunction]
    fn features(py: Python, call: Call) -> PyResult<Frame> {
        frame(call.run(py, library::Call::features)?)
    }

    #[pyfunction]
    fn describe_features(py: Python, call: Call) -> PyResult<Frame> {
        frame(call.run(py, library::Call::describe_features)?)
    }

    #[pyfunction]
    fn tree_inputs(py: Python, call: Call) -> PyResult<Frame> {
        frame(call.run(py, library::Call::tree_inputs)?)
    }

    #[pyfunction]
    fn train(py: Python, call: Call) -> PyResult<Model> {
        call.run(py, library::Call::train).map(Model)
    }

    /// As a table, and whole as JSON.
    #[pyfunction]
    fn evaluate(py: Python, call: Call) -> PyResult<(Frame, String)> {
        let (table, evaluation) =
            call.run(py, |call| call.evaluate(|it| (tables::evaluation(it).to_arrow(), serde_json::to_string(it))))?;
        Ok((frame(table)?, evaluation.map_err(raise)?))
    }

    #[pyfunction]
    fn graph(py: Python, call: Call) -> PyResult<(Frame, Frame)> {
        let (nodes, links) = call.run(py, library::Call::graph)?;
        Ok((frame(nodes)?, frame(links)?))
    }
}
