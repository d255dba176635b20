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
    /// At the same points. Empty without a scalar.
    pub scalars: Vec<f64>,
    /// The standard deviation of the scalar in what enters the domain, if there is any.
    pub entering_deviation: Option<f64>,
}

/// The name of the group of a line's largest differences from the table that it is compared with.
pub const DIFFERENCE: &str = "difference";

/// Such as `difference.ux`.
pub fn difference_name(field: &str) -> String {
    format!("{DIFFERENCE}.{field}")
}

type OfLine = Quantity<LineFlow>;

pub const OF_FLUID: &[OfLine] = &[OfLine::new("flow_rate", Dimension::FLOW_RATE, flow_rate).with_column(Column::Never)];

/// Volume per unit time and depth, to the right of the way from its start to its end.
fn flow_rate(line: &LineFlow) -> Option<f64> {
    let sum: f64 = line.velocities.iter().map(|velocity| cross(*velocity, line.span)).sum();
    Some(sum / line.velocities.len() as f64 * line.dx)
}

pub const OF_SCALAR: &[OfLine] = &[
    OfLine::new("scalar_bulk", Dimension::SCALAR, bulk).with_column(Column::Never),
    OfLine::new("mixing", Dimension::NONE, mixing).with_column(Column::Never),
];

/// Of what crosses a line either way. A smaller net flow, as that across a closed box, weighs nothing.
const LEAST_NET_SHARE: f64 = 0.01;

/// The mean of `value`, which takes the scalar at a point, weighted by the flow through the line.
fn weighted_mean(line: &LineFlow, value: impl Fn(f64) -> f64) -> Option<f64> {
    let weights = || line.velocities.iter().map(|velocity| cross(*velocity, line.span));
    let net: f64 = weights().sum();
    let weighted: f64 = weights().zip(&line.scalars).map(|(weight, scalar)| weight * value(*scalar)).sum();
    (net.abs() > LEAST_NET_SHARE * weights().map(f64::abs).sum::<f64>()).then(|| weighted / net)
}

fn bulk(line: &LineFlow) -> Option<f64> {
    weighted_mean(line, |scalar| scalar)
}

/// 0 where the streams are as distinct as when they entered, and 1 where they are even.
fn mixing(line: &LineFlow) -> Option<f64> {
    let bulk = bulk(line)?;
    // Fluid that flows back could make it negative.
    let variance = weighted_mean(line, |scalar| (scalar - bulk).powi(2))?.max(0.0);
    Some(1.0 - variance.sqrt() / line.entering_deviation?)
}
