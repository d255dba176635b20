//! How the bodies stand to the walls, to each other and to the scalar when a run starts.

use super::body::{Motion, ScalarRole};
use super::contact::LEAST_GAP;
use super::figure::{Figure, Gap, Piece, Probe, ProbeGroup};
use super::fixed_walls::FixedWalls;
use super::pose::Pose;
use crate::geometry::shape::{distance, minus};
use crate::grid::Point;

/// Both are indices among the bodies that move.
pub struct Overlap {
    pub body: usize,
    /// `None` for a fixed body or a side.
    pub other: Option<usize>,
}

impl Motion {
    fn gap_to(&self, walls: &FixedWalls, point: Point) -> Gap {
        walls.piece.gap(self.nearest_offset(minus(point, walls.piece.centre)))
    }

    /// The first free body that starts deep in a wall or in another body.
    pub fn first_overlap(&self) -> Option<Overlap> {
        /// In cells. The probes of a body that is any deeper are pushed the wrong way.
        const DEEPEST: f64 = 0.2;
        let walls = self.walls.as_ref()?;
        let axes = Vec::from_iter(self.first_poses().into_iter().map(Pose::axes));
        for (index, body) in self.bodies.iter().enumerate().filter(|(_, body)| body.is_free()) {
            for probe in body.figure.all_probes() {
                let at = axes[index].to_domain(probe.at);
                if self.gap_to(walls, at).width < probe.radius - DEEPEST.min(probe.radius / 2.0) {
                    return Some(Overlap { body: index, other: None });
                }
                let is_entered = |other: &usize| {
                    let figure = &self.bodies[*other].figure;
                    let arm = self.nearest_offset(minus(at, axes[*other].pivot));
                    let is_near = figure.is_inverted() || distance(arm, [0.0; 2]) < figure.radius + probe.radius;
                    let enters = |piece: &Piece| {
                        let own = minus(axes[*other].turned_back(arm), piece.centre);
                        piece.contains(own) || piece.clearance(own) < probe.radius - DEEPEST
                    };
                    is_near && figure.pieces.iter().any(enters)
                };
                if let Some(other) = (0..self.bodies.len()).filter(|other| *other != index).find(is_entered) {
                    return Some(Overlap { body: index, other: Some(other) });
                }
            }
        }
        None
    }

    /// `initial_at` gives the scalar at a point at the start.
    pub fn note_first_scalars(&mut self, initial_at: impl Fn(Point) -> f64) {
        let poses = self.first_poses();
        for (body, pose) in self.bodies.iter_mut().zip(poses) {
            let places = Vec::from_iter(body.figure.all_probes().map(|probe| pose.axes().to_domain(probe.at)));
            body.first_scalar = match body.scalar_role {
                ScalarRole::Holds => body.scalar.eval([0.0; 2], 0.0),
                ScalarRole::Emits => places.iter().map(|place| initial_at(*place) / places.len() as f64).sum(),
            };
        }
    }

    /// Drops the probes with which a free body starts at a wall that it cannot move away from: those round a hinge, or
    /// along a piston.
    pub fn release_mounted_probes(&mut self) {
        /// In cells.
        const MOUNTED_WITHIN: f64 = 1.5 * LEAST_GAP;
        let Some(walls) = self.walls.clone() else { return };
        for (index, pose) in self.first_poses().into_iter().enumerate() {
            let body = &self.bodies[index];
            let can_leave =
                |normal: Point| (0..2).any(|axis| body.coordinates[axis].is_free() && normal[axis].abs() > 0.5);
            let is_loose = |probe: &&Probe| {
                let gap = self.gap_to(&walls, pose.axes().to_domain(probe.at));
                gap.width - probe.radius >= MOUNTED_WITHIN || can_leave(gap.normal)
            };
            if body.is_free() && !body.figure.all_probes().all(|probe| is_loose(&probe)) {
                let loose = Vec::from_iter(body.figure.all_probes().filter(is_loose).copied());
                let figure = Figure { probes: ProbeGroup::all_of(&loose), ..Figure::clone(&body.figure) };
                self.bodies[index].figure = figure.into();
            }
        }
    }
}
