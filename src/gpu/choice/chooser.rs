//! Fits the guesses to an adapter, a case's settings and a grid, and puts them in order.

use super::block_guesses::{BLOCK_DEPTHS, BlockFitter};
use super::candidate::{Choice, StripShape, strip_width};
use super::guesses::{
    FURTHER_TILE_GUESSES, MarchDepths, MarchGuess, SITE_GUESSES, SMALL_TILES, STAGED_WORKGROUPS, USUAL_LANES,
    WIDEST_TILES, deep_tiles, march_guesses,
};
use super::survey::GridSurvey;
use crate::gpu::capabilities::Capabilities;
use crate::gpu::lane_rules::LaneRules;
use crate::gpu::regions::Content;
use crate::gpu::shader::{BlockSpec, TileShape};
use crate::problem::Problem;
use crate::solver::{Kernel, Layout, Settings};

/// With fewer sites for each core, the strips that keep it busy would be mostly halo. It is about where `march`
/// overtakes `block` on an H100.
const MIN_MARCH_SITES_A_CORE: usize = 5500;
/// With more of the grid near walls or near curves than this, it pays to march through those too.
const MARCHED_WALL_SHARE: f64 = 0.15;
const MARCHED_CURVE_SHARE: f64 = 0.25;
/// With more of it near other rules than this, `march` would leave nearly everything to the blocks.
const NEARLY_ALL_OTHER_RULES: f64 = 0.6;
/// Those with still fewer bands seldom win.
const SHAPES_A_DEPTH: usize = 2;

/// Each ends with what should not be needed: `tile` is slower than `block`, and is there for adapters without subgroups.
pub const SITES_FIRST: [Kernel; 5] = [Kernel::Site, Kernel::Staged, Kernel::March, Kernel::Block, Kernel::Tile];
pub const BLOCKS_FIRST: [Kernel; 5] = [Kernel::Block, Kernel::March, Kernel::Tile, Kernel::Staged, Kernel::Site];
pub const STRIPS_FIRST: [Kernel; 5] = [Kernel::March, Kernel::Block, Kernel::Tile, Kernel::Staged, Kernel::Site];

pub fn candidates(
    capabilities: &Capabilities,
    settings: &Settings,
    problem: &Problem,
    lane_rules: LaneRules,
) -> Vec<Choice> {
    let survey = GridSurvey::of(problem, lane_rules);
    let is_small = survey.sites() < MIN_MARCH_SITES_A_CORE * capabilities.cores;
    // A force that must be uploaded for every step leaves nothing for a deep pass to save.
    let kernels = if capabilities.is_software() || problem.physics.parameters.force.is_entangled() {
        SITES_FIRST
    } else if is_small || survey.other_rule_share > NEARLY_ALL_OTHER_RULES {
        BLOCKS_FIRST
    } else {
        STRIPS_FIRST
    };
    Chooser { capabilities, settings, survey }.ordered(kernels)
}

pub struct Chooser<'a> {
    pub capabilities: &'a Capabilities,
    pub settings: &'a Settings,
    pub survey: GridSurvey,
}

impl Chooser<'_> {
    /// The best guess of each of `kernels` that the settings allow, then the second guesses, and so on.
    pub fn ordered(&self, kernels: [Kernel; 5]) -> Vec<Choice> {
        let allowed = kernels.into_iter().filter(|kernel| self.allows(*kernel));
        let mut lists: Vec<Vec<Choice>> = allowed.map(|kernel| self.guesses(kernel)).collect();
        let has_blocks = lists.iter().flatten().any(|choice| choice.kernel() == Kernel::Block);
        let is_tiles = |list: &mut Vec<Choice>| list.first().is_some_and(|choice| choice.kernel() == Kernel::Tile);
        // Where there are blocks, one guess of tiles is kept in case none of those can be built.
        let last_resort: Vec<Choice> =
            lists.extract_if(.., |list| has_blocks && is_tiles(list)).map(|list| list[0]).collect();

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
        ordered.extend(last_resort);
        ordered
    }

    fn allows(&self, kernel: Kernel) -> bool {
        let depth = self.settings.steps_per_pass;
        match self.settings.kernel {
            Some(only) => kernel == only,
            None if self.settings.layout == Layout::Aos => kernel.takes_one_step(),
            None if kernel == Kernel::Staged => false,
            None if depth == Some(1) => kernel == Kernel::Site,
            None => kernel != Kernel::Site || depth.is_none(),
        }
    }

    /// Those that fit, likeliest first.
    pub fn guesses(&self, kernel: Kernel) -> Vec<Choice> {
        match kernel {
            Kernel::Site => {
                SITE_GUESSES.map(|guess| Choice::Site { workgroup: self.workgroup(guess.workgroup()) }).into()
            }
            Kernel::Staged => self.staged_guesses(),
            Kernel::Tile => self.tile_guesses(),
            Kernel::Block => self.block_guesses(),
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

    /// For what the other kernels of a pass leave.
    fn spare_tiles(&self, depth: usize) -> Option<TileShape> {
        self.fitted_tiles(TileShape { depth, ..WIDEST_TILES })
    }

    fn staged_guesses(&self) -> Vec<Choice> {
        let site_bytes = self.survey.width * self.settings.precision.real_bytes();
        let fits =
            |workgroup: &u32| *workgroup as usize * site_bytes <= self.capabilities.workgroup_memory_bytes as usize;
        let workgroups = STAGED_WORKGROUPS.map(|preferred| self.workgroup(preferred));
        workgroups.into_iter().filter(fits).map(|workgroup| Choice::Staged { workgroup }).collect()
    }

    fn tile_guesses(&self) -> Vec<Choice> {
        let deep = deep_tiles(self.largest_tile());
        let likeliest = if self.survey.has_rules() { [SMALL_TILES, deep] } else { [deep, SMALL_TILES] };
        let mut choices = Vec::new();
        for guess in likeliest.into_iter().chain(FURTHER_TILE_GUESSES) {
            let wanted =
                TileShape { depth: self.depth(guess.depth), workgroup: self.workgroup(guess.workgroup), ..guess };
            choices.extend(self.fitted_tiles(wanted).map(Choice::Tile));
        }
        choices
    }

    /// The lanes that a band may have, likeliest first. Only the last is sure, unless the adapter tells nothing.
    fn band_lanes(&self) -> Vec<u32> {
        let Some([fewest, most]) = self.capabilities.subgroup_sizes else { return Vec::new() };
        let halvings = std::iter::successors(Some(USUAL_LANES.min(most)), |lanes| Some(lanes / 2));
        halvings.take_while(|lanes| *lanes >= fewest.min(USUAL_LANES)).collect()
    }

    fn block_shapes(&self, lanes: u32, depth: usize, workgroup: Option<u32>) -> Vec<BlockSpec> {
        let precision = self.settings.precision;
        BlockFitter { capabilities: self.capabilities, survey: &self.survey, precision, workgroup }.shapes(lanes, depth)
    }

    /// The likeliest shapes at each depth, and then the same for narrower subgroups.
    fn block_guesses(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        for lanes in self.band_lanes() {
            for depth in BLOCK_DEPTHS.map(|depth| self.depth(depth)) {
                let Some(tiles) = self.spare_tiles(depth) else { continue };
                let shapes = self.block_shapes(lanes, depth, self.settings.workgroup_size);
                choices.extend(shapes.into_iter().take(SHAPES_A_DEPTH).map(|blocks| Choice::Block { blocks, tiles }));
            }
        }
        choices
    }

    /// The most that strips should pass through.
    fn marched_content(&self) -> Content {
        if self.survey.curve_share > MARCHED_CURVE_SHARE {
            Content::Curves
        } else if self.survey.wall_share > MARCHED_WALL_SHARE {
            Content::Walls
        } else {
            Content::Fluid
        }
    }

    fn march_guesses(&self) -> Vec<Choice> {
        let Some(subgroup_sizes) = self.capabilities.subgroup_sizes else { return Vec::new() };
        let depths = MarchDepths::through(self.marched_content(), self.settings.precision, self.survey.width);
        let guesses = march_guesses(depths, &self.survey, self.capabilities.cores, subgroup_sizes).into_iter();
        let mut variants =
            guesses.map(|guess| self.fitted_marches(guess, subgroup_sizes)).filter(|found| !found.is_empty());
        // If the likeliest blocks cannot be built, no other guess will mend that. So their stand-ins come next.
        let mut choices = variants.next().unwrap_or_default();
        let surest = if choices.len() == 2 { choices.pop() } else { None };
        choices.extend(variants.map(|found| found[0]));
        choices.extend(surest);
        choices
    }

    /// `guess` with blocks of each number of lanes, and last with tiles in their place.
    fn fitted_marches(&self, guess: MarchGuess, [fewest, most]: [u32; 2]) -> Vec<Choice> {
        let depth = self.depth(guess.depth);
        let workgroup = self.workgroup(guess.workgroup);
        // Where the adapter does not tell, the compiled kernel is asked before it is used.
        let narrowest = if self.capabilities.tells_subgroup_size() { fewest } else { guess.lanes };
        let can_march = strip_width(narrowest, depth) > 0 && workgroup.is_multiple_of(most);
        let Some(tiles) = self.spare_tiles(depth).filter(|_| can_march) else { return Vec::new() };

        let a_core = (guess.strips_a_core * guess.lanes as usize / workgroup as usize).max(1);
        let strips =
            StripShape { workgroup, lanes: guess.lanes, a_core, rounds: guess.rounds, takes: self.marched_content() };
        let shapes =
            self.band_lanes().into_iter().filter_map(|lanes| self.block_shapes(lanes, depth, None).first().copied());
        shapes.map(Some).chain([None]).map(|blocks| Choice::March { strips, blocks, tiles }).collect()
    }
}
