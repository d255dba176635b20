//! One way to run a pass: its kernels, and the shape of their work.

use crate::gpu::regions::Content;
use crate::gpu::shader::{BlockSpec, TileShape};
use crate::solver::Kernel;

/// Tiles can serve any site, so they take what the other kernels of a pass cannot. Their depth is that of all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Site {
        workgroup: u32,
    },
    Staged {
        workgroup: u32,
    },
    Tile(TileShape),
    Block {
        blocks: BlockSpec,
        tiles: TileShape,
    },
    /// Strips, and blocks for the places that strips cannot serve.
    March {
        strips: StripShape,
        blocks: Option<BlockSpec>,
        tiles: TileShape,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StripShape {
    pub workgroup: u32,
    /// The subgroup size that the strips are cut for.
    pub lanes: u32,
    /// The workgroups that a core is taken to run at once.
    pub a_core: usize,
    /// The least rounds of those that a slab is cut into, if it is large enough.
    pub rounds: usize,
    /// The most that they pass through. The rest is left to the blocks.
    pub takes: Content,
}

impl Choice {
    /// The one that does most of the work.
    pub fn kernel(self) -> Kernel {
        match self {
            Choice::Site { .. } => Kernel::Site,
            Choice::Staged { .. } => Kernel::Staged,
            Choice::Tile(_) => Kernel::Tile,
            Choice::Block { .. } => Kernel::Block,
            Choice::March { .. } => Kernel::March,
        }
    }

    pub fn tiles(self) -> Option<TileShape> {
        match self {
            Choice::Site { .. } | Choice::Staged { .. } => None,
            Choice::Tile(tiles) | Choice::Block { tiles, .. } | Choice::March { tiles, .. } => Some(tiles),
        }
    }

    pub fn blocks(self) -> Option<BlockSpec> {
        match self {
            Choice::Site { .. } | Choice::Staged { .. } | Choice::Tile(_) => None,
            Choice::Block { blocks, .. } => Some(blocks),
            Choice::March { blocks, .. } => blocks,
        }
    }

    /// The most steps in a pass.
    pub fn depth(self) -> usize {
        self.tiles().map_or(1, |tiles| tiles.depth)
    }

    pub fn workgroup(self) -> u32 {
        match self {
            Choice::Site { workgroup } | Choice::Staged { workgroup } => workgroup,
            Choice::Tile(tiles) => tiles.workgroup,
            Choice::Block { blocks, .. } => blocks.workgroup(),
            Choice::March { strips, .. } => strips.workgroup,
        }
    }
}

/// The sites that a subgroup of `lanes` produces in each row. A lane holds two, and each step spoils one at either end.
pub fn strip_width(lanes: u32, depth: usize) -> usize {
    let halo_lanes = depth.div_ceil(2);
    2 * (lanes as usize).saturating_sub(2 * halo_lanes)
}
