//! Lets the moving bodies change what arrives at a site. Every site asks every body.

use super::site::ScalarPopulations;
use super::stream::Neighbourhood;
use crate::geometry::shape::Bounds;
use crate::grid::centre;
use crate::lattice::{Q, W};
use crate::motion::{Arrivals, BodySums, Interval, WallSite, Walls};
use crate::physics::collision::WholePopulations;

impl Neighbourhood<'_> {
    /// In the one step of `interval`. `None` if no moving surface is near.
    pub fn arrivals(&self, interval: &Interval, sums: &mut [BodySums]) -> Option<Arrivals> {
        let [x, y] = self.site;
        let row = &self.problem.geometry.rows[y];
        let point = centre(self.site);
        let images = interval.images_near(Bounds::of([point]));
        if row.is_solid(x) || images.is_empty() {
            return None;
        }
        let previous = |offset: [i32; 2], plane: usize| match plane.checked_sub(Q) {
            None => self.at(offset)[plane] - W[plane],
            Some(i) => self.site_at(offset).g[i],
        };
        let site = WallSite { point, flags: row.flags_at(x), scalar_flags: row.scalar.flags_at(x), previous };
        let walls = Walls::new(interval, 0, &self.problem.physics, self.model);
        walls.arrivals(&site, &images, sums)
    }
}

pub fn meet_moving_walls(arrivals: &Arrivals, f: &mut WholePopulations, g: &mut ScalarPopulations) {
    for (i, population) in f.iter_mut().enumerate() {
        *population = arrivals.replaced[i].map_or(*population, |replaced| replaced + W[i]);
    }
    for (i, population) in g.iter_mut().enumerate() {
        *population = arrivals.replaced[Q + i].unwrap_or(*population);
    }
    f[0] += arrivals.added;
    g[0] += arrivals.scalar_added;
}
