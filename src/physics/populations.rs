//! A set of populations: what moves along a lattice's links and collides at its sites.

use super::model::Model;
use crate::lattice::{D2Q9, VelocitySet};

#[derive(Clone, Copy, Debug)]
pub struct PopulationSet {
    /// One word in lower case. The set's functions and constants in the shaders are named after it.
    pub name: &'static str,
    pub lattice: VelocitySet,
    pub dynamics: Dynamics,
}

/// What a set's populations carry, and how they collide.
///
/// Storage, halos, transfers and checkpoints never look at this. Arithmetic does, so a new variant, such as a
/// transported scalar, makes the compiler name the place for it in each back end.
#[derive(Clone, Copy, Debug)]
pub enum Dynamics {
    /// Mass and momentum.
    Flow(Model),
}

impl PopulationSet {
    pub fn flow(model: Model) -> PopulationSet {
        PopulationSet { name: "flow", lattice: D2Q9, dynamics: Dynamics::Flow(model) }
    }

    /// The number of its populations at a site.
    pub fn width(&self) -> usize {
        self.lattice.width()
    }
}
