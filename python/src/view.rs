//! The live view behind `Simulation.view`.

use std::sync::{Arc, Mutex, PoisonError};

use ninefold::bridge::{self, Going, Threaded};
use pyo3::prelude::*;

use crate::calls::call;
use crate::shared::SharedFlows;

#[pyclass(frozen, module = "ninefold._ninefold")]
pub struct View {
    #[pyo3(get)]
    url: String,
    /// `None` once it has been closed.
    running: Mutex<Option<Threaded<bridge::View>>>,
}

impl View {
    pub fn of(py: Python, flows: &SharedFlows, port: Option<u16>, going: Going) -> PyResult<View> {
        let flows = Arc::clone(flows.live()?);
        let view = call(py, || bridge::view(flows, port, going))?;
        Ok(View { url: view.url().to_owned(), running: Mutex::new(Some(Threaded::new(view))) })
    }
}

#[pymethods]
impl View {
    fn close(&self, py: Python) {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner).take();
        py.detach(|| drop(running));
    }
}
