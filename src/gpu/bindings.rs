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

pub fn pipeline_layout(device: &Device, bindings: &wgpu::BindGroupLayout) -> wgpu::PipelineLayout {
    device.handle.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("slab kernels"),
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    })
}
