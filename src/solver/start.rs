//! Starts a solver from its problem's initial flow.

use super::bands::transfer_bands;
use super::interface::{Solver, block_solver};
use super::nested::controls_of_block;
use super::setup::StopSignal;
use crate::error::Result;
use crate::nest::BASE;
use crate::physics::Controls;
use crate::problem::{Initial, Problem};

/// Gives a new solver the problem's state at step 0.
pub fn initialise(solver: &mut dyn Solver, problem: &Problem, stop: &StopSignal) -> Result<()> {
    if problem.nesting.is_some() || !problem.starts_at_rest() {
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
    write_flow(solver, problem, &|block| problem.block(block).initial.clone(), controls, stop)
}

/// The same, where `flow_of` gives each block's flow. Moving bodies are as at the start.
pub fn write_flow(
    solver: &mut dyn Solver,
    problem: &Problem,
    flow_of: &dyn Fn(usize) -> Initial,
    controls: &Controls,
    stop: &StopSignal,
) -> Result<()> {
    let blocks = problem.nesting.as_ref().map_or(&[][..], |nesting| &nesting.nest.blocks);
    write_block(block_solver(solver, BASE), problem, &flow_of(BASE), controls, stop)?;
    for (index, block) in blocks.iter().enumerate().skip(1) {
        let own = problem.block(index);
        let controls = controls_of_block(controls, *block, own);
        write_block(block_solver(solver, index), own, &flow_of(index), &controls, stop)?;
    }
    Ok(())
}

fn write_block(
    solver: &mut dyn Solver,
    problem: &Problem,
    flow: &Initial,
    controls: &Controls,
    stop: &StopSignal,
) -> Result<()> {
    let grid = problem.grid();
    let mut state = Vec::new();
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        stop.check()?;
        problem.initial_state(flow, rows.clone(), controls, &mut state);
        solver.write_rows(rows.start, &state)?;
    }
    solver.set_body_records(&problem.motion.as_ref().map_or(Vec::new(), |motion| motion.first_records()))
}
