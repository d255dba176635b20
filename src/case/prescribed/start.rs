//! `[initial]`: formulas, or the last snapshot of another run. A program's arrays take the place of either.

use std::sync::Arc;

use ndarray::Array2;

use super::interval::Interval;
use crate::case::file::{Case, CellArrays};
use crate::case::keys::InitialKeys;
use crate::error::Result;
use crate::expr::{Course, Expr, Moment};
use crate::grid::{Point, centre};
use crate::level::Level;
use crate::physics::Moments;
use crate::physics::quantities::{PRESSURE, UX, UY};
use crate::problem::{InitialFlow, ScalarValues};
use crate::stored_fields::{Snapshot, StoredFields};
use crate::units::Units;

/// The flow at time 0, in the case's units.
#[derive(Clone)]
pub struct StartingFlow {
    origin: StartOrigin,
    arrays: CellArrays,
    units: Units,
    /// What is taken out of its pressure.
    pub level: Level,
}

#[derive(Clone)]
enum StartOrigin {
    /// Without a pressure, the fluid starts at its level.
    Formulas {
        velocity: [Expr; 2],
        pressure: Option<Expr>,
    },
    AnotherRun(Arc<Snapshot>),
}

pub struct StartFormulas {
    pub velocity: [Expr; 2],
    /// Above the level.
    pub pressure: Expr,
}

impl StartOrigin {
    fn read(case: &Case, keys: &InitialKeys, velocity: &[Expr; 2]) -> Result<StartOrigin> {
        let Some(written) = &keys.from else {
            return Ok(StartOrigin::Formulas { velocity: velocity.clone(), pressure: keys.pressure.clone() });
        };
        // The checkpoint has the flow, so the other run need not be there any more.
        if let Some(level) = case.earlier.as_ref().and_then(|earlier| earlier.start_level) {
            return Ok(StartOrigin::Formulas { velocity: [Expr::ZERO; 2], pressure: Some(Expr::Number(level)) });
        }
        let read = || Ok(Arc::new(StoredFields::open(&case.path_on_disk(written)?)?.last()?));
        let weigh = |last: &Result<Arc<Snapshot>>| last.as_ref().map_or(0, |last| last.bytes());
        let last = case.shared(written, weigh, read);
        Ok(StartOrigin::AnotherRun(last.map_err(|error| error.with_key("initial.from"))?))
    }
}

impl StartingFlow {
    /// `units` are those of the base grid. The fluid starts with the free `stream`, unless the case says otherwise.
    pub fn read(case: &Case, keys: &InitialKeys, stream: Option<&[Expr; 2]>, units: Units) -> Result<StartingFlow> {
        let velocity = stream.filter(|_| !case.has("initial", "velocity")).unwrap_or(&keys.velocity);
        let origin = StartOrigin::read(case, keys, velocity)?;
        Ok(StartingFlow { origin, arrays: case.arrays.clone(), units, level: Level::NONE })
    }

    pub fn has_arrays(&self) -> bool {
        self.arrays.velocity.is_some() || self.arrays.pressure.is_some()
    }

    /// Between the centres of the cells, since finer blocks have more.
    fn in_cell(&self, values: &Array2<f64>, point: Point) -> f64 {
        let last = [values.ncols() - 1, values.nrows() - 1];
        let at = self.units.to_lattice(point);
        let [x, y] = [0, 1].map(|axis| (at[axis] - 0.5).clamp(0.0, last[axis] as f64));
        let between = |low: f64, high: f64, share: f64| if share == 0.0 { low } else { low + share * (high - low) };
        let in_row = |row: usize| between(values[[row, x as usize]], values[[row, x.ceil() as usize]], x.fract());
        between(in_row(y as usize), in_row(y.ceil() as usize), y.fract())
    }

    /// The centre of each cell of its arrays.
    pub fn points_of_arrays(&self) -> impl Iterator<Item = Point> + '_ {
        let any = self.arrays.pressure.iter().chain(self.arrays.velocity.iter().flatten()).take(1);
        any.flat_map(|values| values.indexed_iter().map(|((y, x), _)| self.units.to_case(centre([x, y]))))
    }

    pub fn has_even_pressure(&self) -> bool {
        match &self.origin {
            _ if self.arrays.pressure.is_some() => false,
            StartOrigin::Formulas { pressure, .. } => !pressure.as_ref().is_some_and(Expr::varies_in_space),
            StartOrigin::AnotherRun(_) => false,
        }
    }

    /// Whether its velocity is given cell by cell.
    pub fn is_sampled(&self) -> bool {
        self.velocity_formulas().is_empty()
    }

    pub fn velocity_formulas(&self) -> &[Expr] {
        match &self.origin {
            StartOrigin::Formulas { velocity, .. } if self.arrays.velocity.is_none() => velocity,
            _ => &[],
        }
    }

    pub fn velocity(&self, point: Point) -> Point {
        self.velocity_with(point, &[])
    }

    fn velocity_with(&self, point: Point, courses: &[Course]) -> Point {
        if let Some(velocity) = &self.arrays.velocity {
            return velocity.each_ref().map(|component| self.in_cell(component, point));
        }
        match &self.origin {
            StartOrigin::Formulas { velocity, .. } => {
                velocity.each_ref().map(|formula| formula.eval(point, Moment { t: 0.0, courses }))
            }
            StartOrigin::AnotherRun(snapshot) => [UX, UY].map(|quantity| snapshot.at(quantity, point)),
        }
    }

    pub fn speed(&self, point: Point, courses: &[Course]) -> f64 {
        let [ux, uy] = self.velocity_with(point, courses);
        ux.hypot(uy)
    }

    /// That of the other run, if it starts from one that has a scalar.
    pub fn scalar_range(&self) -> Option<Interval> {
        let StartOrigin::AnotherRun(snapshot) = &self.origin else { return None };
        Some(Interval::around(snapshot.scalar_values()?)).filter(|range| !range.is_empty())
    }

    /// In lattice units. `initial` is the case's formula, which also fills the other run's bodies.
    pub fn scalar_to_lattice(&self, initial: &Expr, units: Units) -> ScalarValues {
        let (StartOrigin::AnotherRun(snapshot), Some(range)) = (&self.origin, self.scalar_range()) else {
            return ScalarValues::Formula(units.scalar_to_lattice(initial));
        };
        let snapshot = Arc::clone(snapshot);
        let initial = initial.clone();
        ScalarValues::Sampled(Arc::new(move |point| {
            let point = units.to_case(point);
            let in_a_body = || initial.eval(point, 0.0).clamp(range.low, range.high);
            units.scalar.to_lattice(snapshot.scalar_at(point).unwrap_or_else(in_a_body))
        }))
    }

    /// As it was given, if it was.
    pub fn true_pressure(&self, point: Point) -> Option<f64> {
        if let Some(pressure) = &self.arrays.pressure {
            return Some(self.in_cell(pressure, point));
        }
        match &self.origin {
            StartOrigin::Formulas { pressure, .. } => pressure.as_ref().map(|pressure| pressure.eval(point, 0.0)),
            StartOrigin::AnotherRun(snapshot) => {
                let pressure = snapshot.at(PRESSURE, point);
                // Inside the other run's bodies, all is zero.
                let is_in_body = pressure == 0.0 && self.velocity(point) == [0.0; 2];
                if is_in_body { None } else { Some(pressure) }
            }
        }
    }

    pub fn pressure_above_level(&self, point: Point) -> f64 {
        self.true_pressure(point).map_or(0.0, |pressure| pressure - self.level.at(0.0).pressure(point))
    }

    /// `None` for a start from another run, or from arrays.
    pub fn formulas(&self) -> Option<StartFormulas> {
        if self.has_arrays() {
            return None;
        }
        let StartOrigin::Formulas { velocity, pressure } = &self.origin else { return None };
        let pressure = pressure.as_ref().map_or(Expr::ZERO, |pressure| self.level.taken_from(pressure));
        Some(StartFormulas { velocity: velocity.clone(), pressure })
    }

    pub fn to_lattice(&self, units: Units) -> InitialFlow {
        if let Some(StartFormulas { velocity, pressure }) = self.formulas() {
            return InitialFlow::Formulas {
                excess_density: units.expr_to_lattice(&pressure, units.pressure()),
                velocity: velocity.map(|formula| units.expr_to_lattice(&formula, units.velocity())),
            };
        }
        let start = self.clone();
        InitialFlow::Sampled(Arc::new(move |point| {
            let point = units.to_case(point);
            Moments {
                excess_density: start.pressure_above_level(point) / units.pressure(),
                velocity: start.velocity(point).map(|component| component / units.velocity()),
                ..Moments::default()
            }
        }))
    }
}
