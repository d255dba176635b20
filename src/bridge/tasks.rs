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
use crate::solver::StopSignal;
use crate::study::permeability::{Drive, PermeabilityOptions, PixelSize, Preparation, Sample};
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
    stop: StopSignal,
    is_writing: AtomicBool,
}

impl Watch {
    pub fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// A set-up then fails, and a run that has begun writes its checkpoint and ends as interrupted.
    pub fn stop(&self) {
        self.stop.raise();
    }

    /// Whether a run has begun to change its folder. If none has by the time of a `stop`, none will.
    pub fn is_writing(&self) -> bool {
        self.is_writing.load(Ordering::SeqCst)
    }

    /// A copy of `case` whose set-up this can stop.
    pub(super) fn over(&self, case: &Case) -> Case {
        let mut case = case.clone();
        case.stop = self.stop.clone();
        case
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
        self.stop.is_raised()
    }
}

fn json(document: &impl Serialize) -> Result<String> {
    serde_json::to_string(document).map_err(|cause| Error::machine(format!("cannot pass on the result: {cause}")))
}

pub fn run(case: &Case, folder: &Path, existing: Existing, watch: &Watch) -> Result<String> {
    let plan = existing.plan(&watch.over(case), &Folder::at(folder))?;
    let build = |plan, state| {
        let run = Run::new(plan, state)?;
        // In this order, whoever stops it either finds it writing or keeps it from starting to.
        watch.is_writing.store(true, Ordering::SeqCst);
        watch.stop.check()?;
        Ok(run)
    };
    json(&crate::run::run(plan, folder, existing, &build, watch)?.document())
}

pub fn converge(case: &Case, refinements: Option<Vec<f64>>, watch: &Watch) -> Result<String> {
    json(&study::converge::converge(&watch.over(case), refinements, watch)?)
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
    let preparation = Preparation::plain(Named::from_argument("solid", &request.solid)?);
    let options = PermeabilityOptions {
        direction: Named::from_argument("direction", &request.direction)?,
        pixel_size: PixelSize { value: request.pixel_size, unit: None },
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
    let sample = match request.pores {
        Pores::Picture(path) => Sample::read(&path, &preparation)?,
        Pores::Cells(solid) => Sample::of_cells(solid)?,
    };
    json(&study::permeability::permeability(&sample, &options, &overrides, None, watch)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_is_stopped_in_its_set_up_leaves_the_folder_as_it_was() {
        let changes = [("domain.cells", "[16, 16]"), ("fluid.reynolds", "10"), ("run", "{ steps = 5 }")];
        let case = Case::example("cavity").unwrap().with(&changes).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let summary = || std::fs::read(folder.path().join("summary.json")).unwrap();
        let first = Watch::default();
        run(&case, folder.path(), Existing::Refuse, &first).unwrap();
        assert!(first.is_writing());
        let before = summary();

        let stopped = Watch::default();
        stopped.stop();
        let error = run(&case, folder.path(), Existing::Replace, &stopped).unwrap_err();
        assert!(error.to_string().contains("was stopped"), "{error}");
        assert_eq!(summary(), before);
    }
}
