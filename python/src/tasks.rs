//! The calls that run flows to their ends, which give their results as JSON, and others that need no flow of their own.

use std::ffi::OsString;
use std::path::PathBuf;

use ninefold::bridge::{self, Existing, PermeabilityRequest, Pores, SeriesTable};
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::calls::{call, call_watched};
use crate::case::Case;

#[pyfunction]
pub fn run(
    py: Python,
    case: &Case,
    folder: PathBuf,
    force: bool,
    resume: bool,
    on_progress: Option<&Bound<PyAny>>,
) -> PyResult<String> {
    let existing = if force {
        Existing::Replace
    } else if resume {
        Existing::Resume
    } else {
        Existing::Refuse
    };
    let case = case.0.clone();
    call_watched(py, on_progress, move |watch| bridge::run(&case, &folder, existing, watch))
}

#[pyfunction]
pub fn converge(
    py: Python,
    case: &Case,
    refine: Option<Vec<f64>>,
    on_progress: Option<&Bound<PyAny>>,
) -> PyResult<String> {
    let case = case.0.clone();
    call_watched(py, on_progress, move |watch| bridge::converge(&case, refine, watch))
}

#[derive(FromPyObject)]
pub enum GivenPores<'py> {
    Cells(PyReadonlyArray2<'py, bool>),
    Picture(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PermeabilityOptions {
    solid: String,
    direction: String,
    pixel_size: f64,
    periodic: bool,
    tau: Option<f64>,
    backend: Option<String>,
    device: Option<String>,
    precision: Option<String>,
    threads: Option<String>,
}

#[pyfunction]
pub fn permeability(
    py: Python,
    pores: GivenPores,
    options: PermeabilityOptions,
    on_progress: Option<&Bound<PyAny>>,
) -> PyResult<String> {
    let pores = match pores {
        GivenPores::Cells(solid) => Pores::Cells(solid.as_array().to_owned()),
        GivenPores::Picture(path) => Pores::Picture(path),
    };
    let PermeabilityOptions { solid, direction, pixel_size, periodic, tau, backend, device, precision, threads } =
        options;
    let request =
        PermeabilityRequest { pores, solid, direction, pixel_size, periodic, tau, backend, device, precision, threads };
    call_watched(py, on_progress, move |watch| bridge::permeability(request, watch))
}

#[pyfunction]
pub fn devices(py: Python) -> PyResult<String> {
    call(py, bridge::devices)
}

/// The headings of a `series.csv`, and its rows.
#[pyfunction]
pub fn read_series(py: Python, path: PathBuf) -> PyResult<Bound<PyDict>> {
    let SeriesTable { names, rows } = call(py, || SeriesTable::of_any_case(&path))?;
    let table = PyDict::new(py);
    table.set_item("names", names)?;
    table.set_item("values", rows.concat().into_pyarray(py))?;
    Ok(table)
}

/// The program `lbm`. It gives the exit status.
#[pyfunction]
pub fn run_command(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
    call(py, || Ok(bridge::run_command(arguments)))
}
