//! What simple models predict. Each is a ceiling, from the measured copy and the measured peak of arithmetic.

use crate::lattice::Q;
use crate::solver::Backend;

/// Of one update of the timed flow, counted from `shaders/flow/` with a multiply-add as two: 16 for the moments, 12 for
/// the terms that the equilibria share, 44 to relax the four pairs, and 3 for the population at rest.
pub const OPERATIONS_AN_UPDATE: f64 = 75.0;
/// A copy is counted in sites of a flow in f32, so that its rate compares with those of the kernels.
pub const COPIED_SITE_BYTES: usize = Q * WORD_BYTES;
pub const WORD_BYTES: usize = size_of::<f32>();
/// Of its rate, what a copy keeps if memory must read the places that it writes only a part of: three transfers for two.
pub const SHARE_WITH_PARTIAL_WRITES: f64 = 2.0 / 3.0;

/// The least that memory moves at once: a GPU's sector, or a processor's cache line.
pub fn transfer_bytes(backend: Backend) -> usize {
    if backend == Backend::Gpu { 32 } else { 64 }
}

/// What memory moves for each word that is wanted, if those lie `stride` words apart and it moves `unit` at once.
pub fn bytes_a_word(stride: usize, unit: usize) -> usize {
    (stride * WORD_BYTES).min(unit)
}

/// One pass over memory.
#[derive(Clone, Copy)]
pub struct Pass {
    pub steps: usize,
    /// What a site's populations take as they are stored.
    pub site_bytes: usize,
    /// The sites that it loads and computes, for each that it stores.
    pub redundancy: f64,
}

impl Pass {
    /// It reads each site and its share of the rims, and writes the site.
    fn bytes_an_update(self) -> f64 {
        self.site_bytes as f64 * (self.redundancy + 1.0) / self.steps as f64
    }

    /// Useful operations for each byte that it moves.
    pub fn intensity(self) -> f64 {
        OPERATIONS_AN_UPDATE / self.bytes_an_update()
    }

    /// In MLUPS.
    pub fn traffic_limit(self, copy_mlups: f64) -> f64 {
        copy_mlups * (2 * COPIED_SITE_BYTES) as f64 / self.bytes_an_update()
    }

    /// In MLUPS, where the peak of arithmetic would make `peak_mlups` if no site were computed twice.
    pub fn arithmetic_limit(self, peak_mlups: f64) -> f64 {
        peak_mlups / self.redundancy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_step_can_match_the_copy_and_more_pay_for_their_rims() {
        let one_step = Pass { steps: 1, site_bytes: 36, redundancy: 1.0 };
        assert_eq!(one_step.traffic_limit(100.0), 100.0);
        assert_eq!(Pass { site_bytes: 18, ..one_step }.intensity(), 2.0 * one_step.intensity());
        let deep = Pass { steps: 5, redundancy: 1.5, ..one_step };
        assert_eq!([deep.traffic_limit(100.0), deep.arithmetic_limit(900.0)], [400.0, 600.0]);
        assert_eq!([1, 2, 8, 9].map(|stride| bytes_a_word(stride, 32)), [4, 8, 32, 32]);
    }
}
