//! The shapes that are worth trying for `site`, `tile` and `march`, and why.
//!
//! A short run takes the first guess as it is, and a long one times as many as it can afford. The chooser fits each to
//! the adapter's limits and to the case's `[solver]` keys. The speeds are an H100's, from `docs/performance.md`. A
//! guess that cites none is there for what it trades.

use super::candidate::Choice;
use super::survey::GridSurvey;
use crate::gpu::regions::Content;
use crate::gpu::shader::TileShape;
use crate::physics::SCALAR_PLANES;
use crate::solver::Precision;

// One thread a site.

/// This kernel waits for memory, and its speed is flat from 64 threads on. Workgroups of 32 cost 4%.
const USUAL_SITES: Choice = Choice::Site { workgroup: 128 };
/// The rest of that flat stretch, for GPUs that fill their cores in other steps.
const LARGER_SITES: Choice = Choice::Site { workgroup: 256 };
const SMALLER_SITES: Choice = Choice::Site { workgroup: 64 };
const LARGEST_SITES: Choice = Choice::Site { workgroup: 512 };

pub const SITE_GUESSES: [Choice; 4] = [USUAL_SITES, LARGER_SITES, SMALLER_SITES, LARGEST_SITES];

/// The workgroups of `staged`. A larger one has a taller patch, which loads fewer rows twice, but waits longer at its barrier.
pub const STAGED_WORKGROUPS: [u32; 4] = [256, 128, 512, 64];

// Tiles.

/// Rules need many registers and make some tiles slow, so they favour small tiles that share a core, with a thread for
/// each site. On the DFG cylinder this is 1.7 times as fast as `site`.
pub const SMALL_TILES: TileShape = TileShape { depth: 4, side: 24, workgroup: 576 };
/// The widest that 48 KiB of workgroup memory holds in f32, with two sites a thread. It has the least halo for its depth.
pub const WIDEST_TILES: TileShape = TileShape { depth: 8, side: 39, workgroup: 768 };
/// The largest tile that can have a thread for each site.
const FULL_WORKGROUP_TILES: TileShape = TileShape { depth: 6, side: 32, workgroup: 1024 };
/// Less halo than `SMALL_TILES` at the same depth, with two sites a thread.
const WIDE_SHALLOW_TILES: TileShape = TileShape { depth: 4, side: 32, workgroup: 512 };
/// `SMALL_TILES` with two sites a thread, which leaves each thread more registers.
const SMALL_PAIRED_TILES: TileShape = TileShape { depth: 4, side: 24, workgroup: 288 };
/// It fits the least limits of WebGPU, in f64 too.
const MODEST_TILES: TileShape = TileShape { depth: 2, side: 16, workgroup: 256 };

/// What follows `SMALL_TILES` and `deep_tiles`.
pub const FURTHER_TILE_GUESSES: [TileShape; 5] =
    [FULL_WORKGROUP_TILES, WIDE_SHALLOW_TILES, WIDEST_TILES, SMALL_PAIRED_TILES, MODEST_TILES];

/// For plain fluid on a small grid, where a dispatch is much of the cost: as many steps as fit around a square of 24,
/// with two sites a thread. At 256², 7 steps give about one tile a core, and 40.5 GLUPS.
pub fn deep_tiles(largest_side: usize) -> TileShape {
    const INNER_SIDE: usize = 24;
    const LEAST_DEPTH: usize = 4;
    const MOST_DEPTH: usize = 7;
    /// Workgroups are made of whole subgroups of the commonest size.
    const WHOLE: u32 = USUAL_LANES;

    let depth = (largest_side.saturating_sub(INNER_SIDE) / 2).clamp(LEAST_DEPTH, MOST_DEPTH);
    let side = INNER_SIDE + 2 * depth;
    let threads = (side * side).div_ceil(2) as u32;
    TileShape { depth, side, workgroup: threads.next_multiple_of(WHOLE) }
}

/// For the rows beside a process's halos. There are only `depth` of them, so a taller tile would be idle.
pub fn edge_tiles(depth: usize) -> TileShape {
    TileShape { depth, side: (3 * depth).max(MODEST_TILES.side), workgroup: WIDE_SHALLOW_TILES.workgroup }
}

// Strips.

/// The subgroup size of most GPUs, and one of the sizes of nearly all the others.
pub const USUAL_LANES: u32 = 32;
/// A shorter strip would be mostly halo.
pub const MIN_STRIP_ROWS: usize = 16;
/// A taller one has no halo left to save.
pub const MAX_STRIP_ROWS: usize = 512;

/// The depths to try for one kind of flow. Registers bound them, since `march` keeps every time level there.
#[derive(Clone, Copy)]
pub struct MarchDepths {
    best: usize,
    second: usize,
    third: usize,
}

/// 235 GLUPS at 4096², which is 5.9 times `site`.
const PLAIN_DEPTHS: MarchDepths = MarchDepths { best: 8, second: 6, third: 4 };
/// Walls need more registers: 148 GLUPS in a porous medium. And f16 is bound by arithmetic, of which a shallower pass
/// repeats less: 254 GLUPS.
const WALL_OR_HALF_DEPTHS: MarchDepths = MarchDepths { best: 6, second: 8, third: 4 };
/// Each number takes two registers: 73 GLUPS.
const DOUBLE_DEPTHS: MarchDepths = MarchDepths { best: 4, second: 3, third: 2 };
/// A curved wall keeps nearly two whole rows of each time level alive.
const CURVE_DEPTHS: MarchDepths = MarchDepths { best: 4, second: 3, third: 6 };
const DOUBLE_CURVE_DEPTHS: MarchDepths = MarchDepths { best: 2, second: 3, third: 4 };
/// A scalar's populations take half as many registers again: 125 GLUPS.
const SCALAR_DEPTHS: MarchDepths = MarchDepths { best: 7, second: 6, third: 4 };
const SCALAR_WALL_DEPTHS: MarchDepths = MarchDepths { best: 4, second: 3, third: 5 };
const SCALAR_CURVE_DEPTHS: MarchDepths = MarchDepths { best: 3, second: 2, third: 4 };

/// Subgroups of 4 lanes can take no more.
const SHALLOWEST_MARCH: usize = 2;

impl MarchDepths {
    /// For sites of `width` populations.
    pub fn through(content: Content, precision: Precision, width: usize) -> MarchDepths {
        let has_scalar = width >= SCALAR_PLANES.end;
        match (content, precision) {
            (_, Precision::F64) if has_scalar => DOUBLE_CURVE_DEPTHS,
            (Content::Curves | Content::OtherRules, _) if has_scalar => SCALAR_CURVE_DEPTHS,
            (Content::Walls, _) if has_scalar => SCALAR_WALL_DEPTHS,
            _ if has_scalar => SCALAR_DEPTHS,
            (Content::Curves | Content::OtherRules, Precision::F64) => DOUBLE_CURVE_DEPTHS,
            (_, Precision::F64) => DOUBLE_DEPTHS,
            (Content::Curves | Content::OtherRules, _) => CURVE_DEPTHS,
            (Content::Walls, _) | (_, Precision::F16) => WALL_OR_HALF_DEPTHS,
            (Content::Solid | Content::Fluid, Precision::F32) => PLAIN_DEPTHS,
        }
    }
}

/// With so many sites for each core, a grid is large: the strips of two rounds are still several times as tall as their
/// halos, and wider strips leave little more to the blocks.
const LARGE_SITES_A_CORE: usize = 60_000;

#[derive(Clone, Copy)]
pub struct MarchGuess {
    pub depth: usize,
    /// The strips that a core runs at once, and the least rounds of those.
    pub strips_a_core: usize,
    pub rounds: usize,
    /// The subgroup size to cut them for.
    pub lanes: u32,
    pub workgroup: u32,
}

/// The likeliest guess, and then its variations. The adapter's subgroups have from `fewest` to `most` lanes.
pub fn march_guesses(
    depths: MarchDepths,
    survey: &GridSurvey,
    cores: usize,
    [fewest, most]: [u32; 2],
) -> [MarchGuess; 9] {
    /// At the best depth, each takes all the registers that a thread can have.
    const STRIPS_A_CORE: usize = 8;

    let is_large = survey.sites() >= LARGE_SITES_A_CORE * cores;
    // Tall strips recompute fewer rows, but with one round the slowest strip is the whole pass.
    let rounds = if is_large && !survey.is_plain() { 2 } else { 1 };
    let lanes = USUAL_LANES.clamp(fewest, most);
    // Two strips side by side share their halos in the cache, which gains 3% on a large grid. A workgroup must hold whole
    // subgroups, whichever size the compiler picks.
    let workgroup = if is_large { most.max(2 * lanes) } else { most };
    let likeliest = MarchGuess { depth: depths.best, strips_a_core: STRIPS_A_CORE, rounds, lanes, workgroup };
    // Other cards have more or fewer registers.
    let second_depth = MarchGuess { depth: depths.second, ..likeliest };
    // The compiler may pick either end of the adapter's range.
    let widest_subgroups = MarchGuess { lanes: most, ..likeliest };
    let narrowest_subgroups = MarchGuess { lanes: fewest, ..likeliest };
    // A card that runs fewer strips at once gains from taller ones.
    let taller = MarchGuess { strips_a_core: STRIPS_A_CORE / 2, ..likeliest };
    // With more rounds, the last one matters less.
    let shorter = MarchGuess { rounds: 2 * rounds, ..likeliest };
    // A shallow pass needs fewer registers, so more strips run at once.
    let third_depth = MarchGuess { depth: depths.third, rounds: 2 * rounds, ..likeliest };
    let shallowest = MarchGuess { depth: SHALLOWEST_MARCH, rounds: 4 * rounds, ..likeliest };
    // How much that sharing gains depends on the cache.
    let wider = MarchGuess { workgroup: 2 * workgroup, ..likeliest };
    [likeliest, second_depth, widest_subgroups, taller, shorter, third_depth, wider, narrowest_subgroups, shallowest]
}
