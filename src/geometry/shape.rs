//! The shapes of bodies, in lattice units.

use std::f64::consts::PI;
use std::sync::Arc;

use ndarray::Array2;

use crate::grid::Point;

#[derive(Clone, Debug)]
pub enum Shape {
    Circle { centre: Point, radius: f64 },
    Outline(Outline),
    Mask(Mask),
}

/// Closed rings of straight edges.
#[derive(Clone, Debug)]
pub struct Outline {
    pub rings: Vec<Vec<Point>>,
    /// Inside means an odd winding number, rather than any but zero.
    pub even_odd: bool,
}

/// A picture stretched over a rectangle. Its walls lie halfway along the links.
#[derive(Clone, Debug)]
pub struct Mask {
    /// Indexed `[y, x]`, with row 0 lowest.
    pub solid: Arc<Array2<bool>>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Point>) -> Bounds {
        let empty = Bounds { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };
        points.into_iter().fold(empty, |bounds, point| Bounds {
            min: [0, 1].map(|axis| bounds.min[axis].min(point[axis])),
            max: [0, 1].map(|axis| bounds.max[axis].max(point[axis])),
        })
    }

    pub fn around<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Bounds {
        Bounds::of(shapes.into_iter().map(Shape::bounds).flat_map(|bounds| [bounds.min, bounds.max]))
    }

    pub fn size(self) -> Point {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub fn overlaps(self, other: Bounds) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub fn contains(self, other: Bounds) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    pub fn middle(self) -> Point {
        plus(self.min, self.max).map(|sum| sum / 2.0)
    }

    pub fn shifted(self, by: Point) -> Bounds {
        Bounds { min: plus(self.min, by), max: plus(self.max, by) }
    }
}

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// A ring's edges, the closing one included.
pub fn edges(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> + '_ {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}

/// Positive for a ring that runs anticlockwise.
pub fn signed_area(ring: &[Point]) -> f64 {
    edges(ring).map(|[a, b]| cross(minus(a, ring[0]), minus(b, ring[0])) / 2.0).sum()
}

impl Outline {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.rings.iter().flatten().copied())
    }

    pub fn corner_count(&self) -> usize {
        self.rings.iter().map(Vec::len).sum()
    }
}

impl Mask {
    /// The pixel along `axis` that covers the coordinate `at`.
    pub fn pixel(&self, axis: usize, at: f64) -> Option<usize> {
        let count = self.solid.shape()[1 - axis] as f64;
        let index = ((at - self.bounds.min[axis]) * count / self.bounds.size()[axis]).floor();
        (0.0..count).contains(&index).then_some(index as usize)
    }
}

impl Shape {
    pub fn bounds(&self) -> Bounds {
        match self {
            Shape::Circle { centre, radius } => Bounds::of([-radius, *radius].map(|r| plus(*centre, [r, r]))),
            Shape::Outline(outline) => outline.bounds(),
            Shape::Mask(mask) => mask.bounds,
        }
    }

    pub fn shift(&mut self, by: Point) {
        match self {
            Shape::Circle { centre, .. } => *centre = plus(*centre, by),
            Shape::Outline(outline) => outline.rings.iter_mut().flatten().for_each(|point| *point = plus(*point, by)),
            Shape::Mask(mask) => mask.bounds = mask.bounds.shifted(by),
        }
    }

    /// Points about `spacing` apart along the outline, each with the unit normal on its right.
    /// That points out of a circle and of an anticlockwise ring. A mask has none.
    pub fn outline_points(&self, spacing: f64) -> Vec<(Point, Point)> {
        // A shape far larger than any grid is sampled more coarsely.
        let count = |length: f64| ((length / spacing).ceil() as usize).clamp(8, 1 << 19).next_multiple_of(4);
        let of_ring = |ring: &Vec<Point>| {
            let length = |[a, b]: [Point; 2]| distance(a, b);
            let total: f64 = edges(ring).map(length).sum();
            let (step, mut points) = (total / count(total) as f64, Vec::new());
            let mut next = step / 2.0;
            for [a, b] in edges(ring).filter(|edge| length(*edge) > 0.0) {
                let along = minus(b, a).map(|part| part / length([a, b]));
                while next < length([a, b]) {
                    points.push((plus(a, along.map(|part| part * next)), [along[1], -along[0]]));
                    next += step;
                }
                next -= length([a, b]);
            }
            points
        };
        match self {
            Shape::Circle { centre, radius } => {
                let count = count(2.0 * PI * radius);
                let normals =
                    (0..count).map(|k| (2.0 * PI * k as f64 / count as f64).sin_cos()).map(|(sin, cos)| [cos, sin]);
                normals.map(|normal| (plus(*centre, normal.map(|part| part * radius)), normal)).collect()
            }
            Shape::Outline(outline) => outline.rings.iter().flat_map(of_ring).collect(),
            Shape::Mask(_) => Vec::new(),
        }
    }

    /// The area and its centroid. A shape without area has the middle of its bounds.
    /// Rings count with their signs, so this is the filled area only if none cross and holes run the other way.
    pub fn area_and_centroid(&self) -> (f64, Point) {
        let bounds = self.bounds();
        let middle = bounds.middle();
        let (mut area, mut moment) = (0.0, [0.0; 2]);
        let mut add = |piece: f64, at: Point| {
            area += piece;
            moment = plus(moment, at.map(|arm| arm * piece));
        };
        match self {
            Shape::Circle { radius, .. } => add(PI * radius * radius, [0.0; 2]),
            Shape::Outline(outline) => {
                for edge in outline.rings.iter().flat_map(|ring| edges(ring)) {
                    let [a, b] = edge.map(|point| minus(point, middle));
                    add(cross(a, b) / 2.0, plus(a, b).map(|sum| sum / 3.0));
                }
            }
            Shape::Mask(mask) => {
                let (rows, columns) = mask.solid.dim();
                let [width, height] = bounds.size();
                let pixel = [width / columns as f64, height / rows as f64];
                for ((y, x), _) in mask.solid.indexed_iter().filter(|(_, solid)| **solid) {
                    let at = [(x as f64 + 0.5) * pixel[0] - width / 2.0, (y as f64 + 0.5) * pixel[1] - height / 2.0];
                    add(pixel[0] * pixel[1], at);
                }
            }
        }
        if area.abs() < 1e-9 { (1e-9, middle) } else { (area.abs(), plus(middle, moment.map(|sum| sum / area))) }
    }
}
