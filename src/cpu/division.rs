//! How a grid's work is divided: into bands of rows for the threads, and into passes of several steps.

use crate::grid::Grid;

/// Below this many sites, a thread's share of a pass is shorter than waking it.
const MIN_TASK_SITES: usize = 4096;
/// A thinner band allows only shallow passes, which spend their time on copies and on waiting.
const MIN_BAND_ROWS: usize = 32;
/// With this many tasks a thread, a last round that leaves some threads idle costs little.
const MANY_TASKS: usize = 8;
/// A band that is several times as tall as this is cut up, so that a thread which is held up delays less.
const TALL_BAND_ROWS: usize = 512;

/// The depth for the thinnest bands, and for a force that needs a plane for each step.
pub const SHALLOW_DEPTH: usize = 2;

struct DepthStep {
    depth: usize,
    /// The least rows of a band, and columns of the grid, for it.
    room: usize,
}

/// Deepest first. Deeper passes save memory traffic, but recompute more rows at the ends of each band:
/// with this much room, an eighth of the band at most.
const DEPTH_STEPS: [DepthStep; 5] = [
    DepthStep { depth: 12, room: 192 },
    DepthStep { depth: 8, room: 64 },
    DepthStep { depth: 6, room: 48 },
    DepthStep { depth: 4, room: 32 },
    DepthStep { depth: 3, room: 24 },
];

/// The rows of a task, such that the tasks share out evenly among the threads.
pub fn band_rows(grid: Grid, panels: usize, threads: usize) -> usize {
    let busy_threads = threads.min(grid.sites() / MIN_TASK_SITES).min(panels * grid.ny / MIN_BAND_ROWS).max(1);
    let shares_out = |bands: &usize| {
        let tasks = panels * bands;
        tasks.is_multiple_of(busy_threads) || tasks >= MANY_TASKS * busy_threads
    };
    let bands = (1..=busy_threads).find(shares_out).unwrap_or(busy_threads);
    let cuts = (grid.ny / bands / TALL_BAND_ROWS).max(1);
    grid.ny.div_ceil(bands * cuts)
}

/// The steps a pass that suit bands of `band_rows`.
pub fn suited_depth(grid: Grid, band_rows: usize) -> usize {
    let room = band_rows.min(grid.nx);
    DEPTH_STEPS.iter().find(|step| step.room <= room).map_or(SHALLOW_DEPTH, |step| step.depth)
}
