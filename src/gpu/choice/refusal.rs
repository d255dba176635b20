//! Settings that an adapter cannot follow, and what to tell the user.

use super::candidate::{Choice, strip_width};
use super::chooser::{Chooser, STRIPS_FIRST};
use super::guesses::edge_tiles;
use super::survey::GridSurvey;
use crate::error::{Error, Result};
use crate::gpu::capabilities::Capabilities;
use crate::physics::Physics;
use crate::solver::{Kernel, Layout, Settings};

/// Refuses what the adapter cannot do for any problem.
pub fn check(capabilities: &Capabilities, settings: &Settings) -> Result<()> {
    check_limits(capabilities, settings)?;
    check_kernel(settings)?;
    let anywhere = Chooser { capabilities, settings, survey: GridSurvey::smallest() };
    if anywhere.ordered(STRIPS_FIRST).is_empty() {
        return Err(refusal(&anywhere));
    }
    Ok(())
}

/// For the few rows beside a process's halos, where `usual` serves the others. The last is sure to be built.
pub fn edge_choices(
    capabilities: &Capabilities,
    settings: &Settings,
    physics: &Physics,
    usual: Choice,
) -> Result<Vec<Choice>> {
    let chooser = Chooser { capabilities, settings, survey: GridSurvey::without_grid(physics) };
    let tiles = chooser.fitted_tiles(edge_tiles(usual.depth())).ok_or_else(|| refusal(&chooser))?;
    let in_blocks = usual.blocks().map(|blocks| Choice::Block { blocks, tiles });
    Ok(in_blocks.into_iter().chain([Choice::Tile(tiles)]).collect())
}

fn check_limits(capabilities: &Capabilities, settings: &Settings) -> Result<()> {
    let name = &capabilities.name;
    if !capabilities.supports(settings.precision) {
        return Err(Error::at("solver.precision", format!("{name} has no {} in shaders", settings.precision))
            .help("use --precision f32, or --backend cpu, which has every precision"));
    }
    if settings.workgroup_size.is_some_and(|size| size > capabilities.max_workgroup_size) {
        let finding = format!("a workgroup on {name} has at most {} threads", capabilities.max_workgroup_size);
        return Err(Error::at("solver.workgroup_size", finding).help("use a smaller size, or \"auto\""));
    }
    Ok(())
}

/// Refuses a kernel, a depth and a layout that do not go together.
fn check_kernel(settings: &Settings) -> Result<()> {
    let is_deep = settings.steps_per_pass.is_some_and(|depth| depth > 1);
    let names_deep_kernel = settings.kernel.is_some_and(|kernel| !kernel.takes_one_step());
    let key = if is_deep { "solver.steps_per_pass" } else { "solver.kernel" };
    if settings.layout == Layout::Aos && (is_deep || names_deep_kernel) {
        return Err(Error::at(key, "on the GPU, only the one-step kernels serve the `aos` layout")
            .help("use --layout soa, or steps_per_pass = 1"));
    }
    if settings.layout == Layout::Soa && settings.kernel == Some(Kernel::Staged) {
        return Err(Error::at("solver.kernel", "the `staged` kernel is for the `aos` layout")
            .help("use --layout aos, or the `site` kernel"));
    }
    if is_deep && settings.kernel == Some(Kernel::Site) {
        return Err(Error::at(key, "the `site` kernel takes one step a pass")
            .help("use the `march`, `block` or `tile` kernel, or steps_per_pass = 1"));
    }
    Ok(())
}

/// Why `chooser` has found nothing.
fn refusal(chooser: &Chooser) -> Error {
    let capabilities = chooser.capabilities;
    let name = &capabilities.name;
    let depth = chooser.settings.steps_per_pass.unwrap_or(1);
    let refused = |key: &str, reason: String| Error::at(key, reason).help(format!("set {key} = \"auto\""));

    let deepest_tile = (chooser.largest_tile() - 1) / 2;
    if depth > deepest_tile {
        let reason = format!("the workgroup memory of {name} allows at most {deepest_tile} steps a pass");
        return refused("solver.steps_per_pass", reason);
    }
    let kernel = chooser.settings.kernel.unwrap_or(Kernel::March);
    if kernel == Kernel::Staged {
        return refused("solver.workgroup_size", format!("the workgroup memory of {name} cannot stage so many sites"));
    }
    let Some([fewest, most]) = capabilities.subgroup_sizes else {
        return refused("solver.kernel", format!("the `{kernel}` kernel needs subgroups, which {name} lacks"));
    };
    if capabilities.tells_subgroup_size() && strip_width(fewest, depth) == 0 {
        let reason = format!("subgroups of {fewest} lanes can march at most {} steps a pass", fewest.saturating_sub(2));
        return refused("solver.steps_per_pass", reason);
    }
    let mut reason = format!("the `{kernel}` kernel needs whole subgroups: a multiple of {most} on {name}");
    if kernel == Kernel::Block {
        reason += ", with enough of them for the steps of a pass, and not too many for its workgroup memory";
    }
    refused("solver.workgroup_size", reason)
}

/// For a problem whose rules leave no room for the kernel that `check` has allowed.
pub fn no_room_for_rules(capabilities: &Capabilities) -> Error {
    let finding = format!("the workgroup memory of {} is too small for this kernel and this case", capabilities.name);
    Error::at("solver.kernel", finding).help("set solver.kernel and solver.workgroup_size to \"auto\"")
}
