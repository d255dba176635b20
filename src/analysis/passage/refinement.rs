//! Surveys a coarse copy of a large grid first, and a finer one only if it has narrow gaps.

use super::fronts::{Passage, Survey, survey_graph};
use super::link_graph::LinkGraph;
use crate::geometry::shape::Bounds;
use crate::geometry::{Boundaries, SideOpening, View};

/// The most sites of the first copy, and of any. Both trade the smallest gap that is seen for the time of set-up.
const FIRST_SITES: f64 = 6e4;
const MOST_SITES: f64 = 1.1e6;

/// In cells of the copy. A narrower gap is measured too roughly, as a cell more or less changes its w³ by half.
const RESOLVED_WIDTH: f64 = 6.0;

/// The way from the `entries` to the `exits`.
pub fn survey(boundaries: &Boundaries, entries: &[&SideOpening], exits: &[&SideOpening]) -> Survey {
    let grid = boundaries.grid;
    let sites = grid.size()[0] * grid.size()[1];
    // The domain's cells to one of the copy's.
    let mut coarsening = (sites / FIRST_SITES).sqrt().ceil();
    loop {
        let mut view = View::of(Bounds { min: [0.0; 2], max: grid.size() }, 1.0 / coarsening);
        view.grid.periodic = grid.periodic;
        // The copy of a very long and thin grid can be too large even so, as it is at least a cell wide.
        if view.grid.sites() as f64 > MOST_SITES {
            return Survey::default();
        }
        let found = survey_graph(&LinkGraph::new(boundaries, view), entries, exits);
        if coarsening == 1.0 {
            return found;
        }
        let is_settled = found.dead_ends.is_empty() && found.passage.is_some_and(|way| is_resolved(way, coarsening));
        let finer = (coarsening / 2.0).ceil();
        if is_settled || sites / (finer * finer) > MOST_SITES {
            // Coarse cells close gaps that are really open, so they prove no dead end.
            return Survey { dead_ends: Vec::new(), ..found };
        }
        coarsening = finer;
    }
}

fn is_resolved(passage: Passage, coarsening: f64) -> bool {
    passage.narrowest.min(passage.typical_width()) >= RESOLVED_WIDTH * coarsening
}
