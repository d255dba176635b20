//! Chooses the level of pressure, and takes it out of the sides, the force and the start.

use super::history::peak_over_time;
use super::scales::domain_points;
use super::sides::{CaseSpan, holds_both_ends};
use super::start::Start;
use crate::expr::Expr;
use crate::geometry::SideKind;
use crate::grid::{Grid, Point};
use crate::level::Level;
use crate::units::Units;

/// Of the pressures themselves: a difference below this is rounding.
const ROUNDING: f64 = 1e-11;

/// What a case prescribes of pressure and force, in its own units.
pub struct Loading<'a> {
    pub grid: Grid,
    pub units: Units,
    pub spans: &'a mut [CaseSpan],
    pub acceleration: &'a mut [Expr; 2],
    pub start: &'a mut Start,
}

/// The largest difference that there ever is between the `pressures` that the open spans hold.
pub fn pressure_range(spans: &[CaseSpan], grid: Grid, units: Units, pressure: impl Fn(&CaseSpan) -> Expr) -> f64 {
    let held = spans.iter().filter(|span| span.holds_pressure());
    let (pressures, points): (Vec<Expr>, Vec<Vec<Point>>) =
        held.map(|span| (pressure(span), span.few_points(grid, units))).unzip();
    let range_at = |t: f64| {
        let values =
            pressures.iter().zip(&points).flat_map(|(pressure, at)| at.iter().map(move |at| pressure.eval(*at, t)));
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        (high - low).max(0.0)
    };
    peak_over_time(&pressures, range_at).unwrap_or_else(|| range_at(0.0).max(range_at(1.0)))
}

impl Loading<'_> {
    /// The uniform part of the acceleration, along the directions in which a pressure can bear it.
    fn gravity(&self) -> [Expr; 2] {
        let samples: Vec<(Point, f64)> =
            domain_points(self.grid, self.units, 24).into_iter().map(|at| (at, 1.0)).collect();
        let mean = |force: &Expr| if force.separate().is_some() { force.mean(&samples) } else { Expr::ZERO };
        [0, 1].map(|axis| if self.grid.periodic[axis] { Expr::ZERO } else { mean(&self.acceleration[axis]) })
    }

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
        let slope = self.choose_slope().1;
        let level = Level { at_anchor: self.held_level(&slope).unwrap_or(Expr::ZERO), ..slope }.at(0.0);
        domain_points(self.grid, self.units, 8).into_iter().map(|at| level.pressure(at).abs()).fold(0.0, f64::max)
    }

    /// Leaves the pressures and the force that move the fluid, and gives the rest.
    pub fn take_level(mut self) -> Level {
        let (gravity, mut level) = self.choose_slope();
        level.at_anchor = self.held_level(&level).unwrap_or_else(|| Expr::Number(self.initial_level(&level)));
        let range = pressure_range(self.spans, self.grid, self.units, |span| level.taken_from(&span.pressure));
        let size = pressure_range(self.spans, self.grid, self.units, |span| span.pressure.clone())
            + level.at(0.0).pressure(self.units.origin).abs();
        let is_even = range <= ROUNDING * size && !self.spans.iter().any(|span| span.pressure.separate().is_none());
        for span in self.spans.iter_mut().filter(|span| span.kind.holds_pressure()) {
            span.pressure = if is_even || span.is_buried() { Expr::ZERO } else { level.taken_from(&span.pressure) };
        }
        for (force, uniform) in self.acceleration.iter_mut().zip(gravity) {
            *force = force.clone() - uniform;
        }
        self.level_start(&level, range);
        level
    }

    /// The acceleration that the level bears, and the level with its gradient. Between two opposite
    /// sides that hold less than the fluid's weight, the force stays, since it is what drives the flow.
    fn choose_slope(&self) -> ([Expr; 2], Level) {
        let gravity = self.gravity();
        let options = |axis: usize| {
            let may_stay = !gravity[axis].is_zero() && holds_both_ends(self.spans, axis);
            [gravity[axis].clone()].into_iter().chain(may_stay.then_some(Expr::ZERO))
        };
        let anchor = self.units.to_case(self.grid.size().map(|cells| cells / 2.0));
        let level = |borne: &[Expr; 2]| Level {
            anchor,
            at_anchor: Expr::ZERO,
            gradient: borne.each_ref().map(|gravity| gravity.scaled(self.units.density)),
        };
        let range = |borne: &[Expr; 2]| {
            pressure_range(self.spans, self.grid, self.units, |span| level(borne).taken_from(&span.pressure))
        };
        let choices = options(0).flat_map(|x| options(1).map(move |y| [x.clone(), y]));
        let best = choices.reduce(|best, other| if range(&other) < 0.99 * range(&best) { other } else { best });
        let borne = best.unwrap_or([Expr::ZERO; 2]);
        let level = level(&borne);
        (borne, level)
    }

    /// That of the lowest steady outlet. Failing that, of a steady pressure side, and then of those that change.
    fn held_level(&self, slope: &Level) -> Option<Expr> {
        let rank = |span: &CaseSpan| (span.pressure.varies_in_time(), span.kind != SideKind::Outlet);
        let held = || self.spans.iter().filter(|span| span.holds_pressure());
        let best = held().map(rank).min()?;
        let mean = |span: &CaseSpan| slope.taken_from(&span.pressure).mean(&span.quadrature(self.grid, self.units));
        let means: Vec<Expr> = held().filter(|span| rank(span) == best).map(mean).collect();
        if means.iter().any(Expr::varies_in_time) {
            let share = 1.0 / means.len() as f64;
            return Some(Expr::sum(means).scaled(share));
        }
        means.iter().map(|mean| mean.eval([0.0; 2], 0.0)).reduce(f64::min).map(Expr::Number)
    }

    /// The initial pressure above `level`, wherever the start has one.
    fn initial_excesses(&self, level: &Level, points: &[Point]) -> Vec<f64> {
        let plane = level.at(0.0);
        // One value for the whole domain says nothing of the fluid's weight, so that is added to it.
        let base = |point: Point| plane.pressure(if self.start.has_even_pressure() { level.anchor } else { point });
        points.iter().filter_map(|point| Some(self.start.true_pressure(*point)? - base(*point))).collect()
    }

    /// Where no side holds a pressure, the start sets the level.
    fn initial_level(&self, slope: &Level) -> f64 {
        if self.start.has_even_pressure() {
            return self.start.true_pressure(slope.anchor).unwrap_or(0.0);
        }
        let excesses = self.initial_excesses(slope, &domain_points(self.grid, self.units, 128));
        let mean = excesses.iter().sum::<f64>() / excesses.len().max(1) as f64;
        // A pulse or a pattern about zero has no level to speak of.
        if mean.abs() > spread(&excesses) { mean } else { 0.0 }
    }

    /// A start at another level than the sides' would only send a shock through the flow, so it is moved to theirs.
    fn level_start(&mut self, level: &Level, held_range: f64) {
        let excesses = self.initial_excesses(level, &domain_points(self.grid, self.units, 128));
        let held = self.spans.iter().filter(|span| span.holds_pressure());
        let points: Vec<Point> = held.flat_map(|span| span.few_points(self.grid, self.units)).collect();
        let at_sides = self.initial_excesses(level, &points);
        let mismatch = at_sides.iter().sum::<f64>() / at_sides.len().max(1) as f64;
        let offset = if mismatch.abs() > spread(&excesses) + held_range { mismatch } else { 0.0 };
        let gradient = if self.start.has_even_pressure() { [Expr::ZERO; 2] } else { level.gradient.clone() };
        self.start.level =
            Level { anchor: level.anchor, at_anchor: level.at_anchor.clone() + Expr::Number(offset), gradient };
    }
}

fn spread(values: &[f64]) -> f64 {
    let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap_or(0.0);
    extreme(f64::max) - extreme(f64::min)
}
