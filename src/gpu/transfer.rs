//! Moves populations between the host and the slabs.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array3, ArrayView3, Axis, ShapeBuilder};
use rayon::prelude::*;

use super::Gpu;
use super::device::{Device, Readback};
use super::shader::Extent;
use super::tally::Receipt;
use crate::error::{Error, Result};
use crate::lattice::{Populations, Q};
use crate::solver::Layout;
use crate::storage::{Real, Stored};

/// The shape `[y, x, i]` of some rows, with the strides of `layout`.
fn strided(layout: Layout, rows: usize, pitch: usize) -> ndarray::StrideShape<ndarray::Ix3> {
    let stride = |site: usize, i: usize| layout.strides(rows * pitch, Q).index(site, i);
    (rows, pitch, Q).strides((stride(pitch, 0), stride(1, 0), stride(0, 1)))
}

fn misshapen(cause: ndarray::ShapeError) -> Error {
    Error::machine(format!("a transfer from the GPU has the wrong size: {cause}"))
}

/// Bytes on their way to the host. Any thread may wait for them.
pub struct Download {
    readback: Readback,
    receipt: Option<Arc<Receipt>>,
    size: usize,
    device: Arc<Device>,
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Download {
    pub fn read<T>(self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        if let Some(receipt) = &self.receipt {
            receipt.check(&self.device)?;
        }
        let result = self.readback.read(&self.device, |bytes| read(&bytes[..self.size]))?;
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(self.readback.buffer);
        Ok(result)
    }
}

impl Gpu {
    /// Starts to fetch `ranges` of buffers, end to end. Staging buffers are used again, as making one takes longer than filling it.
    pub(super) fn request(&mut self, ranges: &[(wgpu::Buffer, Range<u64>)]) -> Result<Download> {
        let size: u64 = ranges.iter().map(|(_, range)| range.end - range.start).sum();
        let mut idle = self.idle_staging.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle.iter().position(|buffer| buffer.size() >= size).map(|index| idle.swap_remove(index));
        let staging = reused.map_or_else(|| self.slabs.device.staging(size), Ok)?;
        drop(idle);
        let (encoder, mut at) = (self.batch.encoder(&self.slabs), 0);
        for (buffer, range) in ranges {
            encoder.copy_buffer_to_buffer(buffer, range.start, &staging, at, range.end - range.start);
            at += range.end - range.start;
        }
        let readback = Readback::after(encoder, staging);
        self.batch.submit(&self.slabs)?;
        Ok(Download {
            readback,
            receipt: self.batch.latest_receipt(),
            size: size as usize,
            device: Arc::clone(&self.slabs.device),
            idle: Arc::clone(&self.idle_staging),
        })
    }

    /// The bytes of the state that hold `rows`. Each plane is whole before the next, however the slabs cut it.
    pub(super) fn state_ranges(&self, rows: Range<usize>) -> Vec<(wgpu::Buffer, Range<u64>)> {
        let (partition, mut ranges) = (&self.slabs.partition, Vec::new());
        for part in partition.split(rows) {
            let (slab, first) = partition.locate(part.start);
            let planes = partition.byte_ranges(&self.slabs.variant, first, part.len()).enumerate();
            ranges.extend(
                planes.map(|(plane, range)| (plane, (self.slabs.slabs[slab].populations[self.state].clone(), range))),
            );
        }
        ranges.sort_by_key(|(plane, _)| *plane);
        ranges.into_iter().map(|(_, range)| range).collect()
    }

    pub(super) fn upload(&mut self, rows: Range<usize>, mut bytes: &[u8]) {
        for (buffer, range) in self.state_ranges(rows) {
            let (own, rest) = bytes.split_at((range.end - range.start) as usize);
            self.batch.write(&self.slabs, &buffer, range.start, own);
            bytes = rest;
        }
    }

    pub(super) fn download_rows<T: Stored>(&mut self, rows: Range<usize>) -> Result<Vec<Populations>> {
        let Extent { nx, pitch, .. } = self.slabs.partition.extent;
        let stored: Vec<T> = self.request(&self.state_ranges(rows.clone()))?.read(bytemuck::pod_collect_to_vec)?;
        let stored = ArrayView3::from_shape(strided(self.slabs.variant.layout, rows.len(), pitch), &stored)
            .map_err(misshapen)?;
        let mut sites = vec![[0.0; Q]; rows.len() * nx];
        let geometry = &self.slabs.problem.geometry.rows[rows];
        sites.par_chunks_mut(nx).zip(stored.axis_iter(Axis(0))).zip(geometry).for_each(|((out, row), geometry)| {
            for (x, site) in out.iter_mut().enumerate().filter(|(x, _)| !geometry.is_solid(*x)) {
                *site = std::array::from_fn(|i| row[[x, i]].unpack().into());
            }
        });
        Ok(sites)
    }

    pub(super) fn upload_rows<T: Stored>(&mut self, first_row: usize, sites: &[Populations]) -> Result<()> {
        let Extent { nx, pitch, .. } = self.slabs.partition.extent;
        let rows = first_row..first_row + sites.len() / nx;
        let (shape, zeros) =
            (strided(self.slabs.variant.layout, rows.len(), pitch), bytemuck::zeroed_vec::<T>(rows.len() * pitch * Q));
        let mut stored = Array3::from_shape_vec(shape, zeros).map_err(misshapen)?;
        sites.par_chunks(nx).zip(stored.axis_iter_mut(Axis(0))).for_each(|(given, mut row)| {
            for (x, site) in given.iter().enumerate() {
                (0..Q).for_each(|i| row[[x, i]] = T::pack(Real::of(site[i])));
            }
        });
        self.upload(rows, bytemuck::cast_slice(&stored.into_raw_vec_and_offset().0));
        // Only a submission frees the staging memory of the writes.
        self.batch.submit(&self.slabs)
    }
}
