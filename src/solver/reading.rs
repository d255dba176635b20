//! The sums over the grid that a run watches, in lattice units.

use serde::{Deserialize, Serialize};

use crate::geometry::shape::{cross, minus, plus};
use crate::geometry::{Boundaries, Frame, link_bit};
use crate::grid::Point;
use crate::lattice::{C, OPPOSITE, Populations, Q};
use crate::physics::{Load, Moments, SideSums, SiteSums};

/// Whether to wait for the readings that are still being taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    ForAll,
    No,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub step: u64,
    pub sums: SiteSums,
    pub loads: Vec<Load>,
    pub probes: Vec<Moments>,
    pub sides: Vec<SideSums>,
}

impl Reading {
    pub fn new(step: u64, boundaries: &Boundaries) -> Reading {
        Reading {
            step,
            sums: SiteSums::default(),
            loads: vec![Load::default(); boundaries.bodies.len()],
            probes: Vec::new(),
            sides: vec![SideSums::default(); boundaries.gauges()],
        }
    }

    /// Adds a force that acts at `at`, and a torque about that point.
    pub fn add_load(&mut self, frame: Frame, at: Point, force: [f64; 2], torque: f64) {
        let load = &mut self.loads[frame.body];
        load.force = plus(load.force, force);
        load.torque = load.torque + torque + cross(minus(at, frame.centre), force);
    }

    /// The momentum that a site gives a body through `links`: what it sends, less what comes back.
    /// The weights are left out, so a body that touches a side feels no pressure at rest.
    pub fn exchanged_momentum(links: u16, sent: &Populations, returned: &Populations) -> [f64; 2] {
        (1..Q)
            .filter(|i| links & link_bit(*i) != 0)
            .fold([0.0; 2], |force, i| minus(force, C[i].map(|c| f64::from(c) * (sent[OPPOSITE[i]] + returned[i]))))
    }
}
