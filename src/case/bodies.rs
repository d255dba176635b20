//! `[[body]]`: shapes, in lattice units.

mod files;
mod periods;

use std::collections::HashMap;

use super::Case;
use super::keys::ShapeKind;
use super::node::Node;
use crate::error::Result;
use crate::geometry::Part;
use crate::geometry::shape::{Bounds, Outline, Shape, minus, plus, signed_area};
use crate::grid::{Grid, Point};
use crate::shapes::{MAX_POINTS, airfoil, polygon};
use crate::units::Units;
use crate::warning::Warning;

const MAX_BODIES: usize = 50_000;
/// In cells. Further out, a coordinate no longer resolves a fraction of a link.
const MAX_REACH: f64 = 1e10;

#[derive(Default)]
pub struct Bodies {
    pub names: Vec<String>,
    /// Their angular velocities are still in the case's units.
    pub parts: Vec<Part>,
    /// The length that the first body plainly has, in the case's units.
    pub length: Option<f64>,
    /// Where a file may not mean what was read from it.
    pub warnings: Vec<Warning>,
    /// A phrase for each body whose file release 0.1 read as a different shape.
    pub corrected: Vec<String>,
}

struct Reader<'a> {
    case: &'a Case,
    node: &'a Node<'a>,
    grid: Grid,
    units: Units,
    warnings: &'a mut Vec<Warning>,
    corrected: &'a mut Vec<String>,
}

pub fn read(case: &Case, grid: Grid, units: Units) -> Result<Bodies> {
    let mut bodies = Bodies::default();
    let mut indices: HashMap<String, usize> = HashMap::new();
    let mut corners = 0;
    for (entry, node) in
        (Node { path: "body".to_owned(), value: case.table.get("body") }).tables(MAX_BODIES)?.iter().enumerate()
    {
        let name = node.get("name").optional(Node::name)?.unwrap_or_else(|| "body".to_owned());
        let body = *indices.entry(name.clone()).or_insert_with(|| {
            bodies.names.push(name);
            bodies.names.len() - 1
        });
        let mut reader =
            Reader { case, node, grid, units, warnings: &mut bodies.warnings, corrected: &mut bodies.corrected };
        let (shapes, length) = reader.shapes()?;
        let (invert, angular_velocity) =
            (node.get("invert").flag(false)?, node.get("angular_velocity").optional(Node::number)?.unwrap_or(0.0));
        if !invert {
            bodies.length = bodies.length.or(length);
        }
        for shape in shapes {
            let bounds = shape.bounds();
            if !bounds.min.iter().chain(&bounds.max).all(|cells| cells.abs() < MAX_REACH) {
                return Err(node
                    .error("this shape reaches more than 1e10 cells from the domain")
                    .help("check its units"));
            }
            corners += if let Shape::Outline(outline) = &shape { outline.corner_count() } else { 0 };
            bodies.parts.push(Part { body, entry, shape, invert, angular_velocity });
        }
        if corners > 20 * MAX_POINTS {
            return Err(node
                .error(format!("the outlines so far have more than {} points in all", 20 * MAX_POINTS))
                .help("use fewer or simpler ones"));
        }
    }
    periods::gather(&mut bodies.parts, grid);
    Ok(bodies)
}

/// `point` turned anticlockwise about the origin.
fn turned(point: Point, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos]
}

impl Reader<'_> {
    /// The shapes, and the length that a coefficient would be based on.
    fn shapes(&mut self) -> Result<(Vec<Shape>, Option<f64>)> {
        let kind: ShapeKind = self.node.get("shape").word()?;
        let own: &[&str] = match kind {
            ShapeKind::Circle => &["center", "radius", "angular_velocity"],
            ShapeKind::Rectangle => &["min", "max", "angle"],
            ShapeKind::Polygon => &["points", "file"],
            ShapeKind::Airfoil => &["naca", "file", "chord", "leading_edge", "angle_of_attack"],
            ShapeKind::Image => &["file", "solid", "min", "max", "fit"],
            ShapeKind::Svg => &["file", "solid", "strokes", "min", "max", "fit"],
        };
        self.node.allow_only(&[&["name", "shape", "invert"], own].concat(), &format!("the shape `{kind}`"))?;
        let shapes = match kind {
            ShapeKind::Circle => {
                let (centre, radius) = (self.node.get("center").point()?, self.node.get("radius").positive()?);
                let circle =
                    Shape::Circle { centre: self.units.to_lattice(centre), radius: self.units.to_cells(radius) };
                return Ok((vec![circle], Some(2.0 * radius)));
            }
            ShapeKind::Airfoil => return Ok((vec![self.airfoil()?], Some(self.node.get("chord").positive()?))),
            ShapeKind::Image => return Ok((vec![self.image()?], None)),
            ShapeKind::Rectangle => vec![self.rectangle()?],
            ShapeKind::Polygon => vec![self.polygon()?],
            ShapeKind::Svg => self.drawing()?,
        };
        // A shape that spans the domain is a wall, whose size says nothing of the flow's.
        let [width, height] = Bounds::around(&shapes).size();
        let is_obstacle = width < self.grid.nx as f64 && height < self.grid.ny as f64;
        let across = if height >= 1.0 { height } else { width };
        Ok((shapes, (is_obstacle && across > 0.0).then(|| crate::text::rounded(across * self.units.dx, 6))))
    }

    /// One ring, anticlockwise.
    fn outline(&self, points: impl IntoIterator<Item = Point>) -> Shape {
        let mut ring = self.ring(points);
        if signed_area(&ring) < 0.0 {
            ring.reverse();
        }
        Shape::Outline(Outline { rings: vec![ring], even_odd: false })
    }

    fn ring(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let mut ring: Vec<Point> = points.into_iter().map(|point| self.units.to_lattice(point)).collect();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        ring
    }

    /// `min` and `max`. They default to the domain's if `optional`.
    fn corners(&self, optional: bool) -> Result<Bounds> {
        let corner = |name: &str, default: Point| match self.node.get(name) {
            node if optional && !node.is_given() => Ok(self.units.to_case(default)),
            node => node.point(),
        };
        let bounds = Bounds { min: corner("min", [0.0; 2])?, max: corner("max", self.grid.size())? };
        if bounds.size().iter().any(|length| *length <= 0.0) {
            return Err(self
                .node
                .get("max")
                .error("the size from `min` to `max` must be positive in x and in y")
                .help("`min` is the lower left corner and `max` the upper right"));
        }
        Ok(bounds)
    }

    fn rectangle(&self) -> Result<Shape> {
        let (Bounds { min, max }, angle) = (self.corners(false)?, self.node.get("angle").optional(Node::number)?);
        let middle = plus(min, max).map(|sum| sum / 2.0);
        let corners = [min, [max[0], min[1]], max, [min[0], max[1]]];
        Ok(self.outline(
            corners.map(|corner| angle.map_or(corner, |angle| plus(middle, turned(minus(corner, middle), angle)))),
        ))
    }

    fn polygon(&mut self) -> Result<Shape> {
        let ("points", node) = self.node.one_of(&["points", "file"])? else {
            let points = self.coordinates(polygon::parse)?;
            return Ok(self.outline(points));
        };
        let count = node.value.and_then(toml::Value::as_array).map_or(3, Vec::len);
        if !(3..=MAX_POINTS).contains(&count) {
            return Err(node
                .error(format!("the polygon has {count} points"))
                .help(format!("give at least 3; the limit is {MAX_POINTS}")));
        }
        let points = node.items("a list of points, like [[0, 0], [1, 0], [0, 1]]")?;
        Ok(self.outline(points.iter().map(Node::point).collect::<Result<Vec<_>>>()?))
    }

    fn airfoil(&mut self) -> Result<Shape> {
        let points = match self.node.one_of(&["naca", "file"])? {
            ("naca", node) => {
                let digits = if node.value.is_some_and(toml::Value::is_integer) {
                    format!("{:0>4}", node.text()?)
                } else {
                    node.text()?
                };
                airfoil::naca(&digits).map_err(|error| error.with_key(&node.path))?
            }
            _ => self.coordinates(airfoil::parse)?,
        };
        let (chord, nose) = (self.node.get("chord").positive()?, self.node.get("leading_edge").point()?);
        let angle = self.node.get("angle_of_attack").optional(Node::number)?.unwrap_or(0.0);
        // Placed on the grid about the nose, so that a symmetric airfoil stays symmetric to the last bit.
        let nose = self.units.to_lattice(nose);
        let mut ring: Vec<Point> = points
            .into_iter()
            .map(|point| plus(nose, turned(point, -angle).map(|part| self.units.to_cells(part * chord))))
            .collect();
        ring.dedup();
        Ok(Shape::Outline(Outline { rings: vec![ring], even_odd: false }))
    }
}
