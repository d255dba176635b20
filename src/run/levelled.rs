//! A solver whose fields have the level of pressure put back.

use std::ops::Range;

use ndarray::Zip;

use crate::case::Plan;
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::{Grid, Point, centre};
use crate::level::{Level, Plane};
use crate::physics::quantities::{FieldQuantity, PRESSURE};
use crate::solver::Wait;
use crate::solver::{Execution, Preview, Reading, Solver};
use crate::units::Units;

pub struct Levelled {
    solver: Box<dyn Solver>,
    level: Level,
    units: Units,
    step: u64,
}

/// `place` gives the point, in the case's units, of a column and a row of the fields.
fn raise(fields: &mut FieldSet, level: Plane, place: impl Fn([usize; 2]) -> Point + Sync) {
    let solid = fields.solid.clone();
    Zip::indexed(&mut fields[PRESSURE]).and(&solid).par_for_each(|(y, x), pressure, solid| {
        if !solid {
            *pressure += level.pressure(place([x, y]));
        }
    });
}

impl Levelled {
    pub fn around(solver: Box<dyn Solver>, plan: &Plan) -> Box<dyn Solver> {
        if plan.level.is_none() {
            return solver;
        }
        Box::new(Levelled { solver, level: plan.level.clone(), units: plan.units, step: 0 })
    }

    fn level(&self) -> Plane {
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
        let (mut fields, units) = (self.solver.fields(rows.clone())?, self.units);
        raise(&mut fields, self.level(), |[x, y]| units.to_case(centre([x, rows.start + y])));
        Ok(fields)
    }

    fn preview(&mut self, quantities: &[FieldQuantity], grid: Grid, side: usize) -> Result<Preview> {
        let (preview, level, units) = (self.solver.preview(quantities, grid, side)?, self.level(), self.units);
        Ok(Box::new(move || {
            let mut fields = preview()?;
            raise(&mut fields, level, |block| units.to_case(centre(block).map(|blocks| blocks * side as f64)));
            Ok(fields)
        }))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        self.solver.read_rows(rows)
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        self.solver.write_rows(first_row, sites)
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        self.solver.start_at(step)
    }
}
