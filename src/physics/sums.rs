//! The sums over sites and links that the reported quantities come from, in lattice units.

use serde::{Deserialize, Serialize};

use super::moments::Moments;
use crate::geometry::shape::{minus, plus};
use crate::geometry::{GaugedLinks, link_bit};
use crate::grid::{Point, centre};
use crate::lattice::{C, OPPOSITE, Populations, Q, is_straight};

/// A density that is this far from rest has blown up. `shaders/kernels/monitor.wgsl` has the same limit.
const MAX_EXCESS_DENSITY: f64 = 100.0;

/// The same for the scalar, whose range on the lattice is about 1.
const MAX_SCALAR: f64 = 1e9;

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
    pub scalar: ScalarSums,
}

/// Over the sites that hold the scalar, which may be solid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScalarSums {
    /// Of the scalar times the capacity, and of the capacity alone.
    pub content: f64,
    pub capacity: f64,
    pub lowest: f64,
    pub highest: f64,
}

impl Default for ScalarSums {
    fn default() -> ScalarSums {
        ScalarSums { content: 0.0, capacity: 0.0, lowest: MAX_SCALAR, highest: -MAX_SCALAR }
    }
}

impl ScalarSums {
    #[inline]
    pub fn add(&mut self, other: &ScalarSums) {
        self.content += other.content;
        self.capacity += other.capacity;
        self.lowest = self.lowest.min(other.lowest);
        self.highest = self.highest.max(other.highest);
    }

    /// The comparisons are false for NaN.
    pub fn is_healthy(&self) -> bool {
        self.content.abs() <= MAX_SCALAR * self.capacity && -self.lowest < MAX_SCALAR && self.highest < MAX_SCALAR
    }
}

/// Sums over the scalar's links to one side or body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ExchangeSums {
    /// The scalar that comes in through them in a step.
    pub inflow: f64,
    /// The fluid that a body's surface blows in through them.
    pub blown: f64,
    /// Of the scalar on the surface, times the length that each stands for, and of that length alone.
    pub on_surface: f64,
    pub length: f64,
}

impl ExchangeSums {
    pub fn add(&mut self, other: ExchangeSums) {
        self.inflow += other.inflow;
        self.blown += other.blown;
        self.on_surface += other.on_surface;
        self.length += other.length;
    }
}

impl SiteSums {
    /// Nothing moves faster than a cell a step. The comparisons are false for NaN.
    pub fn is_healthy(excess_density: f64, speed_squared: f64) -> bool {
        speed_squared < 1.0 && excess_density.abs() < MAX_EXCESS_DENSITY
    }

    pub fn add_site(&mut self, site: [usize; 2], moments: Moments, inertia: f64) {
        let [ux, uy] = moments.velocity;
        let speed_squared = ux * ux + uy * uy;
        let of_site = if SiteSums::is_healthy(moments.excess_density, speed_squared) {
            SiteSums {
                excess_mass: moments.excess_density,
                velocity: moments.velocity,
                energy: 0.5 * inertia * speed_squared,
                peak_speed_squared: speed_squared,
                peak_site: site,
                ..SiteSums::default()
            }
        } else {
            SiteSums { bad_sites: 1.0, bad_position_sum: centre(site), ..SiteSums::default() }
        };
        self.add(&of_site);
    }

    pub fn add_scalar(&mut self, site: [usize; 2], value: f64, capacity: f64) {
        let of_site = ScalarSums { content: capacity * value, capacity, lowest: value, highest: value };
        if of_site.is_healthy() {
            self.scalar.add(&of_site);
        } else {
            self.add(&SiteSums { bad_sites: 1.0, bad_position_sum: centre(site), ..SiteSums::default() });
        }
    }

    #[inline]
    pub fn add(&mut self, other: &SiteSums) {
        self.scalar.add(&other.scalar);
        self.excess_mass += other.excess_mass;
        self.velocity = plus(self.velocity, other.velocity);
        self.energy += other.energy;
        self.bad_sites += other.bad_sites;
        self.bad_position_sum = plus(self.bad_position_sum, other.bad_position_sum);
        if other.peak_speed_squared > self.peak_speed_squared {
            self.peak_speed_squared = other.peak_speed_squared;
            self.peak_site = other.peak_site;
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
    /// What one site adds. `flags` are all of its links that are blocked, `sent` gives the populations that leave
    /// the site at an offset, and `returned` are those that arrive here in the next step.
    pub fn of_site(
        gauged: &GaugedLinks,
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
                // The density is extrapolated to the side, from this site and the next one inwards.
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

    /// Adds `other`, whose flow belongs to this side with the weight `share`.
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
    /// Anticlockwise, about the body's centre. That of a part of a body is about the part's own place.
    pub torque: f64,
}

impl Load {
    /// The momentum that a site gives a body through `links`: what it sends, less what comes back.
    /// The weights are left out, so a body that touches a side feels no pressure at rest.
    pub fn of_site(links: u16, sent: &Populations, returned: &Populations) -> Load {
        let mut force = [0.0; 2];
        for i in (1..Q).filter(|i| links & link_bit(*i) != 0) {
            let exchanged = sent[OPPOSITE[i]] + returned[i];
            force = minus(force, C[i].map(|c| f64::from(c) * exchanged));
        }
        Load { force, torque: 0.0 }
    }
}
