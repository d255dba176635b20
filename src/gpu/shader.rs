//! Assembles a kernel's text: constants for the sizes, then the files that choose its algorithms.

use crate::physics::Collision;
use crate::problem::Problem;
use crate::solver::{Layout, MAX_DEPTH, Precision, Settings};

macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!("../../shaders/", $name, ".wgsl"))
    };
}

pub const COPY: &str = wgsl!("kernels/copy");
pub const TALLY: &str = wgsl!("kernels/tally");

/// The workgroup size of the monitor and sample kernels.
pub const HELPER_WORKGROUP: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Site { workgroup: u32 },
    Tile { workgroup: u32, depth: usize, side: usize },
    // One that `answers` can be asked about its subgroups: see `lanes.rs`.
    March { workgroup: u32, depth: usize, walls: bool, partial: bool, answers: bool },
    Monitor,
    Sample,
}

/// What all the kernels of one solver have in common.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub precision: Precision,
    pub layout: Layout,
    pub collision: Collision,
    pub compressible: bool,
    pub eddies: bool,
    pub forced: bool,
    pub flagged: bool,
    pub ruled: bool,
    pub open_sides: bool,
    pub periodic: [bool; 2],
    pub members: usize,
    pub force_signal: usize,
    pub force_planes: usize,
}

/// The shape of every slab's buffers, in sites.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub nx: usize,
    pub pitch: usize,
    /// With the halos.
    pub rows: usize,
    pub halo: usize,
}

impl Variant {
    pub fn new(problem: &Problem, settings: &Settings, depth: usize) -> Variant {
        let links = || problem.geometry.rows.iter().flat_map(|row| &row.links);
        Variant {
            precision: settings.precision,
            layout: settings.layout,
            collision: problem.physics.flow().collision,
            compressible: problem.physics.flow().is_compressible(),
            eddies: problem.physics.flow().smagorinsky > 0.0,
            forced: !problem.physics.parameters.force.is_zero(),
            flagged: problem.geometry.has_flags(),
            ruled: links().next().is_some(),
            open_sides: links().any(|link| link.rule.is_open()),
            periodic: problem.grid().periodic,
            members: problem.members().len(),
            force_signal: problem.force_signal(),
            force_planes: problem.physics.parameters.force.plane_count(depth),
        }
    }

    /// The numbers that one step of one member takes from the schedule.
    pub fn signals(&self) -> usize {
        self.force_signal + 2 + self.force_planes
    }

    pub fn source(&self, extent: Extent, entry: Entry) -> String {
        let mut sizes = vec![
            ("NX", extent.nx),
            ("PITCH", extent.pitch),
            ("ROWS", extent.rows / self.members),
            ("MEMBERS", self.members),
            ("HALO", extent.halo),
            ("SIGNALS", self.signals()),
            ("FORCE_SIGNAL", self.force_signal),
            ("FORCE_PLANES", self.force_planes),
        ];
        let mut switches = vec![
            ("COMPRESSIBLE", self.compressible),
            ("EDDIES", self.eddies),
            ("FORCED", self.forced),
            ("FLAGGED", if let Entry::March { walls, .. } = entry { walls } else { self.flagged }),
            ("RULED", self.ruled),
            ("OPEN_SIDES", self.open_sides),
            ("SIDES_IN_X", !self.periodic[0]),
            ("SIDES_IN_Y", !self.periodic[1] && extent.halo == 0),
        ];
        let (workgroup, kernel): (u32, &[&str]) = match entry {
            Entry::Site { workgroup } => (workgroup, &[wgsl!("global"), wgsl!("flow/rules"), wgsl!("kernels/site")]),
            Entry::Monitor => (HELPER_WORKGROUP, &[wgsl!("global"), wgsl!("flow/rules"), wgsl!("kernels/monitor")]),
            Entry::Sample => (HELPER_WORKGROUP, &[wgsl!("global"), wgsl!("kernels/sample")]),
            Entry::Tile { workgroup, depth, side } => {
                let per_thread = (side * side).div_ceil(workgroup as usize);
                sizes.extend([("DEPTH", depth), ("TILE", side), ("SITES_PER_THREAD", per_thread)]);
                (workgroup, &[wgsl!("flow/rules"), wgsl!("kernels/tile")])
            }
            Entry::March { workgroup, depth, walls, partial, answers } => {
                // Walls and f64 leave no registers for a second row.
                let lookahead = if walls || self.precision == Precision::F64 { 1 } else { 2 };
                sizes.extend([("DEPTH", depth), ("LOOKAHEAD", lookahead)]);
                switches.extend([("PARTIAL", partial), ("ANSWERS", answers)]);
                (workgroup, &[wgsl!("kernels/march")])
            }
        };
        sizes.push(("WORKGROUP", workgroup as usize));
        let storage = match self.precision {
            Precision::F16 => wgsl!("storage/f16"),
            Precision::F32 => wgsl!("storage/f32"),
            Precision::F64 => wgsl!("storage/f64"),
        };
        let layout = if self.layout == Layout::Soa { wgsl!("layout/soa") } else { wgsl!("layout/aos") };
        let relax = self.collision.declaration().shader_files;
        let common = [storage, layout, wgsl!("slab"), wgsl!("flow/moments"), wgsl!("flow/collide")];
        let files = [&common, relax, kernel].concat().join("\n");
        let mut text = unroll(&files.lines().collect::<Vec<_>>(), &sizes);
        text.extend(sizes.iter().map(|(name, value)| format!("const {name} = {value}u;\n")));
        text.extend(switches.iter().map(|(name, value)| format!("const {name} = {value};\n")));
        text
    }
}

/// Writes out each loop that is marked `// unrolled`. An array indexed by a loop's variable may
/// be put in memory instead of registers, which makes the marching kernel thirty times slower.
fn unroll(lines: &[&str], sizes: &[(&str, usize)]) -> String {
    let mut text = String::new();
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next += 1;
        let Some((variable, range)) = marked_loop(line, sizes).filter(|(_, range)| range.len() <= MAX_DEPTH) else {
            text.extend([line, "\n"]);
            continue;
        };
        let closing = format!("{}}}", " ".repeat(line.len() - line.trim_start().len()));
        let length = lines[next..].iter().take_while(|line| **line != closing).count();
        let body = unroll(&lines[next..next + length], sizes);
        text.extend(range.map(|value| format!("{{ const {variable} = {value}u;\n{body}}}\n")));
        next += length + 1;
    }
    text
}

/// Reads `for (var i = 1u; i < END; i++) { // unrolled`.
fn marked_loop<'a>(line: &'a str, sizes: &[(&str, usize)]) -> Option<(&'a str, std::ops::Range<usize>)> {
    let words: Vec<&str> = line.strip_suffix("// unrolled")?.split_whitespace().collect();
    let ["for", "(var", variable, "=", first, _, "<", end, ..] = words[..] else { return None };
    let value = |word: &str| {
        let named = sizes.iter().find(|(name, _)| Some(*name) == word.strip_suffix(';')).map(|(_, value)| *value);
        named.or_else(|| word.strip_suffix("u;")?.parse().ok())
    };
    Some((variable, value(first)?..value(end)?))
}

#[cfg(test)]
mod hlsl_compiler;
#[cfg(test)]
mod tests;
