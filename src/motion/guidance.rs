//! What the case prescribes of the motion in one step. The host evaluates it ahead of a pass, like any signal.

use super::body::Motion;
use super::state::SplitCoordinates;
use crate::expr::{Expr, Moment};
use crate::geometry::SignalUse;

/// That of one body. What it says of a free coordinate is not used.
#[derive(Clone, Copy, Debug)]
pub struct Guide {
    /// At the end of the step.
    pub coordinates: SplitCoordinates,
    /// What they have gained in it.
    pub velocity: [f64; 3],
    pub scalar: f64,
}

#[derive(Clone, Debug)]
pub struct Guidance {
    /// The steps between two couplings.
    pub interval: f64,
    /// That, over the steps that the loads are smoothed in.
    pub smoothing_share: f64,
    /// The steps from the last coupling to the end of this one.
    pub phase: f64,
    /// As in `Motion`, over the interval that ends with this step.
    pub gravity: [f64; 2],
    pub borne: [f64; 2],
    pub bodies: Vec<Guide>,
}

impl Guidance {
    /// Of the step that ends at `end`. A reading of a step at which the bodies are coupled comes after that.
    pub fn new(motion: &Motion, end: Moment, purpose: SignalUse) -> Guidance {
        let earlier_by = |steps: f64| Moment { t: (end.t - steps).max(0.0), ..end };
        let interval = motion.coupling_steps as f64;
        let over_interval =
            |exprs: &[Expr; 2]| exprs.each_ref().map(|expr| expr.eval([0.0; 2], earlier_by(interval / 2.0)));
        let mut bodies = Vec::with_capacity(motion.bodies.len());
        for body in &motion.bodies {
            let before = body.prescribed_coordinates(earlier_by(1.0));
            let after = body.prescribed_coordinates(end);
            bodies.push(Guide {
                coordinates: SplitCoordinates::of(after),
                velocity: std::array::from_fn(|axis| after[axis] - before[axis]),
                scalar: body.scalar.eval([0.0; 2], earlier_by(0.5)),
            });
        }
        let phase = match purpose {
            SignalUse::Update => (end.t - 1.0) % interval + 1.0,
            SignalUse::Reading => end.t % interval,
        };
        Guidance {
            interval,
            smoothing_share: interval / motion.smoothing_steps as f64,
            phase,
            gravity: over_interval(&motion.gravity),
            borne: over_interval(&motion.borne),
            bodies,
        }
    }

    /// How many `numbers` there are.
    pub fn count(bodies: usize) -> usize {
        const SHARED: usize = 5;
        const OF_A_BODY: usize = 10;
        SHARED + OF_A_BODY * bodies
    }

    /// In the order in which `shaders/motion/bodies.wgsl` reads them.
    pub fn numbers(&self) -> Vec<f64> {
        let mut numbers = [&[self.phase][..], &self.gravity, &self.borne].concat();
        for guide in &self.bodies {
            numbers.extend(guide.coordinates.whole);
            numbers.extend(guide.coordinates.part);
            numbers.extend(guide.velocity);
            numbers.push(guide.scalar);
        }
        numbers
    }
}
