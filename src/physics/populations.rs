//! A set of populations: what moves along a lattice's links and collides at its sites.

use super::model::Model;
use super::scalar::ScalarModel;
use crate::lattice::{AT_REST, D2Q5, D2Q9, VelocitySet};

#[derive(Clone, Copy, Debug)]
pub struct PopulationSet {
    /// One word in lower case.
    pub name: &'static str,
    pub lattice: VelocitySet,
    pub dynamics: Dynamics,
}

/// What a set's populations carry, and how they collide.
///
/// Storage, halos, transfers and checkpoints never look at this.
#[derive(Clone, Copy, Debug)]
pub enum Dynamics {
    /// Mass and momentum.
    Flow(Model),
    /// A temperature or a concentration. Its population at rest is stored over the site's capacity.
    Scalar(ScalarModel),
    /// The one that the site's next collision will have, which cannot be told from the flow's populations.
    Viscosity,
}

impl PopulationSet {
    pub fn flow(model: Model) -> PopulationSet {
        PopulationSet { name: "flow", lattice: D2Q9, dynamics: Dynamics::Flow(model) }
    }

    pub fn scalar(model: ScalarModel) -> PopulationSet {
        PopulationSet { name: "scalar", lattice: D2Q5, dynamics: Dynamics::Scalar(model) }
    }

    pub const VISCOSITY: PopulationSet =
        PopulationSet { name: "viscosity", lattice: AT_REST, dynamics: Dynamics::Viscosity };

    /// The number of its populations at a site.
    pub fn width(&self) -> usize {
        self.lattice.width()
    }
}
