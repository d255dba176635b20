//! The flows behind `Simulation` and `Batch`.

use std::sync::Arc;

use ninefold::bridge::{self, CellArrays, Going, Layout, PlaceKind, PlaceNames};
use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray1, PyArray3, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::calls::{call_watched, input_error, machine_error};
use crate::case::Case;
use crate::picture::Backdrop;
use crate::shared::{Reach, SharedFlows};
use crate::view::View;

/// A flow at one step, as `save` gives it. It can be pickled, for another process with the same release.
#[pyclass(frozen, module = "ninefold._ninefold")]
pub struct State(ninefold::State);

#[pymethods]
impl State {
    /// For pickle, like `__getnewargs__`.
    #[new]
    fn new(bytes: &[u8]) -> PyResult<State> {
        postcard::from_bytes(bytes).map(State).map_err(|cause| input_error(format!("this is no saved state: {cause}")))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        Ok((postcard::to_stdvec(&self.0).map_err(|cause| machine_error(cause.to_string()))?,))
    }

    #[getter]
    fn step(&self) -> u64 {
        self.0.step()
    }

    fn __repr__(&self) -> String {
        format!("<ninefold.State at step {}>", self.0.step())
    }
}

/// Each list has no array, one for all flows, or one for each.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct GivenArrays<'py> {
    solid: Vec<PyReadonlyArray2<'py, bool>>,
    ux: Vec<PyReadonlyArray2<'py, f64>>,
    uy: Vec<PyReadonlyArray2<'py, f64>>,
    pressure: Vec<PyReadonlyArray2<'py, f64>>,
}

fn owned<T: Element + Clone>(arrays: &[PyReadonlyArray2<T>]) -> Vec<Arc<Array2<T>>> {
    arrays.iter().map(|array| Arc::new(array.as_array().to_owned())).collect()
}

fn of_flow<T: Clone>(list: &[T], flow: usize) -> Option<T> {
    list.get(flow).or(list.first()).cloned()
}

impl GivenArrays<'_> {
    fn by_flow(&self) -> Vec<CellArrays> {
        let solid = owned(&self.solid);
        let ux = owned(&self.ux);
        let uy = owned(&self.uy);
        let pressure = owned(&self.pressure);
        let count = [solid.len(), ux.len(), uy.len(), pressure.len()].into_iter().fold(1, usize::max);
        let arrays = |flow: usize| CellArrays {
            solid: of_flow(&solid, flow),
            velocity: of_flow(&ux, flow).zip(of_flow(&uy, flow)).map(Into::into),
            pressure: of_flow(&pressure, flow),
        };
        (0..count).map(arrays).collect()
    }
}

/// Both come from one call, since another thread could step the flow between two.
struct Snapshot {
    fields: ninefold::Fields,
    time: f64,
}

fn field_arrays(py: Python, fields: ninefold::Fields, time: f64) -> PyResult<Bound<PyDict>> {
    let arrays = PyDict::new(py);
    arrays.set_item("ux", fields.ux.into_pyarray(py))?;
    arrays.set_item("uy", fields.uy.into_pyarray(py))?;
    arrays.set_item("pressure", fields.pressure.into_pyarray(py))?;
    arrays.set_item("scalar", fields.scalar.map(|values| values.into_pyarray(py)))?;
    arrays.set_item("viscosity", fields.viscosity.map(|values| values.into_pyarray(py)))?;
    arrays.set_item("solid", fields.solid.into_pyarray(py))?;
    arrays.set_item("time", time)?;
    Ok(arrays)
}

fn place_kind(name: &str) -> PlaceKind {
    match name {
        "bodies" => PlaceKind::Bodies,
        "probes" => PlaceKind::Probes,
        _ => PlaceKind::Sides,
    }
}

#[pyclass(frozen, module = "ninefold._ninefold")]
pub struct Flows(SharedFlows);

#[pymethods]
impl Flows {
    #[new]
    fn new(py: Python, case: &Case, count: usize, arrays: GivenArrays) -> PyResult<Flows> {
        let case = case.0.clone();
        let arrays = arrays.by_flow();
        let flows = call_watched(py, None, move |watch| bridge::Flows::new(&case, count, &arrays, watch))?;
        Ok(Flows(SharedFlows::new(flows)))
    }

    fn layout<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Layout { cells, origin, dx, dt } = self.0.with(py, |flows| Ok(flows.layout()))?;
        let layout = PyDict::new(py);
        layout.set_item("cells", cells)?;
        layout.set_item("origin", origin)?;
        layout.set_item("dx", dx)?;
        layout.set_item("dt", dt)?;
        Ok(layout)
    }

    fn backdrop(&self, py: Python, flow: usize) -> PyResult<Backdrop> {
        self.0.with(py, |flows| flows.backdrop(flow).map(Backdrop))
    }

    fn advance(&self, py: Python, steps: u64) -> PyResult<u64> {
        self.0.work(py, Reach::AllFlows, move |flows| flows.advance(steps))
    }

    fn steps(&self, py: Python) -> PyResult<Vec<u64>> {
        self.0.with(py, |flows| Ok(flows.steps()))
    }

    fn times(&self, py: Python) -> PyResult<Vec<f64>> {
        self.0.with(py, |flows| Ok(flows.times()))
    }

    fn diverged<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let flags: Vec<bool> =
            self.0.with(py, |flows| Ok(flows.divergences().map(|found| found.is_some()).collect()))?;
        Ok(flags.into_pyarray(py))
    }

    fn divergence<'py>(&self, py: Python<'py>, flow: usize) -> PyResult<Option<Bound<'py, PyDict>>> {
        let found = self.0.with(py, |flows| Ok(flows.divergences().nth(flow).flatten().cloned()))?;
        let Some(found) = found else { return Ok(None) };
        let divergence = PyDict::new(py);
        divergence.set_item("message", found.message)?;
        divergence.set_item("steps", found.steps)?;
        divergence.set_item("at", found.at)?;
        Ok(Some(divergence))
    }

    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        self.0.with(py, |flows| Ok(flows.warnings()))
    }

    fn names<'py>(&self, py: Python<'py>, kind: &str) -> PyResult<Bound<'py, PyDict>> {
        let PlaceNames { places, quantities } = self.0.with(py, |flows| Ok(flows.names(place_kind(kind))))?;
        let names = PyDict::new(py);
        names.set_item("places", places)?;
        names.set_item("quantities", quantities)?;
        Ok(names)
    }

    fn values<'py>(&self, py: Python<'py>, kind: &str) -> PyResult<Bound<'py, PyArray3<f64>>> {
        Ok(self.0.with(py, |flows| flows.values(place_kind(kind)))?.into_pyarray(py))
    }

    fn fields<'py>(&self, py: Python<'py>, flow: usize) -> PyResult<Bound<'py, PyDict>> {
        let Snapshot { mut fields, time } = self.0.work(py, Reach::OneFlow, move |flows| {
            Ok(Snapshot { fields: flows.fields(flow)?, time: flows.time(flow) })
        })?;
        let blocks = PyList::empty(py);
        for block in std::mem::take(&mut fields.blocks) {
            let entry = PyDict::new(py);
            entry.set_item("level", block.level)?;
            entry.set_item("origin", block.origin)?;
            entry.set_item("dx", block.dx)?;
            entry.set_item("arrays", field_arrays(py, block.fields, time)?)?;
            blocks.append(entry)?;
        }
        let whole = PyDict::new(py);
        whole.set_item("arrays", field_arrays(py, fields, time)?)?;
        whole.set_item("blocks", blocks)?;
        Ok(whole)
    }

    fn parameters(&self, py: Python) -> PyResult<Vec<(String, Vec<f64>)>> {
        self.0.with(py, |flows| Ok(flows.parameters()))
    }

    fn set(&self, py: Python, values: Vec<(String, Vec<f64>)>, ramp: f64) -> PyResult<()> {
        self.0.work(py, Reach::AllFlows, move |flows| flows.set(&values, ramp))
    }

    fn save(&self, py: Python, flow: usize) -> PyResult<State> {
        self.0.work(py, Reach::OneFlow, move |flows| flows.save(flow).map(State))
    }

    fn require_fit(&self, py: Python, flow: usize, state: &State) -> PyResult<()> {
        self.0.with(py, |flows| flows.require_fit(flow, &state.0))
    }

    fn restore(&self, py: Python, flow: usize, state: &State) -> PyResult<()> {
        let state = state.0.clone();
        self.0.work(py, Reach::OneFlow, move |flows| flows.restore(flow, &state))
    }

    fn view(&self, py: Python, port: Option<u16>, paused: bool) -> PyResult<View> {
        View::of(py, &self.0, port, if paused { Going::Paused } else { Going::Running })
    }

    fn reset(&self, py: Python, flow: usize) -> PyResult<()> {
        self.0.work(py, Reach::OneFlow, move |flows| flows.reset(flow))
    }
}
