//! What a collision includes. The loops are compiled for each usual case, so that their branches fold away.

use crate::physics::{Collision, Physics, ScalarModel, ScalarTerms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FlowTerms {
    pub collision: Collision,
    pub compressible: bool,
    pub eddies: bool,
    /// Whether there is an acceleration besides the drag.
    pub forced: bool,
    /// Whether a drag enters as a force.
    pub drag: bool,
    /// Whether it is in the rates instead, which it can be where it is the only force.
    pub braked: bool,
    pub rheology: bool,
    /// Whether there is a scalar.
    pub carries: bool,
    /// Whether the row in hand has any medium but the plain fluid.
    pub media: bool,
}

impl FlowTerms {
    pub const PLAIN: FlowTerms = FlowTerms {
        collision: Collision::Trt,
        compressible: false,
        eddies: false,
        forced: false,
        drag: false,
        braked: false,
        rheology: false,
        carries: false,
        media: false,
    };
    pub const FORCED: FlowTerms = FlowTerms { forced: true, ..FlowTerms::PLAIN };
    pub const CENTRAL: FlowTerms = FlowTerms { collision: Collision::Central, compressible: true, ..FlowTerms::PLAIN };
    pub const BRAKED: FlowTerms = FlowTerms { braked: true, ..FlowTerms::PLAIN };
    pub const RHEOLOGY: FlowTerms = FlowTerms { rheology: true, ..FlowTerms::PLAIN };
    pub const CARRYING: FlowTerms = FlowTerms { carries: true, ..FlowTerms::PLAIN };
    pub const CARRYING_FORCED: FlowTerms = FlowTerms { carries: true, ..FlowTerms::FORCED };
    pub const CARRYING_CENTRAL: FlowTerms = FlowTerms { carries: true, ..FlowTerms::CENTRAL };
    pub const CARRYING_BRAKED: FlowTerms = FlowTerms { carries: true, ..FlowTerms::BRAKED };

    /// With only those terms that any flow may have. Where that changes nothing, a compiler then knows the rest.
    #[inline(always)]
    pub fn uncoupled(self) -> FlowTerms {
        let FlowTerms { collision, compressible, eddies, forced, .. } = self;
        FlowTerms { collision, compressible, eddies, forced, ..FlowTerms::PLAIN }
    }
}

#[derive(Clone, Copy)]
pub struct CollisionTerms {
    pub flow: FlowTerms,
    pub scalar: ScalarTerms,
    /// Whether the case prescribes an acceleration.
    pub accelerated: bool,
    pub buoyant: bool,
}

impl CollisionTerms {
    /// For rows of plain fluid.
    pub fn of(physics: &Physics) -> CollisionTerms {
        let model = physics.flow();
        // At a fixed viscosity, BGK is TRT with two equal rates, so it can take the plain loop too.
        let is_like_trt = model.collision == Collision::Bgk && !model.has_eddies() && model.rheology.is_none();
        let collision = if is_like_trt { Collision::Trt } else { model.collision };
        let accelerated = physics.parameters.force.accelerates();
        let buoyant = physics.scalar().is_some_and(ScalarModel::is_buoyant);
        let forced = accelerated || buoyant;
        let braked = model.resistance > 0.0 && collision == Collision::Trt && !forced && !model.has_eddies();
        let flow = FlowTerms {
            collision,
            compressible: model.is_compressible(),
            eddies: model.has_eddies(),
            forced,
            drag: model.resistance > 0.0 && !braked,
            braked,
            rheology: model.rheology.is_some(),
            carries: physics.scalar().is_some(),
            media: false,
        };
        let scalar = ScalarTerms {
            has_media: false,
            has_source: physics.parameters.force.has_source(),
            is_limited: physics.limits_scalar_flux(),
        };
        CollisionTerms { flow, scalar, accelerated, buoyant }
    }

    /// For a row that has other media.
    pub fn with_media(self) -> CollisionTerms {
        let flow = FlowTerms { media: true, drag: true, braked: false, ..self.flow };
        CollisionTerms { flow, scalar: ScalarTerms { has_media: true, ..self.scalar }, ..self }
    }

    /// Whether the lines of force are read.
    pub fn is_driven(self) -> bool {
        self.accelerated || self.scalar.has_source
    }
}
