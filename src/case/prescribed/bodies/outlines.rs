//! Circles, rectangles, polygons and airfoils.

use super::reader::BodyReader;
use crate::case::keys::BodyKeys;
use crate::case::schema::missing_alternative;
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, Outline, Shape, minus, plus, signed_area};
use crate::grid::Point;
use crate::shapes::{MAX_POINTS, airfoil, naca, polygon};

impl BodyReader<'_> {
    pub fn circle(&self) -> Result<Shape> {
        let centre = self.required(self.keys.center, "center")?;
        let radius = self.required(self.keys.radius, "radius")?;
        Ok(Shape::Circle { centre: self.units.to_lattice(centre), radius: self.units.to_cells(radius) })
    }

    pub fn rectangle(&self) -> Result<Shape> {
        let Bounds { min, max } =
            self.corners(self.required(self.keys.min, "min")?, self.required(self.keys.max, "max")?)?;
        let mut corners = [min, [max[0], min[1]], max, [min[0], max[1]]];
        if let Some(angle) = self.keys.angle {
            let middle = plus(min, max).map(|sum| sum / 2.0);
            corners = corners.map(|corner| plus(middle, turned(minus(corner, middle), angle)));
        }
        Ok(self.anticlockwise_outline(&corners))
    }

    pub fn polygon(&mut self) -> Result<Shape> {
        match (&self.keys.points, &self.keys.file) {
            (Some(points), _) if (3..=MAX_POINTS).contains(&points.len()) => Ok(self.anticlockwise_outline(points)),
            (Some(points), _) => {
                Err(Error::at(&self.key("points"), format!("the polygon has {} points", points.len()))
                    .help(format!("give at least 3; the limit is {MAX_POINTS}")))
            }
            (None, Some(_)) => {
                let points = self.coordinates(polygon::parse)?;
                Ok(self.anticlockwise_outline(&points))
            }
            (None, None) => Err(missing_alternative(self.path, BodyKeys::POLYGON)),
        }
    }

    pub fn airfoil(&mut self) -> Result<Shape> {
        let section = match (&self.keys.naca, &self.keys.file) {
            (Some(digits), _) => naca(digits).map_err(|error| error.with_key(&self.key("naca")))?,
            (None, Some(_)) => self.coordinates(airfoil::parse)?,
            (None, None) => return Err(missing_alternative(self.path, BodyKeys::AIRFOIL)),
        };
        let chord = self.required(self.keys.chord, "chord")?;
        // Placed on the grid about the nose, so that a symmetric airfoil stays symmetric to the last bit.
        let nose = self.units.to_lattice(self.required(self.keys.leading_edge, "leading_edge")?);
        let placed = |point: Point| {
            let from_nose = turned(point, -self.keys.angle_of_attack);
            plus(nose, from_nose.map(|chords| self.units.to_cells(chords * chord)))
        };
        let mut ring: Vec<Point> = section.into_iter().map(placed).collect();
        ring.dedup();
        Ok(Shape::Outline(Outline { rings: vec![ring], even_odd: false }))
    }

    fn anticlockwise_outline(&self, points: &[Point]) -> Shape {
        let mut ring = self.ring(points.iter().copied());
        if signed_area(&ring) < 0.0 {
            ring.reverse();
        }
        Shape::Outline(Outline { rings: vec![ring], even_odd: false })
    }
}

/// `point` turned anticlockwise about the origin.
fn turned([x, y]: Point, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}
