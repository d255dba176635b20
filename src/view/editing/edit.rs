//! What a page can do to the case. Places and lengths are in the case's units.

use serde::Deserialize;

use super::document::Document;
use super::drawing::{DrawnShape, require_few_points};
use super::dropped::DroppedFile;
use super::placing::{BodyAddress, Placing};
use crate::error::Result;
use crate::grid::Point;
use crate::simulation::Simulation;
use crate::solver::{Layout, Precision};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Edit {
    Parameter {
        name: String,
        value: f64,
    },
    Reynolds {
        value: f64,
    },
    Draw {
        shape: DrawnShape,
    },
    Place {
        body: BodyAddress,
        placing: Placing,
    },
    Erase {
        bodies: Vec<BodyAddress>,
        probes: Vec<String>,
    },
    Probe {
        at: Point,
    },
    /// It gives the case a scalar if it has none. The dye itself is part of the flow, and not of the case.
    Dye {
        points: Vec<Point>,
        radius: f64,
    },
    /// Each becomes a body in the square of side `size` around `at`.
    Drop {
        files: Vec<DroppedFile>,
        at: Point,
        size: f64,
    },
    Layout {
        layout: Layout,
    },
    Precision {
        precision: Precision,
    },
    /// `None` leaves it to the solver.
    StepsPerPass {
        steps: Option<u8>,
    },
}

impl Edit {
    /// As it follows the word "Undo".
    pub fn label(&self) -> &'static str {
        match self {
            Edit::Parameter { .. } | Edit::Reynolds { .. } => "slider",
            Edit::Draw { .. } => "drawing",
            Edit::Place { .. } => "move",
            Edit::Erase { .. } => "erasing",
            Edit::Probe { .. } => "probe",
            Edit::Dye { .. } => "dye",
            Edit::Drop { .. } => "shape",
            Edit::Layout { .. } | Edit::Precision { .. } | Edit::StepsPerPass { .. } => "switch",
        }
    }

    pub fn is_of_solver(&self) -> bool {
        matches!(self, Edit::Layout { .. } | Edit::Precision { .. } | Edit::StepsPerPass { .. })
    }

    /// Whether it says all that its gesture has done so far, and so takes the place of that gesture's earlier edits.
    pub fn restates_its_gesture(&self) -> bool {
        matches!(self, Edit::Draw { .. } | Edit::Place { .. } | Edit::Erase { .. } | Edit::Probe { .. })
    }

    /// What the edits of a gesture that begins with this one are applied to.
    pub fn base_from(&self, document: &Document, flow: &Simulation) -> Result<Document> {
        let mut base = document.clone();
        if let Edit::Place { body, .. } = self {
            base.catch(body, flow)?;
        }
        Ok(base)
    }

    /// `flow` is the one that is running.
    pub fn applied_to(&self, document: &Document, flow: &Simulation) -> Result<Document> {
        let plan = flow.plan();
        let mut edited = document.clone();
        match self {
            Edit::Parameter { name, value } => edited.set_parameter(name, *value)?,
            Edit::Reynolds { value } => edited.set_reynolds(*value, flow)?,
            Edit::Draw { shape } => edited.draw(shape, plan)?,
            Edit::Place { body, placing } => edited.place(body, *placing, plan)?,
            Edit::Erase { bodies, probes } => edited.erase(bodies, probes, plan)?,
            Edit::Probe { at } => edited.add_probe(*at, plan),
            Edit::Dye { points, .. } => {
                require_few_points(points)?;
                edited.allow_for_dye(plan)?;
            }
            Edit::Drop { files, at, size } => edited.add_files(files, *at, *size, plan)?,
            Edit::Layout { layout } => edited.set_layout(*layout, plan)?,
            Edit::Precision { precision } => edited.set_solver("precision", precision.to_string())?,
            Edit::StepsPerPass { steps: Some(steps) } => edited.set_solver("steps_per_pass", *steps)?,
            Edit::StepsPerPass { steps: None } => edited.set_solver("steps_per_pass", "auto")?,
        }
        Ok(edited)
    }
}
