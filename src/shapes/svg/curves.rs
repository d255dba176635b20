//! A path's fill or stroke as straight edges on the page.
//!
//! A library's Bézier curves, such as kurbo's, round in another way than those here. They would move the points by a
//! bit, and so change the digest of shapes by which a checkpoint is recognised.

use usvg::tiny_skia_path::{self, Path, PathSegment, PathStroker};
use usvg::{FillRule, Stroke, Transform};

use super::limits::too_many_points;
use crate::error::Result;
use crate::geometry::shape::{Outline, signed_area};
use crate::grid::Point;
use crate::shapes::limits::MAX_POINTS;

/// In cells: how far a straight edge may stray from the curve that it stands for. A quarter of it doubles the points.
const FLATNESS: f64 = 0.004;
/// The stroker strays by a quarter of its unit, whatever that is.
const STROKER_UNITS_A_CELL: f64 = 0.25 / FLATNESS;
/// A curve far larger than the grid would otherwise use up the drawing's points.
const MAX_EDGES_A_CURVE: usize = 512;

#[derive(Clone, Copy)]
pub struct Flattener {
    /// The page's size in the drawing's pixels.
    pub pixels: Point,
    /// The page's size on the grid.
    pub cells: Point,
}

impl Flattener {
    /// The most cells that a unit of length takes after `transform`.
    pub fn cells_a_unit(self, transform: Transform) -> f64 {
        let cells_a_pixel = (self.cells[0] / self.pixels[0]).max(self.cells[1] / self.pixels[1]);
        let pixels_a_unit = f64::from(PathStroker::compute_resolution_scale(&transform));
        pixels_a_unit * cells_a_pixel
    }

    /// The rings run anticlockwise on the whole.
    pub fn fill(self, path: &Path, rule: FillRule, transform: Transform) -> Result<Outline> {
        let mut rings = self.subpaths(path, transform)?;
        rings.retain(|ring| ring.len() >= 3);
        let area: f64 = rings.iter().map(|ring| signed_area(ring)).sum();
        if area < 0.0 {
            for ring in &mut rings {
                ring.reverse();
            }
        }
        Ok(Outline { rings, even_odd: rule == FillRule::EvenOdd })
    }

    /// With its dashes, caps and joins. Its rings may cross each other. `None` if it paints nothing, or has over a
    /// million dashes.
    pub fn stroke(self, path: &Path, stroke: &Stroke, transform: Transform) -> Result<Option<Outline>> {
        // The path is stroked at the size where the stroker strays by `FLATNESS`, and then shrunk back.
        let zoom = (self.cells_a_unit(transform) * STROKER_UNITS_A_CELL) as f32;
        let mut pen = stroke.to_tiny_skia();
        pen.width *= zoom;
        let dashes = match &pen.dash {
            Some(dash) => path.dash(dash, zoom),
            None => Some(path.clone()),
        };
        let Some(dashes) = dashes else { return Ok(None) };
        if dashes.points().len() > MAX_POINTS {
            return Err(too_many_points());
        }
        let Some(zoomed) = dashes.transform(Transform::from_scale(zoom, zoom)) else { return Ok(None) };
        let Some(edge) = zoomed.stroke(&pen, 1.0) else { return Ok(None) };
        let shrunk = transform.pre_scale(1.0 / zoom, 1.0 / zoom);
        self.fill(&edge, FillRule::NonZero, shrunk).map(Some)
    }

    /// The points along each of the path's unbroken lines.
    pub fn subpaths(self, path: &Path, transform: Transform) -> Result<Vec<Vec<Point>>> {
        let Some(path) = path.clone().transform(transform) else { return Ok(Vec::new()) };
        let mut subpaths: Vec<Vec<Point>> = Vec::new();
        let mut edge_count = 0;
        for segment in path.segments() {
            let controls: &[tiny_skia_path::Point] = match segment {
                PathSegment::MoveTo(start) => {
                    subpaths.push(vec![self.on_page(start)]);
                    continue;
                }
                PathSegment::Close => continue,
                PathSegment::LineTo(end) => &[end],
                PathSegment::QuadTo(control, end) => &[control, end],
                PathSegment::CubicTo(first, second, end) => &[first, second, end],
            };
            let Some(subpath) = subpaths.last_mut() else { continue };
            let mut curve = vec![subpath[subpath.len() - 1]];
            curve.extend(controls.iter().map(|control| self.on_page(*control)));
            let edges = self.edges_for(&curve);
            subpath.extend((1..=edges).map(|edge| bezier_point(&curve, edge as f64 / edges as f64)));
            edge_count += edges;
            if edge_count > MAX_POINTS {
                return Err(too_many_points());
            }
        }
        Ok(subpaths)
    }

    fn on_page(self, point: tiny_skia_path::Point) -> Point {
        [f64::from(point.x) / self.pixels[0], 1.0 - f64::from(point.y) / self.pixels[1]]
    }

    /// Wang's formula: n edges stray from a cubic by at most 0.75 b / n², where b is the largest second difference of
    /// its control points. They stray less from a quadratic.
    fn edges_for(self, curve: &[Point]) -> usize {
        let mut sharpest_bend: f64 = 0.0;
        for points in curve.windows(3) {
            let bend = |axis: usize| (points[0][axis] - 2.0 * points[1][axis] + points[2][axis]) * self.cells[axis];
            sharpest_bend = sharpest_bend.max(bend(0).hypot(bend(1)));
        }
        let edges = (0.75 * sharpest_bend / FLATNESS).sqrt().ceil() as usize;
        edges.clamp(1, MAX_EDGES_A_CURVE)
    }
}

/// The point at `t` of the Bézier curve with these control points, by de Casteljau's rule.
fn bezier_point(curve: &[Point], t: f64) -> Point {
    let mut points = curve.to_vec();
    for last in (1..points.len()).rev() {
        for i in 0..last {
            points[i] = [0, 1].map(|axis| (1.0 - t) * points[i][axis] + t * points[i + 1][axis]);
        }
    }
    points[0]
}
