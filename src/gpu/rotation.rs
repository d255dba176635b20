//! Which buffer holds each slab's populations, as the passes go by.
//!
//! A pass reads one buffer and writes another. Usually each slab has two, which change roles. To save memory, all the
//! slabs share one spare instead: the first is advanced into it, the second into the buffer that the first has left,
//! and so on. The *phase* counts the passes until every slab is back where it began.

use crate::solver::Memory;

#[derive(Clone, Copy, Debug)]
pub struct Rotation {
    slabs: usize,
    /// `None` if each slab has a spare of its own.
    memory: Option<Memory>,
}

impl Rotation {
    pub fn new(slabs: usize, memory: Option<Memory>) -> Rotation {
        Rotation { slabs, memory }
    }

    /// If so, a pass must take the slabs in their order, and destroys the state as it goes.
    pub fn shares_its_spare(self) -> bool {
        self.memory == Some(Memory::Low) && self.slabs > 1
    }

    pub fn buffers(self) -> usize {
        if self.shares_its_spare() { self.slabs + 1 } else { 2 * self.slabs }
    }

    pub fn phases(self) -> usize {
        if self.shares_its_spare() { self.slabs + 1 } else { 2 }
    }

    pub fn next(self, phase: usize) -> usize {
        (phase + 1) % self.phases()
    }

    /// The buffer that holds the state of `slab`.
    pub fn state(self, slab: usize, phase: usize) -> usize {
        if self.shares_its_spare() { (slab + self.phases() - phase) % self.phases() } else { 2 * slab + phase }
    }

    /// A buffer that `slab` may use between two passes.
    pub fn spare(self, slab: usize, phase: usize) -> usize {
        self.state(if self.shares_its_spare() { 0 } else { slab }, self.next(phase))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pass_writes_a_buffer_that_is_still_to_be_read_or_holds_a_result() {
        for memory in [None, Some(Memory::Low)] {
            for slabs in 1..6 {
                let rotation = Rotation::new(slabs, memory);
                for phase in 0..rotation.phases() {
                    let mut in_use: Vec<usize> = (0..slabs).map(|slab| rotation.state(slab, phase)).collect();
                    assert!((0..slabs).all(|slab| !in_use.contains(&rotation.spare(slab, phase))));
                    for slab in 0..slabs {
                        let written = rotation.state(slab, rotation.next(phase));
                        assert!(written < rotation.buffers() && !in_use.contains(&written));
                        in_use[slab] = written;
                    }
                }
            }
        }
    }
}
