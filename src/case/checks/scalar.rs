//! The risks that the scalar's own numbers show, before the run.

use crate::case::choices::ScalarScales;
use crate::geometry::{Part, ScalarCondition};
use crate::physics::{Model, ScalarModel};
use crate::solver::Precision;
use crate::text::{rounded, short};
use crate::warning::{Code, Warning};

/// Errors at walls and in fast changes grow with the relaxation time, as the flow's do.
const LARGE_FLUX_TIME: f64 = 3.0;

/// The cell Péclet number past which the scalar may grow at a curved wall, unless the collision has a bound to keep to.
const UNSTABLE_CELL_PECLET: f64 = 100.0;

/// Of the scalar's range, in a step. Rounding then takes or adds a percent of that, or more.
const LEAST_CHANGE_IN_F32: f64 = 4e-7;

pub struct ScalarRisks<'a> {
    pub scales: &'a ScalarScales,
    pub model: ScalarModel,
    pub flow: Model,
    pub dx: f64,
    /// In cells a step.
    pub peak_speed: f64,
    /// The advice that shortens the time step.
    pub slower: &'a str,
    pub precision: Precision,
    pub dt: f64,
    pub parts: &'a [Part],
}

impl ScalarRisks<'_> {
    pub fn warnings(&self) -> Vec<Warning> {
        [self.large_time(), self.too_fast(), self.unbounded(), self.eddies(), self.rounded_away(), self.leaking()]
            .into_iter()
            .flatten()
            .collect()
    }

    fn large_time(&self) -> Option<Warning> {
        let time = self.model.flux_time(1.0);
        let finding = format!("the scalar's relaxation time of {} is large, so it will be inaccurate", short(time));
        let fix = "shorten the time step or lower the diffusivity";
        (time > LARGE_FLUX_TIME).then(|| Warning::new(Code::Resolution, finding, fix).measured(time))
    }

    /// From twice its weight on, the equilibrium of a population is negative.
    fn too_fast(&self) -> Option<Warning> {
        let limit = 1.5 * self.model.weight;
        let finding = format!("the scalar may blow up in a flow of over {} cells a step", short(limit));
        (self.peak_speed > limit).then(|| Warning::new(Code::Stability, finding, self.slower).measured(self.peak_speed))
    }

    fn unbounded(&self) -> Option<Warning> {
        let peclet = self.scales.cell_peclet(self.dx);
        let finding = format!(
            "the scalar is both added and taken away, so nothing bounds it at a cell Péclet number of {}",
            short(rounded(peclet, 2))
        );
        let is_risky = !self.model.is_bounded() && peclet > UNSTABLE_CELL_PECLET;
        is_risky.then(|| Warning::new(Code::Stability, finding, "use more cells").measured(peclet))
    }

    fn rounded_away(&self) -> Option<Warning> {
        if self.precision == Precision::F16 {
            let finding = "f16 keeps three digits, which is too few for the scalar's slow changes and for its total";
            return Some(Warning::new(Code::RoundOff, finding, "check the result against f32"));
        }
        let warming = self.dt / self.scales.settling_time();
        if self.precision == Precision::F32 && self.scales.has_heavy_body() && warming < LEAST_CHANGE_IN_F32 {
            let finding = "a body's capacity is so high that f32 may round away what it gains in a step";
            let fix = "use --precision f64, or leave `capacity` out if only the steady state matters";
            return Some(Warning::new(Code::RoundOff, finding, fix).measured(warming));
        }
        let share = self.dt * self.scales.source / self.scales.size;
        let finding = format!(
            "the source changes the scalar by {} of its range a step, which f32 may round away",
            short(rounded(share, 2))
        );
        let is_risky = self.precision == Precision::F32 && share > 0.0 && share < LEAST_CHANGE_IN_F32;
        is_risky.then(|| Warning::new(Code::RoundOff, finding, "use --precision f64").measured(share))
    }

    /// Such a surface hands the scalar from cell to cell, and what one gives is not quite what the next takes.
    fn leaking(&self) -> Option<Warning> {
        let slides = |part: &Part| part.velocity.is_some() && !part.is_permeable;
        let is_risky = self.parts.iter().any(|part| slides(part) && !matches!(*part.scalar, ScalarCondition::Held(_)));
        let finding = "a surface that turns or slides, and does not hold the scalar, leaks some of it on a coarse grid";
        let fix =
            "give a stirrer a `rotation`, which keeps the scalar; or check that body's scalar_flow, and use more cells";
        is_risky.then(|| Warning::new(Code::Resolution, finding, fix).measured(self.scales.cell_peclet(self.dx)))
    }

    fn eddies(&self) -> Option<Warning> {
        let finding = "solver.smagorinsky adds to the viscosity, but not to the scalar's diffusivity";
        let fix = "treat the scalar's numbers as qualitative, or use more cells and no eddy viscosity";
        self.flow.has_eddies().then(|| Warning::new(Code::Setting, finding, fix))
    }
}
