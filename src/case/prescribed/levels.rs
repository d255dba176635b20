//! Chooses the level of pressure, and takes it out of the sides, the force and the start.

use super::sampling::{domain_points, even_samples};
use super::span::{CaseSpan, holds_both_ends, pressure_range};
use super::start::StartingFlow;
use crate::expr::Expr;
use crate::geometry::SideKind;
use crate::grid::{Grid, Point};
use crate::level::Level;
use crate::units::Units;

/// Of the pressures themselves: a difference below this is rounding.
const ROUNDING: f64 = 1e-11;
/// A force stays on the lattice only if that shrinks the sides' range of pressure to this share, so that rounding
/// does not decide.
const CLEARLY_LESS: f64 = 0.99;
/// The points along each axis at which the force is averaged.
const FORCE_POINTS: usize = 24;
/// Those at which the initial pressure is looked at. It may have fine detail, and is evaluated only once.
const START_POINTS: usize = 128;
/// Those at which the size of the level is estimated. It is a plane, so few will do.
const LEVEL_POINTS: usize = 8;

/// What a case prescribes of pressure and force, in its own units.
pub struct PressuresAndForce<'a> {
    pub grid: Grid,
    pub units: Units,
    pub spans: &'a mut [CaseSpan],
    pub acceleration: &'a mut [Expr; 2],
    pub start: &'a mut StartingFlow,
}

impl PressuresAndForce<'_> {
    /// An outlet's one value is its mean. Fluid that leaves evenly is deeper, and under more pressure, at one end.
    pub fn weigh_outlets(&mut self) {
        let gravity = self.gravity();
        for span in self.spans.iter_mut().filter(|span| span.kind == SideKind::Outlet) {
            let along = 1 - span.side.axis();
            if !span.pressure.varies_in_space() && !gravity[along].is_zero() {
                let depth = Expr::coordinate(along) - Expr::Number(span.middle(self.grid, self.units)[along]);
                span.pressure = span.pressure.clone() + gravity[along].scaled(self.units.density) * depth;
            }
        }
    }

    /// About the largest pressure at time 0 that `take_level` would take.
    pub fn size_of_level(&self) -> f64 {
        let slope = self.slope(&self.borne_acceleration());
        let level = Level { at_anchor: self.held_level(&slope).unwrap_or(Expr::ZERO), ..slope }.at(0.0);
        let points = domain_points(self.grid, self.units, LEVEL_POINTS);
        points.into_iter().map(|point| level.pressure(point).abs()).fold(0.0, f64::max)
    }

    /// Leaves the pressures and the force that move the fluid, and gives the rest.
    pub fn take_level(mut self) -> Level {
        let borne = self.borne_acceleration();
        let slope = self.slope(&borne);
        let at_anchor = self.held_level(&slope).unwrap_or_else(|| Expr::Number(self.initial_level(&slope)));
        let level = Level { at_anchor, ..slope };
        let held_range = self.range_above(&level);
        self.level_sides(&level);
        for (force, uniform) in self.acceleration.iter_mut().zip(borne) {
            *force = force.clone() - uniform;
        }
        self.level_start(&level, held_range);
        level
    }

    fn held_spans(&self) -> impl Iterator<Item = &CaseSpan> {
        self.spans.iter().filter(|span| span.holds_pressure())
    }

    /// The range of the pressures that the sides hold, less `level`.
    fn range_above(&self, level: &Level) -> f64 {
        pressure_range(self.spans, self.grid, self.units, &|span| level.taken_from(&span.pressure))
    }

    /// The uniform part of the acceleration, along the directions in which a pressure can bear it.
    fn gravity(&self) -> [Expr; 2] {
        let samples = even_samples(self.grid, self.units, FORCE_POINTS);
        [0, 1].map(|axis| {
            let force = &self.acceleration[axis];
            if self.grid.periodic[axis] || force.frozen().separate().is_none() {
                Expr::ZERO
            } else {
                force.mean(&samples)
            }
        })
    }

    /// The part of the acceleration that the level bears. Between two opposite sides that hold less than the
    /// fluid's weight, the force stays, since it is what drives the flow.
    fn borne_acceleration(&self) -> [Expr; 2] {
        let gravity = self.gravity();
        let options = |axis: usize| {
            let mut options = vec![gravity[axis].clone()];
            if !gravity[axis].is_zero() && holds_both_ends(self.spans, axis) {
                options.push(Expr::ZERO);
            }
            options
        };
        let mut candidates = Vec::new();
        for x in options(0) {
            candidates.extend(options(1).into_iter().map(|y| [x.clone(), y]));
        }
        let range = |borne: &[Expr; 2]| self.range_above(&self.slope(borne));
        let mut best = candidates.remove(0);
        for other in candidates {
            if range(&other) < CLEARLY_LESS * range(&best) {
                best = other;
            }
        }
        best
    }

    /// The hydrostatic pressure of an acceleration, which is zero in the middle of the domain.
    fn slope(&self, borne: &[Expr; 2]) -> Level {
        Level {
            anchor: self.units.to_case(self.grid.size().map(|cells| cells / 2.0)),
            at_anchor: Expr::ZERO,
            gradient: borne.each_ref().map(|gravity| gravity.scaled(self.units.density)),
        }
    }

    /// That of the lowest steady outlet. Failing that, of a steady pressure side, and then of those that change.
    fn held_level(&self, slope: &Level) -> Option<Expr> {
        let rank = |span: &CaseSpan| (span.pressure.varies_in_time(), span.kind != SideKind::Outlet);
        let best = self.held_spans().map(rank).min()?;
        let mean = |span: &CaseSpan| slope.taken_from(&span.pressure).mean(&span.quadrature(self.grid, self.units));
        let means: Vec<Expr> = self.held_spans().filter(|span| rank(span) == best).map(mean).collect();
        if means.iter().any(Expr::varies_in_time) {
            let share = 1.0 / means.len() as f64;
            return Some(Expr::sum(means).scaled(share));
        }
        let value = |mean: &Expr| mean.eval([0.0; 2], 0.0);
        let lowest = means.iter().min_by(|one, other| value(one).total_cmp(&value(other)))?;
        // It follows a parameter only if no side would be left standing.
        Some(if means.iter().all(Expr::has_parameters) { lowest.clone() } else { lowest.frozen() })
    }

    /// Where no side holds a pressure, the start sets the level.
    fn initial_level(&self, slope: &Level) -> f64 {
        if self.start.has_even_pressure() {
            return self.start.true_pressure(slope.anchor).unwrap_or(0.0);
        }
        let excesses = self.initial_excesses(slope, &domain_points(self.grid, self.units, START_POINTS));
        let mean = mean(&excesses);
        // A pulse or a pattern about zero has no level to speak of.
        if mean.abs() > spread(&excesses) { mean } else { 0.0 }
    }

    /// The initial pressure above `level`, wherever the start has one.
    fn initial_excesses(&self, level: &Level, points: &[Point]) -> Vec<f64> {
        let plane = level.at(0.0);
        // One value for the whole domain says nothing of the fluid's weight, so that is added to it.
        let base = |point: Point| plane.pressure(if self.start.has_even_pressure() { level.anchor } else { point });
        points.iter().filter_map(|point| Some(self.start.true_pressure(*point)? - base(*point))).collect()
    }

    /// Sides that differ from the level only by rounding get exactly none, so that they drive no flow.
    fn level_sides(&mut self, level: &Level) {
        // Two sides that a parameter can part are not even, though they start so.
        let range_of = |pressure: &dyn Fn(&CaseSpan) -> Expr| {
            let widened = |span: &CaseSpan| pressure(span).with_parameters(&|parameter| Some(parameter.widened()));
            pressure_range(self.spans, self.grid, self.units, &widened)
        };
        let held_range = range_of(&|span| level.taken_from(&span.pressure));
        let size = range_of(&|span| span.pressure.clone()) + level.at(0.0).pressure(self.units.origin).abs();
        let are_separable = self.spans.iter().all(|span| span.pressure.frozen().separate().is_some());
        let is_even = held_range <= ROUNDING * size && are_separable;
        for span in self.spans.iter_mut().filter(|span| span.kind.holds_pressure()) {
            span.pressure = if is_even || span.is_buried() { Expr::ZERO } else { level.taken_from(&span.pressure) };
        }
    }

    /// A start at another level than the sides' would only send a shock through the flow, so it is moved to theirs.
    fn level_start(&mut self, level: &Level, held_range: f64) {
        let in_domain = self.initial_excesses(level, &domain_points(self.grid, self.units, START_POINTS));
        let on_sides: Vec<Point> = self.held_spans().flat_map(|span| span.few_points(self.grid, self.units)).collect();
        let mismatch = mean(&self.initial_excesses(level, &on_sides));
        let offset = if mismatch.abs() > spread(&in_domain) + held_range { mismatch } else { 0.0 };
        let gradient = if self.start.has_even_pressure() { [Expr::ZERO; 2] } else { level.gradient.clone() };
        self.start.level =
            Level { anchor: level.anchor, at_anchor: level.at_anchor.clone() + Expr::Number(offset), gradient };
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The highest less the lowest.
fn spread(values: &[f64]) -> f64 {
    let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap_or(0.0);
    extreme(f64::max) - extreme(f64::min)
}
