//! The point that each body's torque is about.

use super::Boundaries;
use super::shape::plus;
use crate::grid::Point;

impl Boundaries {
    /// The centre of each body: the centroid of its parts' areas.
    pub fn centres(&self) -> Vec<Point> {
        let mut sums = vec![(0.0, [0.0; 2]); self.bodies.len()];
        for part in &self.parts {
            let (area, centroid) = part.shape.area_and_centroid();
            let (total, moment) = &mut sums[part.body];
            *total += area;
            *moment = plus(*moment, centroid.map(|arm| arm * area));
        }
        sums.into_iter().map(|(area, moment)| moment.map(|sum| sum / area)).collect()
    }
}
