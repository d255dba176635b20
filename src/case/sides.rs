//! `[boundary]`: the sides and their spans, in the case's units.

use toml::Value;

use super::inlets::{FlowRate, Profile};
use super::node::Node;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::{Boundaries, Opening, SideKind, Sides, Source, Span};
use crate::grid::{Grid, Point, Side};
use crate::text::short;
use crate::units::Units;

const MAX_SPANS: usize = 1000;
/// About the number of points of a span at which its values are looked at before the run.
const SAMPLES: usize = 128;

#[derive(Clone)]
pub struct CaseSpan {
    pub key: String,
    pub name: String,
    pub side: Side,
    pub kind: SideKind,
    /// In cells along the side.
    pub ends: [f64; 2],
    pub velocity: [Expr; 2],
    pub given_rate: Option<FlowRate>,
    pub pressure: Expr,
    /// What the bodies leave of an inlet, a pressure side or an outlet.
    pub openings: Vec<Opening>,
    /// Its place among the sides that are reported.
    pub gauge: Option<usize>,
}

/// The open spans that share a name.
#[derive(Clone, Debug)]
pub struct Gauge {
    pub name: String,
    /// Of its openings, in the case's units.
    pub middle: Point,
}

/// Whether both of the sides across `axis` hold a pressure, so that a force along it can drive a flow through them.
pub fn holds_both_ends(spans: &[CaseSpan], axis: usize) -> bool {
    let is_held = |side: Side| spans.iter().any(|span| span.side == side && span.holds_pressure());
    Side::ALL.into_iter().filter(|side| side.axis() == axis).all(is_held)
}

impl CaseSpan {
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
        self.openings.iter().map(Opening::width).sum()
    }

    /// Points of it that fluid touches, in the case's units, with the weights of Simpson's rule. Those add up to a length.
    pub fn quadrature(&self, grid: Grid, units: Units) -> Vec<(Point, f64)> {
        let mut stretches: Vec<[f64; 2]> = self.openings.iter().map(|opening| opening.ends).collect();
        if stretches.is_empty() {
            stretches.push(self.ends);
        }
        let intervals = (SAMPLES / stretches.len()).max(1).next_multiple_of(2);
        let of_stretch = |[low, high]: [f64; 2]| {
            let spacing = (high - low) / intervals as f64;
            (0..=intervals).map(move |k| {
                let weight = if k == 0 || k == intervals { 1.0 } else { 2.0 + 2.0 * (k % 2) as f64 };
                (units.to_case(self.side.point(grid, low + spacing * k as f64)), weight * spacing * units.dx / 3.0)
            })
        };
        stretches.into_iter().flat_map(of_stretch).collect()
    }

    pub fn points(&self, grid: Grid, units: Units) -> Vec<Point> {
        self.quadrature(grid, units).into_iter().map(|(point, _)| point).collect()
    }

    /// About nine of its points, for what is looked at through all time.
    pub fn few_points(&self, grid: Grid, units: Units) -> Vec<Point> {
        let points = self.points(grid, units);
        points.iter().copied().step_by((points.len() / 8).max(1)).collect()
    }

    /// Of what fluid touches of it, in the case's units.
    pub fn middle(&self, grid: Grid, units: Units) -> Point {
        let moment: f64 = self.openings.iter().map(|open| open.width() * (open.ends[0] + open.ends[1]) / 2.0).sum();
        let along =
            if self.openings.is_empty() { (self.ends[0] + self.ends[1]) / 2.0 } else { moment / self.open_width() };
        units.to_case(self.side.point(grid, along))
    }

    /// Of an inlet, into the domain, as a function of time.
    pub fn flow_rate(&self, grid: Grid, units: Units) -> Expr {
        self.velocity[self.side.axis()].weighted_sum(&self.quadrature(grid, units)).scaled(self.side.inward())
    }

    /// With its velocity. What it does with pressure depends on the other sides.
    pub fn to_lattice(&self, units: Units) -> Span {
        let mut velocity = self.velocity.each_ref().map(|component| units.expr_to_lattice(component, units.velocity()));
        if self.kind == SideKind::Wall {
            velocity[self.side.axis()] = Expr::ZERO;
        }
        Span { velocity: velocity.map(Source::new), gauge: self.gauge, ..Span::new(self.kind, self.ends) }
    }
}

/// The types and the ends of the spans, without their values.
pub fn bare(spans: &[CaseSpan]) -> Sides {
    let of_side = |side: Side| spans.iter().filter(move |span| span.side == side);
    Side::ALL.map(|side| of_side(side).map(|span| Span::new(span.kind, span.ends)).collect())
}

/// Gives each open span its openings and its gauge.
pub fn open(spans: &mut [CaseSpan], boundaries: &Boundaries, units: Units) -> Vec<Gauge> {
    let firsts = Side::ALL.map(|side| spans.iter().position(|span| span.side == side).unwrap_or(0));
    for opening in boundaries.openings() {
        spans[firsts[opening.side as usize] + opening.span].openings.push(opening);
    }
    let mut gauges: Vec<Gauge> = Vec::new();
    let mut widths: Vec<f64> = Vec::new();
    for span in spans.iter_mut().filter(|span| span.kind.is_open()) {
        let middle = span.middle(boundaries.grid, units);
        let index = gauges.iter().position(|gauge| gauge.name == span.name).unwrap_or_else(|| {
            gauges.push(Gauge { name: span.name.clone(), middle });
            widths.push(0.0);
            gauges.len() - 1
        });
        span.gauge = Some(index);
        widths[index] += span.open_width();
        let share = if span.is_buried() { 0.0 } else { span.open_width() / widths[index] };
        gauges[index].middle = [0, 1].map(|axis| (1.0 - share) * gauges[index].middle[axis] + share * middle[axis]);
    }
    gauges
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
    let is_list = node.value.is_some_and(Value::is_array);
    let nodes = if is_list { node.tables(MAX_SPANS)? } else { vec![node.clone()] };
    let (length, tangent) = (side.length(grid), 1 - side.axis());
    let cells_along = |node: &Node| Ok(units.to_cells(node.number()? - units.origin[tangent]));
    let wall = |ends: [f64; 2]| CaseSpan {
        key: node.path.clone(),
        name: side.to_string(),
        side,
        kind: SideKind::Wall,
        ends,
        velocity: [Expr::ZERO; 2],
        given_rate: None,
        pressure: Expr::ZERO,
        openings: Vec::new(),
        gauge: None,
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
        let name = if is_list { format!("{side}_{index}") } else { side.to_string() };
        let span = read_span(node, CaseSpan { name, ..wall([start, end]) })?;
        if span.kind == SideKind::Periodic && [start.round(), end.round()] != [0.0, length] {
            return Err(node
                .error("only a whole side can be periodic")
                .help("remove `from` and `to`, or use another type"));
        }
        spans.push(span);
        reached = end;
    }
    spans.extend((reached.round() < length).then(|| wall([reached, length])));
    break_ties(&mut spans, length);
    Ok(spans)
}

/// Two spans that meet at a site's centre could each claim it, and rounding would favour the lower.
/// It goes to the same one whichever way the side runs: to what is not a wall, or else to the more central.
fn break_ties(spans: &mut Vec<CaseSpan>, length: f64) {
    const NUDGE: f64 = 1e-12;
    let claim = |span: &CaseSpan| {
        let rank = if span.kind == SideKind::Wall { usize::MAX } else { span.kind as usize };
        (rank, (span.ends[0] + span.ends[1] - length).abs())
    };
    for index in 1..spans.len() {
        let (lower, upper) = (&spans[index - 1], &spans[index]);
        let can_spare = lower.kind == SideKind::Wall || lower.ends[1].round() - lower.ends[0].round() > 1.0;
        if lower.ends[1].fract() == 0.5 && claim(upper) < claim(lower) && can_spare {
            let meeting = lower.ends[1] * (1.0 - NUDGE);
            spans[index - 1].ends[1] = meeting;
            spans[index].ends[0] = spans[index].ends[0].min(meeting);
        }
    }
    spans.retain(|span| span.ends[1].round() > span.ends[0].round());
}

fn read_span(node: &Node, wall: CaseSpan) -> Result<CaseSpan> {
    let kind: SideKind = if node.value.is_some_and(Value::is_table) { node.get("type").word()? } else { node.word()? };
    let own: &[&str] = match kind {
        SideKind::Wall => &["velocity"],
        SideKind::Inlet => &["velocity", "flow_rate", "profile"],
        SideKind::Pressure | SideKind::Outlet => &["pressure"],
        SideKind::Slip | SideKind::Periodic => &[],
    };
    node.allow_only(&[&["type"], own, &["from", "to", "name"]].concat(), &format!("a side of type {kind}"))?;
    Ok(CaseSpan {
        key: node.path.clone(),
        name: node.get("name").optional(Node::name)?.unwrap_or(wall.name),
        kind,
        velocity: node.get("velocity").optional(Node::vector)?.unwrap_or([Expr::ZERO; 2]),
        given_rate: if kind == SideKind::Inlet { read_flow_rate(node)? } else { None },
        pressure: node.get("pressure").optional(Node::expression)?.unwrap_or(Expr::ZERO),
        ..wall
    })
}

/// `None` for an inlet that gives its velocity.
fn read_flow_rate(inlet: &Node) -> Result<Option<FlowRate>> {
    if !inlet.get("velocity").is_given() && !inlet.get("flow_rate").is_given() {
        return Err(inlet
            .error("an inlet needs a velocity or a flow rate")
            .help("write { type = \"inlet\", velocity = [1.0, 0] } or { type = \"inlet\", flow_rate = 0.1 }"));
    }
    let profile = inlet.get("profile");
    let ("flow_rate", node) = inlet.one_of(&["velocity", "flow_rate"])? else {
        return match profile.is_given() {
            true => Err(profile
                .error("a profile is for a flow rate")
                .help("remove it, or give flow_rate in place of velocity")),
            false => Ok(None),
        };
    };
    let rate = node.expression()?;
    if rate.varies_in_space() {
        return Err(node
            .error("a flow rate may depend on t, but not on x or y")
            .help("give `velocity` for a profile of your own"));
    }
    Ok(Some(FlowRate { rate, profile: profile.optional(Node::word)?.unwrap_or(Profile::Parabolic) }))
}
