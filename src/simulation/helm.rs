//! What a program has set of one flow, and what that means for its solver.

use serde::{Deserialize, Serialize};

use super::setup::Setup;
use crate::case::Targets;
use crate::error::Result;
use crate::expr::{Course, Moment};
use crate::physics::{Controls, Model};

/// In steps: how far back a reading looks, with one to spare.
const LOOK_BACK: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Helm {
    /// By parameter.
    pub courses: Vec<Course>,
    pub viscosity: Course,
    /// What the solver had for the last step. Readings go by that, so a change shows only once a step has been taken.
    held: HeldValues,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct HeldValues {
    courses: Vec<Course>,
    /// This and the planes of force are in a solver's tables, and can change only between passes.
    viscosity: f64,
    /// By parameter. Empty unless some shape a plane of force.
    profile_courses: Vec<Course>,
}

impl Helm {
    /// With the case's own values.
    pub fn new(setup: &Setup) -> Helm {
        let viscosity = Course::level(setup.plan.scales.viscosity / setup.plan.scales.nominal_share);
        let mut helm = Helm { courses: setup.steering.first_courses(), viscosity, held: HeldValues::default() };
        helm.hold_from(0, setup);
        helm
    }

    /// Starts for `targets` at `step`, to be there after the time `ramp`.
    pub fn turn(&mut self, targets: &Targets, ramp: f64, step: u64, dt: f64) {
        let courses = self.courses.iter_mut().zip(&targets.parameters);
        for (course, target) in courses.chain([(&mut self.viscosity, &targets.viscosity)]) {
            if let Some(target) = target {
                *course = course.turned(step as f64 * dt, dt, *target, ramp);
            }
        }
    }

    /// Takes up the values for the steps after `step`, and gives the step at which they next change.
    pub fn hold_from(&mut self, step: u64, setup: &Setup) -> Option<u64> {
        let dt = setup.plan.units.dt;
        self.held.courses.clone_from(&self.courses);
        let stair = self.viscosity.stair(step, dt);
        self.held.viscosity = stair.value;
        let mut end = stair.end;
        for parameter in &setup.shaping_parameters {
            let stair = self.courses[parameter.index].stair(step, dt);
            self.held.profile_courses.resize(self.courses.len(), Course::level(0.0));
            self.held.profile_courses[parameter.index] = Course::level(stair.value);
            end = end.into_iter().chain(stair.end).min();
        }
        end
    }

    /// For a flow at `step`, whose solver's own is `clock`.
    pub fn controls(&self, step: u64, clock: u64, setup: &Setup) -> Result<Controls> {
        let since = (step as f64 - LOOK_BACK) * setup.plan.units.dt;
        let courses = &self.held.courses;
        let level: Vec<bool> = courses.iter().map(|course| course.is_level_since(since)).collect();
        Ok(Controls {
            lead: step as i64 - clock as i64,
            courses: courses.clone(),
            profile_courses: self.held.profile_courses.clone(),
            resting: setup.problem.geometry.signals.resting(Moment { t: step as f64, courses }, &level),
            model: Model { tau: setup.steering.relaxation_time(self.held.viscosity)?, ..setup.plan.physics.flow() },
        })
    }
}
