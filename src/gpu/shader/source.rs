//! Joins the files and the constants of one kernel.

use std::collections::BTreeMap;

use super::config::{ShaderConfig, SlabExtent};
use super::kernel::KernelSpec;
use super::sets::{PlaneTables, collision_source, rules_source};
use super::unroll::{ShaderSizes, unroll};
use crate::solver::{Layout, MAX_DEPTH, Precision};

pub const COPY: &str = wgsl!("kernels/copy");
pub const TALLY: &str = wgsl!("kernels/tally");

pub fn kernel_source(config: &ShaderConfig, extent: SlabExtent, kernel: KernelSpec) -> String {
    let planes = PlaneTables::new(&config.sets);
    let sizes = sizes(config, &planes, extent, kernel);
    let code = code(config, kernel);
    // Loops over a pass's steps and a site's populations must be unrolled. Longer ones would only bloat the kernel.
    let most_turns = MAX_DEPTH.max(config.width());
    let mut text = unroll(&code.lines().collect::<Vec<_>>(), &sizes, most_turns);
    text += &planes.declarations();
    for (name, value) in sizes {
        text += &format!("const {name} = {value}u;\n");
    }
    for (name, value) in switches(config, extent, kernel) {
        text += &format!("const {name} = {value};\n");
    }
    text
}

fn code(config: &ShaderConfig, kernel: KernelSpec) -> String {
    let storage = match config.precision {
        Precision::F16 => wgsl!("storage/f16"),
        Precision::F32 => wgsl!("storage/f32"),
        Precision::F64 => wgsl!("storage/f64"),
    };
    let layout = match config.layout {
        Layout::Soa => wgsl!("layout/soa"),
        Layout::Aos => wgsl!("layout/aos"),
    };
    let collision = collision_source(&config.sets);
    let streaming = [wgsl!("links"), &rules_source(&config.sets), wgsl!("stream")].join("\n");
    // The storage comes first, because WGSL wants its `enable` there.
    let mut files = vec![storage, layout, wgsl!("slab"), &collision];
    match kernel {
        KernelSpec::Site { .. } => files.extend([wgsl!("global"), &streaming, wgsl!("kernels/site")]),
        KernelSpec::Tile(_) => files.extend([&streaming, wgsl!("kernels/tile")]),
        KernelSpec::March(_) => files.push(wgsl!("kernels/march")),
        KernelSpec::Monitor => files.extend([wgsl!("global"), &streaming, wgsl!("kernels/monitor")]),
        KernelSpec::Sample => files.extend([wgsl!("global"), wgsl!("kernels/sample")]),
    }
    files.join("\n")
}

fn sizes(config: &ShaderConfig, planes: &PlaneTables, extent: SlabExtent, kernel: KernelSpec) -> ShaderSizes {
    let mut sizes = ShaderSizes::new();
    let mut define = |name: &str, value: usize| sizes.insert(name.to_owned(), value);
    define("WIDTH", config.width());
    define("MOVING", planes.moving.len());
    define("RESTING", planes.resting.len());
    for set in &config.sets {
        define(&format!("{}_WIDTH", set.name.to_uppercase()), set.lattice.width());
    }
    define("NX", extent.nx);
    define("PITCH", extent.pitch);
    define("ROWS", extent.rows / config.members);
    define("MEMBERS", config.members);
    define("HALO", extent.halo);
    define("SIGNALS", config.signals());
    define("FORCE_SIGNAL", config.force_signal);
    define("FORCE_PLANES", config.force_planes);
    define("WORKGROUP", kernel.workgroup() as usize);
    match kernel {
        KernelSpec::Tile(tile) => {
            define("DEPTH", tile.depth);
            define("TILE", tile.side);
            define("SITES_PER_THREAD", (tile.side * tile.side).div_ceil(tile.workgroup as usize));
        }
        KernelSpec::March(march) => {
            define("DEPTH", march.depth);
            // Walls and f64 leave no registers for a second row.
            define("LOOKAHEAD", if march.walls || config.precision == Precision::F64 { 1 } else { 2 });
        }
        KernelSpec::Site { .. } | KernelSpec::Monitor | KernelSpec::Sample => {}
    }
    sizes
}

fn switches(config: &ShaderConfig, extent: SlabExtent, kernel: KernelSpec) -> BTreeMap<&'static str, bool> {
    let mut switches = BTreeMap::new();
    switches.insert("COMPRESSIBLE", config.compressible);
    switches.insert("EDDIES", config.eddies);
    switches.insert("FORCED", config.forced);
    switches.insert("FLAGGED", config.flagged);
    switches.insert("RULED", config.ruled);
    switches.insert("OPEN_SIDES", config.open_sides);
    switches.insert("SIDES_IN_X", !config.periodic[0]);
    // The first and last rows of a slab with halos are no sides of the domain.
    switches.insert("SIDES_IN_Y", !config.periodic[1] && extent.halo == 0);
    if let KernelSpec::March(march) = kernel {
        // The plain kernel is given only strips that have no flags.
        switches.insert("FLAGGED", march.walls);
        switches.insert("PARTIAL", march.partial);
        switches.insert("ANSWERS", march.answers);
    }
    switches
}
