//! What one page has in view.

use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result};
use crate::fields::Excerpt;
use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::picture::PictureField;
use crate::render::Scene;
use crate::text::Named;

/// Along each side. A page on a larger screen asks for fewer, and stretches them.
const MOST_PIXELS: u32 = 2048;
/// Of the finest, along each side. A closer view gets so many all the same.
const FEWEST_CELLS: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RangeWish {
    /// That of the case's picture of the field, or else an automatic one.
    Usual,
    Automatic,
    Given([f64; 2]),
}

/// Places are in the case's units.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Look {
    #[serde(deserialize_with = "field_named")]
    pub field: PictureField,
    pub range: RangeWish,
    centre: Point,
    /// The side of a pixel.
    pixel: f64,
    /// In pixels.
    size: [u32; 2],
    /// Whether it draws streamlines or tracers.
    pub wants_velocity: bool,
    pub pointer: Option<Point>,
}

fn field_named<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PictureField, D::Error> {
    PictureField::from_argument("field", &String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Look {
    pub fn check(&self) -> Result<()> {
        let has_size = self.size.iter().all(|pixels| (1..=MOST_PIXELS).contains(pixels));
        let is_ordered = !matches!(self.range, RangeWish::Given([low, high]) if low >= high);
        if has_size && is_ordered && self.pixel > 0.0 {
            return Ok(());
        }
        Err(Error::input(format!("a view has 1 to {MOST_PIXELS} pixels a side, and a range its lower value first")))
    }

    pub fn cells_per_pixel(&self, scene: &Scene) -> f64 {
        self.pixel / scene.units.dx
    }

    /// The part of the domain that is in view, or else nearest to that, in cells.
    pub fn region(&self, scene: &Scene) -> Bounds {
        let size = scene.grid.size();
        let finest_scale = scene.nest.as_ref().map_or(1.0, |nest| nest.finest_scale());
        let [x, y] = [0, 1].map(|axis| {
            let least = (FEWEST_CELLS / finest_scale).min(size[axis]);
            let centre = (self.centre[axis] - scene.units.origin[axis]) / scene.units.dx;
            let reach = f64::from(self.size[axis]) * self.cells_per_pixel(scene) / 2.0;
            // Unlike `clamp`, these also put a number in place of one that has overflowed.
            let low = (centre - reach).max(0.0).min(size[axis] - least);
            [low, (centre + reach).max(low + least).min(size[axis])]
        });
        Bounds { min: [x[0], y[0]], max: [x[1], y[1]] }
    }

    pub fn excerpt(&self, scene: &Scene, most_cells: usize) -> Excerpt {
        let region = self.region(scene);
        Excerpt::for_screen(scene.grid, [region.min[1], region.max[1]], self.cells_per_pixel(scene), most_cells)
    }
}
