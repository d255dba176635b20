//! Starts a solver from its problem's initial flow.

use super::bands::transfer_bands;
use super::interface::Solver;
use super::setup::StopSignal;
use crate::error::Result;
use crate::physics::Controls;
use crate::problem::Problem;

/// Gives a new solver the problem's state at step 0.
pub fn initialise(solver: &mut dyn Solver, problem: &Problem, stop: &StopSignal) -> Result<()> {
    if !problem.starts_at_rest() {
        write_initial_state(solver, problem, &Controls::none(problem.physics.flow()), stop)?;
    }
    solver.start_at(0)
}

/// Writes over whatever state the solver has.
pub fn write_initial_state(
    solver: &mut dyn Solver,
    problem: &Problem,
    controls: &Controls,
    stop: &StopSignal,
) -> Result<()> {
    let grid = problem.grid();
    let mut state = Vec::new();
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        stop.check()?;
        problem.initial_state(rows.clone(), controls, &mut state);
        solver.write_rows(rows.start, &state)?;
    }
    solver.set_body_records(&problem.motion.as_ref().map_or(Vec::new(), |motion| motion.first_records()))
}
