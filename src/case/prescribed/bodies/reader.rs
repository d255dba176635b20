//! What the reading of every kind of shape needs.

use crate::case::file::Case;
use crate::case::keys::BodyKeys;
use crate::case::schema::{joined, required};
use crate::error::{Error, Result};
use crate::geometry::shape::Bounds;
use crate::grid::{Grid, Point};
use crate::units::Units;
use crate::warning::Warning;

/// What the files of shapes showed, besides the shapes.
#[derive(Clone, Default)]
pub struct ShapeFindings {
    /// Where a file may not mean what was read from it.
    pub warnings: Vec<Warning>,
    /// A phrase for each body whose file release 0.1 read as a different shape.
    pub corrections: Vec<String>,
}

/// Reads one `[[body]]` table.
pub struct BodyReader<'a> {
    pub case: &'a Case,
    pub keys: &'a BodyKeys,
    /// The table's dotted key, such as `body.0`.
    pub path: &'a str,
    pub grid: Grid,
    pub units: Units,
    pub findings: &'a mut ShapeFindings,
}

impl BodyReader<'_> {
    pub fn key(&self, name: &str) -> String {
        joined(self.path, name)
    }

    /// The `value` of the key `name`, which this kind of shape needs.
    pub fn required<T>(&self, value: Option<T>, name: &str) -> Result<T> {
        required(value, self.path, name)
    }

    /// The rectangle of the keys `min` and `max`.
    pub fn corners(&self, min: Point, max: Point) -> Result<Bounds> {
        let bounds = Bounds { min, max };
        if bounds.size().iter().any(|length| *length <= 0.0) {
            return Err(Error::at(&self.key("max"), "the size from `min` to `max` must be positive in x and in y")
                .help("`min` is the lower left corner and `max` the upper right"));
        }
        Ok(bounds)
    }

    /// `points` on the lattice, with none twice in a row and the first not repeated at the end.
    pub fn ring(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let mut ring: Vec<Point> = points.into_iter().map(|point| self.units.to_lattice(point)).collect();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        ring
    }
}
