//! A path's fill or stroke as straight edges on the page.

use usvg::Transform;
use usvg::tiny_skia_path::{self, Path, PathSegment, PathStroker};

use super::document::past_limit;
use crate::error::{Error, Result};
use crate::geometry::shape::{Outline, distance, signed_area};
use crate::grid::Point;
use crate::shapes::MAX_POINTS;

/// In cells: how far a straight edge may stray from the curve that it stands for.
const FLATNESS: f64 = 0.004;
/// The stroker strays by a quarter of its unit, whatever that is.
const STROKER_UNITS_A_CELL: f64 = 0.25 / FLATNESS;

#[derive(Clone, Copy)]
pub struct Flattener {
    /// The page's size in the drawing's pixels.
    pub pixels: Point,
    /// The page's size on the grid.
    pub cells: Point,
}

pub fn too_many_points() -> Error {
    past_limit(format!("{MAX_POINTS} points along its outlines"))
}

impl Flattener {
    /// The most cells that a unit of length takes after `transform`.
    pub fn cells_a_unit(self, transform: Transform) -> f64 {
        let cells_a_pixel = (self.cells[0] / self.pixels[0]).max(self.cells[1] / self.pixels[1]);
        f64::from(PathStroker::compute_resolution_scale(&transform)) * cells_a_pixel
    }

    pub fn fill(self, path: &Path, rule: usvg::FillRule, transform: Transform) -> Result<Outline> {
        let mut rings = self.subpaths(path, transform)?;
        rings.retain(|ring| ring.len() >= 3);
        if rings.iter().map(|ring| signed_area(ring)).sum::<f64>() < 0.0 {
            rings.iter_mut().for_each(|ring| ring.reverse());
        }
        Ok(Outline { rings, even_odd: rule == usvg::FillRule::EvenOdd })
    }

    /// With its dashes, caps and joins. Its rings may cross each other. `None` if it paints nothing, or has over a
    /// million dashes.
    pub fn stroke(self, path: &Path, stroke: &usvg::Stroke, transform: Transform) -> Result<Option<Outline>> {
        let zoom = (self.cells_a_unit(transform) * STROKER_UNITS_A_CELL) as f32;
        let mut pen = stroke.to_tiny_skia();
        pen.width *= zoom;
        let dashes = match &pen.dash {
            Some(dash) => path.dash(dash, zoom),
            None => Some(path.clone()),
        };
        if dashes.as_ref().is_some_and(|dashes| dashes.points().len() > MAX_POINTS) {
            return Err(too_many_points());
        }
        let zoomed = dashes.and_then(|dashes| dashes.transform(Transform::from_scale(zoom, zoom)));
        let Some(edge) = zoomed.and_then(|zoomed| zoomed.stroke(&pen, 1.0)) else { return Ok(None) };
        self.fill(&edge, usvg::FillRule::NonZero, transform.pre_scale(1.0 / zoom, 1.0 / zoom)).map(Some)
    }

    pub fn subpaths(self, path: &Path, transform: Transform) -> Result<Vec<Vec<Point>>> {
        let Some(path) = path.clone().transform(transform) else { return Ok(Vec::new()) };
        let on_page = |point: tiny_skia_path::Point| {
            [f64::from(point.x) / self.pixels[0], 1.0 - f64::from(point.y) / self.pixels[1]]
        };
        let mut subpaths: Vec<Vec<Point>> = Vec::new();
        let mut points = 0;
        for segment in path.segments() {
            match (segment, subpaths.last_mut()) {
                (PathSegment::MoveTo(start), _) => subpaths.push(vec![on_page(start)]),
                (PathSegment::LineTo(end), Some(line)) => points += self.add_curve(line, &[end].map(on_page)),
                (PathSegment::QuadTo(a, end), Some(line)) => points += self.add_curve(line, &[a, end].map(on_page)),
                (PathSegment::CubicTo(a, b, end), Some(line)) => {
                    points += self.add_curve(line, &[a, b, end].map(on_page));
                }
                _ => {}
            }
            if points > MAX_POINTS {
                return Err(too_many_points());
            }
        }
        Ok(subpaths)
    }

    /// Continues `line` along a Bézier curve, by de Casteljau's rule, and counts the new points.
    fn add_curve(self, line: &mut Vec<Point>, rest: &[Point]) -> usize {
        let control = [&line[line.len() - 1..], rest].concat();
        let bend =
            |p: &[Point]| distance([0.0; 2], [0, 1].map(|k| (p[0][k] - 2.0 * p[1][k] + p[2][k]) * self.cells[k]));
        let sharpest = control.windows(3).map(bend).fold(0.0, f64::max);
        let parts = ((0.75 * sharpest / FLATNESS).sqrt().ceil() as usize).clamp(1, 512);
        for t in (1..=parts).map(|part| part as f64 / parts as f64) {
            let mut points = control.clone();
            while points.len() > 1 {
                points =
                    points.windows(2).map(|pair| [0, 1].map(|k| (1.0 - t) * pair[0][k] + t * pair[1][k])).collect();
            }
            line.extend(points);
        }
        parts
    }
}
