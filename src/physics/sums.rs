//! The sums over sites and links that the reported quantities come from, in lattice units.

use serde::{Deserialize, Serialize};

use super::moments::Moments;
use crate::geometry::shape::plus;
use crate::geometry::{Gauged, link_bit};
use crate::grid::{Point, centre};
use crate::lattice::{C, OPPOSITE, Populations, Q, is_straight};

/// Sums over fluid sites.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SiteSums {
    pub excess_mass: f64,
    pub velocity: [f64; 2],
    pub energy: f64,
    pub peak_speed_squared: f64,
    pub peak_site: [usize; 2],
    /// The sites that have blown up, which are in none of the sums above.
    pub bad_sites: f64,
    pub bad_position_sum: Point,
}

impl SiteSums {
    /// Nothing moves faster than a cell a step. The comparisons are false for NaN.
    pub fn is_healthy(excess_density: f64, speed_squared: f64) -> bool {
        speed_squared < 1.0 && excess_density.abs() < 100.0
    }

    pub fn add_site(&mut self, site: [usize; 2], moments: Moments, inertia: f64) {
        let Moments { excess_density: excess, velocity: [ux, uy] } = moments;
        let speed_squared = ux * ux + uy * uy;
        self.add(&if SiteSums::is_healthy(excess, speed_squared) {
            SiteSums {
                excess_mass: excess,
                velocity: [ux, uy],
                energy: 0.5 * inertia * speed_squared,
                peak_speed_squared: speed_squared,
                peak_site: site,
                ..SiteSums::default()
            }
        } else {
            SiteSums { bad_sites: 1.0, bad_position_sum: centre(site), ..SiteSums::default() }
        });
    }

    #[inline]
    pub fn add(&mut self, other: &SiteSums) {
        self.excess_mass += other.excess_mass;
        self.velocity = plus(self.velocity, other.velocity);
        self.energy += other.energy;
        self.bad_sites += other.bad_sites;
        self.bad_position_sum = plus(self.bad_position_sum, other.bad_position_sum);
        if other.peak_speed_squared > self.peak_speed_squared {
            (self.peak_speed_squared, self.peak_site) = (other.peak_speed_squared, other.peak_site);
        }
    }
}

/// Sums over the sites along an open side.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SideSums {
    /// The mass that comes in through their links in a step.
    pub inflow: f64,
    /// At the side, half a cell beyond them.
    pub excess_density: f64,
    pub sites: f64,
}

impl SideSums {
    /// `flags` are all of the links that are blocked. `sent` gives the populations at an offset.
    pub fn of_site(
        gauged: &Gauged,
        flags: u16,
        sent: impl Fn([i32; 2]) -> Populations,
        returned: &Populations,
    ) -> SideSums {
        let own = sent([0, 0]);
        let mut sums = SideSums::default();
        if gauged.drains {
            sums.inflow += returned[0] - own[0];
        }
        for i in (1..Q).filter(|i| gauged.links & link_bit(*i) != 0) {
            sums.inflow += returned[i] - own[OPPOSITE[i]];
            if is_straight(i) {
                let inner = if flags & link_bit(OPPOSITE[i]) == 0 { sent(C[i]) } else { own };
                sums.excess_density += 1.5 * own.iter().sum::<f64>() - 0.5 * inner.iter().sum::<f64>();
                sums.sites += 1.0;
            }
        }
        sums
    }

    /// `None` where bodies cover the whole side.
    pub fn mean_excess_density(&self) -> Option<f64> {
        (self.sites > 0.0).then(|| self.excess_density / self.sites)
    }

    pub fn add(&mut self, other: SideSums, share: f64) {
        self.inflow += share * other.inflow;
        self.excess_density += other.excess_density;
        self.sites += other.sites;
    }
}

/// What the fluid exerts on a body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Load {
    pub force: [f64; 2],
    /// Anticlockwise, about the body's centre.
    pub torque: f64,
}
