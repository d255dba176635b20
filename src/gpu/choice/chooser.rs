//! Fits the guesses to an adapter, a case's settings and a grid, and puts them in order.

use super::candidate::{Choice, StripShape, strip_width};
use super::guesses::{
    FURTHER_TILE_GUESSES, MANY_RULES_DEPTHS, MAX_STRIP_ROWS, MIN_STRIP_ROWS, MarchDepths, MarchGuess, SITE_GUESSES,
    SMALL_TILES, WIDEST_TILES, deep_tiles, march_guesses, usual_strip_count,
};
use crate::gpu::capabilities::Capabilities;
use crate::gpu::regions::{BlockContent, Blocks};
use crate::gpu::shader::TileShape;
use crate::lattice::LINKS;
use crate::physics::Physics;
use crate::problem::Problem;
use crate::solver::{Kernel, Layout, Settings};

/// Below this, a large card has too few strips to be busy.
const MIN_MARCH_SITES: usize = 600_000;
/// With more of the grid near walls than this, it pays to march through them instead of tiling them.
const MARCHED_WALL_SHARE: f64 = 0.15;
/// With more of it near rules than this, the tiles set the pace, and they prefer shallow passes.
const MANY_RULES: f64 = 0.25;
/// With more of it near rules than this, `march` would leave nearly everything to the tiles.
const NEARLY_ALL_RULES: f64 = 0.9;
/// Those shares are counted in blocks as wide as a strip of 32 lanes at this depth, and as high as a small tile.
const SURVEY_DEPTH: usize = 8;
const SURVEY_BLOCK: [usize; 2] = [48, 16];

pub const SITES_FIRST: [Kernel; 3] = [Kernel::Site, Kernel::March, Kernel::Tile];
pub const TILES_FIRST: [Kernel; 3] = [Kernel::Tile, Kernel::March, Kernel::Site];
pub const STRIPS_FIRST: [Kernel; 3] = [Kernel::March, Kernel::Tile, Kernel::Site];

pub fn candidates(capabilities: &Capabilities, settings: &Settings, problem: &Problem) -> Vec<Choice> {
    let survey = GridSurvey::of(problem);
    // A force that must be uploaded for every step leaves nothing for a deep pass to save.
    let kernels = if capabilities.is_software() || problem.physics.parameters.force.is_entangled() {
        SITES_FIRST
    } else if problem.grid().sites() < MIN_MARCH_SITES || survey.ruled_share > NEARLY_ALL_RULES {
        TILES_FIRST
    } else {
        STRIPS_FIRST
    };
    Chooser { capabilities, settings, survey }.ordered(kernels)
}

/// What the choice depends on in a problem.
#[derive(Clone, Copy)]
pub struct GridSurvey {
    pub cells: [usize; 2],
    /// The share of the grid that is near a site with rules.
    pub ruled_share: f64,
    /// The share that is near a bounce-back wall, and near no rule.
    pub wall_share: f64,
    /// The populations of a site that move, which a tile keeps in workgroup memory.
    pub moving_populations: usize,
}

impl GridSurvey {
    /// The least that any problem asks for: one site of a flow.
    pub const SMALLEST: GridSurvey =
        GridSurvey { cells: [1, 1], ruled_share: 0.0, wall_share: 0.0, moving_populations: LINKS };

    fn of(problem: &Problem) -> GridSurvey {
        // The members of a stack are taken to be alike.
        let first = problem.members()[0];
        let blocks = Blocks::new(first, 0..first.grid().ny, SURVEY_BLOCK, SURVEY_DEPTH);
        GridSurvey {
            cells: problem.grid().cells(),
            ruled_share: blocks.share(BlockContent::Rules),
            wall_share: blocks.share(BlockContent::Walls),
            ..GridSurvey::without_grid(&problem.physics)
        }
    }

    pub fn without_grid(physics: &Physics) -> GridSurvey {
        let velocities = physics.sets.iter().flat_map(|set| set.lattice.velocities);
        let moving_populations = velocities.filter(|velocity| **velocity != [0, 0]).count();
        GridSurvey { moving_populations, ..GridSurvey::SMALLEST }
    }

    fn has_many_rules(self) -> bool {
        self.ruled_share > MANY_RULES
    }

    fn has_many_walls(self) -> bool {
        self.wall_share > MARCHED_WALL_SHARE
    }
}

pub struct Chooser<'a> {
    pub capabilities: &'a Capabilities,
    pub settings: &'a Settings,
    pub survey: GridSurvey,
}

impl Chooser<'_> {
    /// The best guess of each of `kernels` that the settings allow, then the second guesses, and so on.
    pub fn ordered(&self, kernels: [Kernel; 3]) -> Vec<Choice> {
        let allowed = kernels.into_iter().filter(|kernel| self.allows(*kernel));
        let lists: Vec<Vec<Choice>> = allowed.map(|kernel| self.guesses(kernel)).collect();
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        let mut ordered = Vec::new();
        for rank in 0..longest {
            for choice in lists.iter().filter_map(|list| list.get(rank)) {
                // Limits and settings can make two guesses the same.
                if !ordered.contains(choice) {
                    ordered.push(*choice);
                }
            }
        }
        ordered
    }

    fn allows(&self, kernel: Kernel) -> bool {
        let depth = self.settings.steps_per_pass;
        match self.settings.kernel {
            Some(only) => kernel == only,
            None if self.settings.layout == Layout::Aos || depth == Some(1) => kernel == Kernel::Site,
            None => kernel != Kernel::Site || depth.is_none(),
        }
    }

    /// Those that fit, likeliest first.
    pub fn guesses(&self, kernel: Kernel) -> Vec<Choice> {
        match kernel {
            Kernel::Site => {
                SITE_GUESSES.map(|guess| Choice::Site { workgroup: self.workgroup(guess.workgroup()) }).into()
            }
            Kernel::Tile => self.tile_guesses(),
            Kernel::March => self.march_guesses(),
        }
    }

    fn workgroup(&self, preferred: u32) -> u32 {
        self.settings.workgroup_size.unwrap_or(preferred.min(self.capabilities.max_workgroup_size))
    }

    fn depth(&self, preferred: usize) -> usize {
        self.settings.steps_per_pass.unwrap_or(preferred)
    }

    /// The side of the largest tile that the workgroup memory holds.
    pub fn largest_tile(&self) -> usize {
        let site_bytes = self.survey.moving_populations * self.settings.precision.real_bytes();
        (self.capabilities.workgroup_memory_bytes as usize / site_bytes).isqrt()
    }

    /// `wanted` within the adapter's limits, unless that leaves nothing inside its halo.
    pub fn fitted_tiles(&self, wanted: TileShape) -> Option<TileShape> {
        let side = wanted.side.min(self.largest_tile());
        let workgroup = wanted.workgroup.min(self.capabilities.max_workgroup_size);
        (side > 2 * wanted.depth).then_some(TileShape { side, workgroup, ..wanted })
    }

    fn tile_guesses(&self) -> Vec<Choice> {
        let deep = deep_tiles(self.largest_tile());
        let likeliest = if self.survey.ruled_share > 0.0 { [SMALL_TILES, deep] } else { [deep, SMALL_TILES] };
        let mut choices = Vec::new();
        for guess in likeliest.into_iter().chain(FURTHER_TILE_GUESSES) {
            let wanted =
                TileShape { depth: self.depth(guess.depth), workgroup: self.workgroup(guess.workgroup), ..guess };
            choices.extend(self.fitted_tiles(wanted).map(Choice::Tile));
        }
        choices
    }

    fn march_guesses(&self) -> Vec<Choice> {
        let Some(subgroup_sizes) = self.capabilities.subgroup_sizes else { return Vec::new() };
        let depths = if self.survey.has_many_rules() {
            MANY_RULES_DEPTHS
        } else if self.survey.has_many_walls() {
            MarchDepths::through_walls(self.settings.precision)
        } else {
            MarchDepths::through_fluid(self.settings.precision)
        };
        let [nx, ny] = self.survey.cells;
        let guesses = march_guesses(depths, usual_strip_count(nx * ny), subgroup_sizes);
        guesses.into_iter().filter_map(|guess| self.fitted_march(guess, subgroup_sizes)).collect()
    }

    fn fitted_march(&self, guess: MarchGuess, [fewest, most]: [u32; 2]) -> Option<Choice> {
        let depth = self.depth(guess.depth);
        let workgroup = self.workgroup(guess.workgroup);
        // Where the adapter does not tell, the compiled kernel is asked before it is used.
        let narrowest = if self.capabilities.tells_subgroup_size() { fewest } else { guess.lanes };
        if strip_width(narrowest, depth) == 0 || !workgroup.is_multiple_of(most) {
            return None;
        }
        let wants_small_tiles = self.survey.has_many_rules() && depth <= SMALL_TILES.depth;
        let tiles = if wants_small_tiles { SMALL_TILES } else { WIDEST_TILES };
        let tiles = self.fitted_tiles(TileShape { depth, ..tiles })?;

        let [nx, ny] = self.survey.cells;
        let across = nx.div_ceil(strip_width(guess.lanes, depth));
        let rows = ny.div_ceil((guess.strips / across).max(1)).clamp(MIN_STRIP_ROWS, MAX_STRIP_ROWS);
        let strips = StripShape { workgroup, lanes: guess.lanes, rows, walls: self.survey.has_many_walls() };
        Some(Choice::March { strips, tiles })
    }
}
