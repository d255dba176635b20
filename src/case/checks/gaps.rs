//! Warns of gaps that are too narrow for the grid to resolve the flow through them.

use std::collections::{BTreeMap, HashMap};

use super::placement::and_others;
use crate::analysis::passage::Passage;
use crate::geometry::shape::{Bounds, Shape, distance, plus};
use crate::geometry::{Boundaries, Geometry, SOLID, SideKind, link_bit, periodic_shifts};
use crate::grid::{Point, Side, centre};
use crate::text::short;
use crate::units::Units;
use crate::warning::{Code, Warning};

/// In cells. A narrower gap holds at most one site across, and so no profile.
const NARROW: f64 = 2.0;
/// In cells. All of the flow passes the narrowest part of the passage, so it needs more than another gap does.
const NARROW_PASSAGE: f64 = 4.0;
/// In cells. A body that is nearer to a wall than this rests on it.
const ON_WALL: f64 = 1e-6;
/// Of the sites beside bodies: so few narrow ones are the tips of wedges and the pores between grains.
const FEW_NARROW: f64 = 0.005;
/// In cells along an outline. It is small beside the gaps that are sought.
const SAMPLE_SPACING: f64 = 0.25;
/// Outlines that cross have samples nearer than this.
const TOUCHING: f64 = 0.75 * SAMPLE_SPACING;
/// Bounds the search where many bodies lie on top of each other.
const MAX_SAMPLES_A_BIN: usize = 64;
/// Bounds it where the outlines are very long.
const MAX_SAMPLES: usize = 2_000_000;

fn gap_warning(units: Units, at: Point, count: usize) -> Warning {
    let [x, y] = units.to_case(at).map(short);
    let finding = format!(
        "a gap at ({x}, {y}){} is under two cells wide, so the flow through it is not resolved",
        and_others(count)
    );
    Warning::new(Code::Resolution, finding, "use more cells, or close it")
}

/// The narrowest part of the way from the entries to the exits.
pub fn in_passage(passage: Option<Passage>, units: Units) -> Option<Warning> {
    let passage = passage.filter(|passage| passage.narrowest < NARROW_PASSAGE)?;
    let [x, y] = units.to_case(passage.narrowest_at).map(short);
    let finding = format!("all of the flow passes a gap near ({x}, {y}) that is only {} cells wide", passage.narrowest);
    Some(Warning::new(Code::Resolution, finding, "use more cells, ten or more across it").measured(passage.narrowest))
}

/// The gaps that outlines leave to the walls and to each other.
pub fn beside_outlines(boundaries: &Boundaries, units: Units) -> Option<Warning> {
    let gaps = [gaps_to_walls(boundaries), gaps_between_outlines(boundaries)].concat();
    gaps.first().map(|at| gap_warning(units, *at, gaps.len()))
}

/// Passages one site wide, which finds the gaps within a picture or within one outline. Where the flow is
/// known to have a wider way, a few are let pass.
pub fn in_geometry(geometry: &Geometry, units: Units, passage: Option<Passage>) -> Option<Warning> {
    // The lattice's directions 1 and 2 are opposite, and so are 3 and 4.
    let is_narrow = |flags: u16| {
        let is_cut = |direction: usize| flags & link_bit(direction) != 0;
        flags & SOLID == 0 && ((is_cut(1) && is_cut(2)) || (is_cut(3) && is_cut(4)))
    };
    let mut first = None;
    let mut narrow_sites = 0;
    let mut surface_sites = 0;
    for (y, row) in geometry.rows.iter().enumerate() {
        surface_sites += row.surface.len();
        for x in row.surface.iter().map(|surface| surface.x as usize) {
            if is_narrow(row.flags[x]) {
                first.get_or_insert([x, y]);
                narrow_sites += 1;
            }
        }
    }
    if passage.is_some() && (narrow_sites as f64) < FEW_NARROW * surface_sites as f64 {
        return None;
    }
    Some(gap_warning(units, centre(first?), narrow_sites).measured(narrow_sites as f64))
}

fn gaps_to_walls(boundaries: &Boundaries) -> Vec<Point> {
    let grid = boundaries.grid;
    let has_wall = |side: &Side| boundaries.sides[*side as usize].iter().any(|span| span.kind == SideKind::Wall);
    let mut gaps = Vec::new();
    for part in boundaries.parts.iter().filter(|part| !part.invert && !matches!(part.shape, Shape::Mask(_))) {
        let bounds = part.shape.bounds();
        for side in Side::ALL.into_iter().filter(has_wall) {
            let axis = side.axis();
            let width = if side.is_high() { grid.size()[axis] - bounds.max[axis] } else { bounds.min[axis] };
            if width > ON_WALL && width < NARROW {
                gaps.push(side.point(grid, (bounds.min[1 - axis] + bounds.max[1 - axis]) / 2.0));
            }
        }
    }
    gaps
}

#[derive(Clone, Copy)]
struct OutlineSample {
    /// The index of its part.
    part: usize,
    at: Point,
}

impl OutlineSample {
    /// The square of side `NARROW` that holds it. Whatever is nearer than that lies in the nine bins around.
    fn bin(self) -> [i64; 2] {
        self.at.map(|along| (along / NARROW) as i64)
    }
}

#[derive(Clone, Copy)]
struct NearestApproach {
    width: f64,
    at: Point,
}

/// Where two outlines come close without touching.
fn gaps_between_outlines(boundaries: &Boundaries) -> Vec<Point> {
    if boundaries.parts.len() < 2 {
        return Vec::new();
    }
    let mut bins: HashMap<[i64; 2], Vec<OutlineSample>> = HashMap::new();
    let mut nearest_of_pair: BTreeMap<[usize; 2], NearestApproach> = BTreeMap::new();
    // Samples that follow each other in one bin have the same neighbours.
    for run in outline_samples(boundaries).chunk_by(|one, next| one.part == next.part && one.bin() == next.bin()) {
        let [x, y] = run[0].bin();
        let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| [x + dx, y + dy]));
        let neighbours = around.filter_map(|bin| bins.get(&bin)).flatten();
        for theirs in neighbours.filter(|theirs| theirs.part != run[0].part) {
            for own in run {
                let approach = NearestApproach { width: distance(own.at, theirs.at), at: own.at };
                if approach.width < NARROW {
                    let nearest = nearest_of_pair.entry([theirs.part, own.part]).or_insert(approach);
                    if approach.width < nearest.width {
                        *nearest = approach;
                    }
                }
            }
        }
        let bin = bins.entry([x, y]).or_default();
        bin.extend(run.iter().take(MAX_SAMPLES_A_BIN.saturating_sub(bin.len())));
    }
    nearest_of_pair.into_values().filter(|nearest| nearest.width > TOUCHING).map(|nearest| nearest.at).collect()
}

/// Those in the domain, of every part and its periodic copies.
fn outline_samples(boundaries: &Boundaries) -> Vec<OutlineSample> {
    let domain = Bounds { min: [0.0; 2], max: boundaries.grid.size() };
    let mut samples = Vec::new();
    let mut looked_at = 0;
    for (index, part) in boundaries.parts.iter().enumerate() {
        let points = part.shape.points_on_outline(SAMPLE_SPACING);
        for shift in periodic_shifts(boundaries.grid, part.shape.bounds()) {
            for point in &points {
                if looked_at == MAX_SAMPLES {
                    return samples;
                }
                looked_at += 1;
                let at = plus(point.at, shift);
                if Bounds::of([at]).overlaps(domain) {
                    samples.push(OutlineSample { part: index, at });
                }
            }
        }
    }
    samples
}
