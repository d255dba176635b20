//! Finds where a stream parts from something that is its own mirror image about the stream. All is in cells.
//!
//! The lattice has mirror lines along its axes and its diagonals. A stream at any other angle is uneven already.

use super::mirror::{is_solid_along, wake_behind_bodies, wake_on_diagonal};
use super::stream::Stream;
use super::wake::{SAME_LINE, Wake};
use crate::case::choices::through::ThroughFlow;
use crate::case::prescribed::Drivers;
use crate::geometry::shape::{Bounds, distance};
use crate::geometry::{Boundaries, SideKind};

/// Of a large array, only so many shapes are matched with their mirror images, as each is compared with all.
const MOST_MATCHED: usize = 64;

pub struct WakeSearch<'a> {
    pub drivers: &'a Drivers<'a>,
    pub boundaries: &'a Boundaries,
    pub through: &'a ThroughFlow,
    pub stream: Stream,
}

impl WakeSearch<'_> {
    /// A symmetric wake if there is one, or else that of a symmetric thing between uneven sides.
    pub fn find(&self) -> Option<Wake> {
        let is_symmetric = |wake: &Wake| wake.is_symmetric;
        let diagonal = wake_on_diagonal(self.boundaries, self.stream).filter(is_symmetric);
        let plain = diagonal.or_else(|| self.in_domain()).or_else(|| self.behind_nozzle());
        plain.filter(is_symmetric).or_else(|| self.in_channel()).or_else(|| self.in_array()).or(plain)
    }

    /// Sets `is_symmetric` for a wake in a stream that has the domain's whole breadth.
    fn between_sides(&self, wake: Wake) -> Wake {
        let across = self.stream.across();
        let is_centred = (wake.start[across] - wake.breadth / 2.0).abs() < SAME_LINE;
        let is_symmetric = is_centred || self.boundaries.grid.periodic[across] || wake.is_far_from_sides();
        Wake { is_symmetric, ..wake }
    }

    /// Behind all bodies together.
    fn in_domain(&self) -> Option<Wake> {
        let breadth = self.boundaries.grid.size()[self.stream.across()];
        let wake = wake_behind_bodies(self.boundaries, self.stream, self.boundaries.extent_of_bodies()?, breadth)?;
        Some(self.between_sides(wake))
    }

    /// Of a jet from a span in a wall.
    fn behind_nozzle(&self) -> Option<Wake> {
        if self.through.is_suction() {
            return None;
        }
        let grid = self.boundaries.grid;
        let side = self.through.driving_side?;
        let open = self.drivers.spans.iter().filter(|span| span.side == side && span.kind != SideKind::Wall);
        let nozzle = Bounds::of(open.flat_map(|span| span.ends).map(|end| side.point(grid, end)));
        let breadth = side.length(grid);
        let gap = nozzle.size()[self.stream.across()];
        let wake = Wake {
            start: nozzle.middle(),
            heading: self.stream.heading(),
            width: gap.min(breadth - gap),
            breadth,
            gap,
            is_symmetric: true,
        };
        self.between_sides(wake).if_resolved()
    }

    /// In a channel between bodies that is drawn off the domain's middle. Its mouth gives its axis.
    fn in_channel(&self) -> Option<Wake> {
        let grid = self.boundaries.grid;
        let side = self.through.driving_side?;
        let mut region = self.boundaries.extent_of_bodies()?;
        let across = self.stream.across();
        let openings = self.drivers.spans.iter().filter(|span| span.side == side).flat_map(|span| &span.openings);
        let mouth = Bounds::of(openings.flat_map(|opening| opening.ends).map(|end| side.point(grid, end)));
        let middle = mouth.middle()[across];
        let off_centre = middle - side.length(grid) / 2.0;
        let to_near_side = side.length(grid) / 2.0 - off_centre.abs();
        // The near side's mirror image must be a wall too.
        let beyond_mirror = middle - (to_near_side + 0.5).copysign(off_centre);
        if off_centre.abs() < SAME_LINE || !is_solid_along(self.boundaries, self.stream, beyond_mirror) {
            return None;
        }
        region.min[across] = middle - to_near_side;
        region.max[across] = middle + to_near_side;
        wake_behind_bodies(self.boundaries, self.stream, region, 2.0 * to_near_side)
    }

    /// In an array that repeats across the stream. A staggered one is a mirror image only with its copies.
    fn in_array(&self) -> Option<Wake> {
        let grid = self.boundaries.grid;
        let across = self.stream.across();
        if !grid.periodic[across] {
            return None;
        }
        let period = grid.size()[across];
        let domain = Bounds { min: [0.0; 2], max: grid.size() };
        let shapes: Vec<Bounds> = self.boundaries.parts.iter().map(|part| part.shape.bounds()).collect();
        let first = *shapes.iter().find(|shape| domain.contains(**shape))?;
        // About the line through the first shape, give or take whole periods.
        let are_images = |one: Bounds, other: Bounds| {
            let along = one.middle()[self.stream.axis] - other.middle()[self.stream.axis];
            let periods = (one.middle()[across] + other.middle()[across] - 2.0 * first.middle()[across]) / period;
            along.hypot((periods - periods.round()) * period) + distance(one.size(), other.size()) < SAME_LINE
        };
        let has_image = |one: &Bounds| shapes.iter().any(|other| are_images(*one, *other));
        if !shapes.iter().take(MOST_MATCHED).all(has_image) {
            return None;
        }
        wake_behind_bodies(self.boundaries, self.stream, first, period)
    }
}
