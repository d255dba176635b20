//! Brings the parts of a body together where they were given whole periods apart.

use std::collections::HashMap;

use crate::geometry::Part;
use crate::geometry::shape::{Bounds, minus};
use crate::grid::Grid;

/// A whole period, less what rounding may have taken from it.
const ONE_PERIOD: f64 = 1.0 - 1e-9;

/// Moves such a part to its copy that is nearest the body's first part in the domain. That blocks the same flow, but
/// gives the body a centre and the part a lever that mean something.
pub fn gather(parts: &mut [Part], grid: Grid) {
    if grid.periodic == [false; 2] {
        return;
    }
    let domain = Bounds { min: [0.0; 2], max: grid.size() };
    let same_entry = |one: &Part, other: &Part| one.entry == other.entry;
    let bounds_of_entry = |entry: &[Part]| Bounds::around(entry.iter().map(|part| &part.shape));

    // For each body, its first table that lies in the domain, or else its first.
    let mut anchors: HashMap<usize, Bounds> = HashMap::new();
    for entry in parts.chunk_by(same_entry) {
        let bounds = bounds_of_entry(entry);
        let anchor = anchors.entry(entry[0].body).or_insert(bounds);
        if !anchor.overlaps(domain) && bounds.overlaps(domain) {
            *anchor = bounds;
        }
    }

    for entry in parts.chunk_by_mut(same_entry) {
        let bounds = bounds_of_entry(entry);
        let anchor = anchors[&entry[0].body];
        let offset = minus(bounds.middle(), anchor.middle());
        let periods = [0, 1].map(|axis| if grid.periodic[axis] { offset[axis] / grid.size()[axis] } else { 0.0 });
        let shift = [0, 1].map(|axis| -periods[axis].round() * grid.size()[axis]);
        // Less than a period may be the true extent of the body, unless the copy joins the rest of it.
        let is_a_period_away = periods.iter().any(|count| count.abs() > ONE_PERIOD);
        if !bounds.overlaps(domain) && (is_a_period_away || bounds.shifted(shift).overlaps(anchor)) {
            for part in entry {
                part.shape.shift(shift);
            }
        }
    }
}
