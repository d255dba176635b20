//! What a program has made of a flow's parameters and viscosity, as its solver must know it.

use super::model::Model;
use crate::expr::{Course, Moment};

#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    /// The flow's own step, less its solver's. A flow that is restored goes back in time, and its solver does not.
    pub lead: i64,
    /// By parameter. Without any, they have the case's values.
    pub courses: Vec<Course>,
    /// The same for the planes of force. They are filled between passes, so these are level.
    pub profile_courses: Vec<Course>,
    /// What `Signals::resting` has found need not be evaluated for every step.
    pub resting: Vec<Option<f64>>,
    pub model: Model,
}

impl Controls {
    /// Of a flow that nobody steers.
    pub fn none(model: Model) -> Controls {
        Controls { lead: 0, courses: Vec::new(), profile_courses: Vec::new(), resting: Vec::new(), model }
    }

    /// The flow's own, at a `step` of the solver.
    pub fn own_step(&self, step: u64) -> u64 {
        step.saturating_add_signed(self.lead)
    }

    /// For expressions in lattice units, at a `step` of the solver.
    pub fn moment(&self, step: u64) -> Moment<'_> {
        Moment { t: self.own_step(step) as f64, courses: &self.courses }
    }
}
