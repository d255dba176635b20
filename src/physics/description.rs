//! The description of a problem's physics, which solvers and outputs work from.

use std::ops::Range;

use super::forcing::Forcing;
use super::medium::{Medium, MediumConstants};
use super::model::Model;
use super::populations::{Dynamics, PopulationSet};
use super::quantities::Quantities;
use super::scalar::ScalarModel;
use crate::lattice::{Q, SCALAR_Q};
use crate::storage::Arithmetic;

/// The scalar's populations follow the flow's, if there are any. The viscosity is the last plane, if there is one.
pub const SCALAR_PLANES: Range<usize> = Q..Q + SCALAR_Q;

/// The most planes that any physics has.
pub const MAX_PLANES: usize = SCALAR_PLANES.end + 1;

/// The values that may differ from site to site, and that the solver does not change.
#[derive(Clone, Debug)]
pub struct SiteParameters {
    pub force: Forcing,
    /// Those of `Medium::OF_FLUID`, and then the bodies'. The geometry says which fills each site.
    pub media: Vec<Medium>,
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
    pub fn new(flow: Model, scalar: Option<ScalarModel>, parameters: SiteParameters) -> Physics {
        let mut sets = vec![PopulationSet::flow(flow)];
        let mut quantities = Quantities::of_fluid();
        if let Some(scalar) = scalar {
            sets.push(PopulationSet::scalar(scalar));
            quantities.add_scalar();
        }
        if flow.rheology.is_some() {
            sets.push(PopulationSet::VISCOSITY);
            quantities.add_viscosity();
        }
        Physics { sets, parameters, quantities }
    }

    /// How the flow's own populations collide.
    pub fn flow(&self) -> Model {
        let Dynamics::Flow(model) = self.sets[0].dynamics else { unreachable!("`new` puts the flow first") };
        model
    }

    pub fn scalar(&self) -> Option<ScalarModel> {
        let Dynamics::Scalar(model) = self.sets.get(1)?.dynamics else { return None };
        Some(model)
    }

    pub fn viscosity_plane(&self) -> Option<usize> {
        self.flow().rheology.map(|_| self.width() - 1)
    }

    /// Whether there is only a flow, with no drag and no rheology.
    pub fn is_plain(&self) -> bool {
        self.sets.len() == 1 && !self.has_drag()
    }

    /// Whether anything brakes the fluid in proportion to its velocity.
    pub fn has_drag(&self) -> bool {
        self.flow().resistance > 0.0 || self.parameters.media.iter().any(|medium| medium.resistance > 0.0)
    }

    /// Whether the scalar's collision needs its bounds or its damping.
    pub fn limits_scalar_flux(&self) -> bool {
        let is_damped =
            |scalar: ScalarModel| self.parameters.media.iter().any(|medium| scalar.is_damped(medium.conductivity));
        self.scalar().is_some_and(|scalar| scalar.is_bounded() || is_damped(scalar))
    }

    /// Whether the acceleration depends on the state of a site.
    pub fn has_coupled_force(&self) -> bool {
        self.has_drag() || self.scalar().is_some_and(ScalarModel::is_buoyant)
    }

    /// Of each medium, while the flow has this `model`.
    pub fn media_constants(&self, model: Model, arithmetic: Arithmetic) -> Vec<MediumConstants> {
        self.parameters.media.iter().map(|medium| medium.constants(model, self.scalar(), arithmetic)).collect()
    }

    /// The number of populations at a site, over all sets. A solver holds one plane of the grid for each.
    pub fn width(&self) -> usize {
        self.sets.iter().map(PopulationSet::width).sum()
    }
}
