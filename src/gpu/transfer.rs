//! Moves populations between the host and the slabs.

use std::ops::Range;

use ndarray::{Array3, ArrayView3, Axis, ShapeBuilder};
use rayon::prelude::*;

use super::Gpu;
use super::device::Readback;
use crate::error::{Error, Result};
use crate::lattice::{Populations, Q};
use crate::solver::Layout;
use crate::storage::{Real, Stored};

/// The shape `[y, x, i]` of some rows, with the strides of `layout`.
fn strided(layout: Layout, rows: usize, pitch: usize) -> ndarray::StrideShape<ndarray::Ix3> {
    let stride = |site: usize, i: usize| layout.index(rows * pitch, site, i);
    (rows, pitch, Q).strides((stride(pitch, 0), stride(1, 0), stride(0, 1)))
}

fn misshapen(cause: ndarray::ShapeError) -> Error {
    Error::machine(format!("a transfer from the GPU has the wrong size: {cause}"))
}

impl Gpu {
    /// Waits for `ranges` of `buffer`, and lends them to `read` end to end.
    pub(super) fn download<T>(
        &mut self,
        buffer: &wgpu::Buffer,
        ranges: &[Range<u64>],
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let size: u64 = ranges.iter().map(|range| range.end - range.start).sum();
        let staging = self.slabs.device.staging(size)?;
        let (encoder, mut at) = (self.batch.encoder(&self.slabs), 0);
        for range in ranges {
            encoder.copy_buffer_to_buffer(buffer, range.start, &staging, at, range.end - range.start);
            at += range.end - range.start;
        }
        let readback = Readback::after(encoder, staging);
        self.batch.finish(&self.slabs)?;
        readback.read(&self.slabs.device, |bytes| read(&bytes[..size as usize]))
    }

    pub(super) fn download_rows<T: Stored>(&mut self, rows: Range<usize>) -> Result<Vec<Populations>> {
        let (partition, variant) = (self.slabs.partition.clone(), self.slabs.variant);
        let nx = partition.extent.nx;
        let mut sites = vec![[0.0; Q]; rows.len() * nx];
        for part in partition.split(rows.clone()) {
            let (slab, first) = partition.locate(part.start);
            let ranges: Vec<_> = partition.byte_ranges(&variant, first, part.len()).collect();
            let buffer = self.slabs.slabs[slab].populations[self.state].clone();
            let stored: Vec<T> = self.download(&buffer, &ranges, bytemuck::pod_collect_to_vec)?;
            let stored = ArrayView3::from_shape(strided(variant.layout, part.len(), partition.extent.pitch), &stored)
                .map_err(misshapen)?;
            let out = sites[(part.start - rows.start) * nx..].par_chunks_mut(nx);
            out.zip(stored.axis_iter(Axis(0))).zip(&self.slabs.problem.geometry.rows[part]).for_each(
                |((out, row), geometry)| {
                    for (x, site) in out.iter_mut().enumerate().filter(|(x, _)| !geometry.is_solid(*x)) {
                        *site = std::array::from_fn(|i| row[[x, i]].unpack().into());
                    }
                },
            );
        }
        Ok(sites)
    }

    pub(super) fn upload_rows<T: Stored>(&mut self, first_row: usize, sites: &[Populations]) -> Result<()> {
        let (partition, variant) = (&self.slabs.partition, &self.slabs.variant);
        let (nx, pitch) = (partition.extent.nx, partition.extent.pitch);
        for part in partition.split(first_row..first_row + sites.len() / nx) {
            let zeros = bytemuck::zeroed_vec::<T>(part.len() * pitch * Q);
            let mut stored =
                Array3::from_shape_vec(strided(variant.layout, part.len(), pitch), zeros).map_err(misshapen)?;
            sites[(part.start - first_row) * nx..].par_chunks(nx).zip(stored.axis_iter_mut(Axis(0))).for_each(
                |(given, mut row)| {
                    for (x, site) in given.iter().enumerate() {
                        (0..Q).for_each(|i| row[[x, i]] = T::pack(Real::of(site[i])));
                    }
                },
            );
            let (slab, first) = partition.locate(part.start);
            let stored = stored.into_raw_vec_and_offset().0;
            let mut bytes: &[u8] = bytemuck::cast_slice(&stored);
            for range in partition.byte_ranges(variant, first, part.len()) {
                let (own, rest) = bytes.split_at((range.end - range.start) as usize);
                self.slabs.device.queue.write_buffer(&self.slabs.slabs[slab].populations[self.state], range.start, own);
                bytes = rest;
            }
        }
        // Only a submission frees the staging memory of the writes.
        self.batch.encoder(&self.slabs);
        self.batch.submit(&self.slabs)
    }
}
