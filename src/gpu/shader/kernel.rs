//! What tells the kernels of one solver apart.

/// The workgroup size of the monitor and sample kernels.
pub const HELPER_WORKGROUP: u32 = 128;

/// One compiled kernel. Its `Debug` form is its label on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KernelSpec {
    Site { workgroup: u32 },
    Tile(TileShape),
    March(MarchSpec),
    Monitor,
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileShape {
    /// The most steps in a pass.
    pub depth: usize,
    /// In sites, with the halo.
    pub side: usize,
    pub workgroup: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MarchSpec {
    pub workgroup: u32,
    pub depth: usize,
    /// Whether it bounces back at walls, or takes only plain fluid.
    pub walls: bool,
    /// Whether it takes passes of fewer steps than its depth.
    pub partial: bool,
    /// Whether it can be asked about its subgroups: see `gpu/subgroups.rs`.
    pub answers: bool,
}

impl KernelSpec {
    pub fn workgroup(self) -> u32 {
        match self {
            KernelSpec::Site { workgroup } => workgroup,
            KernelSpec::Tile(tile) => tile.workgroup,
            KernelSpec::March(march) => march.workgroup,
            KernelSpec::Monitor | KernelSpec::Sample => HELPER_WORKGROUP,
        }
    }
}

impl TileShape {
    /// The side of the square that a tile produces.
    pub fn inner_side(self) -> usize {
        self.side - 2 * self.depth
    }
}
