//! The traits that every back end implements.

use std::ops::Range;

use super::bands::transfer_bands;
use super::keeper::Keeper;
use super::packed::PackedRows;
use super::reading::{Reading, Wait};
use super::settings::Execution;
use crate::error::{Error, Result};
use crate::fields::{BlockSums, FieldSet};
use crate::grid::Grid;
use crate::motion::BodyRecord;
use crate::physics::Controls;
use crate::physics::quantities::FieldQuantity;

/// Reduced fields that are still to be computed or fetched. Any thread may call it.
pub type Preview = Box<dyn FnOnce() -> Result<FieldSet> + Send>;

/// The state is the populations just after the collision of the current step, less their weights.
pub trait Solver: Send {
    fn execution(&self) -> Execution;

    /// May return before the work is done. Later calls see its result.
    fn advance(&mut self, steps: u64) -> Result<()>;

    /// They hold for all later steps and readings.
    fn steer(&mut self, _controls: &Controls) -> Result<()> {
        Err(Error::input("this solver cannot be steered").help("run the flow in one process"))
    }

    /// Keeps a copy of the state, and starts on `steps` more. It gives `false`, and does nothing, where that would
    /// gain nothing or could change a result.
    fn run_ahead(&mut self, _steps: u64) -> Result<bool> {
        Ok(false)
    }

    /// Makes the copy that `run_ahead` has kept the state again, with its step.
    fn go_back(&mut self) -> Result<()> {
        Ok(())
    }

    /// Waits for the work that `advance` has queued.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Starts a reading of the current step.
    fn request_reading(&mut self) -> Result<()>;

    /// The readings that are ready, oldest first.
    fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>>;

    /// Every field quantity of the problem's physics, in the case's units.
    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet>;

    /// The same for one block, as its own solver holds them. A uniform grid is its only block.
    fn block_fields(&mut self, block: usize, rows: Range<usize>) -> Result<FieldSet> {
        match self.blocks() {
            Some(blocks) => blocks.solver(block).fields(rows),
            None => self.fields(rows),
        }
    }

    /// The fields averaged over square blocks of `side` sites. The work may be left to the thread that asks for them.
    fn preview(&mut self, quantities: &[FieldQuantity], grid: Grid, side: usize) -> Result<Preview> {
        preview_of_fields(self, quantities, grid, side)
    }

    /// The solver of each block, if the flow has finer ones. Its own fields and rows are then the base grid's, as that
    /// holds them.
    fn blocks(&mut self) -> Option<&mut dyn Blocks> {
        None
    }

    /// `None` if it cannot keep arrays for a run.
    fn keeper(&mut self) -> Option<&mut dyn Keeper> {
        None
    }

    /// The state of whole rows, in the order `[y, x, population]`. A site has `Physics::width` populations,
    /// set after set, and those of a solid site are zero.
    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>>;

    /// Gives `take` the whole state, packed for a checkpoint. The bands may come in any order, and it may keep them.
    fn stream_state(&mut self, grid: Grid, take: &mut dyn FnMut(&mut PackedRows) -> Result<()>) -> Result<()> {
        let precision = self.execution().precision;
        for rows in transfer_bands(grid.nx, 0..grid.ny) {
            take(&mut PackedRows::new(rows.start, &self.read_rows(rows)?, precision))?;
        }
        Ok(())
    }

    /// Gives `take` the first row and the fields of every band. They may come in any order.
    fn stream_fields(&mut self, grid: Grid, take: &mut dyn FnMut(usize, FieldSet) -> Result<()>) -> Result<()> {
        for rows in transfer_bands(grid.nx, 0..grid.ny) {
            take(rows.start, self.fields(rows)?)?;
        }
        Ok(())
    }

    /// Takes whole rows in the form that `read_rows` gives.
    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()>;

    /// The rest of the state: one record for each body that moves.
    fn body_records(&mut self) -> Result<Vec<BodyRecord>> {
        Ok(Vec::new())
    }

    /// Takes what `body_records` gave. A new solver has those of step 0.
    fn set_body_records(&mut self, _records: &[BodyRecord]) -> Result<()> {
        Ok(())
    }

    /// Declares that what was written is the state at `step`. It comes before any other use.
    fn start_at(&mut self, step: u64) -> Result<()>;
}

/// `Solver::preview`, for a solver that has no quicker way.
pub fn preview_of_fields(
    solver: &mut (impl Solver + ?Sized),
    quantities: &[FieldQuantity],
    grid: Grid,
    side: usize,
) -> Result<Preview> {
    // A site is its own mean, so the fields of a grid that is one band need no sums.
    if side == 1 && transfer_bands(grid.nx, 0..grid.ny).count() == 1 {
        let fields = solver.fields(0..grid.ny)?;
        return Ok(Box::new(|| Ok(fields)));
    }
    let mut blocks = BlockSums::new(quantities, grid, side);
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        blocks.add_rows(rows.start, &solver.fields(rows)?);
    }
    Ok(Box::new(move || Ok(blocks.means())))
}

/// The solvers of a refined flow, in the order of its nest.
pub trait Blocks: Send {
    fn solver(&mut self, block: usize) -> &mut dyn Solver;

    /// Renews the halo of `child`, and its rim in `parent`. Both are at the same time.
    fn exchange(&mut self, parent: usize, child: usize) -> Result<()>;
}

/// That of one block, which is `solver` itself if that has no others.
pub fn block_solver(solver: &mut dyn Solver, block: usize) -> &mut dyn Solver {
    if solver.blocks().is_none() {
        return solver;
    }
    solver.blocks().expect("it has just given them").solver(block)
}

/// Rows that are on their way out of a solver, as it stores them.
pub type Export = Box<dyn FnOnce() -> Result<Vec<u8>>>;

/// A solver of one process's share of the rows. It can compute those that need no halo while the halos travel.
#[cfg_attr(not(feature = "mpi"), allow(dead_code))]
pub trait SlabSolver: Solver {
    /// The bytes replace those of `buffer`, because fresh memory would cost more than the copy.
    fn export_rows(&mut self, rows: Range<usize>, buffer: Vec<u8>) -> Result<Export>;

    /// Takes what `export_rows` gave in a solver with the same settings.
    fn import_rows(&mut self, rows: Range<usize>, bytes: &[u8]) -> Result<()>;

    /// Starts one pass, and leaves the state as it is, so that its halos can still be imported.
    fn begin_pass(&mut self, steps: u64) -> Result<()>;

    /// Computes the rows beside the halos, and makes the result the state.
    fn end_pass(&mut self, steps: u64) -> Result<()>;

    /// Ends an interval of the moving bodies, whose records must by now hold the sums of all the processes.
    fn couple_bodies(&mut self) -> Result<()>;
}
