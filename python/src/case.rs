//! A case that never changes, so that any number of threads can share it.

use std::path::PathBuf;

use ninefold::bridge;
use pyo3::prelude::*;

use crate::calls::call;

#[pyclass(frozen, module = "ninefold._ninefold")]
pub struct Case(pub ninefold::Case);

#[pymethods]
impl Case {
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Case> {
        call(py, || ninefold::Case::load(path).map(Case))
    }

    #[staticmethod]
    fn example(py: Python, name: &str) -> PyResult<Case> {
        call(py, || ninefold::Case::example(name).map(Case))
    }

    #[staticmethod]
    fn from_toml(py: Python, name: &str, text: &str) -> PyResult<Case> {
        call(py, || ninefold::Case::from_toml(name, text).map(Case))
    }

    #[staticmethod]
    fn from_json(py: Python, name: &str, json: &str) -> PyResult<Case> {
        call(py, || bridge::case_from_json(name, json).map(Case))
    }

    fn with_value(&self, py: Python, key: &str, json: &str) -> PyResult<Case> {
        let mut case = self.0.clone();
        call(py, || bridge::set_from_json(&mut case, key, json))?;
        Ok(Case(case))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn to_toml(&self, py: Python) -> PyResult<String> {
        call(py, || Ok(bridge::case_toml(&self.0)))
    }
}

#[pyfunction]
pub fn example_names() -> Vec<&'static str> {
    bridge::example_names()
}
