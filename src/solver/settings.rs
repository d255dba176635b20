//! How a problem is to be computed. None of it changes the physics.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::storage::Arithmetic;

/// The most time steps in one pass over memory.
pub const MAX_DEPTH: usize = 12;
/// To save memory, a grid is cut into this many slabs, which share one spare. More would save little, and be slower.
pub const LOW_MEMORY_SLABS: usize = 8;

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
    /// Structure of arrays: a plane for each population.
    Soa,
    /// Array of structures: the populations of a site lie together.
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
    /// Overlapping blocks in registers.
    Block,
    /// `Site` for an array of structures, with its stores sorted in workgroup memory.
    Staged,
}

impl Kernel {
    pub fn takes_one_step(self) -> bool {
        matches!(self, Kernel::Site | Kernel::Staged)
    }
}

/// How many copies of the state a solver keeps, where that is not left to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Memory {
    /// One, and a spare slab.
    Low,
}

impl Layout {
    /// For `sites` sites that have `width` populations each.
    #[inline]
    pub fn strides(self, sites: usize, width: usize) -> Strides {
        match self {
            Layout::Soa => Strides { site: 1, population: sites },
            Layout::Aos => Strides { site: width, population: 1 },
        }
    }
}

/// How far apart, in stored numbers, two neighbouring sites and two populations of one site are.
#[derive(Clone, Copy, Debug)]
pub struct Strides {
    pub site: usize,
    pub population: usize,
}

impl Strides {
    /// The place of population `i` of `site`.
    #[inline]
    pub fn index(self, site: usize, i: usize) -> usize {
        site * self.site + i * self.population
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
        match self.arithmetic() {
            Arithmetic::Single => size_of::<f32>(),
            Arithmetic::Double => size_of::<f64>(),
        }
    }

    pub fn arithmetic(self) -> Arithmetic {
        match self {
            Precision::F16 | Precision::F32 => Arithmetic::Single,
            Precision::F64 => Arithmetic::Double,
        }
    }
}

/// What a case asks of its solver. `None` means `auto`.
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
    pub memory: Option<Memory>,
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
            memory: None,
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
    /// The sites that a pass loads and computes with its halos, for each that it stores.
    pub redundancy: f64,
    pub workgroup_size: Option<u32>,
    pub threads: Option<usize>,
    pub ranks: usize,
    pub slabs: usize,
    /// What the solver allocated on its device.
    pub memory_bytes: u64,
    pub tuning_seconds: f64,
}
