//! The point that each body's torque is about.

use std::f64::consts::TAU;

use super::boundaries::Boundaries;
use super::shape::{Bounds, Lamina, Mask, Region, Shape, distance, plus, tangled};
use crate::error::Result;
use crate::grid::Point;

/// A circle joins a union as a polygon with a multiple of this many corners. That has the symmetries of the lattice,
/// and those of a triangle.
const CORNER_MULTIPLE: usize = 24;
/// Of one circle. Its polygon then lies within a millionth of the radius of it.
const MOST_CORNERS: usize = 100 * CORNER_MULTIPLE;
/// Shared among a case's circles, so that set-up stays quick with thousands of them.
const CORNERS_IN_ALL: usize = 50_000;
/// A picture joins a union as a rectangle for each run of solid pixels. With more, the union would take too long.
const MAX_PIXEL_RUNS: usize = 50_000;
/// As a share of a body's size: two centroids that differ by less differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// One body's shapes. Those that are inverted count with their insides, as their outsides have no end.
#[derive(Clone, Default)]
struct BodyShapes<'a> {
    plain: Vec<&'a Shape>,
    inverted: Vec<&'a Shape>,
}

impl Boundaries {
    /// The centre of each body: the centroid of the union of its parts.
    pub fn centres(&self) -> Vec<Point> {
        let mut bodies = vec![BodyShapes::default(); self.bodies.len()];
        for part in self.all_parts() {
            let body = &mut bodies[part.body];
            let shapes = if part.invert { &mut body.inverted } else { &mut body.plain };
            shapes.push(&part.shape);
        }
        let circles = self.all_parts().filter(|part| matches!(part.shape, Shape::Circle { .. })).count();
        bodies.iter().map(|body| body.centre(corners_per_circle(circles))).collect()
    }
}

fn corners_per_circle(circles: usize) -> usize {
    (CORNERS_IN_ALL / circles.max(1)).clamp(1, MOST_CORNERS).next_multiple_of(CORNER_MULTIPLE)
}

impl BodyShapes<'_> {
    fn centre(&self, corners: usize) -> Point {
        match (united(&self.plain, corners), united(&self.inverted, corners)) {
            (Some(plain), Some(inverted)) => Lamina::sum([plain, inverted]).map_or([0.0; 2], |both| both.centroid),
            (Some(only), None) | (None, Some(only)) => only.centroid,
            (None, None) => [0.0; 2],
        }
    }
}

/// The union of `shapes`, or their sum if that is too tangled to find. A circle joins it with that many `corners`.
fn united(shapes: &[&Shape], corners: usize) -> Option<Lamina> {
    let sum = Lamina::sum(shapes.iter().map(|shape| shape.lamina()))?;
    let cannot_overlap = matches!(shapes, [Shape::Circle { .. } | Shape::Mask(_)]);
    if cannot_overlap {
        return Some(sum);
    }
    let outline = match union_of(shapes, corners) {
        // Plates without thickness leave no union.
        Ok(union) if union.area() > Lamina::LEAST_AREA => union.into_outline(),
        _ => return Some(sum),
    };
    let bounds = outline.bounds();
    let mut union = Shape::Outline(outline).lamina();
    // Where nothing overlaps, the sum has the smaller rounding error.
    if distance(union.centroid, sum.centroid) <= ROUNDING * distance(bounds.min, bounds.max) {
        union.centroid = sum.centroid;
    }
    Some(union)
}

impl Region {
    /// All that any of `shapes` covers.
    pub fn of_shapes(shapes: &[&Shape]) -> Result<Region> {
        union_of(shapes, corners_per_circle(shapes.len()))
    }
}

fn union_of(shapes: &[&Shape], corners: usize) -> Result<Region> {
    if let [only] = shapes {
        return region(only, corners);
    }
    let regions: Result<Vec<Region>> = shapes.iter().map(|shape| region(shape, corners)).collect();
    Region::union(regions?)
}

fn region(shape: &Shape, corners: usize) -> Result<Region> {
    match shape {
        Shape::Circle { centre, radius } => Ok(polygon_of_equal_area(*centre, *radius, corners)),
        Shape::Outline(outline) => Region::inside(outline),
        Shape::Mask(mask) => solid_pixels(mask),
    }
}

/// Each edge and the centre make a triangle of area R² sin(angle) / 2, which must be the sector's r² angle / 2.
fn polygon_of_equal_area(centre: Point, radius: f64, corners: usize) -> Region {
    let angle = TAU / corners as f64;
    let corner_radius = radius * (angle / angle.sin()).sqrt();
    let corner = |index: usize| {
        let (sin, cos) = (index as f64 * angle).sin_cos();
        plus(centre, [corner_radius * cos, corner_radius * sin])
    };
    Region::within_ring((0..corners).map(corner).collect())
}

fn solid_pixels(mask: &Mask) -> Result<Region> {
    let counts = mask.pixel_counts();
    let size = mask.bounds.size();
    let corner_of = |pixel: [usize; 2]| {
        [0, 1].map(|axis| mask.bounds.min[axis] + size[axis] * pixel[axis] as f64 / counts[axis] as f64)
    };
    let mut rectangles = Vec::new();
    for (y, row) in mask.solid.rows().into_iter().enumerate() {
        let mut x = 0;
        for run in row.to_vec().chunk_by(|left, right| left == right) {
            let is_solid = run[0];
            if is_solid {
                let bounds = Bounds { min: corner_of([x, y]), max: corner_of([x + run.len(), y + 1]) };
                rectangles.push(Region::rectangle(bounds));
            }
            x += run.len();
        }
        if rectangles.len() > MAX_PIXEL_RUNS {
            return Err(tangled());
        }
    }
    Region::union(rectangles)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::geometry::fixtures::{assert_near, circle, rectangle, walled};
    use crate::geometry::shape::Outline;

    fn centroid(shapes: &[Shape]) -> Point {
        united(&shapes.iter().collect::<Vec<_>>(), MOST_CORNERS).unwrap().centroid
    }

    fn ring([left, bottom, right, top]: [f64; 4]) -> Vec<Point> {
        vec![[left, bottom], [right, bottom], [right, top], [left, top]]
    }

    fn outline(rings: Vec<Vec<Point>>, even_odd: bool) -> Shape {
        Shape::Outline(Outline { rings, even_odd })
    }

    #[test]
    fn an_overlap_counts_once() {
        let foot = outline(vec![ring([0.0, 0.0, 4.0, 1.0])], false);
        let stem = outline(vec![ring([0.0, 0.0, 1.0, 3.0])], false);
        assert!(distance(centroid(&[foot.clone(), stem]), [1.5, 1.0]) < 1e-14);

        let solid = Arc::new(ndarray::Array2::from_shape_fn((3, 2), |(_, x)| x == 0));
        let pictured_stem = Shape::Mask(Mask { solid, bounds: Bounds { min: [0.0; 2], max: [2.0, 3.0] } });
        assert!(distance(centroid(&[foot, pictured_stem]), [1.5, 1.0]) < 1e-14);

        // A square with half a disc standing out of its right side.
        let square = outline(vec![ring([-2.0, -1.0, 0.0, 1.0])], false);
        let disc = Shape::Circle { centre: [0.0; 2], radius: 1.0 };
        assert!(distance(centroid(&[square, disc]), [(2.0 / 3.0 - 4.0) / (4.0 + PI / 2.0), 0.0]) < 1e-9);
    }

    #[test]
    fn a_hole_follows_the_fill_rule_and_not_the_winding() {
        let outer = ring([0.0, 0.0, 4.0, 4.0]);
        let inner = ring([1.0, 1.0, 2.0, 2.0]);
        let reversed: Vec<Point> = inner.iter().rev().copied().collect();
        let holed = [30.5 / 15.0; 2];
        for (inner, even_odd, expected) in
            [(&inner, true, holed), (&reversed, true, holed), (&reversed, false, holed), (&inner, false, [2.0; 2])]
        {
            assert!(distance(centroid(&[outline(vec![outer.clone(), inner.clone()], even_odd)]), expected) < 1e-14);
        }
    }

    #[test]
    fn a_heap_too_tangled_to_unite_has_the_mean_of_its_parts() {
        let circle = |index: i32| Shape::Circle { centre: [f64::from(index) * 1e-3, 7.0], radius: 30.0 };
        let heap: Vec<Shape> = (-2000..=2000).map(circle).collect();
        assert!(Region::union(heap.iter().map(|shape| region(shape, CORNER_MULTIPLE).unwrap())).is_err());
        let found = united(&heap.iter().collect::<Vec<_>>(), CORNER_MULTIPLE).unwrap();
        assert!(distance(found.centroid, [0.0, 7.0]) < 1e-10);
    }

    #[test]
    fn each_body_has_the_centre_of_its_own_parts() {
        let mut boundaries = walled(20, 20)
            .with_body(circle([3.0, 4.0], 2.0))
            .with_body(rectangle([10.0, 0.0], [12.0, 1.0]))
            .with_inverted([rectangle([0.0, 0.0], [6.0, 1.0])]);
        assert_eq!(boundaries.centres(), [[3.0, 4.0], [11.0, 0.5], [3.0, 0.5]]);

        // An inverted part counts with its inside, and a body that has no part left is at the origin.
        boundaries.parts[2].body = 1;
        assert_eq!(boundaries.centres(), [[3.0, 4.0], [5.0, 0.5], [0.0, 0.0]]);
    }

    #[test]
    fn plates_without_area_have_the_mean_of_their_middles() {
        let plates = [rectangle([0.0, 1.0], [4.0, 1.0]), rectangle([6.0, 2.0], [6.0, 8.0])];
        assert_near(centroid(&plates), [4.0, 3.0]);
    }

    #[test]
    fn a_circle_joins_a_union_with_its_own_area() {
        let polygon = polygon_of_equal_area([3.0, -2.0], 2.0, CORNER_MULTIPLE);
        assert_near([polygon.area()], [4.0 * PI]);
        assert_near(polygon.into_outline().bounds().middle(), [3.0, -2.0]);
    }

    #[test]
    fn many_circles_share_the_corners() {
        assert_eq!([0, 1, 100, 100_000].map(corners_per_circle), [2400, 2400, 504, 24]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(24))]

        #[test]
        fn the_centre_turns_mirrors_and_shifts_with_the_body(
            circles in prop::collection::vec(([0.0..12.0f64, 0.0..12.0f64], 1.0..5.0f64), 0..4),
            corners in prop::collection::vec([0.0..12.0f64, 0.0..12.0f64], 3..7),
        ) {
            let centre_after = |motion: fn(Point) -> Point| {
                let mut shapes = vec![outline(vec![corners.iter().copied().map(motion).collect()], false)];
                shapes.extend(circles.iter().map(|&(centre, radius)| Shape::Circle { centre: motion(centre), radius }));
                centroid(&shapes)
            };
            let motions: [fn(Point) -> Point; 3] = [|[x, y]| [-y, x], |[x, y]| [40.0 - x, y], |[x, y]| [x + 17.0, y - 5.0]];
            for motion in motions {
                prop_assert!(distance(centre_after(motion), motion(centre_after(|point| point))) < 1e-11);
            }
        }
    }
}
