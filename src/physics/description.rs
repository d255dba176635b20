//! The description of a problem's physics, which solvers and outputs work from.

use super::forcing::Forcing;
use super::model::Model;
use super::populations::{Dynamics, PopulationSet};
use super::quantities::Quantities;
use crate::expr::Expr;

/// The values that may differ from site to site, and that the solver does not change.
#[derive(Clone, Debug)]
pub struct SiteParameters {
    pub force: Forcing,
}

/// All that a solver must know of the equations, and all that an output must know of the results.
#[derive(Clone, Debug)]
pub struct Physics {
    /// In the order in which a site stores them. The flow's comes first.
    pub sets: Vec<PopulationSet>,
    pub parameters: SiteParameters,
    pub quantities: Quantities,
}

impl Physics {
    /// One fluid, driven by a body force of `acceleration` per unit mass.
    pub fn of_fluid(model: Model, acceleration: [Expr; 2]) -> Physics {
        Physics {
            sets: vec![PopulationSet::flow(model)],
            parameters: SiteParameters { force: Forcing::new(acceleration) },
            quantities: Quantities::of_fluid(),
        }
    }

    /// How the flow's own populations collide.
    pub fn flow(&self) -> Model {
        match self.sets[0].dynamics {
            Dynamics::Flow(model) => model,
        }
    }

    /// The number of populations at a site, over all sets. A solver holds one plane of the grid for each.
    pub fn width(&self) -> usize {
        self.sets.iter().map(PopulationSet::width).sum()
    }
}
