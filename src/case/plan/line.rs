//! A line along which the flow is read, and the points that it is compared with.

use std::sync::Arc;

use strum::{Display, IntoStaticStr, VariantArray};

use super::every::Every;
use crate::geometry::shape::distance;
use crate::grid::Point;
use crate::picture::{FileFormat, PictureField};
use crate::units::Units;

#[derive(Clone, Debug)]
pub struct PlannedLine {
    pub name: String,
    /// In lattice units.
    pub ends: [Point; 2],
    /// Of its points, both ends included.
    pub count: usize,
    /// `None` if it has no history.
    pub every: Option<Every>,
    /// Of its chart.
    pub format: FileFormat,
    pub comparison: Option<Arc<Comparison>>,
}

/// What tells the points of a line apart. Its name is that of its column.
#[derive(Clone, Copy, Debug, PartialEq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Abscissa {
    X,
    Y,
    /// From the line's start.
    Distance,
}

/// Measured or published points, in the case's units.
#[derive(Debug)]
pub struct Comparison {
    /// The name of their file, without its folder.
    pub source: String,
    /// Of its contents, which tells whether it has been edited since a run.
    pub checksum: u32,
    pub abscissa: Abscissa,
    pub fields: Vec<ComparedField>,
}

#[derive(Debug)]
pub struct ComparedField {
    /// The speed, or one that is stored.
    pub field: PictureField,
    /// Each is a value of the abscissa, which is on the line, and one of the field. There is at least one.
    pub points: Vec<[f64; 2]>,
}

impl PlannedLine {
    /// In lattice units, a `share` of the way along it.
    pub fn point_at(&self, share: f64) -> Point {
        let [from, to] = self.ends;
        [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        (0..self.count).map(|index| self.point_at(index as f64 / (self.count - 1).max(1) as f64))
    }

    /// The values of `abscissa` at its two ends, in the case's units.
    pub fn reach(&self, abscissa: Abscissa, units: Units) -> [f64; 2] {
        match abscissa {
            Abscissa::X => self.ends.map(|end| units.to_case(end)[0]),
            Abscissa::Y => self.ends.map(|end| units.to_case(end)[1]),
            Abscissa::Distance => [0.0, distance(self.ends[0], self.ends[1]) * units.dx],
        }
    }

    /// Its point that has this `value` of `abscissa`, or else its nearer end. It is in lattice units.
    pub fn point_with(&self, abscissa: Abscissa, value: f64, units: Units) -> Point {
        let [first, last] = self.reach(abscissa, units);
        self.point_at(((value - first) / (last - first)).clamp(0.0, 1.0))
    }

    /// That of its chart: the one that it is compared by, or else the axis that it runs along.
    pub fn abscissa(&self) -> Abscissa {
        let [from, to] = self.ends;
        match &self.comparison {
            Some(comparison) => comparison.abscissa,
            None if from[1] == to[1] => Abscissa::X,
            None if from[0] == to[0] => Abscissa::Y,
            None => Abscissa::Distance,
        }
    }
}
