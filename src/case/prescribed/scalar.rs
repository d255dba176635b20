//! `[scalar]`, and the values that the case gives the scalar anywhere. All is in the case's units.

use super::interval::Interval;
use super::sampling::domain_points;
use super::scalar_conditions::{PlacedCondition, of_bodies, of_spans, read_condition, refuse_scalar_keys};
use super::span::CaseSpan;
use super::start::StartingFlow;
use crate::case::keys::{CaseKeys, ScalarKeys};
use crate::error::{Error, Result};
use crate::expr::{Expr, Moment};
use crate::geometry::{Boundaries, ScalarCondition, SideKind};
use crate::grid::{Grid, Point};
use crate::units::Units;

/// The cells along each axis at which the initial value is looked at, at most. A narrow peak must not be missed, as
/// the collision would then wear it down.
const START_CELLS: usize = 2048;

/// The points along each axis at which a source is looked at: if it never changes, and if it is followed through time.
const STEADY_SOURCE_POINTS: usize = 256;
const CHANGING_SOURCE_POINTS: usize = 24;

/// Of their range: the ends of values that change with time are only known to about this.
const MARGIN_IN_TIME: f64 = 0.005;

#[derive(Clone)]
pub struct CaseScalar {
    pub label: String,
    pub reference: f64,
    pub buoyancy: [f64; 2],
    pub initial: Expr,
    pub source: Expr,
    /// Of each `[[body]]` table.
    pub of_bodies: Vec<ScalarCondition<Expr>>,
    /// Those of the sides and the bodies that have a value.
    pub conditions: Vec<PlacedCondition>,
    pub source_points: Vec<Point>,
    /// Of the values at time 0, if the formula does not tell: the case gives it, or starts from another run.
    pub known_start: Option<Interval>,
    /// With the case's own values of its parameters: what it starts with, what is held or comes in, what diffuses in,
    /// and the source.
    pub own: ValueRanges,
    /// What the scalar cannot leave, within the ranges of the parameters.
    pub bounds: Interval,
    /// The value that is zero on the lattice.
    pub zero: f64,
    grid: Grid,
    units: Units,
}

#[derive(Clone, Copy)]
pub struct ValueRanges {
    pub start: Interval,
    pub held: Interval,
    pub flux: Interval,
    pub source: Interval,
}

impl ValueRanges {
    /// Of the finite values that the case prescribes.
    pub fn values(self) -> Interval {
        Interval::hull([self.start, self.held]).finite_part()
    }
}

impl CaseScalar {
    /// Gives each open span that has no condition its own.
    pub fn read(
        keys: &CaseKeys,
        spans: &mut [CaseSpan],
        boundaries: &Boundaries,
        start: &StartingFlow,
        units: Units,
    ) -> Result<Option<CaseScalar>> {
        let Some(given) = &keys.scalar else { return refuse_scalar_keys(keys, spans).map(|()| None) };
        let grid = boundaries.grid;
        let bodies = keys.body.iter().flatten();
        let conditions_of_bodies =
            Vec::from_iter(bodies.map(|body| read_condition(body.scalar.as_ref(), body.scalar_flux.as_ref())));
        let across = if given.source.varies_in_time() { CHANGING_SOURCE_POINTS } else { STEADY_SOURCE_POINTS };
        let empty = Interval::EMPTY;
        let mut scalar = CaseScalar {
            label: given.label.clone(),
            reference: given.reference,
            buoyancy: given.buoyancy,
            initial: given.initial.clone().unwrap_or(Expr::Number(given.reference)),
            source: given.source.clone(),
            conditions: of_bodies(&conditions_of_bodies, &boundaries.parts, grid, units),
            of_bodies: conditions_of_bodies,
            source_points: domain_points(grid, units, if given.source.varies_in_space() { across } else { 1 }),
            known_start: given_start(given)?.or_else(|| start.scalar_range()),
            own: ValueRanges { start: empty, held: empty, flux: empty, source: empty },
            bounds: empty,
            zero: 0.0,
            grid,
            units,
        };
        scalar.add_sides(spans);
        scalar.bounds = scalar.bounds_with(&Expr::clone);
        Ok(Some(scalar))
    }

    /// An inlet brings the reference unless it says otherwise. What comes in through another open side does so too,
    /// but stays within the case's other values.
    fn add_sides(&mut self, spans: &mut [CaseSpan]) {
        let is_silent = |span: &CaseSpan| span.kind.is_open() && span.scalar.value().is_none();
        for inlet in spans.iter_mut().filter(|span| span.kind == SideKind::Inlet && is_silent(span)) {
            inlet.scalar = ScalarCondition::Held(Expr::Number(self.reference));
        }
        self.conditions.extend(of_spans(spans, self.grid, self.units));
        self.own = self.ranges_with(&Expr::frozen);

        let values = self.own.values();
        let ambient = self.reference.max(values.low).min(values.high);
        let entering = self.conditions.iter().filter(|placed| placed.is_open);
        let mut entering = self.held_range(entering, &Expr::frozen).finite_part();
        for span in spans.iter_mut().filter(|span| is_silent(span)) {
            span.scalar = ScalarCondition::Brought(Expr::Number(ambient));
            // Without an inlet, this is what the flow brings.
            if entering.is_empty() && !span.is_buried() {
                entering = Interval::around([ambient]);
                self.own.held = Interval::hull([self.own.held, entering]);
            }
        }
        // The errors of the flow's continuity act on the distance from this value, so it is the commonest one.
        let commonest = if entering.is_empty() { values } else { entering };
        self.zero = if commonest.is_empty() { self.reference } else { commonest.middle() };
    }

    fn held_range<'a>(
        &self,
        conditions: impl Iterator<Item = &'a PlacedCondition>,
        setting: &dyn Fn(&Expr) -> Expr,
    ) -> Interval {
        Interval::hull(conditions.filter_map(|placed| match &placed.condition {
            ScalarCondition::Held(value) => Some(Interval::of(&setting(value), &placed.points)),
            _ => None,
        }))
    }

    /// `setting` gives an expression the parameters that count.
    fn ranges_with(&self, setting: &dyn Fn(&Expr) -> Expr) -> ValueRanges {
        let fluxes = self.conditions.iter().filter_map(|placed| match &placed.condition {
            ScalarCondition::Flux(value) => Some(Interval::of(&setting(value), &placed.points)),
            _ => None,
        });
        let is_known = !self.own.start.is_empty() && !self.initial.has_parameters();
        let find_start = || if is_known { self.own.start } else { self.initial_range(&setting(&self.initial)) };
        ValueRanges {
            start: self.known_start.unwrap_or_else(find_start),
            held: self.held_range(self.conditions.iter(), setting),
            flux: Interval::hull(fluxes),
            source: Interval::of(&setting(&self.source), &self.source_points),
        }
    }

    fn initial_range(&self, initial: &Expr) -> Interval {
        let centres = |axis: usize| {
            let cells = self.grid.cells()[axis];
            let count = if initial.varies_in_space() { cells.min(START_CELLS) } else { 1 };
            let centre = move |index: usize| self.units.to_case([(index * cells / count) as f64 + 0.5; 2])[axis];
            Vec::from_iter((0..count).map(centre))
        };
        let [xs, ys] = [0, 1].map(centres);
        let with = |courses: &Vec<_>| {
            let of_row = |y: &f64| Interval::around(initial.eval_row(&xs, *y, Moment { t: 0.0, courses }));
            Interval::hull(ys.iter().map(of_row))
        };
        Interval::hull(Expr::settings_of([initial]).iter().map(with))
    }

    /// Carrying and diffusion make no new extreme, so only what is added can leave the range of the given values.
    pub fn bounds_with(&self, setting: &dyn Fn(&Expr) -> Expr) -> Interval {
        let ranges = self.ranges_with(setting);
        let values = Interval::hull([ranges.start, ranges.held]);
        let added = Interval::hull([ranges.flux, ranges.source]);
        let changes = self.conditions.iter().filter_map(|placed| placed.condition.value()).any(Expr::varies_in_time);
        let margin = if changes { MARGIN_IN_TIME * values.finite_part().width() } else { 0.0 };
        Interval {
            low: if added.low < 0.0 { f64::NEG_INFINITY } else { values.low - margin },
            high: if added.high > 0.0 { f64::INFINITY } else { values.high + margin },
        }
    }

    /// The size of the acceleration for each unit of the scalar.
    pub fn lift(&self) -> f64 {
        self.buoyancy[0].hypot(self.buoyancy[1])
    }
}

fn given_start(keys: &ScalarKeys) -> Result<Option<Interval>> {
    let range = keys.initial_range.map(|[low, high]| Interval { low, high });
    if range.is_some_and(Interval::is_empty) {
        return Err(Error::at("scalar.initial_range", "this range is empty").help("give the lower value first"));
    }
    Ok(range)
}
