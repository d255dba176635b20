//! A set of populations: what moves along a lattice's links and collides at its sites.

use super::model::Model;
use crate::lattice::Q;

#[derive(Clone, Copy, Debug)]
pub struct PopulationSet {
    /// The number of its populations at a site.
    pub width: usize,
    pub model: Model,
}

impl PopulationSet {
    pub fn flow(model: Model) -> PopulationSet {
        PopulationSet { width: Q, model }
    }
}
