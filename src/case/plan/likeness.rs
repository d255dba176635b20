//! Whether the solver of one plan can be steered into the flow of another.

use super::description::Plan;
use crate::physics::Model;

impl Plan {
    /// Whether all that a solver is built with is the same as for `other`. The two cases must differ only in what
    /// can be steered.
    pub fn has_choices_of(&self, other: &Plan) -> bool {
        let has_same_block = |index: usize| {
            let own = self.block(index);
            let theirs = other.block(index);
            let with_their_viscosity = Model { tau: theirs.physics.flow().tau, ..own.physics.flow() };
            own.units == theirs.units
                && with_their_viscosity == theirs.physics.flow()
                && own.physics.scalar() == theirs.physics.scalar()
                && own.boundaries.interpolation == theirs.boundaries.interpolation
        };
        self.nest == other.nest
            && self.hold == other.hold
            && self.choices_as_keys() == other.choices_as_keys()
            && (0..self.nest.blocks.len()).all(has_same_block)
    }
}
