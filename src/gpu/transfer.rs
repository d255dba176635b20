//! Moves populations, and other bytes, between the host and the slabs.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array3, ArrayView3, Axis, Ix3, ShapeBuilder, ShapeError, StrideShape};
use rayon::prelude::*;

use super::device::Device;
use super::readback::Readback;
use super::shader::SlabExtent;
use super::slabs::Slabs;
use super::state::DeviceState;
use super::tally::Receipt;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::storage::{Real, Stored};

/// Some bytes of a buffer.
pub struct BufferSpan {
    pub buffer: wgpu::Buffer,
    pub bytes: Range<u64>,
}

impl BufferSpan {
    fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}

/// Staging buffers that are not in use. They are kept, because making one takes longer than filling it.
#[derive(Clone, Default)]
pub struct StagingPool(Arc<Mutex<Vec<wgpu::Buffer>>>);

/// Bytes on their way to the host. Any thread may wait for them.
pub struct Download {
    readback: Readback,
    receipt: Option<Arc<Receipt>>,
    size: usize,
    device: Arc<Device>,
    pool: StagingPool,
}

impl StagingPool {
    /// Starts to fetch `spans`, end to end.
    pub fn download(&self, state: &mut DeviceState, spans: &[BufferSpan]) -> Result<Download> {
        let size = spans.iter().map(BufferSpan::size).sum();
        let staging = self.take(&state.slabs.device, size)?;
        let encoder = state.batch.encoder(&state.slabs);
        let mut at = 0;
        for span in spans {
            encoder.copy_buffer_to_buffer(&span.buffer, span.bytes.start, &staging, at, span.size());
            at += span.size();
        }
        let readback = Readback::after(encoder, staging);
        state.submit()?;
        Ok(Download {
            readback,
            receipt: state.batch.latest_receipt(),
            size: size as usize,
            device: Arc::clone(&state.slabs.device),
            pool: self.clone(),
        })
    }

    /// A buffer of at least `size` bytes.
    fn take(&self, device: &Device, size: u64) -> Result<wgpu::Buffer> {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match idle.iter().position(|buffer| buffer.size() >= size) {
            Some(index) => Ok(idle.swap_remove(index)),
            None => device.staging("download", size),
        }
    }

    fn give_back(&self, buffer: wgpu::Buffer) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(buffer);
    }
}

impl Download {
    /// Waits for the bytes, and lends them to `read`.
    pub fn read<T>(self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        if let Some(receipt) = &self.receipt {
            receipt.check(&self.device)?;
        }
        let result = self.readback.read(&self.device, |bytes| read(&bytes[..self.size]))?;
        self.pool.give_back(self.readback.buffer);
        Ok(result)
    }
}

/// The bytes of the state that hold `rows`. Each plane is whole before the next, however the slabs cut it.
pub fn state_spans(state: &DeviceState, rows: Range<usize>) -> Vec<BufferSpan> {
    let slabs = &state.slabs;
    let mut by_plane = Vec::new();
    for part in slabs.partition.split(rows) {
        let first = slabs.partition.locate(part.start);
        let buffer = slabs.state(first.slab, state.phase);
        for (plane, bytes) in slabs.partition.byte_ranges(&slabs.config, first.row, part.len()).enumerate() {
            by_plane.push((plane, BufferSpan { buffer: buffer.clone(), bytes }));
        }
    }
    by_plane.sort_by_key(|(plane, _)| *plane);
    by_plane.into_iter().map(|(_, span)| span).collect()
}

/// Records a write of `rows`, whose `bytes` are in the order of `state_spans`.
pub fn upload_bytes(state: &mut DeviceState, rows: Range<usize>, bytes: &[u8]) {
    upload(state, &state_spans(state, rows), bytes);
}

/// Records a write of `spans`, whose `bytes` lie end to end.
pub fn upload(state: &mut DeviceState, spans: &[BufferSpan], mut bytes: &[u8]) {
    for span in spans {
        let (own, rest) = bytes.split_at(span.size() as usize);
        state.batch.write(&state.slabs, &span.buffer, span.bytes.start, own);
        bytes = rest;
    }
}

/// `Solver::read_rows`, for a state that is stored as `T`.
pub fn download_rows<T: Stored>(state: &mut DeviceState, pool: &StagingPool, rows: Range<usize>) -> Result<Vec<f64>> {
    let spans = state_spans(state, rows.clone());
    let stored: Vec<T> = pool.download(state, &spans)?.read(bytemuck::pod_collect_to_vec)?;
    let slabs = &state.slabs;
    let stored = ArrayView3::from_shape(stored_shape(slabs, rows.len()), &stored).map_err(misshapen)?;

    let width = slabs.config.width();
    let row_length = slabs.partition.extent.nx * width;
    let mut sites = vec![0.0; rows.len() * row_length];
    let geometry = &slabs.problem.geometry.rows[rows];
    sites.par_chunks_mut(row_length).zip(stored.axis_iter(Axis(0))).zip(geometry).for_each(|((out, row), geometry)| {
        for (x, site) in out.chunks_exact_mut(width).enumerate() {
            for i in Problem::live_planes(geometry, x, width) {
                site[i] = row[[x, i]].unpack().into();
            }
        }
    });
    Ok(sites)
}

/// `Solver::write_rows`, for a state that is stored as `T`.
pub fn upload_rows<T: Stored>(state: &mut DeviceState, first_row: usize, sites: &[f64]) -> Result<()> {
    let SlabExtent { nx, pitch, .. } = state.slabs.partition.extent;
    let width = state.slabs.config.width();
    let row_count = sites.len() / (nx * width);
    let zeros = bytemuck::zeroed_vec::<T>(row_count * pitch * width);
    let mut stored = Array3::from_shape_vec(stored_shape(&state.slabs, row_count), zeros).map_err(misshapen)?;
    sites.par_chunks(nx * width).zip(stored.axis_iter_mut(Axis(0))).for_each(|(given, mut row)| {
        for (x, site) in given.chunks_exact(width).enumerate() {
            for (i, value) in site.iter().enumerate() {
                row[[x, i]] = T::pack(Real::of(*value));
            }
        }
    });
    let (stored, _) = stored.into_raw_vec_and_offset();
    upload_bytes(state, first_row..first_row + row_count, bytemuck::cast_slice(&stored));
    // Only a submission frees the staging memory of the writes.
    state.submit()
}

/// The shape `[y, x, population]` of some rows, with the pitch and the layout of `slabs`.
fn stored_shape(slabs: &Slabs, rows: usize) -> StrideShape<Ix3> {
    let pitch = slabs.partition.extent.pitch;
    let width = slabs.config.width();
    let strides = slabs.config.layout.strides(rows * pitch, width);
    (rows, pitch, width).strides((pitch * strides.site, strides.site, strides.population))
}

fn misshapen(cause: ShapeError) -> Error {
    Error::machine(format!("a transfer from the GPU has the wrong size: {cause}"))
}
