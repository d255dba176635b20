//! The account of a plan that `lbm check` prints, and that `lbm run` starts with.

use super::table::TextTable;
use crate::case::Plan;
use crate::text::{short, significant};

/// The caller may add rows about the machine.
pub fn describe(plan: &Plan) -> TextTable {
    let mut table = TextTable::default();
    table.row(&["case", plan.case.name()]);
    table.row(&["grid", &grid(plan)]);
    table.row(&["time", &time(plan)]);
    table.row(&["flow", &flow(plan)]);
    if let Some(scalar) = scalar(plan) {
        table.row(&["scalar", &scalar]);
    }
    table.row(&["model", &model(plan)]);
    for (index, note) in plan.notes.iter().enumerate() {
        let label = if index == 0 { "chosen" } else { "" };
        table.row(&[label, note]);
    }
    table
}

fn grid(plan: &Plan) -> String {
    let grid = plan.grid();
    format!("{} x {} cells, dx = {}", grid.nx, grid.ny, short(plan.units.dx))
}

fn time(plan: &Plan) -> String {
    let end = plan.units.time(plan.steps);
    format!("{} steps of dt = {}, to t = {}", plan.steps, short(plan.units.dt), short(end))
}

fn flow(plan: &Plan) -> String {
    let reynolds = short(plan.scales.reynolds());
    let length = short(plan.scales.length);
    let velocity = short(plan.scales.velocity);
    format!("Re = {reynolds} on length {length} and velocity {velocity}, Mach = {}", short(plan.mach()))
}

fn scalar(plan: &Plan) -> Option<String> {
    let scalar = plan.scalar.as_ref()?;
    let mut parts = vec![format!("Pr = {}", short(scalar.prandtl())), format!("Pe = {}", short(scalar.peclet()))];
    parts.extend(scalar.rayleigh().map(|rayleigh| format!("Ra = {}", short(rayleigh))));
    parts.push(format!("cell Péclet number {}", short(scalar.cell_peclet(plan.units.dx))));
    parts.extend(scalar.difference.map(|difference| format!("difference {}", short(difference))));
    Some(parts.join(", "))
}

fn model(plan: &Plan) -> String {
    let model = plan.physics.flow();
    let mut parts = vec![model.collision.to_string(), model.equilibrium.to_string()];
    if model.smagorinsky > 0.0 {
        parts.push(format!("Smagorinsky {}", model.smagorinsky));
    }
    if model.rheology.is_some() {
        let [lowest, highest] = plan.scales.viscosity_range.map(short);
        parts.push(format!("viscosity usually from {lowest} to {highest}"));
    }
    parts.push(format!("tau = {}", significant(model.tau, 6)));
    parts.join(", ")
}
