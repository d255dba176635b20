//! An open adapter, whose failures become errors instead of panics.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::adapter::{Adapter, Capabilities};
use crate::error::{Error, Result};
use crate::text::bytes;

pub struct Device {
    pub handle: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capabilities: Capabilities,
    /// The first thing that went wrong.
    failure: Arc<OnceLock<String>>,
}

/// A buffer that the host reads once the GPU has filled it.
pub struct Readback {
    pub buffer: wgpu::Buffer,
    mapped: Arc<OnceLock<bool>>,
}

pub fn gpu_failure(cause: impl std::fmt::Display) -> Error {
    Error::machine(format!("the GPU failed: {cause}"))
        .help("close other programs that use it and update its driver, or use --backend cpu")
}

impl Device {
    /// Opens each adapter once, because that takes longer than a small run.
    pub fn open(adapter: &Adapter) -> Result<Arc<Device>> {
        static OPEN: Mutex<Vec<Arc<Device>>> = Mutex::new(Vec::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|device| device.check().is_ok());
        if let Some(device) = open.iter().find(|device| device.capabilities.index == adapter.capabilities.index) {
            return Ok(Arc::clone(device));
        }
        let useful = wgpu::Features::SUBGROUP | wgpu::Features::SHADER_F16 | wgpu::Features::SHADER_F64;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.handle.features() & useful,
            required_limits: adapter.handle.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (handle, queue) = pollster::block_on(adapter.handle.request_device(&descriptor)).map_err(gpu_failure)?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        handle.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        handle.set_device_lost_callback(move |_, message| _ = on_loss.set(format!("the device was lost ({message})")));
        let device = Arc::new(Device { handle, queue, capabilities: adapter.capabilities.clone(), failure });
        open.push(Arc::clone(&device));
        Ok(device)
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(gpu_failure(cause)))
    }

    /// A buffer of zeros.
    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let scope = self.handle.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        // A binding must hold one element of its array, even if the kernel never reads it.
        let size = size.max(64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let buffer =
            self.handle.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        if pollster::block_on(scope.pop()).is_some() {
            return Err(Error::machine(format!(
                "the GPU is out of memory: it could not give {} more",
                bytes(size as f64)
            ))
            .help("close other programs that use it, or use fewer cells, --precision f16 or --backend cpu"));
        }
        self.check().map(|()| buffer)
    }

    pub fn storage(&self, size: u64) -> Result<wgpu::Buffer> {
        self.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST)
    }

    pub fn storage_with(&self, contents: &[u8]) -> Result<wgpu::Buffer> {
        let buffer = self.storage(contents.len() as u64)?;
        self.queue.write_buffer(&buffer, 0, contents);
        Ok(buffer)
    }

    pub fn staging(&self, size: u64) -> Result<wgpu::Buffer> {
        self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    pub fn pipeline(&self, source: &str, layout: Option<&wgpu::PipelineLayout>) -> Result<wgpu::ComputePipeline> {
        // A kernel that the system's compiler refuses leaves the device fit for others.
        let scope = self.handle.push_error_scope(wgpu::ErrorFilter::Internal);
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = self.handle.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = self.handle.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout,
            module: &module,
            entry_point: Some("main"),
            // Every kernel writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                constants: &[],
            },
            cache: None,
        });
        match pollster::block_on(scope.pop()) {
            Some(cause) => Err(self.compiler_failure(cause)),
            None => self.check().map(|()| pipeline),
        }
    }

    fn compiler_failure(&self, cause: wgpu::Error) -> Error {
        let help = if self.capabilities.uses(wgpu::Backend::Dx12) {
            "put dxcompiler.dll 1.8.2502 or later beside lbm.exe; if an older one is on the PATH, set \
             WGPU_DX12_COMPILER=fxc; or use --backend cpu"
        } else {
            "update the GPU's driver, or use --backend cpu"
        };
        Error::machine(format!("the shader compiler of {} failed: {cause}", self.capabilities.name)).help(help)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.handle.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Waits for one submission, or for all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll_with(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    /// Lets finished readbacks be seen.
    pub fn poll(&self) -> Result<()> {
        self.poll_with(wgpu::PollType::Poll)
    }

    fn poll_with(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        self.handle.poll(how).map_err(gpu_failure)?;
        self.check()
    }
}

impl Readback {
    /// Maps `buffer` when the commands of `encoder` have run.
    pub fn after(encoder: &wgpu::CommandEncoder, buffer: wgpu::Buffer) -> Readback {
        let mapped = Arc::new(OnceLock::new());
        let signal = Arc::clone(&mapped);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = signal.set(result.is_ok()));
        Readback { buffer, mapped }
    }

    pub fn is_ready(&self) -> bool {
        self.mapped.get().is_some()
    }

    /// Waits for the contents, whose commands must have been submitted, and lends them to `read`.
    pub fn read<T>(&self, device: &Device, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        while !self.is_ready() {
            // A blocking wait on this thread would hold up the one that submits.
            device.poll()?;
            std::thread::sleep(std::time::Duration::from_micros(50));
        }
        let result = read(&self.buffer.get_mapped_range(..).map_err(gpu_failure)?);
        self.buffer.unmap();
        Ok(result)
    }
}

/// `count` workgroups in two dimensions, as one holds at most 65,535.
fn folded(count: usize) -> [usize; 2] {
    let rows = count.div_ceil(65_535).max(1);
    [count.div_ceil(rows), rows]
}

/// The workgroups that run when `count` are asked for.
pub fn dispatched(count: usize) -> usize {
    folded(count).iter().product()
}

pub fn dispatch(pass: &mut wgpu::ComputePass<'_>, count: usize) {
    let [columns, rows] = folded(count);
    pass.dispatch_workgroups(columns as u32, rows as u32, 1);
}
