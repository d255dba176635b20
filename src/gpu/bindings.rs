//! The buffers that every kernel of a solver is given, numbered as in `shaders/slab.wgsl`.

use strum::VariantArray;

use super::device::Device;

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Binding {
    Models,
    Source,
    Destination,
    Flags,
    Links,
    /// One block of it, which each dispatch picks by an offset.
    Schedule,
    ForcePlanes,
    Work,
    /// The buffer of the links again, for the records that lie between them.
    Records,
    Couplings,
}

/// A slab's bind group for each phase of the buffers' rotation.
pub type SlabBindings = Vec<wgpu::BindGroup>;

/// Those of a bind group that differ from kernel to kernel.
pub struct SlabBuffers {
    pub source: wgpu::Buffer,
    pub destination: wgpu::Buffer,
    pub flags: wgpu::Buffer,
    pub work: wgpu::Buffer,
}

/// Those that a kernel of the moving bodies binds, in both of its groups. WebGPU promises only eight.
pub const MOTION_STORAGE_BUFFERS: u32 = 10;
/// Of the shaders' `Stage`, padded as a uniform is.
pub const STAGE_BYTES: u64 = 16;

/// What a kernel writes to.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// The buffer that holds the slab after the pass.
    NextState,
    /// One that is free between passes.
    Spare,
    Buffer(&'a wgpu::Buffer),
}

impl Binding {
    fn layout_entry(self) -> wgpu::BindGroupLayoutEntry {
        let ty = match self {
            Binding::Models | Binding::Couplings => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: self != Binding::Destination },
        };
        wgpu::BindGroupLayoutEntry {
            binding: self as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: self == Binding::Schedule, min_binding_size: None },
            count: None,
        }
    }
}

pub fn bind_group_layout(device: &Device) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = Binding::VARIANTS.iter().map(|binding| binding.layout_entry()).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some("slab bindings"), entries: &entries };
    device.handle.create_bind_group_layout(&descriptor)
}

/// The second group of the moving bodies' kernels, numbered as in `shaders/motion/bodies.wgsl`.
pub fn motion_group_layout(device: &Device) -> wgpu::BindGroupLayout {
    let written = wgpu::BufferBindingType::Storage { read_only: false };
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: ty != written, min_binding_size: None },
        count: None,
    };
    let entries = Vec::from_iter((0..).zip([written, written, wgpu::BufferBindingType::Uniform]).map(entry));
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some("bindings of moving bodies"), entries: &entries };
    device.handle.create_bind_group_layout(&descriptor)
}

pub fn pipeline_layout(device: &Device, groups: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
    device.handle.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("slab kernels"),
        bind_group_layouts: groups,
        ..Default::default()
    })
}
