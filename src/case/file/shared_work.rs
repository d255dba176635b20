//! How the copies of a case share what they work out. A case that is not told to share does all of it afresh.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::case::Case;
use super::memo::Memo;
use crate::case::schema::PARAMETERS;
use crate::geometry::{Boundaries, Span};
use crate::units::Units;

impl Case {
    /// From now on, it and its copies take their files not to change. They must not be planned on a pool's threads.
    pub(crate) fn share_work(&mut self) {
        self.memo = Some(Arc::new(Memo::new()));
    }

    /// What `make` gives, which must depend only on `inputs` and on the files that they name. `weigh` gives about the
    /// bytes that it holds.
    pub(in crate::case) fn shared<T: Any + Clone + Send + Sync>(
        &self,
        inputs: impl Debug,
        weigh: impl FnOnce(&T) -> usize,
        make: impl FnOnce() -> T,
    ) -> T {
        match &self.memo {
            Some(memo) => memo.get(inputs, weigh, make),
            None => make(),
        }
    }

    /// As inputs: where the bodies lie on a lattice with these `units`, given its grid.
    pub(in crate::case) fn bodies_as_inputs(&self, units: Units) -> impl Debug {
        (self.table().get("body"), self.table().get(PARAMETERS), units.dx, units.origin)
    }

    /// As inputs: which links of the case's own `boundaries` are blocked, whatever the values on them are.
    pub(in crate::case) fn layout_as_inputs(&self, boundaries: &Boundaries, units: Units) -> impl Debug {
        let places = |spans: &Vec<Span>| Vec::from_iter(spans.iter().map(|span| (span.kind, span.start, span.end)));
        (self.bodies_as_inputs(units), boundaries.grid, boundaries.sides.each_ref().map(places))
    }
}
