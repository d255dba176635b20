//! Queries that wgpu lacks, put to Vulkan itself. Apple's systems have no Vulkan.

/// The card's UUID in hexadecimal, which is the same in Vulkan and in CUDA.
#[cfg(not(target_vendor = "apple"))]
pub fn uuid(adapter: &wgpu::Adapter) -> Option<String> {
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
pub fn uuid(_adapter: &wgpu::Adapter) -> Option<String> {
    None
}

/// The largest heap on the card.
#[cfg(not(target_vendor = "apple"))]
pub fn video_memory(adapter: &wgpu::Adapter) -> Option<u64> {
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
pub fn video_memory(_adapter: &wgpu::Adapter) -> Option<u64> {
    None
}

/// The multiprocessors of NVIDIA's cards, and the compute units of AMD's.
#[cfg(not(target_vendor = "apple"))]
pub fn cores(adapter: &wgpu::Adapter) -> Option<usize> {
    use ash::vk;

    let mut nvidia = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
    let mut amd = vk::PhysicalDeviceShaderCoreProperties2AMD::default();
    // SAFETY: the handles stay alive through `adapter`, and the query only reads. It names no extension that the
    // adapter lacks, and both extensions need Vulkan 1.1, which has the query.
    unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let instance = vulkan.shared_instance();
        let has = |extension| vulkan.physical_device_capabilities().supports_extension(extension);
        let mut properties = vk::PhysicalDeviceProperties2::default();
        if instance.instance_api_version() < vk::API_VERSION_1_1 {
            return None;
        } else if has(ash::nv::shader_sm_builtins::NAME) {
            properties = properties.push_next(&mut nvidia);
        } else if has(ash::amd::shader_core_properties2::NAME) {
            properties = properties.push_next(&mut amd);
        }
        instance.raw_instance().get_physical_device_properties2(vulkan.raw_physical_device(), &mut properties);
    }
    let count = nvidia.shader_sm_count.max(amd.active_compute_unit_count) as usize;
    (count > 0).then_some(count)
}

#[cfg(target_vendor = "apple")]
pub fn cores(_adapter: &wgpu::Adapter) -> Option<usize> {
    None
}
