//! Finds the adapters and says what each can do.

use serde::Serialize;

use super::allotment::{Allotment, CudaIdentity};
use crate::error::{Error, Result};
use crate::solver::Precision;
use crate::warning::Warning;

const INSTALL_ADVICE: &str = "install your GPU's Vulkan driver and the Vulkan loader (Debian and Ubuntu: libvulkan1 \
    and mesa-vulkan-drivers, or NVIDIA's driver; Fedora: vulkan-loader and mesa-vulkan-drivers; Windows: the \
    vendor's graphics driver), or use --backend cpu";

/// Beyond this, the kernels' 32-bit indices could overflow.
const MAX_BINDING_BYTES: u64 = 1 << 31;

/// Its PCI vendor number.
const NVIDIA: u32 = 0x10de;

/// An adapter's limits and features, as far as they matter here.
#[derive(Clone, Debug, Serialize)]
pub struct Capabilities {
    pub index: usize,
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    pub api: String,
    pub driver: String,
    /// Where the driver tells.
    pub memory_bytes: Option<u64>,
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

#[derive(Clone)]
pub struct Adapter {
    pub(super) handle: wgpu::Adapter,
    pub capabilities: Capabilities,
}

impl Capabilities {
    pub fn is_software(&self) -> bool {
        self.kind == "software"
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

    pub fn supports(&self, precision: Precision) -> bool {
        match precision {
            Precision::F16 => self.f16,
            Precision::F32 => true,
            Precision::F64 => self.f64,
        }
    }
}

impl Adapter {
    pub fn all() -> &'static [Adapter] {
        static ALL: std::sync::OnceLock<Vec<Adapter>> = std::sync::OnceLock::new();
        ALL.get_or_init(|| {
            // `Auto` takes DXC, which has subgroups and f16, if dxcompiler.dll loads, and else FXC, which comes with
            // Windows. But a DXC that loads and is too old to start hides every Direct3D adapter.
            let mut found = enumerate(wgpu::Dx12Compiler::Auto);
            if cfg!(windows) && found.is_empty() {
                found = enumerate(wgpu::Dx12Compiler::Fxc);
            }
            found.into_iter().enumerate().map(|(index, handle)| Adapter::new(index, handle)).collect()
        })
    }

    fn new(index: usize, handle: wgpu::Adapter) -> Adapter {
        let (info, limits, features) = (handle.get_info(), handle.limits(), handle.features());
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        };
        let has_subgroups = features.contains(wgpu::Features::SUBGROUP);
        let cuda = (info.vendor == NVIDIA)
            .then(|| CudaIdentity { pci_address: info.device_pci_bus_id.clone(), uuid: uuid(&handle) });
        let capabilities = Capabilities {
            index,
            cuda,
            name: info.name,
            kind,
            api: format!("{:?}", info.backend),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            memory_bytes: if kind == "discrete" { video_memory(&handle) } else { None },
            max_binding_bytes: limits
                .max_storage_buffer_binding_size
                .min(limits.max_buffer_size)
                .min(MAX_BINDING_BYTES),
            max_workgroup_size: limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x),
            workgroup_memory_bytes: limits.max_compute_workgroup_storage_size,
            subgroup_sizes: has_subgroups.then_some([info.subgroup_min_size, info.subgroup_max_size]),
            f16: features.contains(wgpu::Features::SHADER_F16),
            f64: features.contains(wgpu::Features::SHADER_F64),
        };
        Adapter { handle, capabilities }
    }

    fn all_capabilities() -> Vec<&'static Capabilities> {
        Adapter::all().iter().map(|adapter| &adapter.capabilities).collect()
    }

    /// Whether `CUDA_VISIBLE_DEVICES` leaves it to this process.
    pub fn is_allotted(&self) -> bool {
        Allotment::of_process().is_none_or(|own| own.allows(&self.capabilities, &Adapter::all_capabilities()))
    }

    /// For a run on `used`, or on the CPU for want of a GPU, if that may not be what `CUDA_VISIBLE_DEVICES` means.
    pub fn allotment_warning(used: Option<&Adapter>) -> Option<Warning> {
        Allotment::of_process()?.warning(used.map(|adapter| &adapter.capabilities), &Adapter::all_capabilities())
    }

    fn allotted() -> impl Iterator<Item = &'static Adapter> + Clone {
        Adapter::all().iter().filter(|adapter| adapter.is_allotted())
    }

    fn best() -> Option<&'static Adapter> {
        const ORDER: [&str; 5] = ["discrete", "integrated", "virtual", "other", "software"];
        Adapter::allotted().min_by_key(|adapter| ORDER.iter().position(|kind| *kind == adapter.capabilities.kind))
    }

    /// One of the adapters that are as good as this one, so that processes with different `turn`s take different ones.
    pub fn peer(&'static self, turn: usize) -> &'static Adapter {
        let is_like = |other: &&Adapter| {
            (other.capabilities.kind, &other.capabilities.api) == (self.capabilities.kind, &self.capabilities.api)
        };
        Adapter::allotted().filter(is_like).cycle().nth(turn).unwrap_or(self)
    }

    /// The adapter that `auto` picks, which is never a software one.
    pub fn automatic() -> Option<&'static Adapter> {
        Adapter::best().filter(|adapter| !adapter.capabilities.is_software())
    }

    /// The adapter that an index or a part of a name selects, or the best of all.
    pub fn select(wanted: Option<&str>) -> Result<&'static Adapter> {
        let all = Adapter::all();
        if all.is_empty() {
            return Err(Error::machine("no GPU adapter was found").help(INSTALL_ADVICE));
        }
        let Some(wanted) = wanted.map(|text| text.trim().to_lowercase()) else {
            return Adapter::best().ok_or_else(|| {
                Error::machine("CUDA_VISIBLE_DEVICES names none of the GPUs")
                    .help("name one in it, or use --backend cpu")
            });
        };
        let by_index = wanted.parse::<usize>().ok().and_then(|index| all.get(index));
        // One digit is an index: it would be part of too many names.
        let named = |adapter: &&Adapter| wanted.len() > 1 && adapter.capabilities.name.to_lowercase().contains(&wanted);
        by_index.or_else(|| Adapter::allotted().chain(all).find(named)).ok_or_else(|| {
            let list: Vec<String> =
                all.iter().map(|a| format!("{} ({})", a.capabilities.index, a.capabilities.name)).collect();
            Error::at("solver.device", format!("no adapter matches `{wanted}`"))
                .help(format!("give an index or a part of a name: {}", list.join(", ")))
        })
    }
}

/// wgpu's own variables, such as `WGPU_BACKEND` and `WGPU_DX12_COMPILER`, have the last word.
fn enumerate(dx12_compiler: wgpu::Dx12Compiler) -> Vec<wgpu::Adapter> {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    options.flags = wgpu::InstanceFlags::empty();
    options.backend_options.dx12.shader_compiler = dx12_compiler;
    let instance = wgpu::Instance::new(options.with_env());
    pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
}

/// The card's UUID in hexadecimal, which is the same in Vulkan and in CUDA. wgpu has no query for it.
#[cfg(not(target_vendor = "apple"))]
fn uuid(adapter: &wgpu::Adapter) -> Option<String> {
    use ash::vk;

    let mut identity = vk::PhysicalDeviceIDProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut identity);
    // SAFETY: the handles stay alive through `adapter`, and the query, which Vulkan 1.1 has, only reads.
    unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let instance = vulkan.shared_instance();
        if instance.instance_api_version() < vk::API_VERSION_1_1 {
            return None;
        }
        instance.raw_instance().get_physical_device_properties2(vulkan.raw_physical_device(), &mut properties);
    }
    Some(format!("{:032x}", u128::from_be_bytes(identity.device_uuid)))
}

#[cfg(target_vendor = "apple")]
fn uuid(_adapter: &wgpu::Adapter) -> Option<String> {
    None
}

/// The largest heap on the card. wgpu has no portable query for it.
#[cfg(not(target_vendor = "apple"))]
fn video_memory(adapter: &wgpu::Adapter) -> Option<u64> {
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: the handles stay alive through `adapter`, and the query only reads their properties.
    let properties = unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        vulkan.shared_instance().raw_instance().get_physical_device_memory_properties(vulkan.raw_physical_device())
    };
    let heaps = properties.memory_heaps_as_slice().iter();
    heaps.filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0).map(|heap| heap.size).max()
}

#[cfg(target_vendor = "apple")]
fn video_memory(_adapter: &wgpu::Adapter) -> Option<u64> {
    None
}

#[cfg(test)]
impl Capabilities {
    /// The least that WebGPU promises, and f64.
    pub fn modest() -> Capabilities {
        Capabilities {
            index: 0,
            name: "a modest GPU".into(),
            kind: "integrated",
            api: String::new(),
            driver: String::new(),
            memory_bytes: None,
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
