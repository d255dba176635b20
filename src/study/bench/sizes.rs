//! The grids that are timed. A size is the cells along a side of a square.

use std::ops::RangeInclusive;

use super::model::COPIED_SITE_BYTES;
use crate::error::Result;
use crate::machine::{available_memory, require_memory};
use crate::run::Engine;

/// The least holds one wave of the flow that is timed, and the greatest is beyond any device's memory.
pub const ALLOWED_SIZES: RangeInclusive<usize> = 32..=65_536;
/// From in cache to far beyond it. The next would take a fifth of the whole time to set up, and show nothing new.
const DEFAULT_SIZES: [usize; 6] = [128, 256, 512, 1024, 2048, 4096];
/// Larger grids would take these devices long, and show nothing new.
pub const LARGEST_ON_CPU: usize = 4096;
const LARGEST_ON_SOFTWARE_GPU: usize = 512;
/// A GPU that does not tell its memory may have little of it.
const LARGEST_WITH_UNKNOWN_MEMORY: usize = 2048;
/// Two copies of the state in f64, and as much again for the rest of the machine.
const ROOMY_SITE_BYTES: usize = 300;
/// This much memory is always counted on, so that the smallest of the default sizes is never left out.
const LEAST_MEMORY_BYTES: u64 = 1 << 24;

/// At least one size, in ascending order: those that are `given`, or else those that suit the device.
pub fn choose_sizes(given: &[usize], engine: Engine) -> Result<Vec<usize>> {
    let memory = memory_of(engine);
    let mut sizes = given.to_vec();
    if sizes.is_empty() {
        for size in DEFAULT_SIZES {
            let has_room = (size * size * ROOMY_SITE_BYTES) as u64 <= memory.max(LEAST_MEMORY_BYTES);
            if has_room && size <= largest_default_size(engine) {
                sizes.push(size);
            }
        }
    }
    sizes.sort_unstable();
    let largest = sizes[sizes.len() - 1] as f64;
    let two_copies = (2 * COPIED_SITE_BYTES) as f64 * largest.powi(2);
    require_memory("memory", two_copies, memory)?;
    Ok(sizes)
}

/// A hardware GPU's own memory, if it tells, and otherwise the host's.
fn memory_of(engine: Engine) -> u64 {
    match engine {
        Engine::Gpu(adapter) if !adapter.capabilities.is_software() => {
            adapter.capabilities.memory_bytes.unwrap_or_else(available_memory)
        }
        _ => available_memory(),
    }
}

fn largest_default_size(engine: Engine) -> usize {
    match engine {
        Engine::Gpu(adapter) if adapter.capabilities.is_software() => LARGEST_ON_SOFTWARE_GPU,
        Engine::Gpu(adapter) if adapter.capabilities.memory_bytes.is_none() => LARGEST_WITH_UNKNOWN_MEMORY,
        Engine::Gpu(_) => usize::MAX,
        Engine::Cpu | Engine::Reference => LARGEST_ON_CPU,
    }
}
