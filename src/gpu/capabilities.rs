//! What an adapter can do.

use serde::Serialize;
use strum::Display;

use crate::solver::{Precision, Settings};

/// From the one that is likeliest to be fast to the one that is least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AdapterKind {
    Discrete,
    Integrated,
    Virtual,
    Other,
    Software,
}

impl AdapterKind {
    /// A middling number. Work that is cut for too many or too few cores takes a round that is partly empty.
    pub(super) fn usual_cores(self) -> usize {
        match self {
            AdapterKind::Discrete => 48,
            AdapterKind::Integrated | AdapterKind::Virtual | AdapterKind::Other => 16,
            AdapterKind::Software => 1,
        }
    }
}

/// What CUDA knows one of NVIDIA's cards by.
#[derive(Clone, Debug, Default)]
pub struct CudaIdentity {
    /// Empty where the driver does not tell.
    pub pci_address: String,
    /// In lower-case hexadecimal, without dashes.
    pub uuid: Option<String>,
}

/// An adapter's limits and features, as far as they matter here.
#[derive(Clone, Debug, Serialize)]
pub struct Capabilities {
    pub index: usize,
    pub name: String,
    pub kind: AdapterKind,
    pub api: String,
    pub driver: String,
    /// Where the driver tells.
    pub memory_bytes: Option<u64>,
    /// Its multiprocessors or compute units. It is a guess where the driver does not tell.
    #[serde(skip)]
    pub(super) cores: usize,
    pub max_binding_bytes: u64,
    pub max_workgroup_size: u32,
    pub workgroup_memory_bytes: u32,
    /// The smallest and the largest, if it has subgroups.
    pub subgroup_sizes: Option<[u32; 2]>,
    pub f16: bool,
    pub f64: bool,
    /// Only NVIDIA's cards have one.
    #[serde(skip)]
    pub(super) cuda: Option<CudaIdentity>,
}

impl Capabilities {
    pub fn is_software(&self) -> bool {
        self.kind == AdapterKind::Software
    }

    pub(super) fn uses(&self, api: wgpu::Backend) -> bool {
        self.api == format!("{api:?}")
    }

    /// Vulkan and Direct3D lose the device when work fails. wgpu never asks Metal how a submission ended.
    pub(super) fn hides_failures(&self) -> bool {
        self.uses(wgpu::Backend::Metal)
    }

    /// A range that starts at WebGPU's own minimum tells nothing. wgpu gives 4 to 64 for every GPU under Metal.
    pub(super) fn tells_subgroup_size(&self) -> bool {
        self.subgroup_sizes.is_none_or(|[fewest, most]| fewest == most || fewest > wgpu::MINIMUM_SUBGROUP_MIN_SIZE)
    }

    /// The largest binding that both the adapter and the case allow.
    pub(super) fn binding_limit(&self, settings: &Settings) -> u64 {
        settings.max_binding_bytes.unwrap_or(u64::MAX).min(self.max_binding_bytes)
    }

    pub fn supports(&self, precision: Precision) -> bool {
        match precision {
            Precision::F16 => self.f16,
            Precision::F32 => true,
            Precision::F64 => self.f64,
        }
    }
}

#[cfg(test)]
impl Capabilities {
    /// The least that WebGPU promises, and f64.
    pub fn modest() -> Capabilities {
        Capabilities {
            index: 0,
            name: "a modest GPU".into(),
            kind: AdapterKind::Integrated,
            api: String::new(),
            driver: String::new(),
            memory_bytes: None,
            cores: 16,
            max_binding_bytes: 1 << 27,
            max_workgroup_size: 256,
            workgroup_memory_bytes: 16384,
            subgroup_sizes: None,
            f16: false,
            f64: true,
            cuda: None,
        }
    }
}
