//! What a collision includes. The sweep is compiled for each usual case, so that its branches fold away.

use crate::physics::{Collision, Physics, ScalarModel, ScalarTerms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CollisionTerms {
    pub collision: Collision,
    pub compressible: bool,
    pub eddies: bool,
    /// Whether the case prescribes an acceleration.
    pub forced: bool,
    pub drag: bool,
    pub rheology: bool,
    pub scalar: bool,
    pub buoyant: bool,
    pub source: bool,
    /// Whether the row in hand has any medium but the plain fluid.
    pub media: bool,
}

impl CollisionTerms {
    pub const PLAIN: CollisionTerms = CollisionTerms {
        collision: Collision::Trt,
        compressible: false,
        eddies: false,
        forced: false,
        drag: false,
        rheology: false,
        scalar: false,
        buoyant: false,
        source: false,
        media: false,
    };
    pub const FORCED: CollisionTerms = CollisionTerms { forced: true, ..CollisionTerms::PLAIN };
    pub const CENTRAL: CollisionTerms =
        CollisionTerms { collision: Collision::Central, compressible: true, ..CollisionTerms::PLAIN };
    pub const DRAG: CollisionTerms = CollisionTerms { drag: true, ..CollisionTerms::PLAIN };
    pub const RHEOLOGY: CollisionTerms = CollisionTerms { rheology: true, ..CollisionTerms::PLAIN };
    pub const SCALAR: CollisionTerms = CollisionTerms { scalar: true, ..CollisionTerms::PLAIN };
    pub const BUOYANT: CollisionTerms = CollisionTerms { buoyant: true, ..CollisionTerms::SCALAR };

    /// For rows of plain fluid.
    pub fn of(physics: &Physics) -> CollisionTerms {
        let model = physics.flow();
        // At a fixed viscosity, BGK is TRT with two equal rates, so it can take the plain loop too.
        let is_like_trt = model.collision == Collision::Bgk && !model.has_eddies() && model.rheology.is_none();
        CollisionTerms {
            collision: if is_like_trt { Collision::Trt } else { model.collision },
            compressible: model.is_compressible(),
            eddies: model.has_eddies(),
            forced: physics.parameters.force.accelerates(),
            drag: model.resistance > 0.0,
            rheology: model.rheology.is_some(),
            scalar: physics.scalar().is_some(),
            buoyant: physics.scalar().is_some_and(ScalarModel::is_buoyant),
            source: physics.parameters.force.has_source(),
            media: false,
        }
    }

    /// For a row that has other media.
    pub fn with_media(self) -> CollisionTerms {
        CollisionTerms { media: true, drag: true, ..self }
    }

    /// With only those terms that any flow may have. Where that changes nothing, a compiler then knows the rest.
    #[inline(always)]
    pub fn of_flow_alone(self) -> CollisionTerms {
        let CollisionTerms { collision, compressible, eddies, forced, .. } = self;
        CollisionTerms { collision, compressible, eddies, forced, ..CollisionTerms::PLAIN }
    }

    /// Whether the lines of force are read.
    pub fn is_driven(self) -> bool {
        self.forced || self.source
    }

    /// Whether there is an acceleration besides the drag.
    #[inline(always)]
    pub fn is_pushed(self) -> bool {
        self.forced || self.buoyant
    }

    #[inline(always)]
    pub fn of_scalar(self) -> ScalarTerms {
        ScalarTerms { has_media: self.media, has_source: self.source }
    }
}
