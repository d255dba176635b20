//! One way to run a pass: a kernel, and the shape of its work.

use crate::gpu::shader::TileShape;
use crate::solver::Kernel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Site {
        workgroup: u32,
    },
    Tile(TileShape),
    /// Strips, and tiles for the places that strips cannot serve. The tiles' depth is that of both.
    March {
        strips: StripShape,
        tiles: TileShape,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StripShape {
    pub workgroup: u32,
    /// The subgroup size that the strips are cut for.
    pub lanes: u32,
    /// The most that one strip has.
    pub rows: usize,
    /// Whether the strips pass through bounce-back walls, or leave those to the tiles.
    pub walls: bool,
}

impl Choice {
    pub fn kernel(self) -> Kernel {
        match self {
            Choice::Site { .. } => Kernel::Site,
            Choice::Tile(_) => Kernel::Tile,
            Choice::March { .. } => Kernel::March,
        }
    }

    /// The most steps in a pass.
    pub fn depth(self) -> usize {
        match self {
            Choice::Site { .. } => 1,
            Choice::Tile(tiles) | Choice::March { tiles, .. } => tiles.depth,
        }
    }

    pub fn workgroup(self) -> u32 {
        match self {
            Choice::Site { workgroup } => workgroup,
            Choice::Tile(tiles) => tiles.workgroup,
            Choice::March { strips, .. } => strips.workgroup,
        }
    }
}

/// The sites that a subgroup of `lanes` produces in each row. A lane holds two, and each step spoils one at either end.
pub fn strip_width(lanes: u32, depth: usize) -> usize {
    let halo_lanes = depth.div_ceil(2);
    2 * (lanes as usize).saturating_sub(2 * halo_lanes)
}
