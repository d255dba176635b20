//! Edits that add what is drawn with the pointer.

use serde::Deserialize;
use toml::{Table, toml};

use super::document::{BODIES, Document, PROBES};
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::text::rounded;

/// Of one stroke. The page thins its points, and then reaches this only after metres of scribbling.
const MOST_POINTS: usize = 2000;
/// In cells, on either side of a shape's middle. The fluid would find ways through a thinner one.
const LEAST_RADIUS: f64 = 1.5;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", deny_unknown_fields)]
pub enum DrawnShape {
    /// The way of a round pen.
    Stroke {
        points: Vec<Point>,
        radius: f64,
    },
    Circle {
        centre: Point,
        radius: f64,
    },
    Rectangle {
        corners: [Point; 2],
    },
}

pub fn require_few_points(points: &[Point]) -> Result<()> {
    if (1..=MOST_POINTS).contains(&points.len()) {
        return Ok(());
    }
    Err(Error::input(format!("a stroke has from 1 to {MOST_POINTS} points, and this one has {}", points.len()))
        .help("lift the pen, and go on with another"))
}

/// To a round part of the finest cell, so that the case stays readable.
pub fn snapped(length: f64, plan: &Plan) -> f64 {
    let part = 10f64.powf((plan.finest().units.dx / 10.0).log10().floor());
    rounded((length / part).round() * part, 12)
}

pub fn snapped_point(point: Point, plan: &Plan) -> Vec<f64> {
    point.map(|along| snapped(along, plan)).to_vec()
}

/// `radius`, or what the coarsest cells within `bounds` need.
fn resolved_radius(radius: f64, bounds: Bounds, plan: &Plan) -> f64 {
    let in_cells = Bounds::of([bounds.min, bounds.max].map(|corner| plan.units.to_lattice(corner)));
    let dx = plan.block(plan.nest.block_around(in_cells)).units.dx;
    snapped(radius.max(LEAST_RADIUS * dx), plan)
}

fn circle(centre: Point, radius: f64, plan: &Plan) -> Table {
    let radius = resolved_radius(radius, Bounds::of([centre]), plan);
    let centre = snapped_point(centre, plan);
    toml! { shape = "circle" center = centre radius = radius }
}

fn rectangle(corners: [Point; 2], plan: &Plan) -> Table {
    let drawn = Bounds::of(corners);
    let thinnest = Bounds::of([drawn.middle()]).grown(resolved_radius(0.0, drawn, plan));
    let bounds = Bounds::union([drawn, thinnest]);
    let [min, max] = [bounds.min, bounds.max].map(|corner| snapped_point(corner, plan));
    toml! { shape = "rectangle" min = min max = max }
}

/// Its page is `bounds`, and its pixels are `pixel` wide.
fn stroke_as_svg(points: &[Point], radius: f64, bounds: Bounds, pixel: f64) -> String {
    let [width, height] = bounds.size().map(|length| length / pixel);
    let on_page = |[x, y]: &Point| format!("{:.2},{:.2}", (x - bounds.min[0]) / pixel, (bounds.max[1] - y) / pixel);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.3} {height:.3}\">\n  <polyline fill=\"none\" \
         stroke=\"black\" stroke-width=\"{:.2}\" stroke-linecap=\"round\" stroke-linejoin=\"round\"\n    \
         points=\"{}\"/>\n</svg>\n",
        2.0 * radius / pixel,
        Vec::from_iter(points.iter().map(on_page)).join(" ")
    )
}

impl Document {
    pub(super) fn draw(&mut self, shape: &DrawnShape, plan: &Plan) -> Result<()> {
        let name = self.free_name("drawn");
        let keys = match shape {
            DrawnShape::Stroke { points, radius } => self.stroke(&name, points, *radius, plan)?,
            DrawnShape::Circle { centre, radius } => circle(*centre, *radius, plan),
            DrawnShape::Rectangle { corners } => rectangle(*corners, plan),
        };
        self.add(BODIES, name, keys);
        self.keep_scales(plan)
    }

    /// It becomes a drawing, since a polygon could not have the hole in a loop.
    fn stroke(&mut self, name: &str, points: &[Point], radius: f64, plan: &Plan) -> Result<Table> {
        require_few_points(points)?;
        let way = Bounds::of(points.iter().copied());
        if way.size() == [0.0; 2] {
            return Ok(circle(points[0], radius, plan));
        }
        let radius = resolved_radius(radius, way, plan);
        let dx = plan.finest().units.dx;
        // With a margin, so that the reader does not take a thick stroke for the page's ground.
        let page = way.grown(2.0 * radius);
        let [min, max] = [page.min, page.max].map(|corner| corner.map(|along| snapped(along, plan)));
        let drawing = stroke_as_svg(points, radius, Bounds { min, max }, dx);
        let file = self.case.hold(&format!("{name}.svg"), drawing.into_bytes().into());
        let [min, max] = [min, max].map(Vec::from);
        Ok(toml! { shape = "svg" file = file strokes = true min = min max = max })
    }

    pub(super) fn add_probe(&mut self, at: Point, plan: &Plan) {
        let at = snapped_point(at, plan);
        self.add(PROBES, self.free_name("probe"), toml! { at = at });
    }
}
