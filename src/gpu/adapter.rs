//! Finds the adapters, and picks one.

use std::sync::OnceLock;

use super::allotment::Allotment;
use super::capabilities::{AdapterKind, Capabilities, CudaIdentity};
use super::vulkan::{cores, uuid, video_memory};
use crate::error::{Error, Result};
use crate::machine::Origin;
use crate::warning::Warning;

const INSTALL_ADVICE: &str = "install your GPU's Vulkan driver and the Vulkan loader (Debian and Ubuntu: libvulkan1 \
    and mesa-vulkan-drivers, or NVIDIA's driver; Fedora: vulkan-loader and mesa-vulkan-drivers; Windows: the \
    vendor's graphics driver), or use --backend cpu";

/// Beyond this, the kernels' 32-bit indices could overflow.
const MAX_BINDING_BYTES: u64 = 1 << 31;

/// Its PCI vendor number.
const NVIDIA: u32 = 0x10de;

#[derive(Clone)]
pub struct Adapter {
    pub(super) handle: wgpu::Adapter,
    pub capabilities: Capabilities,
    /// A driver does not survive a fork.
    pub origin: Origin,
}

impl Adapter {
    pub fn all() -> &'static [Adapter] {
        static ALL: OnceLock<Vec<Adapter>> = OnceLock::new();
        ALL.get_or_init(|| {
            // `Auto` takes DXC, which has subgroups and f16, if dxcompiler.dll loads, and else FXC, which comes with
            // Windows. But a DXC that loads and is too old to start hides every Direct3D adapter.
            let mut found = enumerate(wgpu::Dx12Compiler::Auto);
            if cfg!(windows) && found.is_empty() {
                found = enumerate(wgpu::Dx12Compiler::Fxc);
            }
            let described = |(index, handle)| Adapter {
                capabilities: capabilities_of(index, &handle),
                handle,
                origin: Origin::here(),
            };
            found.into_iter().enumerate().map(described).collect()
        })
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
        Adapter::allotted().min_by_key(|adapter| adapter.capabilities.kind)
    }

    /// One of the adapters that are as good as this one, so that processes with different `turn`s take different ones.
    pub fn peer(&'static self, turn: usize) -> &'static Adapter {
        let own = &self.capabilities;
        let is_like = |other: &&Adapter| other.capabilities.kind == own.kind && other.capabilities.api == own.api;
        Adapter::allotted().filter(is_like).cycle().nth(turn).unwrap_or(self)
    }

    /// The adapter that `auto` picks, which is never a software one.
    pub fn automatic() -> Option<&'static Adapter> {
        Adapter::best().filter(|adapter| !adapter.capabilities.is_software())
    }

    /// The adapter that an index or a part of a name selects, or the best of all.
    pub fn select(wanted: Option<&str>) -> Result<&'static Adapter> {
        if Adapter::all().is_empty() {
            return Err(Error::machine("no GPU adapter was found").help(INSTALL_ADVICE));
        }
        match wanted {
            Some(text) => Adapter::matching(&text.trim().to_lowercase()),
            None => Adapter::best().ok_or_else(|| {
                Error::machine("CUDA_VISIBLE_DEVICES names none of the GPUs")
                    .help("name one in it, or use --backend cpu")
            }),
        }
    }

    /// `wanted` is in lower case. Of several whose names contain it, one that is allotted to this process comes first.
    fn matching(wanted: &str) -> Result<&'static Adapter> {
        let all = Adapter::all();
        if let Some(adapter) = wanted.parse::<usize>().ok().and_then(|index| all.get(index)) {
            return Ok(adapter);
        }
        // One digit is an index: it would be part of too many names.
        let is_named =
            |adapter: &&Adapter| wanted.len() > 1 && adapter.capabilities.name.to_lowercase().contains(wanted);
        if let Some(adapter) = Adapter::allotted().chain(all).find(is_named) {
            return Ok(adapter);
        }
        let listed = |adapter: &Adapter| format!("{} ({})", adapter.capabilities.index, adapter.capabilities.name);
        let list: Vec<String> = all.iter().map(listed).collect();
        Err(Error::at("solver.device", format!("no adapter matches `{wanted}`"))
            .help(format!("give an index or a part of a name: {}", list.join(", "))))
    }
}

fn capabilities_of(index: usize, handle: &wgpu::Adapter) -> Capabilities {
    let info = handle.get_info();
    let limits = handle.limits();
    let features = handle.features();
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu => AdapterKind::Virtual,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
        wgpu::DeviceType::Other => AdapterKind::Other,
    };
    let has_subgroups = features.contains(wgpu::Features::SUBGROUP);
    let cuda = (info.vendor == NVIDIA)
        .then(|| CudaIdentity { pci_address: info.device_pci_bus_id.clone(), uuid: uuid(handle) });
    Capabilities {
        index,
        cuda,
        name: info.name,
        kind,
        api: format!("{:?}", info.backend),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        memory_bytes: if kind == AdapterKind::Discrete { video_memory(handle) } else { None },
        cores: cores(handle).unwrap_or(kind.usual_cores()),
        max_binding_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(MAX_BINDING_BYTES),
        max_workgroup_size: limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x),
        workgroup_memory_bytes: limits.max_compute_workgroup_storage_size,
        subgroup_sizes: has_subgroups.then_some([info.subgroup_min_size, info.subgroup_max_size]),
        f16: features.contains(wgpu::Features::SHADER_F16),
        f64: features.contains(wgpu::Features::SHADER_F64),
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
