//! `[boundary]`: the sides and their spans, in the case's units.

use toml::Value;

use super::node::Node;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::{SideKind, Span};
use crate::grid::{Grid, Point, Side};
use crate::text::short;
use crate::units::Units;

const MAX_SPANS: usize = 1000;
/// The most points of a span at which its values are looked at before the run.
const SAMPLES: usize = 128;

#[derive(Clone)]
pub struct CaseSpan {
    pub key: String,
    pub side: Side,
    pub kind: SideKind,
    /// In cells along the side.
    pub ends: [f64; 2],
    pub velocity: [Expr; 2],
    pub pressure: Expr,
}

impl CaseSpan {
    /// Evenly spaced points of it, both ends and the middle included, in the case's units.
    pub fn points(&self, grid: Grid, units: Units) -> Vec<Point> {
        let length = self.ends[1] - self.ends[0];
        let along = (0..=SAMPLES).map(|k| self.ends[0] + length * k as f64 / SAMPLES as f64);
        along.map(|along| units.to_case(self.side.point(grid, along))).collect()
    }

    pub fn to_lattice(&self, units: Units) -> Span {
        let mut velocity = self.velocity.each_ref().map(|component| units.expr_to_lattice(component, units.velocity()));
        if self.kind == SideKind::Wall {
            velocity[self.side.axis()] = Expr::ZERO;
        }
        Span::new(self.kind, self.ends[1], velocity, units.expr_to_lattice(&self.pressure, units.pressure()))
    }
}

/// The spans of all sides, and the grid, which they tell is periodic or not.
pub fn read(boundary: &Node, cells: [usize; 2], units: Units) -> Result<(Grid, Vec<CaseSpan>)> {
    let mut grid = Grid { nx: cells[0], ny: cells[1], periodic: [false; 2] };
    let mut spans = Vec::new();
    for side in Side::ALL {
        let own = boundary.get(&side.to_string());
        let node = if own.is_given() { own } else { boundary.get("all") };
        if !node.is_given() {
            return Err(Error::at(&format!("boundary.{side}"), "this side has no type").help(format!(
                "add `{side} = \"wall\"` or another type under [boundary], or cover the rest with `all`"
            )));
        }
        spans.extend(read_side(&node, side, grid, units)?);
    }
    let is_periodic =
        |side: Side| spans.iter().any(|span: &CaseSpan| span.side == side && span.kind == SideKind::Periodic);
    if let Some(span) = spans.iter().find(|span| span.kind == SideKind::Periodic && !is_periodic(span.side.opposite()))
    {
        let (side, opposite) = (span.side, span.side.opposite());
        return Err(Error::at(&span.key, format!("the {side} side is periodic, but the {opposite} side is not"))
            .help(format!("make boundary.{opposite} periodic too, or give boundary.{side} another type")));
    }
    grid.periodic = [Side::Left, Side::Bottom].map(is_periodic);
    Ok((grid, spans))
}

/// What no span covers is a wall.
fn read_side(node: &Node, side: Side, grid: Grid, units: Units) -> Result<Vec<CaseSpan>> {
    let nodes = if node.value.is_some_and(Value::is_array) { node.tables(MAX_SPANS)? } else { vec![node.clone()] };
    let (length, tangent) = (side.length(grid), 1 - side.axis());
    let cells_along = |node: &Node| Ok(units.to_cells(node.number()? - units.origin[tangent]));
    let wall = |ends: [f64; 2]| CaseSpan {
        key: node.path.clone(),
        side,
        kind: SideKind::Wall,
        ends,
        velocity: [Expr::ZERO; 2],
        pressure: Expr::ZERO,
    };
    let (mut spans, mut reached) = (Vec::new(), 0.0);
    for (index, node) in nodes.iter().enumerate() {
        let next_start = nodes.get(index + 1).map_or(Ok(None), |next| next.get("from").optional(cells_along))?;
        let start = node.get("from").optional(cells_along)?.unwrap_or(reached);
        let end = node.get("to").optional(cells_along)?.or(next_start).unwrap_or(length);
        if start.round() < reached.round() || end.round() > length || end.round() <= start.round() {
            let [low, high] = [reached, length].map(|cells| short(units.origin[tangent] + cells * units.dx));
            return Err(node
                .error("this span overlaps another, leaves the side or covers no cell")
                .help(format!("list spans in order, with `from` below `to`; {low} to {high} is free")));
        }
        spans.extend((start.round() > reached.round()).then(|| wall([reached, start])));
        let span = read_span(node, wall([start, end]))?;
        if span.kind == SideKind::Periodic && [start.round(), end.round()] != [0.0, length] {
            return Err(node
                .error("only a whole side can be periodic")
                .help("remove `from` and `to`, or use another type"));
        }
        spans.push(span);
        reached = end;
    }
    spans.extend((reached.round() < length).then(|| wall([reached, length])));
    Ok(spans)
}

fn read_span(node: &Node, wall: CaseSpan) -> Result<CaseSpan> {
    let kind: SideKind = if node.value.is_some_and(Value::is_table) { node.get("type").word()? } else { node.word()? };
    let keys: &[&str] = match kind {
        SideKind::Wall | SideKind::Inlet => &["type", "velocity", "from", "to"],
        SideKind::Pressure | SideKind::Outlet => &["type", "pressure", "from", "to"],
        SideKind::Slip | SideKind::Periodic => &["type", "from", "to"],
    };
    node.allow_only(keys, &format!("a side of type {kind}"))?;
    let velocity = node.get("velocity").optional(Node::vector)?;
    if kind == SideKind::Inlet && velocity.is_none() {
        return Err(node.error("an inlet needs a velocity").help("write { type = \"inlet\", velocity = [1.0, 0] }"));
    }
    let pressure = node.get("pressure").optional(Node::expression)?.unwrap_or(Expr::ZERO);
    Ok(CaseSpan { key: node.path.clone(), kind, velocity: velocity.unwrap_or([Expr::ZERO; 2]), pressure, ..wall })
}
