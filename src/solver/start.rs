//! Starts a solver from its problem's initial flow.

use super::bands::transfer_bands;
use super::interface::Solver;
use crate::error::Result;
use crate::problem::Problem;

/// Gives a new solver the problem's state at step 0.
pub fn initialise(solver: &mut dyn Solver, problem: &Problem) -> Result<()> {
    if !problem.starts_at_rest() {
        let grid = problem.grid();
        let mut state = Vec::new();
        for rows in transfer_bands(grid.nx, 0..grid.ny) {
            problem.initial_state(rows.clone(), &mut state);
            solver.write_rows(rows.start, &state)?;
        }
    }
    solver.start_at(0)
}
