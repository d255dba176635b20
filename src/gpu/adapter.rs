//! Finds the adapters and says what each can do.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::solver::Precision;

const INSTALL_ADVICE: &str = "install your GPU's Vulkan driver and the Vulkan loader (Debian and Ubuntu: libvulkan1 \
    and mesa-vulkan-drivers, or NVIDIA's driver; Fedora: vulkan-loader and mesa-vulkan-drivers; Windows: the \
    vendor's graphics driver), or use --backend cpu";

/// Beyond this, the kernels' 32-bit indices could overflow.
const MAX_BINDING_BYTES: u64 = 1 << 31;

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
            let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
            options.flags = wgpu::InstanceFlags::empty();
            let instance = wgpu::Instance::new(options.with_env());
            let found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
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
        let capabilities = Capabilities {
            index,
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

    fn best() -> Option<&'static Adapter> {
        const ORDER: [&str; 5] = ["discrete", "integrated", "virtual", "other", "software"];
        Adapter::all().iter().min_by_key(|adapter| ORDER.iter().position(|kind| *kind == adapter.capabilities.kind))
    }

    /// One of the adapters that are as good as this one, so that processes with different `turn`s take different ones.
    pub fn peer(&'static self, turn: usize) -> &'static Adapter {
        let is_like = |other: &&Adapter| {
            (other.capabilities.kind, &other.capabilities.api) == (self.capabilities.kind, &self.capabilities.api)
        };
        Adapter::all().iter().filter(is_like).cycle().nth(turn).unwrap_or(self)
    }

    /// The adapter that `auto` picks, which is never a software one.
    pub fn automatic() -> Option<&'static Adapter> {
        Adapter::best().filter(|adapter| !adapter.capabilities.is_software())
    }

    /// The adapter that an index or a part of a name selects, or the best of all.
    pub fn select(wanted: Option<&str>) -> Result<&'static Adapter> {
        let best = Adapter::best().ok_or_else(|| Error::machine("no GPU adapter was found").help(INSTALL_ADVICE))?;
        let Some(wanted) = wanted.map(|text| text.trim().to_lowercase()) else { return Ok(best) };
        let all = Adapter::all();
        let by_index = wanted.parse::<usize>().ok().and_then(|index| all.get(index));
        // One digit is an index: it would be part of too many names.
        let named = |adapter: &&Adapter| wanted.len() > 1 && adapter.capabilities.name.to_lowercase().contains(&wanted);
        by_index.or_else(|| all.iter().find(named)).ok_or_else(|| {
            let list: Vec<String> =
                all.iter().map(|a| format!("{} ({})", a.capabilities.index, a.capabilities.name)).collect();
            Error::at("solver.device", format!("no adapter matches `{wanted}`"))
                .help(format!("give an index or a part of a name: {}", list.join(", ")))
        })
    }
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
