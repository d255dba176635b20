//! Small domains whose flags, cuts, weights and loads are known exactly.

mod cuts;
mod hydrostatics;
mod invariants;
mod openings;
mod periodic_images;
mod side_rules;
mod signals;
mod views;
mod wall_rules;

use super::{Geometry, Link};

const EAST: usize = 1;
const WEST: usize = 2;
const NORTH: usize = 3;
const SOUTH: usize = 4;
const NORTH_EAST: usize = 5;
const SOUTH_WEST: usize = 6;
const SOUTH_EAST: usize = 7;
const NORTH_WEST: usize = 8;

/// The link that supplies population `i` to a site, unless that streams in or only bounces back.
fn link_at(geometry: &Geometry, [x, y]: [usize; 2], i: usize) -> Option<Link> {
    geometry.rows[y].links_at(x).iter().copied().find(|link| link.direction == i)
}

fn flags_of(populations: &[usize]) -> u16 {
    populations.iter().map(|i| super::link_bit(*i)).sum()
}
