//! How a problem is to be computed. None of it changes the physics.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::lattice::{Populations, Q};
use crate::storage::{Real, Stored};

/// The most time steps in one pass over memory.
pub const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Backend {
    Gpu,
    Cpu,
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Layout {
    Soa,
    Aos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Precision {
    F32,
    F64,
    F16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kernel {
    /// One thread a site, one step a pass.
    Site,
    /// Strips that subgroups march along, with every time level in registers.
    March,
    /// Overlapping tiles in workgroup memory.
    Tile,
}

impl Layout {
    /// The place of population `i` of `site`, among the populations of `count` sites.
    #[inline]
    pub fn index(self, count: usize, site: usize, i: usize) -> usize {
        match self {
            Layout::Soa => i * count + site,
            Layout::Aos => site * Q + i,
        }
    }

    /// Stores `sites` as the first of those that `stored` has room for.
    pub fn pack<T: Stored>(self, sites: &[Populations], stored: &mut [T]) {
        let count = stored.len() / Q;
        for i in 0..Q {
            for (site, f) in sites.iter().enumerate() {
                stored[self.index(count, site, i)] = T::pack(Real::of(f[i]));
            }
        }
    }
}

impl Precision {
    /// The size of a stored population.
    pub fn bytes(self) -> usize {
        match self {
            Precision::F16 => 2,
            Precision::F32 => 4,
            Precision::F64 => 8,
        }
    }

    /// The size of a number in arithmetic.
    pub fn real_bytes(self) -> usize {
        self.bytes().max(4)
    }
}

/// `None` means `auto`.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub backend: Option<Backend>,
    pub device: Option<String>,
    pub layout: Layout,
    pub precision: Precision,
    pub kernel: Option<Kernel>,
    pub steps_per_pass: Option<usize>,
    pub workgroup_size: Option<u32>,
    pub threads: Option<usize>,
    pub max_binding_bytes: Option<u64>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            backend: None,
            device: None,
            layout: Layout::Soa,
            precision: Precision::F32,
            kernel: None,
            steps_per_pass: None,
            workgroup_size: None,
            threads: None,
            max_binding_bytes: None,
        }
    }
}

/// What a solver really uses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub backend: Backend,
    pub device: String,
    pub layout: Layout,
    pub precision: Precision,
    /// A GPU kernel's name, or the CPU's vector instructions.
    pub kernel: String,
    pub steps_per_pass: usize,
    pub workgroup_size: Option<u32>,
    pub threads: Option<usize>,
    pub ranks: usize,
    pub slabs: usize,
    /// What the solver allocated on its device.
    pub memory_bytes: u64,
    pub tuning_seconds: f64,
}
