//! `lbm check`, and the account of a plan that `lbm run` shares with it.

use serde_json::json;

use super::args::CheckArgs;
use super::print;
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::output::write_png;
use crate::run::{Engine, check_films};
use crate::text::{bytes, short, significant};
use crate::warning::{self, Code};

pub fn describe(plan: &Plan, more: impl IntoIterator<Item = [String; 2]>) -> String {
    let (grid, units, model, scales) = (plan.grid(), plan.units, plan.physics.flow(), plan.scales);
    let eddies = if model.smagorinsky > 0.0 { format!(", Smagorinsky {}", model.smagorinsky) } else { String::new() };
    let rows = [
        ("case", plan.case.name().to_owned()),
        ("grid", format!("{} x {} cells, dx = {}", grid.nx, grid.ny, short(units.dx))),
        ("time", format!("{} steps of dt = {}, to t = {}", plan.steps, short(units.dt), short(units.time(plan.steps)))),
        (
            "flow",
            format!(
                "Re = {} on length {} and velocity {}, Mach = {}",
                short(scales.reynolds()),
                short(scales.length),
                short(scales.velocity),
                short(plan.mach())
            ),
        ),
        ("model", format!("{}, {}{eddies}, tau = {}", model.collision, model.equilibrium, significant(model.tau, 6))),
    ];
    let chosen = plan
        .notes
        .iter()
        .enumerate()
        .map(|(index, note)| [if index == 0 { "chosen" } else { "" }.to_owned(), note.clone()]);
    print::table(rows.map(|(name, text)| [name.to_owned(), text]).into_iter().chain(chosen).chain(more))
}

pub fn check(args: &CheckArgs, json: bool) -> Result<()> {
    let mut plan = args.case.load()?.plan()?;
    if args
        .preview
        .as_ref()
        .is_some_and(|path| !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")))
    {
        return Err(Error::input("a preview is a PNG").help("give --preview a name that ends in .png"));
    }
    let engine = Engine::choose(&plan.settings, &mut plan.warnings).map_err(|error| plan.case.locate(error))?;
    let size = plan.size(engine.backend());
    // A case may be checked on a small machine and run on a large one.
    let known = plan.warnings.len();
    let obstacles = [Engine::for_plan(&mut plan, 1).map(drop), check_films(&plan.outputs.pictures)];
    // It has warned again of what choosing the engine did.
    plan.warnings.truncate(known);
    for error in obstacles.iter().filter_map(|obstacle| obstacle.as_ref().err()) {
        plan.warnings.push(error.to_warning(Code::Machine).about("it cannot run here"));
    }
    if obstacles[0].is_ok() || args.preview.is_some() {
        crate::machine::require_memory(
            "main memory",
            8.0 * plan.grid().nx as f64 * plan.grid().ny as f64,
            crate::machine::available_memory(),
        )?;
        let problem = plan.problem_to_look_at()?;
        if let Some(path) = &args.preview {
            let probes = plan.outputs.probes.iter().map(|(name, at)| (name.clone(), vec![*at]));
            let marks: Vec<_> =
                probes.chain(plan.outputs.lines.iter().map(|line| (line.name.clone(), line.ends.to_vec()))).collect();
            write_png(
                path,
                &crate::render::preview(plan.case.name(), &plan.boundaries, &problem.geometry, plan.units, &marks),
            )?;
        }
    }
    let report = json!({
        "name": plan.case.name(),
        "lattice": plan.lattice(),
        "reference": plan.reference(),
        "reynolds": plan.reference().reynolds,
        "mach": plan.mach(),
        "lattice_velocity": plan.lattice_velocity(),
        "steps": plan.steps,
        "time": plan.units.time(plan.steps),
        "collision": plan.physics.flow().collision,
        "equilibrium": plan.physics.flow().equilibrium,
        "backend": engine.backend(),
        "device": engine.device(),
        "memory_bytes": size.solver as u64,
        "host_memory_bytes": size.host as u64,
        "disk_bytes": size.disk as u64,
        "notes": plan.notes,
        "warnings": warning::texts(&plan.warnings),
        "warning_codes": warning::codes(&plan.warnings),
        "warning_details": plan.warnings,
    });
    let more = [
        ("device", format!("{}: {}", engine.backend(), engine.device())),
        ("memory", format!("{} for the solver, and {} of main memory", bytes(size.solver), bytes(size.host))),
        ("disk", format!("about {}", bytes(size.disk))),
    ];
    print::result(json, &report, || describe(&plan, more.map(|(name, text)| [name.to_owned(), text])));
    print::warnings(&warning::texts(&plan.warnings));
    Ok(())
}
