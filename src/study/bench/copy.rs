//! The rate of a plain copy, which no kernel that takes one step a pass can beat.

use rayon::prelude::*;

use super::timing::{UpdateRate, time, wrong_result};
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Copier};
use crate::lattice::Q;

/// A copy is counted in sites of a flow in f32, so that its rate compares with those of the kernels.
pub const COPIED_SITE_BYTES: usize = Q * size_of::<f32>();
/// Copies are made in pairs: there, and back.
const ROUND_TRIP: u64 = 2;

/// Of as many bytes as `size`² sites have.
pub fn time_copy_on_gpu(size: usize, adapter: &Adapter) -> Result<UpdateRate> {
    let copier = Copier::new(adapter, (size * size * COPIED_SITE_BYTES) as u64)?;
    let sites = copier.bytes() as f64 / COPIED_SITE_BYTES as f64;
    let rate = time(sites, ROUND_TRIP, &mut |copies| copier.run(copies))?;
    if !copier.has_copied()? {
        return Err(wrong_result("the copy did not arrive"));
    }
    Ok(rate)
}

/// Of as many bytes as `size`² sites have.
pub fn time_copy_on_cpu(size: usize, threads: usize) -> Result<UpdateRate> {
    let words = size * size * COPIED_SITE_BYTES / size_of::<u32>();
    let mut here: Vec<u32> = (0..words).map(|index| index as u32).collect();
    let mut there = vec![0; words];
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::machine(cause.to_string()))?;

    let mut copy_to_and_fro = |copies: u64| {
        for _ in 0..copies / ROUND_TRIP {
            copy_in_parts(&here, &mut there, threads);
            copy_in_parts(&there, &mut here, threads);
        }
        Ok(())
    };
    let rate = pool.install(|| time((size * size) as f64, ROUND_TRIP, &mut copy_to_and_fro))?;
    if here != there || there[words - 1] != (words - 1) as u32 {
        return Err(wrong_result("the copy did not arrive"));
    }
    Ok(rate)
}

fn copy_in_parts(from: &[u32], to: &mut [u32], parts: usize) {
    let length = from.len().div_ceil(parts);
    to.par_chunks_mut(length).zip(from.par_chunks(length)).for_each(|(to, from)| to.copy_from_slice(from));
}
