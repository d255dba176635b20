//! Edits that set numbers: parameters, the Reynolds number, the solver's keys and the scalar for dye.

use toml::{Table, Value};

use super::document::Document;
use crate::case::{Case, Plan, VISCOSITY, VISCOSITY_KEYS};
use crate::error::{Error, Result};
use crate::simulation::Simulation;
use crate::solver::Layout;
use crate::text::rounded;

/// Of a viscosity that is worked out. It gives back the Reynolds number to more digits than the page shows.
const DIGITS: usize = 6;
/// The cell Péclet number of dye that a case had not asked for. It stays sharp, and the limiter keeps it in bounds.
const DYE_CELL_PECLET: f64 = 30.0;

/// As the case gives it, which differs from the nominal one under a power law.
fn viscosity(flow: &Simulation) -> f64 {
    flow.targets().find(|(name, _)| *name == VISCOSITY).map_or(f64::NAN, |(_, value)| value)
}

pub fn reynolds(flow: &Simulation) -> f64 {
    let scales = flow.plan().scales;
    scales.velocity * scales.length / (viscosity(flow) * scales.nominal_share)
}

/// Whether the two are the same but for their parameters and their viscosity.
pub fn differ_only_in_values(one: &Case, other: &Case) -> bool {
    let without_values = |case: &Case| {
        let mut table = case.table().clone();
        table.remove("parameters");
        if let Some(Value::Table(fluid)) = table.get_mut("fluid") {
            fluid.retain(|key, _| !VISCOSITY_KEYS.contains(&key));
        }
        table
    };
    without_values(one) == without_values(other) && one.held_files() == other.held_files()
}

/// What a brush makes the scalar: the highest value that the case gives it. `None` if that would not show.
pub fn dye_value(plan: &Plan) -> Option<f64> {
    let scalar = plan.scalar.as_ref()?;
    if scalar.values.width() > 0.0 {
        return Some(scalar.values.high);
    }
    let raised = plan.units.scalar.zero + scalar.size;
    (raised <= scalar.bounds.high).then_some(raised)
}

impl Document {
    fn parameter_named(&self, name: &str) -> Option<&str> {
        let mut names = self.opening.parameters.iter().map(|range| range.name.as_str());
        names.find(|own| own.eq_ignore_ascii_case(name.trim()))
    }

    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<()> {
        let Some(name) = self.parameter_named(name) else {
            return Err(Error::input(format!("the case has no parameter `{name}`")).help("load the page again"));
        };
        self.case.put(&format!("parameters.{name}"), value)
    }

    /// Where the key only names a parameter, that is set, so that its slider follows.
    fn set_fluid(&mut self, key: &str, value: f64) -> Result<()> {
        let written = self.case.table().get("fluid").and_then(|fluid| fluid.get(key)?.as_str());
        match written.and_then(|text| self.parameter_named(text)).map(str::to_owned) {
            Some(parameter) => self.set_parameter(&parameter, value),
            None => self.case.put(&format!("fluid.{key}"), value),
        }
    }

    pub fn set_viscosity(&mut self, viscosity: f64) -> Result<()> {
        self.set_fluid(VISCOSITY, viscosity)
    }

    pub(super) fn set_reynolds(&mut self, wanted: f64, flow: &Simulation) -> Result<()> {
        if wanted <= 0.0 {
            return Err(Error::input(format!("a Reynolds number cannot be {wanted}")).help("give one above zero"));
        }
        if self.case.has("fluid", "reynolds") {
            return self.set_fluid("reynolds", wanted);
        }
        let gain = wanted / reynolds(flow);
        self.set_viscosity(rounded(viscosity(flow) / gain, DIGITS))?;
        if self.case.has("reference", "velocity") || flow.plan().scales.prescribed_speed > 0.0 {
            return Ok(());
        }
        // A force drives a thinner fluid faster, so the Reynolds number may go with up to the square of that gain.
        let power = (self.case.plan()?.scales.reynolds() / reynolds(flow)).ln() / gain.ln();
        if power > 1.0 {
            self.set_viscosity(rounded(viscosity(flow) / gain.powf(1.0 / power), DIGITS))?;
        }
        Ok(())
    }

    /// A kernel that the case names may not go with the new value.
    pub(super) fn set_solver(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.case.remove("solver", "kernel");
        self.case.remove("solver", "workgroup_size");
        self.case.put(&format!("solver.{key}"), value)
    }

    pub(super) fn set_layout(&mut self, layout: Layout, plan: &Plan) -> Result<()> {
        // A GPU has no deep passes over an array of structures.
        if layout == Layout::Aos && plan.settings.steps_per_pass.is_some_and(|steps| steps > 1) {
            self.case.remove("solver", "steps_per_pass");
        }
        self.set_solver("layout", layout.to_string())
    }

    pub(super) fn allow_for_dye(&mut self, plan: &Plan) -> Result<()> {
        if dye_value(plan).is_some() {
            return Ok(());
        }
        if plan.scalar.is_none() {
            let diffusivity = rounded(plan.scales.velocity * plan.finest().units.dx / DYE_CELL_PECLET, 1);
            let keys = [("label".to_owned(), "dye".into()), ("diffusivity".to_owned(), diffusivity.into())];
            self.case.put("scalar", Table::from_iter(keys))?;
        }
        let clear = plan.units.scalar.zero;
        self.case.put("scalar.initial_range", vec![clear, clear + 1.0])
    }
}
