//! Finds where the sides are open, and which of them are reported together.

use super::span::CaseSpan;
use crate::geometry::{Boundaries, SideKind};
use crate::grid::{Grid, Point, Side};
use crate::physics::quantities::Makeup;
use crate::units::Units;

/// The spans that share a name, and are reported: the open ones, and with a scalar the walls too.
#[derive(Clone, Debug)]
pub struct Gauge {
    pub name: String,
    /// Of its openings, in the case's units.
    pub middle: Point,
    pub makeup: Makeup,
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
            gauges.push(Gauge {
                name: span.name.clone(),
                middle,
                makeup: Makeup { moves: false, has_opening: true, has_wall: false },
            });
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

/// Gives each wall and slip span the gauge of its name. The wall round an opening that has its side's name is called
/// such as `left_wall`.
pub fn add_wall_gauges(gauges: &mut Vec<Gauge>, spans: &mut [CaseSpan], grid: Grid, units: Units) {
    for span in spans.iter_mut().filter(|span| matches!(span.kind, SideKind::Wall | SideKind::Slip)) {
        let names_an_opening = gauges.iter().any(|gauge| gauge.name == span.name && gauge.makeup.has_opening);
        let is_unnamed = span.name == span.side.to_string();
        let name = if names_an_opening && is_unnamed { format!("{}_wall", span.side) } else { span.name.clone() };
        let index = gauges.iter().position(|gauge| gauge.name == name).unwrap_or(gauges.len());
        if index == gauges.len() {
            gauges.push(Gauge { name, middle: span.middle(grid, units), makeup: Makeup::default() });
        }
        gauges[index].makeup.has_wall = true;
        span.gauge = Some(index);
    }
}
