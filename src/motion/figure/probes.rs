//! The small discs with which a body feels for contact. Together they line its surface.

use super::edge_grid::as_f32;
use crate::geometry::shape::{Bounds, distance};
use crate::grid::Point;

/// Neighbours that are passed over together where nothing is near.
const PROBES_A_GROUP: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// From the pivot, in the body's axes.
    pub at: Point,
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub struct ProbeGroup {
    /// It holds them all.
    pub around: Probe,
    pub probes: Vec<Probe>,
}

impl Probe {
    pub fn new(at: Point, radius: f64) -> Probe {
        Probe { at: as_f32(at), radius: f64::from(radius as f32) }
    }
}

impl ProbeGroup {
    /// `probes` follow the surface.
    pub fn all_of(probes: &[Probe]) -> Vec<ProbeGroup> {
        let group = |probes: &[Probe]| {
            let middle = Bounds::of(probes.iter().map(|probe| probe.at)).middle();
            let radius = probes.iter().map(|probe| distance(probe.at, middle) + probe.radius).fold(0.0, f64::max);
            ProbeGroup { around: Probe::new(middle, radius), probes: probes.to_vec() }
        };
        probes.chunks(PROBES_A_GROUP).map(group).collect()
    }
}
