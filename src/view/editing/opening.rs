//! The ranges of the sliders. They are settled when a case is opened, so that none shifts under the user's hand.

use serde::Serialize;

use super::formulas::names_in;
use crate::case::{Case, Plan, VISCOSITY};
use crate::error::Result;
use crate::simulation::Simulation;

/// The slider of the Reynolds number reaches this factor to either side of the case's own.
const REYNOLDS_REACH: f64 = 100.0;

#[derive(Clone, Serialize)]
pub struct SliderRange {
    pub name: String,
    pub min: f64,
    pub max: f64,
    /// Where only multiples of it make whole cells.
    step: Option<f64>,
}

pub struct Opening {
    pub parameters: Vec<SliderRange>,
    pub reynolds: SliderRange,
}

/// Whether the parameter `name` is all that the fluid's `key` consists of.
fn stands_for(name: &str, case: &Case, key: &str) -> bool {
    let formula = case.table().get("fluid").and_then(|fluid| fluid.get(key)?.as_str());
    formula.is_some_and(|text| text.trim().eq_ignore_ascii_case(name))
}

fn step_of(name: &str, case: &Case, plan: &Plan) -> Option<f64> {
    let is_in = |key: &str| {
        let value = case.table().get("domain").and_then(|domain| domain.get(key));
        value.into_iter().flat_map(names_in).any(|own| own.eq_ignore_ascii_case(name))
    };
    if is_in("cells") { Some(1.0) } else { is_in("size").then_some(plan.units.dx) }
}

impl Opening {
    /// `flow` has been built from `case`.
    pub fn of(case: &Case, flow: &Simulation) -> Result<Opening> {
        let own_reynolds = flow.plan().scales.reynolds();
        let mut reynolds = [own_reynolds / REYNOLDS_REACH, own_reynolds * REYNOLDS_REACH];
        let mut parameters = Vec::new();
        let values = flow.first_targets().filter(|(name, _)| *name != VISCOSITY);
        for ((name, value), [min, max]) in values.zip(case.parameter_ranges()?) {
            let has_range = min < max;
            if has_range && stands_for(name, case, "reynolds") {
                reynolds = [min, max];
            } else if has_range && stands_for(name, case, VISCOSITY) {
                reynolds = [max, min].map(|viscosity| own_reynolds * value / viscosity);
            }
            let [min, max] = if has_range {
                [min, max]
            } else if value == 0.0 {
                [-1.0, 1.0]
            } else {
                [(2.0 * value).min(0.0), (2.0 * value).max(0.0)]
            };
            parameters.push(SliderRange { name: name.to_owned(), min, max, step: step_of(name, case, flow.plan()) });
        }
        let [min, max] = reynolds;
        Ok(Opening { parameters, reynolds: SliderRange { name: "Reynolds".to_owned(), min, max, step: None } })
    }
}
