//! A point at which every reading gives the flow.

use super::stencil::PointStencils;
use crate::physics::Moments;

pub struct Probe {
    pub name: String,
    pub stencils: PointStencils,
}

impl Probe {
    /// Interpolates the moments that `at` gives for a site.
    pub fn read(&self, at: impl Fn([usize; 2]) -> Moments) -> Moments {
        let mut sum = Moments::default();
        for term in self.stencils.fluid.terms() {
            sum.add_weighted(term.weight, at(term.site));
        }
        if let Some(in_conductor) = &self.stencils.in_conductor {
            [sum.scalar] = in_conductor.apply(|site| [at(site).scalar]);
        }
        sum
    }
}
