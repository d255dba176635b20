//! What the bodies leave of one side of the domain.

use super::band::{Band, Cut, ON_THE_SIDE, SiteCuts};
use super::boundaries::Boundaries;
use super::pieces::{Pieces, bands};
use super::view::View;
use super::window::signed;
use crate::grid::{Grid, Side};
use crate::lattice::C;

/// A wall leads straight to a side if it strays by at most `STRAIGHT_SLANT` cells over the last `STRAIGHT_DEPTH`. That
/// is a slope of under 5 degrees.
const STRAIGHT_DEPTH: f64 = 2.5;
const STRAIGHT_SLANT: f64 = 0.2;

/// The steepest slope, along the side over away from it, at which a wall is followed onto the side. A larger step
/// between two depths is taken for a corner that lies between them.
const STEEPEST_SLOPE: f64 = 8.0;

/// A grid with a longer side hardly fits any memory. That side is taken to be open, so that the grid is
/// refused without delay.
const MAX_SIDE_SITES: usize = 1 << 21;

pub struct UncoveredSide {
    pub side: Side,
    /// For each site, whether each of its three links to the side gets there, by their component along it.
    /// Empty where no body is near.
    reached: Vec<[bool; 3]>,
    /// The two ends of each stretch that fluid touches. They are on the line of the side itself, where a slanting wall
    /// is not where the sites see it.
    pub wet: Vec<[f64; 2]>,
    /// The ends of the wet stretches at `STRAIGHT_DEPTH`, in rising order.
    inner_ends: Vec<f64>,
}

impl UncoveredSide {
    pub fn new(boundaries: &Boundaries, side: Side) -> UncoveredSide {
        let outermost_sites = cuts_along(boundaries, side, 0.5).unwrap_or_default();
        let outward = [-1, 0, 1].map(|step| outward_direction(side, step));
        let reached = |cuts: &Option<SiteCuts>| match cuts {
            Some(cuts) => outward.map(|direction| !cuts[direction].is_some_and(|cut| cut.is_before_side())),
            None => [false; 3],
        };
        // A body that ends on the side has an edge along it, so the side is looked at from just inside.
        let near = wet_stretches(boundaries, side, ON_THE_SIDE);
        let far = wet_stretches(boundaries, side, 2.0 * ON_THE_SIDE);
        UncoveredSide {
            side,
            reached: outermost_sites.iter().map(reached).collect(),
            wet: extrapolated(near, &far),
            inner_ends: wet_stretches(boundaries, side, STRAIGHT_DEPTH).concat(),
        }
    }

    /// Whether the side is reached by the link that leaves `site` with the component `step` along it.
    pub fn is_reached(&self, site: usize, step: i32) -> bool {
        self.reached.get(site).is_none_or(|links| links[(step + 1) as usize])
    }

    /// Whether a wall leads straight to the point that is `along` cells from the side's low end.
    pub fn has_straight_wall_at(&self, along: f64) -> bool {
        let nearest = self.inner_ends.partition_point(|inner| *inner < along - STRAIGHT_SLANT);
        self.inner_ends.get(nearest).is_some_and(|inner| *inner <= along + STRAIGHT_SLANT)
    }
}

/// The cuts of each site of a line along `side`, `depth` cells inside it, with `None` for a solid site.
/// There is no list if no body is near the line.
fn cuts_along(boundaries: &Boundaries, side: Side, depth: f64) -> Option<Vec<Option<SiteCuts>>> {
    let line = boundaries.seen_through(line_along(boundaries.grid, side, depth));
    let grid = line.grid;
    if line.parts.is_empty() || grid.sites() > MAX_SIDE_SITES {
        return None;
    }
    let pieces = Pieces::new(&line);
    let mut cuts = Vec::with_capacity(grid.sites());
    for rows in bands(grid.ny) {
        let band = Band::new(&pieces, grid.nx, rows.clone());
        for y in rows {
            for x in 0..grid.nx {
                let site = signed([x, y]);
                cuts.push(band.owner(site).is_none().then(|| band.cuts(site)));
            }
        }
    }
    Some(cuts)
}

/// A view of one row or column of sites, whose centres are `depth` cells inside `side`.
fn line_along(grid: Grid, side: Side, depth: f64) -> View {
    let axis = side.axis();
    let centres_at = if side.is_high() { grid.size()[axis] - depth } else { depth };
    let mut corner = [0.0; 2];
    corner[axis] = centres_at - 0.5;
    let mut cells = grid.cells();
    cells[axis] = 1;
    View { corner, scale: 1.0, grid: Grid { nx: cells[0], ny: cells[1], periodic: [false; 2] } }
}

/// The lattice direction that leaves through `side`, with the component `step` along it.
fn outward_direction(side: Side, step: i32) -> usize {
    direction_at(side, if side.is_high() { 1 } else { -1 }, step)
}

/// The lattice direction with these components on the axes that run across and along `side`.
fn direction_at(side: Side, across: i32, along: i32) -> usize {
    let mut vector = [along; 2];
    vector[side.axis()] = across;
    C.iter().position(|c| *c == vector).expect("the lattice has every vector of components -1, 0 and 1")
}

/// The two ends of each stretch of fluid on the line that is `depth` cells inside `side`.
fn wet_stretches(boundaries: &Boundaries, side: Side, depth: f64) -> Vec<[f64; 2]> {
    let length = side.length(boundaries.grid);
    let Some(sites) = cuts_along(boundaries, side, depth) else { return vec![[0.0, length]] };
    let forward = direction_at(side, 0, 1);
    let backward = direction_at(side, 0, -1);
    // The fluid of a site ends at a cut, and otherwise at the edge of its cell.
    let extent = |cut: Option<Cut>| cut.map_or(0.5, |cut| cut.q);

    let mut stretches: Vec<[f64; 2]> = Vec::new();
    for (index, cuts) in sites.iter().enumerate() {
        let Some(cuts) = cuts else { continue };
        let centre = index as f64 + 0.5;
        let start = (centre - extent(cuts[backward])).max(0.0);
        let end = (centre + extent(cuts[forward])).min(length);
        match stretches.last_mut() {
            Some(stretch) if cuts[backward].is_none() => stretch[1] = end,
            _ => stretches.push([start, end]),
        }
    }
    stretches
}

/// The stretches on a side, from those that are `ON_THE_SIDE` inside it and those twice as far.
fn extrapolated(mut near: Vec<[f64; 2]>, far: &[[f64; 2]]) -> Vec<[f64; 2]> {
    if near.len() == far.len() {
        for (near_end, far_end) in near.as_flattened_mut().iter_mut().zip(far.as_flattened()) {
            let step = *near_end - far_end;
            if step.abs() < STEEPEST_SLOPE * ON_THE_SIDE {
                *near_end += step;
            }
        }
    }
    near
}
