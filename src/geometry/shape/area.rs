//! The area of a shape, and its centroid.

use std::f64::consts::PI;

use super::kinds::{Mask, Outline, Shape};
use super::plane::{cross, edges, minus, plus, scaled};
use crate::grid::Point;

/// A flat figure of uniform density, reduced to its area and its centroid.
#[derive(Clone, Copy, Debug)]
pub struct Lamina {
    pub area: f64,
    pub centroid: Point,
}

impl Lamina {
    /// In square cells: any less is taken for rounding error. A shape without area is given this much, so that a body
    /// of plates alone still has a centroid.
    pub const LEAST_AREA: f64 = 1e-9;

    /// Counts an overlap as often as it is covered. `None` for no laminas.
    pub fn sum(laminas: impl IntoIterator<Item = Lamina>) -> Option<Lamina> {
        let mut sums = AreaSums::default();
        for lamina in laminas {
            sums.add(lamina.area, lamina.centroid);
        }
        (sums.area > 0.0).then(|| Lamina { area: sums.area, centroid: sums.centroid() })
    }
}

impl Shape {
    /// The area and its centroid. A shape without area has the middle of its bounds.
    /// Rings count with their signs, so this is the filled area only if none cross and holes run the other way.
    pub fn lamina(&self) -> Lamina {
        // Moments about the middle lose no digits far from the origin.
        let middle = self.bounds().middle();
        let sums = match self {
            Shape::Circle { radius, .. } => AreaSums { area: PI * radius * radius, moment: [0.0; 2] },
            Shape::Outline(outline) => AreaSums::of_outline(outline, middle),
            Shape::Mask(mask) => AreaSums::of_mask(mask),
        };
        if sums.area.abs() < Lamina::LEAST_AREA {
            return Lamina { area: Lamina::LEAST_AREA, centroid: middle };
        }
        Lamina { area: sums.area.abs(), centroid: plus(middle, sums.centroid()) }
    }
}

/// A signed area, and its first moment about some origin.
#[derive(Default)]
struct AreaSums {
    area: f64,
    moment: Point,
}

impl AreaSums {
    /// Each edge makes a triangle with the `origin`.
    fn of_outline(outline: &Outline, origin: Point) -> AreaSums {
        let mut sums = AreaSums::default();
        for edge in outline.rings.iter().flat_map(|ring| edges(ring)) {
            let [from, to] = edge.map(|end| minus(end, origin));
            sums.add(cross(from, to) / 2.0, plus(from, to).map(|sum| sum / 3.0));
        }
        sums
    }

    /// About the middle of the picture.
    fn of_mask(mask: &Mask) -> AreaSums {
        let [columns, rows] = mask.pixel_counts();
        let [width, height] = mask.bounds.size();
        let pixel_width = width / columns as f64;
        let pixel_height = height / rows as f64;
        let mut sums = AreaSums::default();
        for ((row, column), _) in mask.solid.indexed_iter().filter(|(_, solid)| **solid) {
            let x = (column as f64 + 0.5) * pixel_width - width / 2.0;
            let y = (row as f64 + 0.5) * pixel_height - height / 2.0;
            sums.add(pixel_width * pixel_height, [x, y]);
        }
        sums
    }

    fn add(&mut self, area: f64, centroid: Point) {
        self.area += area;
        self.moment = plus(self.moment, scaled(centroid, area));
    }

    fn centroid(&self) -> Point {
        self.moment.map(|moment| moment / self.area)
    }
}
