//! What a run found, as `summary.json` holds it. Values are in the case's units.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::warning::{Code, Warning};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It reached its end.
    Finished,
    /// It stopped early, because `run.steady` was met.
    Steady,
    /// It reached its end without meeting `run.steady`.
    NotSteady,
    /// The flow blew up.
    Diverged,
    /// It was stopped by a signal.
    Interrupted,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The results of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The case's name.
    pub name: String,
    /// How the run ended.
    pub status: Status,
    /// The last step.
    pub steps: u64,
    /// The time at the last step.
    pub time: f64,
    /// `gpu`, `cpu` or `reference`.
    pub backend: String,
    /// The GPU's or the processor's name.
    pub device: String,
    /// The number of processes.
    pub ranks: usize,
    /// `soa` or `aos`.
    pub layout: String,
    /// `f32`, `f64` or `f16`.
    pub precision: String,
    /// Time steps for each pass over memory.
    pub steps_per_pass: usize,
    /// Millions of site updates a second, while stepping.
    pub mlups: f64,
    /// The risks that were seen, each with its remedy.
    pub warnings: Vec<String>,
    /// The kind of each of the warnings, such as `compressibility` or `resolution`.
    #[serde(default)]
    pub warning_codes: Vec<String>,
    #[serde(default)]
    pub(crate) warning_details: Vec<Warning>,
    /// The grid and the time step.
    pub lattice: Lattice,
    /// The mean of ux and uy over the whole domain, with solids as 0.
    pub mean_velocity: [f64; 2],
    /// The final values at each probe, by name.
    pub probes: BTreeMap<String, ProbeSummary>,
    /// The forces on each body, by name.
    pub bodies: BTreeMap<String, BodySummary>,
    /// What passes each inlet, pressure side and outlet at the end, by name.
    #[serde(default)]
    pub sides: BTreeMap<String, SideSummary>,
    /// What passes each line at the end, by name.
    #[serde(default)]
    pub lines: BTreeMap<String, LineSummary>,
    pub(crate) reference: Reference,
    pub(crate) collision: String,
    pub(crate) equilibrium: String,
    pub(crate) kernel: String,
    pub(crate) workgroup_size: Option<u32>,
    pub(crate) threads: Option<usize>,
    pub(crate) slabs: usize,
    pub(crate) memory_bytes: u64,
    pub(crate) setup_seconds: f64,
    pub(crate) tuning_seconds: f64,
    pub(crate) stepping_seconds: f64,
    /// The time and the change of each check for a steady flow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) residuals: Vec<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) divergence: Option<Divergence>,
}

/// The grid and the time step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lattice {
    /// Cells in x.
    pub nx: usize,
    /// Cells in y.
    pub ny: usize,
    /// The side of a cell.
    pub dx: f64,
    /// The time step.
    pub dt: f64,
    /// The relaxation time, in steps.
    pub tau: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reference {
    pub length: f64,
    pub velocity: f64,
    pub reynolds: f64,
    pub mach: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Divergence {
    /// The last step that was seen healthy, and the first that was not.
    pub steps: [u64; 2],
    pub at: [f64; 2],
    pub message: String,
}

impl Divergence {
    /// Joins what happened to its cure, in `message`.
    pub const TO_CURE: &str = ". To cure it, ";

    pub fn warning(&self) -> Warning {
        let (finding, fix) = self.message.split_once(Divergence::TO_CURE).unwrap_or((&self.message, "use more cells"));
        Warning::new(Code::Diverged, finding, fix)
    }
}

/// The flow at a probe.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProbeSummary {
    /// Velocity to the right.
    pub ux: f64,
    /// Velocity upwards.
    pub uy: f64,
    /// On the scale of the pressures in the case.
    pub pressure: f64,
}

/// The flow through a side or a span.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SideSummary {
    /// Volume per unit time and depth, into the domain.
    pub flow_rate: f64,
    /// The mean along it. One that bodies cover has none.
    pub pressure: Option<f64>,
}

/// The flow through a line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LineSummary {
    /// Volume per unit time and depth, to the right of the way from its start to its end.
    pub flow_rate: f64,
}

/// The fluid's force on a body, per unit depth. The statistics are there once an unsteady flow has settled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodySummary {
    /// The final force to the right.
    pub fx: f64,
    /// The final force upwards.
    pub fy: f64,
    /// The final anticlockwise torque about the body's centre.
    pub torque: f64,
    /// The final drag coefficient.
    pub cd: f64,
    /// The final lift coefficient.
    pub cl: f64,
    /// `steady`, `periodic`, `irregular` or `not_settled`.
    pub(crate) signal: String,
    /// The mean drag coefficient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cd_mean: Option<f64>,
    /// The peak drag coefficient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cd_max: Option<f64>,
    /// The root mean square of the drag coefficient about its mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cd_rms: Option<f64>,
    /// The mean lift coefficient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cl_mean: Option<f64>,
    /// The peak lift coefficient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cl_max: Option<f64>,
    /// The root mean square of the lift coefficient about its mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cl_rms: Option<f64>,
    /// The frequency of the lift, times the reference length over the reference velocity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strouhal: Option<f64>,
    /// The times between which the statistics were taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<[f64; 2]>,
}

impl ProbeSummary {
    /// Its numbers with their names in `summary.json`.
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        vec![("ux", self.ux), ("uy", self.uy), ("pressure", self.pressure)]
    }
}

impl SideSummary {
    /// Its numbers with their names in `summary.json`.
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        let mut numbers = vec![("flow_rate", self.flow_rate)];
        numbers.extend(self.pressure.map(|mean| ("pressure", mean)));
        numbers
    }
}

impl LineSummary {
    /// Its numbers with their names in `summary.json`.
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        vec![("flow_rate", self.flow_rate)]
    }
}

impl BodySummary {
    /// Its numbers with their names in `summary.json`.
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        let last = [("fx", self.fx), ("fy", self.fy), ("torque", self.torque), ("cd", self.cd), ("cl", self.cl)];
        let statistics = [
            ("cd_mean", self.cd_mean),
            ("cd_max", self.cd_max),
            ("cd_rms", self.cd_rms),
            ("cl_mean", self.cl_mean),
            ("cl_max", self.cl_max),
            ("cl_rms", self.cl_rms),
            ("strouhal", self.strouhal),
        ];
        last.into_iter().chain(statistics.into_iter().filter_map(|(name, value)| Some((name, value?)))).collect()
    }
}

impl Summary {
    pub(crate) fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning.to_string());
        self.warning_codes.push(warning.code.to_string());
        self.warning_details.push(warning);
    }

    /// All that a study must pass on: the blow-up, if there was one, and each warning.
    pub(crate) fn doubts(&self) -> Vec<Warning> {
        let blow_up = self.divergence.iter().map(Divergence::warning);
        blow_up.chain(self.warning_details.iter().cloned()).collect()
    }

    /// The flow's numbers under dotted names, such as `cylinder.cd`.
    pub(crate) fn quantities(&self) -> Vec<(String, f64)> {
        let mut quantities = Vec::new();
        let mut add = |owner: &str, numbers: Vec<(&str, f64)>| {
            quantities.extend(numbers.into_iter().map(|(name, value)| (format!("{owner}.{name}"), value)));
        };
        for (name, body) in &self.bodies {
            add(name, body.numbers());
        }
        for (name, probe) in &self.probes {
            add(name, probe.numbers());
        }
        add("mean_velocity", vec![("ux", self.mean_velocity[0]), ("uy", self.mean_velocity[1])]);
        for (name, side) in &self.sides {
            add(&format!("sides.{name}"), side.numbers());
        }
        for (name, line) in &self.lines {
            add(&format!("lines.{name}"), line.numbers());
        }
        quantities
    }
}
