//! Warns of bodies that the grid cannot see well: outside it, too small, or empty.

use crate::geometry::shape::{Bounds, Shape};
use crate::geometry::{Boundaries, Part, periodic_shifts};
use crate::grid::Grid;
use crate::warning::{Code, Warning};

/// In cells. The forces on a thinner body depend on where it lies between the sites.
const SMALL: f64 = 4.0;

/// One `[[body]]` table.
struct BodyEntry<'a> {
    first_part: &'a Part,
    bounds: Bounds,
}

impl BodyEntry<'_> {
    /// Whether it, or a periodic copy of it, reaches into the domain.
    fn is_seen(&self, grid: Grid) -> bool {
        let domain = Bounds { min: [0.0; 2], max: grid.size() };
        periodic_shifts(grid, self.bounds).into_iter().any(|shift| self.bounds.shifted(shift).overlaps(domain))
    }

    /// One that reaches a side may be a thin lining of it.
    fn is_small(&self, grid: Grid) -> bool {
        let is_clear_of_sides = |axis: usize| self.bounds.min[axis] > 0.0 && self.bounds.max[axis] < grid.size()[axis];
        (0..2).any(|axis| self.bounds.size()[axis] < SMALL && is_clear_of_sides(axis))
    }

    fn is_blank_picture(&self) -> bool {
        matches!(&self.first_part.shape, Shape::Mask(mask) if !mask.solid.iter().any(|solid| *solid))
    }
}

/// What follows the name of the first of `count` things in a message.
pub(super) fn and_others(count: usize) -> String {
    if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() }
}

/// Only parts from the first `tables` entries are looked at, since a program knows its own array.
pub fn warnings(boundaries: &Boundaries, tables: usize) -> Vec<Warning> {
    let grid = boundaries.grid;
    let mut entries = Vec::new();
    let lists = [&boundaries.parts, &boundaries.porous];
    let by_entry = lists.into_iter().flat_map(|parts| parts.chunk_by(|one, other| one.entry == other.entry));
    for parts in by_entry.filter(|parts| parts[0].entry < tables) {
        entries.push(BodyEntry { first_part: &parts[0], bounds: Bounds::around(parts.iter().map(|part| &part.shape)) });
    }
    // The first entry that has a fault, and how many more have it.
    let subject = |has_fault: &dyn Fn(&BodyEntry) -> bool| {
        let faulty: Vec<&BodyEntry> = entries.iter().filter(|entry| has_fault(entry)).collect();
        let part = faulty.first()?.first_part;
        Some(format!("body.{} (`{}`){}", part.entry, boundaries.bodies[part.body], and_others(faulty.len())))
    };

    let mut warnings = Vec::new();
    if let Some(subject) = subject(&|entry| !entry.is_seen(grid)) {
        let finding = format!("{subject} is outside the domain");
        warnings.push(Warning::new(Code::Placement, finding, "check its position and units"));
    }
    if let Some(subject) = subject(&|entry| entry.is_seen(grid) && entry.is_small(grid)) {
        let finding = format!("{subject} is under four cells wide, so the forces on it will be rough");
        warnings.push(Warning::new(Code::Resolution, finding, "use more cells, 20 or more across a body"));
    }
    if let Some(subject) = subject(&|entry| entry.is_blank_picture()) {
        let finding = format!("{subject} has no solid pixel");
        warnings.push(Warning::new(Code::ShapeFile, finding, "check `solid`, which is \"dark\" or \"light\""));
    }
    warnings
}
