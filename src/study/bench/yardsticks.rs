//! The rates of a copy and of bare arithmetic, which no kernel can beat. Each is counted in the updates that it is worth.

use rayon::ThreadPool;
use rayon::prelude::*;

use super::model::{COPIED_SITE_BYTES, OPERATIONS_AN_UPDATE, WORD_BYTES};
use super::timing::{Stopwatch, UpdateRate, wrong_result};
use crate::cpu::multiply_and_add;
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Copier, Multiplier};
use crate::solver::{Backend, Precision};

/// Copies are made in pairs: there, and back.
const ROUND_TRIP: u64 = 2;

/// What a yardstick is timed on.
#[derive(Clone, Copy)]
pub enum Processor<'a> {
    Gpu(&'a Adapter),
    Cpu { threads: usize },
}

/// Within as many bytes as `size`² sites have. With a `stride`, of single words that lie so many apart.
pub fn time_copy(on: Processor, size: usize, stride: Option<usize>, stopwatch: &mut Stopwatch) -> Result<UpdateRate> {
    let bytes = size * size * COPIED_SITE_BYTES;
    let (rate, has_copied) = match on {
        Processor::Gpu(adapter) => {
            let copier = Copier::new(adapter, bytes as u64, stride)?;
            let sites = copier.bytes() as f64 / COPIED_SITE_BYTES as f64;
            (stopwatch.time(Backend::Gpu, sites, ROUND_TRIP, &mut |copies| copier.run(copies))?, copier.has_copied()?)
        }
        Processor::Cpu { threads } => {
            let mut copier = HostCopier::new(bytes / WORD_BYTES, stride, threads);
            let sites = (copier.copied_words() * WORD_BYTES) as f64 / COPIED_SITE_BYTES as f64;
            let time = || {
                stopwatch.time(Backend::Cpu, sites, ROUND_TRIP, &mut |copies| {
                    copier.run(copies);
                    Ok(())
                })
            };
            (pool(threads)?.install(time)?, copier.has_copied())
        }
    };
    if has_copied { Ok(rate) } else { Err(wrong_result("the copy did not arrive")) }
}

/// The updates a second, in millions, of a kernel that did nothing but copy `sites` sites of `site_bytes` each. It is
/// quick, and takes the device to be awake.
pub fn copy_limit(on: Processor, sites: f64, site_bytes: usize) -> Result<f64> {
    /// It is far beyond any cache, so a larger copy is no slower.
    const MOST_BYTES: f64 = (256 << 20) as f64;
    let bytes = (sites * site_bytes as f64).min(MOST_BYTES);
    let size = (bytes / COPIED_SITE_BYTES as f64).sqrt().ceil() as usize;
    let rate = time_copy(on, size, None, &mut Stopwatch::hasty())?;
    Ok(rate.mlups * COPIED_SITE_BYTES as f64 / site_bytes as f64)
}

/// `precision` is f32 or f64.
pub fn time_arithmetic(on: Processor, precision: Precision, stopwatch: &mut Stopwatch) -> Result<UpdateRate> {
    let wrong_sum = || wrong_result("the arithmetic did not add up");
    match on {
        Processor::Gpu(adapter) => {
            let multiplier = Multiplier::new(adapter, precision)?;
            let rate =
                stopwatch.time(Backend::Gpu, multiplier.operations() / OPERATIONS_AN_UPDATE, 1, &mut |times| {
                    multiplier.run(times)
                })?;
            if multiplier.has_computed()? { Ok(rate) } else { Err(wrong_sum()) }
        }
        Processor::Cpu { threads } => {
            let chains = if precision == Precision::F64 { multiply_and_add::<f64> } else { multiply_and_add::<f32> };
            let operations = threads as f64 * chains().ok_or_else(wrong_sum)?;
            let pool = pool(threads)?;
            stopwatch.time(Backend::Cpu, operations / OPERATIONS_AN_UPDATE, 1, &mut |times| {
                let are_right = pool.broadcast(|_| (0..times).all(|_| chains().is_some()));
                if are_right.contains(&false) { Err(wrong_sum()) } else { Ok(()) }
            })
        }
    }
}

fn pool(threads: usize) -> Result<ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| Error::machine(cause.to_string()))
}

struct HostCopier {
    /// Each word is its own index.
    here: Vec<u32>,
    there: Vec<u32>,
    stride: Option<usize>,
    /// Of each thread's part. It is whole strides.
    part_length: usize,
}

impl HostCopier {
    fn new(words: usize, stride: Option<usize>, threads: usize) -> HostCopier {
        let part_length = words.div_ceil(threads).next_multiple_of(stride.unwrap_or(1));
        HostCopier { here: (0..words).map(|index| index as u32).collect(), there: vec![0; words], stride, part_length }
    }

    fn copied_words(&self) -> usize {
        self.here.len().div_ceil(self.stride.unwrap_or(1))
    }

    fn run(&mut self, copies: u64) {
        let HostCopier { here, there, stride, part_length } = self;
        let copy = |from: &[u32], to: &mut [u32]| {
            to.par_chunks_mut(*part_length).zip(from.par_chunks(*part_length)).for_each(|(to, from)| match *stride {
                None => to.copy_from_slice(from),
                Some(stride) => (0..from.len().min(to.len())).step_by(stride).for_each(|word| to[word] = from[word]),
            });
        };
        for _ in 0..copies / ROUND_TRIP {
            copy(here, there);
            copy(there, here);
        }
    }

    fn has_copied(&self) -> bool {
        self.there.iter().enumerate().step_by(self.stride.unwrap_or(1)).all(|(index, word)| *word == index as u32)
    }
}
