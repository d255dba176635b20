//! The kernels of the moving bodies, and what they are told.

use strum::VariantArray;

use crate::grid::wrap;
use crate::motion::{MOST_COUPLING_STEPS, SUM_COUNT};
use crate::problem::Problem;

/// In sites. A workgroup has a thread for each of a tile's.
pub const TILE_SIDE: usize = 8;
/// The copies of the sums that the bodies have between them, unless there are more bodies than that.
const ALL_SUM_LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum MotionKernel {
    PlaceBodies,
    ListTiles,
    NearBodies,
    CoupleBodies,
    Cover,
}

#[derive(Clone, Copy, Debug)]
pub struct MotionSizes {
    pub bodies: usize,
    pub pieces: usize,
    pub coupling_steps: usize,
    pub smoothing_steps: usize,
    pub has_free_body: bool,
    /// Of the whole domain, and the one of those that is the problem's first.
    pub domain_rows: usize,
    pub first_row: usize,
    pub periodic: [bool; 2],
    /// The problem's own, which has halos if it is a window.
    pub halo: usize,
    pub owned_rows: usize,
}

impl MotionKernel {
    pub fn workgroup(self) -> u32 {
        match self {
            MotionKernel::CoupleBodies => 128,
            _ => (TILE_SIDE * TILE_SIDE) as u32,
        }
    }

    /// `streaming` has the files of the fixed boundaries.
    pub fn files(self, streaming: &str) -> Vec<&str> {
        let mut files =
            vec![wgsl!("motion/bodies"), wgsl!("motion/pieces"), wgsl!("motion/sums"), wgsl!("motion/tiles")];
        files.extend(match self {
            MotionKernel::PlaceBodies => vec![wgsl!("kernels/place_bodies")],
            MotionKernel::ListTiles => vec![wgsl!("kernels/list_tiles")],
            MotionKernel::NearBodies => {
                vec![
                    wgsl!("global"),
                    streaming,
                    wgsl!("motion/sight"),
                    wgsl!("motion/wall"),
                    wgsl!("kernels/near_bodies"),
                ]
            }
            MotionKernel::CoupleBodies => {
                vec![wgsl!("motion/dynamics"), wgsl!("motion/contact"), wgsl!("kernels/couple_bodies")]
            }
            MotionKernel::Cover => vec![wgsl!("kernels/cover")],
        });
        files
    }
}

impl MotionSizes {
    /// `None` if no body moves.
    pub fn of(problem: &Problem) -> Option<MotionSizes> {
        let motion = problem.motion.as_ref()?;
        Some(MotionSizes {
            bodies: motion.bodies.len(),
            pieces: motion.piece_count(),
            coupling_steps: motion.coupling_steps as usize,
            smoothing_steps: motion.smoothing_steps as usize,
            has_free_body: motion.has_free_body(),
            domain_rows: motion.grid.ny,
            first_row: problem.domain_row(0),
            periodic: motion.grid.periodic,
            halo: problem.halo,
            owned_rows: problem.owned_rows().len(),
        })
    }

    /// The copies of each body's sums.
    pub fn sum_lanes(self) -> usize {
        (ALL_SUM_LANES / self.bodies).max(1)
    }

    /// By their names in the shaders, for slabs with this halo.
    pub fn sizes(self, slab_halo: usize) -> [(&'static str, usize); 12] {
        [
            ("BODIES", self.bodies),
            ("PIECES", self.pieces),
            ("COUPLING_STEPS", self.coupling_steps),
            ("MOST_COUPLING_STEPS", MOST_COUPLING_STEPS as usize),
            ("SMOOTHING_STEPS", self.smoothing_steps),
            ("SUMS", SUM_COUNT),
            ("SUM_LANES", self.sum_lanes()),
            ("TILE_SIDE", TILE_SIDE),
            ("DOMAIN_ROWS", self.domain_rows),
            // That of the first slab's first row, which is in its halo.
            ("FIRST_DOMAIN_ROW", wrap(self.first_row as i64 - slab_halo as i64, self.domain_rows)),
            ("FIRST_OWNED_ROW", self.halo),
            ("OWNED_ROWS", self.owned_rows),
        ]
    }

    pub fn switches(self, slab_halo: usize) -> [(&'static str, bool); 4] {
        [
            ("FREE_BODIES", self.has_free_body),
            ("PERIODIC_IN_X", self.periodic[0]),
            ("PERIODIC_IN_Y", self.periodic[1]),
            ("ROWS_WRAP", self.halo + slab_halo > 0),
        ]
    }
}
