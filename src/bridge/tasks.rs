//! Work that runs to its end on one thread, while another watches it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ndarray::Array2;
use serde::Serialize;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::output::Folder;
use crate::run::{Existing, Observer, Run};
use crate::study::permeability::{Drive, PermeabilityOptions, permeability_of_cells};
use crate::study::{self, Overrides};
use crate::text::Named;

#[derive(Clone, Default)]
pub struct Progress {
    pub step: u64,
    /// At most. It is 0 until a flow has started.
    pub steps: u64,
    /// What a study is at.
    pub note: String,
}

#[derive(Default)]
pub struct Watch {
    progress: Mutex<Progress>,
    is_stopped: AtomicBool,
}

impl Watch {
    pub fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// A run then writes its checkpoint, and ends as interrupted.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl Observer for Watch {
    fn progressed(&self, run: &Run) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.step = run.step;
        progress.steps = run.plan.steps;
    }

    fn note(&self, text: &str) {
        text.clone_into(&mut self.progress.lock().unwrap_or_else(PoisonError::into_inner).note);
    }

    fn should_stop(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

fn json(document: &impl Serialize) -> Result<String> {
    serde_json::to_string(document).map_err(|cause| Error::machine(format!("cannot pass on the result: {cause}")))
}

pub fn run(case: &Case, folder: &Path, existing: Existing, watch: &Watch) -> Result<String> {
    let plan = existing.plan(case, &Folder::at(folder))?;
    json(&crate::run::run(plan, folder, existing, &Run::new, watch)?.document())
}

pub fn converge(case: &Case, refinements: Option<Vec<f64>>, watch: &Watch) -> Result<String> {
    json(&study::converge::converge(case, refinements, watch)?)
}

pub fn devices() -> Result<String> {
    json(&crate::gpu::inventory())
}

pub enum Pores {
    Picture(PathBuf),
    /// True where solid.
    Cells(Array2<bool>),
}

/// The options of `lbm permeability`.
pub struct PermeabilityRequest {
    pub pores: Pores,
    pub solid: String,
    pub direction: String,
    pub pixel_size: f64,
    pub periodic: bool,
    pub tau: Option<f64>,
    pub backend: Option<String>,
    pub device: Option<String>,
    pub precision: Option<String>,
    pub threads: Option<String>,
}

pub fn permeability(request: PermeabilityRequest, watch: &Watch) -> Result<String> {
    let options = PermeabilityOptions {
        solid: Named::from_argument("solid", &request.solid)?,
        direction: Named::from_argument("direction", &request.direction)?,
        pixel_size: request.pixel_size,
        drive: if request.periodic { Drive::PeriodicForce } else { Drive::PressureDifference },
        tau: request.tau,
    };
    let given = [
        ("solver.backend", request.backend),
        ("solver.device", request.device),
        ("solver.precision", request.precision),
        ("solver.threads", request.threads),
    ];
    let quoted = |(key, text): (&'static str, Option<String>)| Some((key, toml::Value::from(text?).to_string()));
    let overrides: Overrides = given.into_iter().filter_map(quoted).collect();
    json(&match request.pores {
        Pores::Picture(path) => study::permeability::permeability(&path, &options, &overrides, watch)?,
        Pores::Cells(solid) => permeability_of_cells(solid, &options, &overrides, watch)?,
    })
}
