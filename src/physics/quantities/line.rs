//! What is reported for each line, at the end of a run.

use super::dimension::Dimension;
use super::quantity::{Column, Quantity};
use crate::geometry::shape::cross;
use crate::grid::Point;

/// The flow along one line, at points that each stand for an equal part of its length.
#[derive(Clone, Debug)]
pub struct LineFlow {
    /// In the case's units, and zero inside bodies.
    pub velocities: Vec<[f64; 2]>,
    /// From its start to its end, in cells.
    pub span: Point,
    /// The side of a cell.
    pub dx: f64,
}

type OfLine = Quantity<LineFlow>;

pub const OF_FLUID: &[OfLine] = &[OfLine::new("flow_rate", Dimension::FLOW_RATE, flow_rate).with_column(Column::Never)];

/// Volume per unit time and depth, to the right of the way from its start to its end.
fn flow_rate(line: &LineFlow) -> Option<f64> {
    let sum: f64 = line.velocities.iter().map(|velocity| cross(*velocity, line.span)).sum();
    Some(sum / line.velocities.len() as f64 * line.dx)
}
