use std::sync::Arc;

use crate::case::Case;
use crate::error::Result;
use crate::gpu::{Adapter, Gpu};
use crate::problem::Problem;
use crate::reference::ReferenceSolver;
use crate::solver::{Kernel, Settings, Solver, initialise};

pub fn problem(case: &str) -> Arc<Problem> {
    Arc::new(Case::from_toml("case", case).unwrap().plan().unwrap().problem().unwrap())
}

pub fn settings(kernel: Kernel, depth: usize) -> Settings {
    Settings { kernel: Some(kernel), steps_per_pass: Some(depth), ..Settings::default() }
}

/// It is not tuned.
pub fn gpu(adapter: &Adapter, problem: &Arc<Problem>, settings: &Settings) -> Result<Gpu> {
    Gpu::new(adapter, Arc::clone(problem), settings, &Default::default())
}

/// Every population, `steps` after the start.
pub fn state_after(solver: &mut dyn Solver, problem: &Problem, steps: u64) -> Vec<f64> {
    initialise(solver, problem, &Default::default()).unwrap();
    solver.advance(steps).unwrap();
    solver.read_rows(0..problem.grid().ny).unwrap()
}

pub fn reference_state(problem: &Arc<Problem>, steps: u64) -> Vec<f64> {
    state_after(&mut ReferenceSolver::new(Arc::clone(problem)), problem, steps)
}

/// The largest difference, over the largest expected value. Unlike a norm, it shows one wrong site in many.
pub fn worst_difference(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let differences = found.iter().zip(expected).map(|(found, expected)| (found - expected).abs());
    let sizes = expected.iter().map(|value| value.abs());
    differences.max_by(f64::total_cmp).unwrap() / sizes.max_by(f64::total_cmp).unwrap()
}
