//! The sums over the grid that a run watches, in lattice units.

use serde::{Deserialize, Serialize};

use crate::fields::Moments;
use crate::geometry::shape::{cross, minus, plus};
use crate::geometry::{Boundaries, Frame, Gauged, link_bit};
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

    pub fn add_site(&mut self, site: [usize; 2], [excess, ux, uy]: Moments, inertia: f64) {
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

    pub fn add(&mut self, other: SideSums, share: f64) {
        self.inflow += share * other.inflow;
        self.excess_density += other.excess_density;
        self.sites += other.sites;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub step: u64,
    pub sums: SiteSums,
    /// fx, fy and torque on each body.
    pub loads: Vec<[f64; 3]>,
    pub probes: Vec<Moments>,
    pub sides: Vec<SideSums>,
}

impl Reading {
    pub fn new(step: u64, boundaries: &Boundaries) -> Reading {
        Reading {
            step,
            sums: SiteSums::default(),
            loads: vec![[0.0; 3]; boundaries.bodies.len()],
            probes: Vec::new(),
            sides: vec![SideSums::default(); boundaries.gauges()],
        }
    }

    /// Adds a force that acts at `at`, and a torque about that point.
    pub fn add_load(&mut self, frame: Frame, at: Point, force: [f64; 2], torque: f64) {
        let load = &mut self.loads[frame.body];
        *load = [load[0] + force[0], load[1] + force[1], load[2] + torque + cross(minus(at, frame.centre), force)];
    }

    /// The momentum that a site gives a body through `links`: what it sends, less what comes back.
    /// The weights are left out, so a body that touches a side feels no pressure at rest.
    pub fn exchanged_momentum(links: u16, sent: &Populations, returned: &Populations) -> [f64; 2] {
        (1..Q)
            .filter(|i| links & link_bit(*i) != 0)
            .fold([0.0; 2], |force, i| minus(force, C[i].map(|c| f64::from(c) * (sent[OPPOSITE[i]] + returned[i]))))
    }
}
