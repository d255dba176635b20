//! A point at which every reading gives the flow.

use super::stencil::Stencil;
use crate::physics::Moments;

pub struct Probe {
    pub name: String,
    pub stencil: Stencil,
}

impl Probe {
    /// Interpolates the moments that `at` gives for a site.
    pub fn read(&self, at: impl Fn([usize; 2]) -> Moments) -> Moments {
        let mut sum = Moments::default();
        for term in self.stencil.terms() {
            sum.add_weighted(term.weight, at(term.site));
        }
        sum
    }
}
