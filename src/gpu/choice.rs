//! The kernels that could run a problem as the user asked, the likeliest to be fastest first.

use super::adapter::Capabilities;
use super::regions::{Blocks, Content};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::solver::{Kernel, Layout, Precision, Settings};

/// Below this, a large card has too few strips to be busy.
const MIN_MARCH_SITES: usize = 600_000;
/// With more of the grid near walls than this, it pays to march through them instead of tiling them.
const MARCHED_WALL_SHARE: f64 = 0.15;
/// With more of it near rules than this, the tiles set the pace, and they prefer shallow passes.
const MANY_RULES: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Site {
        workgroup: u32,
    },
    Tile(Tiling),
    /// Strips, and tiles for the places that strips cannot serve.
    March(Marching, Tiling),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub depth: usize,
    pub workgroup: u32,
    /// With the halo.
    pub side: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marching {
    pub workgroup: u32,
    /// The subgroup size that the strips are cut for.
    pub lanes: u32,
    pub rows: usize,
    pub walls: bool,
}

impl Choice {
    pub fn kernel(self) -> Kernel {
        match self {
            Choice::Site { .. } => Kernel::Site,
            Choice::Tile(_) => Kernel::Tile,
            Choice::March(..) => Kernel::March,
        }
    }

    pub fn depth(self) -> usize {
        match self {
            Choice::Site { .. } => 1,
            Choice::Tile(tiling) | Choice::March(_, tiling) => tiling.depth,
        }
    }

    pub fn workgroup(self) -> u32 {
        match self {
            Choice::Site { workgroup } | Choice::Tile(Tiling { workgroup, .. }) => workgroup,
            Choice::March(marching, _) => marching.workgroup,
        }
    }
}

/// The sites that a subgroup of `lanes` produces in each row.
pub fn strip_width(lanes: u32, depth: usize) -> usize {
    2 * (lanes as usize).saturating_sub(2 * depth.div_ceil(2))
}

/// Refuses what the adapter cannot do for any problem.
pub fn check(capabilities: &Capabilities, settings: &Settings) -> Result<()> {
    let name = &capabilities.name;
    if !capabilities.supports(settings.precision) {
        return Err(Error::at("solver.precision", format!("{name} has no {} in shaders", settings.precision))
            .help("use --precision f32, or --backend cpu, which has every precision"));
    }
    if settings.workgroup_size.is_some_and(|size| size > capabilities.max_workgroup_size) {
        return Err(Error::at(
            "solver.workgroup_size",
            format!("a workgroup on {name} has at most {} threads", capabilities.max_workgroup_size),
        )
        .help("use a smaller size, or \"auto\""));
    }
    let several = settings.steps_per_pass.is_some_and(|depth| depth > 1);
    let key = if several { "solver.steps_per_pass" } else { "solver.kernel" };
    if settings.layout == Layout::Aos && (several || settings.kernel.is_some_and(|kernel| kernel != Kernel::Site)) {
        return Err(Error::at(key, "on the GPU, only the one-step kernel serves the `aos` layout")
            .help("use --layout soa, or steps_per_pass = 1"));
    }
    if several && settings.kernel == Some(Kernel::Site) {
        return Err(Error::at(key, "the `site` kernel takes one step a pass")
            .help("use the `march` or `tile` kernel, or steps_per_pass = 1"));
    }
    let anywhere = Chooser { capabilities, settings, cells: [1; 2], ruled: 0.0, walls: false };
    if anywhere.ordered(&[Kernel::March, Kernel::Tile, Kernel::Site]).is_empty() {
        Err(anywhere.refusal())
    } else {
        Ok(())
    }
}

pub fn candidates(capabilities: &Capabilities, settings: &Settings, problem: &Problem) -> Vec<Choice> {
    let grid = problem.grid();
    let first = problem.members()[0];
    let blocks = Blocks::new(first, 0..first.grid().ny, [48, 16], 8);
    let chooser = Chooser {
        capabilities,
        settings,
        cells: grid.cells(),
        ruled: blocks.share(Content::Rules),
        walls: blocks.share(Content::Walls) > MARCHED_WALL_SHARE,
    };
    // A force that must be uploaded for every step leaves nothing for a deep pass to save.
    chooser.ordered(&if capabilities.is_software() || problem.physics.parameters.force.is_entangled() {
        [Kernel::Site, Kernel::March, Kernel::Tile]
    } else if grid.sites() < MIN_MARCH_SITES || chooser.ruled > 0.9 {
        [Kernel::Tile, Kernel::March, Kernel::Site]
    } else {
        [Kernel::March, Kernel::Tile, Kernel::Site]
    })
}

/// Tiles for the few rows beside a process's halos.
pub fn edge_choice(capabilities: &Capabilities, settings: &Settings, depth: usize) -> Result<Choice> {
    let chooser = Chooser { capabilities, settings, cells: [1; 2], ruled: 0.0, walls: false };
    let tiling = chooser.tiling(depth, (3 * depth).max(16), capabilities.max_workgroup_size.min(512));
    tiling.map(Choice::Tile).ok_or_else(|| chooser.refusal())
}

struct Chooser<'a> {
    capabilities: &'a Capabilities,
    settings: &'a Settings,
    cells: [usize; 2],
    /// The share of the grid that is near a site with rules.
    ruled: f64,
    walls: bool,
}

impl Chooser<'_> {
    /// Each kernel's best guess, then the second guesses, and so on.
    fn ordered(&self, kernels: &[Kernel]) -> Vec<Choice> {
        let depth = self.settings.steps_per_pass;
        let forced =
            self.settings.kernel.or((self.settings.layout == Layout::Aos || depth == Some(1)).then_some(Kernel::Site));
        let allowed =
            |kernel: &&Kernel| forced.map_or(**kernel != Kernel::Site || depth.is_none(), |only| only == **kernel);
        let guesses = |kernel: &Kernel| match kernel {
            Kernel::Site => self.sites_guesses(),
            Kernel::Tile => self.tile_guesses(),
            Kernel::March => self.march_guesses(),
        };
        let mut ranked: Vec<(usize, Choice)> = Vec::new();
        for (rank, choice) in kernels.iter().filter(allowed).flat_map(|kernel| guesses(kernel).into_iter().enumerate())
        {
            if ranked.iter().all(|(_, known)| *known != choice) {
                ranked.push((rank, choice));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, choice)| choice).collect()
    }

    fn workgroup(&self, preferred: u32) -> u32 {
        self.settings.workgroup_size.unwrap_or(preferred.min(self.capabilities.max_workgroup_size))
    }

    fn depth(&self, preferred: usize) -> usize {
        self.settings.steps_per_pass.unwrap_or(preferred)
    }

    fn sites_guesses(&self) -> Vec<Choice> {
        [128, 256, 64, 512].map(|size| Choice::Site { workgroup: self.workgroup(size) }).to_vec()
    }

    fn largest_tile(&self) -> usize {
        (self.capabilities.workgroup_memory_bytes as usize / (8 * self.settings.precision.real_bytes())).isqrt()
    }

    fn tiling(&self, depth: usize, side: usize, workgroup: u32) -> Option<Tiling> {
        let side = side.min(self.largest_tile());
        (side > 2 * depth).then_some(Tiling { depth, workgroup, side })
    }

    fn tile_guesses(&self) -> Vec<Choice> {
        // Rules need many registers and make some tiles slow, so they favour small tiles that share a core.
        let deepest = (self.largest_tile().saturating_sub(24) / 2).clamp(4, 7);
        let large = (deepest, 24 + 2 * deepest, ((24 + 2 * deepest).pow(2).div_ceil(2) as u32).next_multiple_of(32));
        let [first, second] = if self.ruled > 0.0 { [(4, 24, 576), large] } else { [large, (4, 24, 576)] };
        let guesses = [first, second, (6, 32, 1024), (4, 32, 512), (8, 39, 768), (4, 24, 288), (2, 16, 256)];
        let tiling = |(depth, side, workgroup)| self.tiling(self.depth(depth), side, self.workgroup(workgroup));
        guesses.into_iter().filter_map(tiling).map(Choice::Tile).collect()
    }

    fn march_guesses(&self) -> Vec<Choice> {
        let Some([fewest, most]) = self.capabilities.subgroup_sizes else { return Vec::new() };
        let depths = match (self.settings.precision, self.walls) {
            _ if self.ruled > MANY_RULES => [4, 3, 6],
            (Precision::F64, _) => [4, 3, 2],
            (Precision::F16, _) | (_, true) => [6, 8, 4],
            _ => [8, 6, 4],
        };

        let usual = 32.clamp(fewest, most);
        // Tall strips recompute fewer rows. A large card runs about a thousand at once, and a last
        // round that is partly empty costs as much as a full one.
        let strips = if self.cells[0] * self.cells[1] < 3_000_000 { 1000 } else { 2000 };
        let guesses = [
            (depths[0], strips, usual, most),
            (depths[1], strips, usual, most),
            (depths[0], strips, most, most),
            (depths[0], strips / 2, usual, most),
            (depths[0], strips * 3, usual, most),
            (depths[2], strips * 2, usual, most),
            (depths[0], strips, usual, 2 * most),
            (depths[0], strips, fewest, most),
            (2, strips * 4, usual, most),
        ];
        let marching = |(depth, strips, lanes, workgroup): (usize, usize, u32, u32)| {
            let (depth, workgroup) = (self.depth(depth), self.workgroup(workgroup));
            let columns = self.cells[0].div_ceil(strip_width(lanes, depth).max(1));
            let rows = self.cells[1].div_ceil((strips / columns).max(1)).clamp(16, 256);
            let (side, threads) = if self.ruled > MANY_RULES && depth <= 4 { (24, 576) } else { (39, 768) };
            let tiling = self.tiling(depth, side, self.capabilities.max_workgroup_size.min(threads))?;
            // Where the adapter does not tell, the compiled kernel is asked before it is used.
            let narrowest = if self.capabilities.tells_subgroup_size() { fewest } else { lanes };
            let fits = strip_width(narrowest, depth) > 0 && workgroup.is_multiple_of(most);
            fits.then_some(Choice::March(Marching { workgroup, lanes, rows, walls: self.walls }, tiling))
        };
        guesses.into_iter().filter_map(marching).collect()
    }

    fn refusal(&self) -> Error {
        let (name, depth) = (&self.capabilities.name, self.depth(1));
        let deepest_tile = (self.largest_tile() - 1) / 2;
        let (key, reason) = match self.capabilities.subgroup_sizes {
            _ if depth > deepest_tile => (
                "solver.steps_per_pass",
                format!("the workgroup memory of {name} allows at most {deepest_tile} steps a pass"),
            ),
            None => ("solver.kernel", format!("the `march` kernel needs subgroups, which {name} lacks")),
            Some([fewest, _]) if self.capabilities.tells_subgroup_size() && strip_width(fewest, depth) == 0 => (
                "solver.steps_per_pass",
                format!("subgroups of {fewest} lanes can march at most {} steps a pass", fewest.saturating_sub(2)),
            ),
            Some([_, most]) => (
                "solver.workgroup_size",
                format!("the `march` kernel needs whole subgroups: a multiple of {most} on {name}"),
            ),
        };
        Error::at(key, reason).help(format!("set {key} = \"auto\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depths_to_six_work_at_the_least_limits_of_webgpu() {
        for (depth, precision) in (1..=6).flat_map(|depth| [(depth, Precision::F32), (depth, Precision::F64)]) {
            check(&Capabilities::modest(), &Settings { steps_per_pass: Some(depth), precision, ..Settings::default() })
                .unwrap();
        }
    }

    #[test]
    fn what_an_adapter_lacks_is_named() {
        let refusal = |settings: Settings| check(&Capabilities::modest(), &settings).unwrap_err().to_string();
        assert!(refusal(Settings { precision: Precision::F16, ..Settings::default() }).contains("has no f16"));
        assert!(refusal(Settings { kernel: Some(Kernel::March), ..Settings::default() }).contains("needs subgroups"));
        assert!(refusal(Settings { steps_per_pass: Some(12), ..Settings::default() }).contains("at most 10 steps"));
    }

    #[test]
    fn the_first_march_is_deep_on_an_adapter_that_hides_its_subgroup_size() {
        let first_depth = |sizes: [u32; 2]| {
            let capabilities = Capabilities { subgroup_sizes: Some(sizes), ..Capabilities::modest() };
            let settings = Settings::default();
            let chooser = Chooser {
                capabilities: &capabilities,
                settings: &settings,
                cells: [2048; 2],
                ruled: 0.0,
                walls: false,
            };
            chooser.march_guesses()[0].depth()
        };
        assert_eq!([[4, 64], [4, 4], [8, 32], [32, 32]].map(first_depth), [8, 2, 6, 8]);
    }
}
