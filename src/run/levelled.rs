//! A solver whose fields have the level of pressure put back.

use std::ops::Range;
use std::sync::Arc;

use ndarray::Zip;

use crate::case::Plan;
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::{Grid, Point, centre};
use crate::level::{Level, PressurePlane};
use crate::motion::BodyRecord;
use crate::nest::{BASE, Nest};
use crate::physics::quantities::{Datum, FieldQuantity};
use crate::solver::{Blocks, Execution, Keeper, PackedRows, Preview, Reading, Solver, Wait};
use crate::units::Units;

pub struct Levelled {
    solver: Box<dyn Solver>,
    level: Level,
    units: Units,
    nest: Arc<Nest>,
    step: u64,
}

/// Adds `level` to the quantities that are measured from it. `place` gives the point, in the case's units, of a
/// column and a row of the fields.
fn raise(fields: &mut FieldSet, level: PressurePlane, place: impl Fn([usize; 2]) -> Point + Sync) {
    for field in fields.fields.iter_mut().filter(|field| field.quantity.datum == Datum::PressureLevel) {
        Zip::indexed(&mut field.values).and(&fields.solid).par_for_each(|(y, x), value, is_solid| {
            if !is_solid {
                *value += level.pressure(place([x, y]));
            }
        });
    }
}

/// The same for the `sets` of the blocks of `nest`, whose base has these `units`. `place` gives a point in a block's
/// own cells.
pub fn raise_blocks(
    sets: &mut [FieldSet],
    nest: &Nest,
    units: Units,
    level: PressurePlane,
    place: impl Fn([usize; 2]) -> Point + Sync,
) {
    for (fields, block) in sets.iter_mut().zip(&nest.blocks) {
        let own_units = block.own_units(units);
        raise(fields, level, |site| own_units.to_case(place(site)));
    }
}

impl Levelled {
    /// Gives `solver` itself if the plan has no level.
    pub fn around(solver: Box<dyn Solver>, plan: &Plan) -> Box<dyn Solver> {
        if plan.level.is_none() {
            return solver;
        }
        Box::new(Levelled {
            solver,
            level: plan.level.clone(),
            units: plan.units,
            nest: Arc::clone(&plan.nest),
            step: 0,
        })
    }

    fn level(&self) -> PressurePlane {
        self.level.at(self.units.time(self.step))
    }
}

impl Solver for Levelled {
    fn execution(&self) -> Execution {
        self.solver.execution()
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        self.step += steps;
        self.solver.advance(steps)
    }

    fn finish(&mut self) -> Result<()> {
        self.solver.finish()
    }

    fn request_reading(&mut self) -> Result<()> {
        self.solver.request_reading()
    }

    fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>> {
        self.solver.readings(wait)
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        self.block_fields(BASE, rows)
    }

    fn blocks(&mut self) -> Option<&mut dyn Blocks> {
        self.solver.blocks()
    }

    fn block_fields(&mut self, block: usize, rows: Range<usize>) -> Result<FieldSet> {
        let mut fields = self.solver.block_fields(block, rows.clone())?;
        let units = self.nest.blocks[block].units(self.units);
        raise(&mut fields, self.level(), |[x, y]| units.to_case(centre([x, rows.start + y])));
        Ok(fields)
    }

    fn preview(&mut self, quantities: &[FieldQuantity], grid: Grid, side: usize) -> Result<Preview> {
        let preview = self.solver.preview(quantities, grid, side)?;
        let level = self.level();
        let units = self.units;
        Ok(Box::new(move || {
            let mut fields = preview()?;
            raise(&mut fields, level, |block| units.to_case(centre(block).map(|blocks| blocks * side as f64)));
            Ok(fields)
        }))
    }

    fn keeper(&mut self) -> Option<&mut dyn Keeper> {
        self.solver.keeper()
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        self.solver.read_rows(rows)
    }

    fn stream_state(&mut self, grid: Grid, take: &mut dyn FnMut(&mut PackedRows) -> Result<()>) -> Result<()> {
        self.solver.stream_state(grid, take)
    }

    fn stream_fields(&mut self, grid: Grid, take: &mut dyn FnMut(usize, FieldSet) -> Result<()>) -> Result<()> {
        let level = self.level();
        let units = self.units;
        self.solver.stream_fields(grid, &mut |first_row, mut fields| {
            raise(&mut fields, level, |[x, y]| units.to_case(centre([x, first_row + y])));
            take(first_row, fields)
        })
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        self.solver.write_rows(first_row, sites)
    }

    fn body_records(&mut self) -> Result<Vec<BodyRecord>> {
        self.solver.body_records()
    }

    fn set_body_records(&mut self, records: &[BodyRecord]) -> Result<()> {
        self.solver.set_body_records(records)
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        self.solver.start_at(step)
    }
}
