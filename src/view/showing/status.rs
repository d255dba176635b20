//! What a page shows of the flow besides its picture. It goes with every frame.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::grid::Point;
use crate::solver::{Backend, Execution, Layout, Precision};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FlowStatus {
    pub time: f64,
    pub step: u64,
    pub is_running: bool,
    /// The reference times a second that are asked for. `None` for as many as can be had.
    pub pace: Option<f64>,
    /// These two are over the last moments of running.
    pub reached_pace: Option<f64>,
    pub mlups: Option<f64>,
    pub reynolds: f64,
    pub parameters: BTreeMap<String, f64>,
    pub warnings: Vec<String>,
    pub blow_up: Option<BlowUp>,
    /// What the next undo would take back.
    pub undo: Option<&'static str>,
    pub device: String,
    pub method: Method,
    /// `None` if that is left to the solver.
    pub wanted_steps_per_pass: Option<usize>,
    pub trials: Vec<Trial>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BlowUp {
    pub message: String,
    pub at: Point,
    /// Of the last good state, which is the one that is shown.
    pub good_time: f64,
}

/// How the flow is computed.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Method {
    pub backend: Backend,
    pub layout: Layout,
    pub precision: Precision,
    pub steps_per_pass: usize,
}

/// One method at full pace, without the time that frames take. Rates are in millions of updates a second.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub method: Method,
    pub mlups: f64,
    /// That of a copy of as many bytes as the state has.
    pub copy_limit: f64,
}

impl Method {
    pub fn of(execution: &Execution) -> Method {
        let Execution { backend, layout, precision, steps_per_pass, .. } = *execution;
        Method { backend, layout, precision, steps_per_pass }
    }
}
