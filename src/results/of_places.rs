//! The results at each kind of place, as the fields that Rust programs read.
//!
//! A new quantity needs no field here: `summary.json` and the studies go by `Summary::numbers`.

use serde::{Deserialize, Serialize};

use super::place::Number;
use crate::analysis::statistics::Verdict;
use crate::physics::quantities::STROUHAL;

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

/// For a quantity that every flow has at such a place.
fn required(numbers: &[Number], name: &str) -> f64 {
    Number::find(numbers, name).expect("every physics reports the quantities of the fluid")
}

impl ProbeSummary {
    pub(crate) fn of(numbers: &[Number]) -> ProbeSummary {
        ProbeSummary {
            ux: required(numbers, "ux"),
            uy: required(numbers, "uy"),
            pressure: required(numbers, "pressure"),
        }
    }
}

impl SideSummary {
    pub(crate) fn of(numbers: &[Number]) -> SideSummary {
        SideSummary { flow_rate: required(numbers, "flow_rate"), pressure: Number::find(numbers, "pressure") }
    }
}

impl LineSummary {
    pub(crate) fn of(numbers: &[Number]) -> LineSummary {
        LineSummary { flow_rate: required(numbers, "flow_rate") }
    }
}

impl BodySummary {
    pub(crate) fn of(numbers: &[Number], verdict: Verdict) -> BodySummary {
        let signal = match verdict {
            Verdict::Steady => "steady",
            Verdict::Unsteady(found) if found.is_periodic => "periodic",
            Verdict::Unsteady(_) => "irregular",
            Verdict::NotSettled => "not_settled",
        };
        let window = if let Verdict::Unsteady(found) = verdict { Some(found.window) } else { None };
        BodySummary {
            fx: required(numbers, "fx"),
            fy: required(numbers, "fy"),
            torque: required(numbers, "torque"),
            cd: required(numbers, "cd"),
            cl: required(numbers, "cl"),
            signal: signal.to_owned(),
            cd_mean: Number::find(numbers, "cd_mean"),
            cd_max: Number::find(numbers, "cd_max"),
            cd_rms: Number::find(numbers, "cd_rms"),
            cl_mean: Number::find(numbers, "cl_mean"),
            cl_max: Number::find(numbers, "cl_max"),
            cl_rms: Number::find(numbers, "cl_rms"),
            strouhal: Number::find(numbers, STROUHAL),
            window,
        }
    }
}

impl ProbeSummary {
    // SEAM: use `Summary::numbers(&Place)`, which has every declared quantity
    #[allow(dead_code)]
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        vec![("ux", self.ux), ("uy", self.uy), ("pressure", self.pressure)]
    }
}

impl SideSummary {
    // SEAM: use `Summary::numbers(&Place)`, which has every declared quantity
    #[allow(dead_code)]
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        let mut numbers = vec![("flow_rate", self.flow_rate)];
        numbers.extend(self.pressure.map(|mean| ("pressure", mean)));
        numbers
    }
}

impl LineSummary {
    // SEAM: use `Summary::numbers(&Place)`, which has every declared quantity
    #[allow(dead_code)]
    pub(crate) fn numbers(&self) -> Vec<(&'static str, f64)> {
        vec![("flow_rate", self.flow_rate)]
    }
}

impl BodySummary {
    // SEAM: use `Summary::numbers(&Place)`, which has every declared quantity
    #[allow(dead_code)]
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
