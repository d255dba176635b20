//! The moving bodies of a solver that computes on the host.

use std::sync::Arc;

use super::body::Motion;
use super::guidance::Guidance;
use super::interval::Interval;
use super::observation::BodyMotion;
use super::placement::Placement;
use super::state::{BodyRecord, BodyState};
use super::sums::BodySums;
use crate::expr::Moment;
use crate::fields::FieldSet;
use crate::geometry::SignalUse;
use crate::geometry::shape::{Bounds, minus};
use crate::grid::centre;

pub struct Tracker {
    pub motion: Arc<Motion>,
    pub states: Vec<BodyState>,
    /// Since the last coupling.
    pub sums: Vec<BodySums>,
}

/// Tells which sites the bodies cover at one step.
pub struct Cover {
    motion: Arc<Motion>,
    placements: Vec<Placement>,
}

impl Tracker {
    pub fn new(motion: Arc<Motion>) -> Tracker {
        let mut tracker = Tracker { motion, states: Vec::new(), sums: Vec::new() };
        tracker.restore(&tracker.motion.first_records());
        tracker
    }

    pub fn records(&self) -> Vec<BodyRecord> {
        self.states.iter().zip(&self.sums).map(|(&state, &sums)| BodyRecord { state, sums }).collect()
    }

    pub fn restore(&mut self, records: &[BodyRecord]) {
        self.states = records.iter().map(|record| record.state).collect();
        self.sums = records.iter().map(|record| record.sums).collect();
    }

    /// The `steps` steps from `start` on, which end no later than the next coupling.
    pub fn interval(&self, start: Moment, steps: u64) -> Interval {
        let placements = |step: u64| {
            let guidance = Guidance::new(&self.motion, Moment { t: start.t + step as f64, ..start }, SignalUse::Update);
            Placement::all(&self.motion, &self.states, &guidance)
        };
        Interval::new(Arc::clone(&self.motion), self.states.clone(), (1..=steps).map(placements).collect())
    }

    /// `now` is the end of an interval.
    pub fn couple(&mut self, now: Moment) {
        let motion = &self.motion;
        let guidance = Guidance::new(motion, now, SignalUse::Update);
        for (index, body) in motion.bodies.iter().enumerate() {
            let sums = std::mem::take(&mut self.sums[index]);
            self.states[index].couple(body, &sums, &guidance, &guidance.bodies[index]);
        }
        motion.keep_apart(&mut self.states);
        for (state, body) in self.states.iter_mut().zip(&motion.bodies) {
            state.stop_if_too_fast(body, guidance.interval);
        }
    }

    pub fn observed(&self, now: Moment) -> Vec<BodyMotion> {
        self.motion.observed(&self.states, now)
    }

    pub fn cover(&self, now: Moment) -> Cover {
        let placements =
            Placement::all(&self.motion, &self.states, &Guidance::new(&self.motion, now, SignalUse::Reading));
        Cover { motion: Arc::clone(&self.motion), placements }
    }
}

impl Motion {
    pub fn first_records(&self) -> Vec<BodyRecord> {
        self.bodies.iter().map(BodyRecord::at_start).collect()
    }
}

impl Cover {
    /// `fields` has the domain's `rows`.
    pub fn apply(&self, fields: &mut FieldSet, rows: impl Iterator<Item = usize>) {
        for (index, y) in rows.enumerate() {
            for x in self.columns(y) {
                fields.cover([x, index]);
            }
        }
    }

    /// The covered columns of the domain's row `y`. Some may come twice.
    pub fn columns(&self, y: usize) -> Vec<usize> {
        let nx = self.motion.grid.nx;
        let row = Bounds::of([centre([0, y]), centre([nx - 1, y])]);
        let mut covered = Vec::new();
        for image in self.motion.images_near(row, 0.0, |body| self.placements[body].after) {
            let piece = self.motion.piece(&image);
            let axes = self.placements[image.body].after;
            let mut x = 0;
            while x < nx {
                let own = minus(axes.to_body(minus(centre([x, y]), image.shift)), piece.centre);
                // No surface lies between this site and the end of the run.
                let end = (x + (piece.clearance(own) as usize).max(1)).min(nx);
                if piece.contains(own) {
                    covered.extend(x..end);
                }
                x = end;
            }
        }
        covered
    }
}
