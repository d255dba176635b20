//! Warns of bodies that the grid cannot see well: outside it, too small, or too close together.

use std::collections::{BTreeMap, HashMap};

use crate::analysis::passage::Passage;
use crate::geometry::shape::{Bounds, Shape, distance, plus};
use crate::geometry::{Boundaries, Geometry, Part, SOLID, SideKind, link_bit, periodic_shifts};
use crate::grid::{Point, Side, centre};
use crate::text::short;
use crate::units::Units;
use crate::warning::{Code, Warning};

/// In cells.
const NARROW: f64 = 2.0;
const SMALL: f64 = 4.0;
/// Of the sites beside bodies.
const FEW_NARROW: f64 = 0.005;
const SAMPLE_SPACING: f64 = 0.25;
/// Outlines that cross have samples nearer than this.
const TOUCHING: f64 = 0.75 * SAMPLE_SPACING;
/// Bounds the search where many bodies lie on top of each other.
const MAX_SAMPLES_A_BIN: usize = 64;
const MAX_SAMPLES: usize = 2_000_000;

fn and_others(count: usize) -> String {
    if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() }
}

fn gap_warning(units: Units, at: Point, count: usize) -> Warning {
    let [x, y] = units.to_case(at).map(short);
    let finding = format!(
        "a gap at ({x}, {y}){} is under two cells wide, so the flow through it is not resolved",
        and_others(count)
    );
    Warning::new(Code::Resolution, finding, "use more cells, or close it")
}

pub fn warnings(boundaries: &Boundaries) -> Vec<Warning> {
    let grid = boundaries.grid;
    let domain = Bounds { min: [0.0; 2], max: grid.size() };
    let entries: Vec<(&Part, Bounds)> = boundaries
        .parts
        .chunk_by(|a, b| a.entry == b.entry)
        .map(|parts| (&parts[0], Bounds::around(parts.iter().map(|part| &part.shape))))
        .collect();
    let is_seen =
        |bounds: Bounds| periodic_shifts(grid, bounds).into_iter().any(|shift| bounds.shifted(shift).overlaps(domain));
    let is_small = |bounds: Bounds| {
        (0..2).any(|axis| bounds.size()[axis] < SMALL && bounds.min[axis] > 0.0 && bounds.max[axis] < domain.max[axis])
    };
    let mut warnings = Vec::new();
    let mut warn = |found: Vec<&(&Part, Bounds)>, code: Code, problem: &str, fix: &str| {
        if let Some((part, _)) = found.first() {
            let name = &boundaries.bodies[part.body];
            let finding = format!("body.{} (`{name}`){} {problem}", part.entry, and_others(found.len()));
            warnings.push(Warning::new(code, finding, fix));
        }
    };
    warn(
        entries.iter().filter(|(_, bounds)| !is_seen(*bounds)).collect(),
        Code::Placement,
        "is outside the domain",
        "check its position and units",
    );
    warn(
        entries.iter().filter(|(_, bounds)| is_seen(*bounds) && is_small(*bounds)).collect(),
        Code::Resolution,
        "is under four cells wide, so the forces on it will be rough",
        "use more cells, 20 or more across a body",
    );
    warn(
        entries
            .iter()
            .filter(|(part, _)| matches!(&part.shape, Shape::Mask(mask) if !mask.solid.iter().any(|solid| *solid)))
            .collect(),
        Code::ShapeFile,
        "has no solid pixel",
        "check `solid`, which is \"dark\" or \"light\"",
    );
    warnings
}

/// The gaps that outlines leave to the walls and to each other.
pub fn narrow_gaps(boundaries: &Boundaries, units: Units) -> Option<Warning> {
    let domain = Bounds { min: [0.0; 2], max: boundaries.grid.size() };
    let gaps = [gaps_to_walls(boundaries), gaps_between(boundaries, domain)].concat();
    gaps.first().map(|at| gap_warning(units, *at, gaps.len()))
}

fn gaps_to_walls(boundaries: &Boundaries) -> Vec<Point> {
    let is_wall = |side: &Side| boundaries.sides[*side as usize].iter().any(|span| span.kind == SideKind::Wall);
    let gap = |part: &Part, side: Side| {
        let (bounds, axis) = (part.shape.bounds(), side.axis());
        let width = if side.is_high() { boundaries.grid.size()[axis] - bounds.max[axis] } else { bounds.min[axis] };
        (width > 1e-6 && width < NARROW)
            .then(|| side.point(boundaries.grid, (bounds.min[1 - axis] + bounds.max[1 - axis]) / 2.0))
    };
    let parts = boundaries.parts.iter().filter(|part| !part.invert && !matches!(part.shape, Shape::Mask(_)));
    parts.flat_map(|part| Side::ALL.into_iter().filter(is_wall).filter_map(move |side| gap(part, side))).collect()
}

/// Where two outlines come close without touching.
fn gaps_between(boundaries: &Boundaries, domain: Bounds) -> Vec<Point> {
    if boundaries.parts.len() < 2 {
        return Vec::new();
    }
    let mut bins: HashMap<[i64; 2], Vec<(usize, Point)>> = HashMap::new();
    let mut nearest: BTreeMap<[usize; 2], (f64, Point)> = BTreeMap::new();
    let samples = boundaries.parts.iter().enumerate().flat_map(|(index, part)| {
        let shifts = periodic_shifts(boundaries.grid, part.shape.bounds());
        let points = part.shape.outline_points(SAMPLE_SPACING);
        shifts
            .into_iter()
            .flat_map(move |shift| points.iter().map(|(point, _)| (index, plus(*point, shift))).collect::<Vec<_>>())
    });
    let samples: Vec<(usize, Point)> =
        samples.take(MAX_SAMPLES).filter(|(_, point)| Bounds::of([*point]).overlaps(domain)).collect();
    let bin_of = |point: Point| point.map(|along| (along / NARROW) as i64);
    // Samples that follow each other in one bin have the same neighbours.
    for run in samples.chunk_by(|a, b| a.0 == b.0 && bin_of(a.1) == bin_of(b.1)) {
        let (index, [x, y]) = (run[0].0, bin_of(run[0].1));
        let around =
            (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| [x + dx, y + dy])).filter_map(|bin| bins.get(&bin)).flatten();
        for (other, theirs) in around.filter(|(other, _)| *other != index) {
            for (_, point) in run.iter().filter(|(_, point)| distance(*point, *theirs) < NARROW) {
                let (width, known) =
                    (distance(*point, *theirs), nearest.entry([*other, index]).or_insert((NARROW, *point)));
                *known = if width < known.0 { (width, *point) } else { *known };
            }
        }
        let bin = bins.entry([x, y]).or_default();
        bin.extend(run.iter().take(MAX_SAMPLES_A_BIN.saturating_sub(bin.len())));
    }
    nearest.into_values().filter(|(width, _)| *width > TOUCHING).map(|(_, at)| at).collect()
}

/// All of the flow passes there, so it needs more cells than another gap does.
pub fn narrowest_passage(passage: Option<Passage>, units: Units) -> Option<Warning> {
    let passage = passage.filter(|passage| passage.narrowest < SMALL)?;
    let [x, y] = units.to_case(passage.narrowest_at).map(short);
    let finding = format!("all of the flow passes a gap near ({x}, {y}) that is only {} cells wide", passage.narrowest);
    Some(Warning::new(Code::Resolution, finding, "use more cells, ten or more across it").measured(passage.narrowest))
}

/// Passages one site wide, which finds the gaps within a picture or within one outline. Where the flow is
/// known to have a wider way, a few are let pass, as the tips of wedges and the pores between grains.
pub fn narrow_passages(geometry: &Geometry, units: Units, passage: Option<Passage>) -> Option<Warning> {
    let is_narrow = |flags: u16| {
        flags & SOLID == 0 && [1, 3].iter().any(|i| flags & link_bit(*i) != 0 && flags & link_bit(i + 1) != 0)
    };
    let rows = geometry.rows.iter().enumerate();
    let mut sites = rows.flat_map(|(y, row)| {
        row.surface.iter().map(move |surface| [surface.x as usize, y]).filter(|site| is_narrow(row.flags[site[0]]))
    });
    let (first, count) = (sites.next()?, 1 + sites.count());
    let surface: usize = geometry.rows.iter().map(|row| row.surface.len()).sum();
    let are_few = passage.is_some() && (count as f64) < FEW_NARROW * surface as f64;
    (!are_few).then(|| gap_warning(units, centre(first), count).measured(count as f64))
}
