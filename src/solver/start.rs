//! Starts a solver from its problem's initial flow.

use super::bands::transfer_bands;
use super::interface::Solver;
use crate::error::Result;
use crate::physics::Controls;
use crate::problem::Problem;

/// Gives a new solver the problem's state at step 0.
pub fn initialise(solver: &mut dyn Solver, problem: &Problem) -> Result<()> {
    if !problem.starts_at_rest() {
        write_initial_state(solver, problem, &Controls::none(problem.physics.flow()), &|| Ok(()))?;
    }
    solver.start_at(0)
}

/// Writes over whatever state the solver has. `go_on` is asked before each band, and may fail to stop the work.
pub fn write_initial_state(
    solver: &mut dyn Solver,
    problem: &Problem,
    controls: &Controls,
    go_on: &dyn Fn() -> Result<()>,
) -> Result<()> {
    let grid = problem.grid();
    let mut state = Vec::new();
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        go_on()?;
        problem.initial_state(rows.clone(), controls, &mut state);
        solver.write_rows(rows.start, &state)?;
    }
    Ok(())
}
