//! A stretch of a side that has one type, with its values in the case's units.

use super::history::peak_over_time;
use crate::case::keys::Profile;
use crate::expr::{Expr, Moment};
use crate::geometry::{BoundaryExpr, ScalarCondition, SideKind, SideOpening, Span};
use crate::grid::{Grid, Point, Side};
use crate::units::Units;

/// About the number of intervals of a span at whose ends its values are looked at before the run.
const INTERVALS: usize = 128;
/// The same for a value that is also followed through all time, which takes hundreds of moments.
const FEW_INTERVALS: usize = 8;

#[derive(Clone)]
pub struct CaseSpan {
    /// Where the case gives it, such as `boundary.left.1`.
    pub key: String,
    pub name: String,
    pub side: Side,
    pub kind: SideKind,
    /// In cells along the side.
    pub ends: [f64; 2],
    pub velocity: [Expr; 2],
    pub given_rate: Option<FlowRate>,
    pub pressure: Expr,
    pub scalar: ScalarCondition<Expr>,
    /// What the bodies leave of an inlet, a pressure side or an outlet.
    pub openings: Vec<SideOpening>,
    /// Its place among the sides that are reported.
    pub gauge: Option<usize>,
}

#[derive(Clone)]
pub struct FlowRate {
    /// Into the domain, per unit depth.
    pub rate: Expr,
    pub profile: Profile,
}

impl CaseSpan {
    /// A wall at rest.
    pub fn wall(key: &str, side: Side, ends: [f64; 2]) -> CaseSpan {
        CaseSpan {
            key: key.to_owned(),
            name: side.to_string(),
            side,
            kind: SideKind::Wall,
            ends,
            velocity: [Expr::ZERO; 2],
            given_rate: None,
            pressure: Expr::ZERO,
            scalar: ScalarCondition::Insulated,
            openings: Vec::new(),
            gauge: None,
        }
    }

    /// Whether it should let fluid through, but bodies cover all of it.
    pub fn is_buried(&self) -> bool {
        self.kind.is_open() && self.openings.is_empty()
    }

    pub fn holds_pressure(&self) -> bool {
        self.kind.holds_pressure() && !self.is_buried()
    }

    pub fn is_straight(&self) -> bool {
        self.openings.iter().all(|opening| opening.is_straight)
    }

    /// In cells.
    pub fn open_width(&self) -> f64 {
        self.openings.iter().map(SideOpening::width).sum()
    }

    /// The component of its velocity that goes through the side.
    pub fn normal_velocity(&self) -> &Expr {
        &self.velocity[self.side.axis()]
    }

    /// Points of it that fluid touches, in the case's units, with the weights of Simpson's rule. Those add up to a
    /// length.
    pub fn quadrature(&self, grid: Grid, units: Units) -> Vec<(Point, f64)> {
        let mut stretches: Vec<[f64; 2]> = self.openings.iter().map(|opening| opening.ends).collect();
        if stretches.is_empty() {
            stretches.push(self.ends);
        }
        let intervals = (INTERVALS / stretches.len()).max(1).next_multiple_of(2);
        let mut samples = Vec::new();
        for [low, high] in stretches {
            let spacing = (high - low) / intervals as f64;
            for index in 0..=intervals {
                let point = units.to_case(self.side.point(grid, low + spacing * index as f64));
                samples.push((point, simpson_factor(index, intervals) * spacing * units.dx / 3.0));
            }
        }
        samples
    }

    pub fn points(&self, grid: Grid, units: Units) -> Vec<Point> {
        self.quadrature(grid, units).into_iter().map(|(point, _)| point).collect()
    }

    /// About nine of its points, for what is looked at through all time.
    pub fn few_points(&self, grid: Grid, units: Units) -> Vec<Point> {
        let points = self.points(grid, units);
        points.iter().copied().step_by((points.len() / FEW_INTERVALS).max(1)).collect()
    }

    /// Of what fluid touches of it, in the case's units.
    pub fn middle(&self, grid: Grid, units: Units) -> Point {
        let along = if self.openings.is_empty() {
            (self.ends[0] + self.ends[1]) / 2.0
        } else {
            let moment: f64 = self.openings.iter().map(|open| open.width() * (open.ends[0] + open.ends[1]) / 2.0).sum();
            moment / self.open_width()
        };
        units.to_case(self.side.point(grid, along))
    }

    /// Of an inlet, into the domain, as a function of time.
    pub fn flow_rate(&self, grid: Grid, units: Units) -> Expr {
        self.normal_velocity().weighted_sum(&self.quadrature(grid, units)).scaled(self.side.inward())
    }

    /// With its velocity. What it does with pressure depends on the other sides.
    pub fn to_lattice(&self, units: Units) -> Span {
        let mut velocity = self.velocity.each_ref().map(|component| units.expr_to_lattice(component, units.velocity()));
        if self.kind == SideKind::Wall {
            velocity[self.side.axis()] = Expr::ZERO;
        }
        Span { velocity: velocity.map(BoundaryExpr::new), gauge: self.gauge, ..Span::new(self.kind, self.ends) }
    }
}

/// 1, 4, 2, 4, ..., 2, 4, 1.
fn simpson_factor(index: usize, intervals: usize) -> f64 {
    if index == 0 || index == intervals {
        1.0
    } else if index % 2 == 1 {
        4.0
    } else {
        2.0
    }
}

/// Whether both of the sides across `axis` hold a pressure, so that a force along it can drive a flow through them.
pub fn holds_both_ends(spans: &[CaseSpan], axis: usize) -> bool {
    let is_held = |side: Side| spans.iter().any(|span| span.side == side && span.holds_pressure());
    is_held(Side::low(axis)) && is_held(Side::high(axis))
}

/// The largest difference that there ever is between the values of `pressure` on the spans that hold one.
pub fn pressure_range(spans: &[CaseSpan], grid: Grid, units: Units, pressure: &dyn Fn(&CaseSpan) -> Expr) -> f64 {
    let held = || spans.iter().filter(|span| span.holds_pressure());
    let pressures: Vec<Expr> = held().map(pressure).collect();
    let points: Vec<Vec<Point>> = held().map(|span| span.few_points(grid, units)).collect();
    let range_at = |moment: Moment| {
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for (pressure, points) in pressures.iter().zip(&points) {
            for point in points {
                let value = pressure.eval(*point, moment);
                low = low.min(value);
                high = high.max(value);
            }
        }
        (high - low).max(0.0)
    };
    // A difference that grows without bound has no peak, so its first unit of time stands for it.
    peak_over_time(&pressures, &range_at).unwrap_or_else(|| range_at(0.0.into()).max(range_at(1.0.into())))
}
