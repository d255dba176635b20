//! The scalar in what enters the domain, which a line's mixing index is measured against.

use crate::case::prescribed::{CaseSpan, Drivers};
use crate::expr::Expr;
use crate::geometry::{ScalarCondition, SideKind};
use crate::grid::Point;

/// Of the values themselves: a smaller deviation is rounding.
const ROUNDING: f64 = 1e-9;

/// The points of each opening. A value may jump anywhere between them, so they are many, and evenly weighted.
const POINTS: usize = 1024;

/// An open span that gives what enters a value.
#[derive(Clone, Debug)]
struct Entrance {
    gauge: usize,
    value: Expr,
    /// Of an inlet, into the domain.
    speed: Option<Expr>,
    /// Each stands for `piece` of its length.
    points: Vec<Point>,
    piece: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Entrances(Vec<Entrance>);

impl Entrances {
    pub fn new(drivers: &Drivers) -> Entrances {
        let of_span = |span: &CaseSpan| {
            let (ScalarCondition::Held(value) | ScalarCondition::Brought(value)) = &span.scalar else {
                return Vec::new();
            };
            let entrance = |[low, high]: [f64; 2]| {
                let piece = (high - low) / POINTS as f64;
                let point = |index: usize| span.side.point(drivers.grid, low + (index as f64 + 0.5) * piece);
                Some(Entrance {
                    gauge: span.gauge?,
                    value: value.clone(),
                    speed: (span.kind == SideKind::Inlet).then(|| span.normal_velocity().scaled(span.side.inward())),
                    points: (0..POINTS).map(|index| drivers.units.to_case(point(index))).collect(),
                    piece: piece * drivers.units.dx,
                })
            };
            span.openings.iter().filter_map(|opening| entrance(opening.ends)).collect()
        };
        Entrances(drivers.spans.iter().filter(|span| span.scalar.value().is_some()).flat_map(of_span).collect())
    }

    /// The standard deviation at `time`, weighted by the inflow. `None` if all that enters is alike.
    ///
    /// A side that holds a pressure has the `flow_rate` of its gauge, spread evenly.
    pub fn deviation(&self, time: f64, flow_rate: impl Fn(usize) -> f64) -> Option<f64> {
        let mut samples = Vec::new();
        for entrance in &self.0 {
            let of_gauge = self.0.iter().filter(|other| other.gauge == entrance.gauge);
            let even_speed = flow_rate(entrance.gauge) / of_gauge.map(|other| other.piece * POINTS as f64).sum::<f64>();
            for point in &entrance.points {
                let speed = entrance.speed.as_ref().map_or(even_speed, |speed| speed.eval(*point, time));
                samples.push([speed.max(0.0) * entrance.piece, entrance.value.eval(*point, time)]);
            }
        }
        let total: f64 = samples.iter().map(|[weight, _]| weight).sum();
        let mean = samples.iter().map(|[weight, value]| weight * value).sum::<f64>() / total;
        let variance = samples.iter().map(|[weight, value]| weight * (value - mean).powi(2)).sum::<f64>() / total;
        Some(variance.sqrt()).filter(|deviation| *deviation > ROUNDING * mean.abs())
    }
}
