//! A model as a Python object.

use std::path::PathBuf;

use gillnet::library::{load_model, save_model};
use pyo3::prelude::*;

use crate::raise;

#[pyclass(frozen, module = "gillnet._native")]
pub(crate) struct Model(pub(crate) gillnet_detect::Model);

#[pymethods]
impl Model {
    /// From the bytes of a model file, which is also how it is pickled.
    #[new]
    fn new(py: Python, file: &[u8]) -> PyResult<Self> {
        py.detach(|| gillnet_detect::Model::read(file)).map(Self).map_err(raise)
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>,)> {
        let mut file = Vec::new();
        py.detach(|| self.0.write(&mut file))?;
        Ok((file,))
    }

    #[staticmethod]
    fn built_in() -> Self {
        Self(gillnet_detect::Model::built_in())
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| load_model(&path)).map(Self).map_err(raise)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| save_model(&self.0, &path)).map_err(raise)
    }

    fn card(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.card).map_err(raise)
    }

    fn xgboost_json(&self) -> PyResult<Vec<u8>> {
        self.0.xgboost_json().map_err(raise)
    }
}
