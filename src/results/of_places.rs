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
    /// The temperature or the concentration, if the case has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar: Option<f64>,
    /// The kinematic viscosity, if the fluid has a rheology.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub viscosity: Option<f64>,
}

/// The flow through a side or a span.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SideSummary {
    /// Volume per unit time and depth, into the domain.
    pub flow_rate: f64,
    /// The mean along it. A wall has none, nor has a side that bodies cover.
    pub pressure: Option<f64>,
    /// The rate at which the scalar enters the fluid, per unit depth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar_flow: Option<f64>,
    /// That rate, over what diffusion alone carries across the reference length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nusselt: Option<f64>,
    /// Its mean over time, if it is unsteady.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nusselt_mean: Option<f64>,
    /// The mean of the scalar along the surface.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar_mean: Option<f64>,
}

/// The flow through a line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LineSummary {
    /// Volume per unit time and depth, to the right of the way from its start to its end.
    pub flow_rate: f64,
    /// The mean of the scalar, weighted by the flow through it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar_bulk: Option<f64>,
    /// From 0, where the streams are as distinct as when they entered, to 1, where they are even.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mixing: Option<f64>,
}

/// What the force on a body did. "Statistics" in docs/commands.md has the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ForceSignal {
    Steady,
    Periodic,
    Irregular,
    #[default]
    #[serde(other)]
    NotSettled,
}

/// The fluid's force on a body, per unit depth. The statistics are there once an unsteady flow has settled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodySummary {
    /// The final force to the right.
    pub fx: f64,
    /// The final force upwards.
    pub fy: f64,
    /// The final anticlockwise torque about the body's centre, or about its pivot if it moves.
    pub torque: f64,
    /// The final drag coefficient.
    pub cd: f64,
    /// The final lift coefficient.
    pub cl: f64,
    /// The final moment coefficient: about an airfoil's quarter chord and nose up, or else that of `torque`.
    /// A summary from before it was reported has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cm: Option<f64>,
    /// With `output.surface`: each point where the final shear changes sign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub separation: Option<Vec<[f64; 2]>>,
    pub(crate) signal: ForceSignal,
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
    /// The rate at which the scalar enters the fluid, per unit depth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar_flow: Option<f64>,
    /// That rate, over what diffusion alone carries across the reference length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nusselt: Option<f64>,
    /// Its mean over time, if it is unsteady.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nusselt_mean: Option<f64>,
    /// The mean of the scalar along the surface.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar_mean: Option<f64>,
    /// Where the pivot of a moving body is, to the right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    /// The same upwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// The degrees that it has turned, anticlockwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    /// The velocity of its pivot, to the right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vx: Option<f64>,
    /// The same upwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vy: Option<f64>,
    /// Its angular velocity, in radians per unit time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spin: Option<f64>,
    /// The power that it gives to the fluid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub power: Option<f64>,
    /// The mean of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub power_mean: Option<f64>,
    /// Half of the way from the lowest `x` to the highest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub x_amplitude: Option<f64>,
    /// The same for `y`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub y_amplitude: Option<f64>,
    /// The same for `angle`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub angle_amplitude: Option<f64>,
    /// That of the largest of those swings, or of its turns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frequency: Option<f64>,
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
            scalar: Number::find(numbers, "scalar"),
            viscosity: Number::find(numbers, "viscosity"),
        }
    }
}

impl SideSummary {
    pub(crate) fn of(numbers: &[Number]) -> SideSummary {
        SideSummary {
            flow_rate: Number::find(numbers, "flow_rate").unwrap_or(0.0),
            pressure: Number::find(numbers, "pressure"),
            scalar_flow: Number::find(numbers, "scalar_flow"),
            nusselt: Number::find(numbers, "nusselt"),
            nusselt_mean: Number::find(numbers, "nusselt_mean"),
            scalar_mean: Number::find(numbers, "scalar_mean"),
        }
    }
}

impl LineSummary {
    pub(crate) fn of(numbers: &[Number]) -> LineSummary {
        LineSummary {
            flow_rate: required(numbers, "flow_rate"),
            scalar_bulk: Number::find(numbers, "scalar_bulk"),
            mixing: Number::find(numbers, "mixing"),
        }
    }
}

impl BodySummary {
    pub(crate) fn of(numbers: &[Number], verdict: Verdict) -> BodySummary {
        let signal = match verdict {
            Verdict::Steady => ForceSignal::Steady,
            Verdict::Unsteady(found) if found.is_periodic => ForceSignal::Periodic,
            Verdict::Unsteady(_) => ForceSignal::Irregular,
            Verdict::NotSettled => ForceSignal::NotSettled,
        };
        let window = if let Verdict::Unsteady(found) = verdict { Some(found.window) } else { None };
        BodySummary {
            fx: required(numbers, "fx"),
            fy: required(numbers, "fy"),
            torque: required(numbers, "torque"),
            cd: required(numbers, "cd"),
            cl: required(numbers, "cl"),
            cm: Number::find(numbers, "cm"),
            separation: None,
            signal,
            cd_mean: Number::find(numbers, "cd_mean"),
            cd_max: Number::find(numbers, "cd_max"),
            cd_rms: Number::find(numbers, "cd_rms"),
            cl_mean: Number::find(numbers, "cl_mean"),
            cl_max: Number::find(numbers, "cl_max"),
            cl_rms: Number::find(numbers, "cl_rms"),
            strouhal: Number::find(numbers, STROUHAL),
            window,
            x: Number::find(numbers, "x"),
            y: Number::find(numbers, "y"),
            angle: Number::find(numbers, "angle"),
            vx: Number::find(numbers, "vx"),
            vy: Number::find(numbers, "vy"),
            spin: Number::find(numbers, "spin"),
            power: Number::find(numbers, "power"),
            power_mean: Number::find(numbers, "power_mean"),
            x_amplitude: Number::find(numbers, "x_amplitude"),
            y_amplitude: Number::find(numbers, "y_amplitude"),
            angle_amplitude: Number::find(numbers, "angle_amplitude"),
            frequency: Number::find(numbers, "frequency"),
            scalar_flow: Number::find(numbers, "scalar_flow"),
            nusselt: Number::find(numbers, "nusselt"),
            nusselt_mean: Number::find(numbers, "nusselt_mean"),
            scalar_mean: Number::find(numbers, "scalar_mean"),
        }
    }
}
