//! Finds where the sides are open, and which of them are reported together.

use super::span::CaseSpan;
use crate::geometry::Boundaries;
use crate::grid::{Grid, Point, Side};
use crate::units::Units;

/// The open spans that share a name.
#[derive(Clone, Debug)]
pub struct Gauge {
    pub name: String,
    /// Of its openings, in the case's units.
    pub middle: Point,
}

/// Gives each open span what the bodies leave of it.
pub fn find_openings(spans: &mut [CaseSpan], boundaries: &Boundaries) {
    let first_of_side = Side::ALL.map(|side| spans.iter().position(|span| span.side == side).unwrap_or(0));
    for opening in boundaries.openings() {
        spans[first_of_side[opening.side as usize] + opening.span].openings.push(opening);
    }
}

/// Gives each open span the gauge of its name.
pub fn assign_gauges(spans: &mut [CaseSpan], grid: Grid, units: Units) -> Vec<Gauge> {
    let mut gauges: Vec<Gauge> = Vec::new();
    let mut widths: Vec<f64> = Vec::new();
    for span in spans.iter_mut().filter(|span| span.kind.is_open()) {
        let middle = span.middle(grid, units);
        let index = gauges.iter().position(|gauge| gauge.name == span.name).unwrap_or(gauges.len());
        if index == gauges.len() {
            gauges.push(Gauge { name: span.name.clone(), middle });
            widths.push(0.0);
        }
        span.gauge = Some(index);

        // The gauge's middle is a running mean, weighted by the open width.
        widths[index] += span.open_width();
        let share = if span.is_buried() { 0.0 } else { span.open_width() / widths[index] };
        let gauge = &mut gauges[index];
        gauge.middle = [0, 1].map(|axis| (1.0 - share) * gauge.middle[axis] + share * middle[axis]);
    }
    gauges
}
