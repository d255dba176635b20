//! What stops each population from streaming into a site: a body or a side, whichever its link meets first.

use super::band::{Cut, ON_THE_SIDE, SiteCuts};
use super::link::Tap;
use super::side_links::SideLink;
use super::sides::SideKind;
use super::trace::TOLERANCE;
use crate::lattice::{C, OPPOSITE, Q, mirrored};

#[derive(Clone, Copy)]
pub enum Obstacle<'a> {
    Body(Cut),
    Side(&'a SideLink),
}

/// Those of one site, by the population that each one stops.
pub struct Obstacles<'a>([Option<Obstacle<'a>>; Q]);

impl<'a> Obstacles<'a> {
    /// `through_side` gives the link of a population that comes through a side.
    pub fn new(cuts: &SiteCuts, through_side: impl Fn(usize) -> Option<&'a SideLink>) -> Obstacles<'a> {
        Obstacles(std::array::from_fn(|i| match through_side(i) {
            Some(side) => Some(body_or_side(i, cuts, side)),
            None => cut_that_stops(i, cuts).map(Obstacle::Body),
        }))
    }

    /// What stops population `i`.
    pub fn get(&self, i: usize) -> Option<Obstacle<'a>> {
        self.0[i]
    }

    /// Whether population `i` streams in.
    pub fn is_clear(&self, i: usize) -> bool {
        self.0[i].is_none()
    }

    pub fn has_body(&self) -> bool {
        self.0.iter().any(|obstacle| matches!(obstacle, Some(Obstacle::Body(_))))
    }

    /// The population that is one site behind the one which a wall turns into population `i`. `None` if another wall
    /// is in the way.
    pub fn tap_behind(&self, i: usize) -> Option<Tap> {
        let sent = OPPOSITE[i];
        let side = match self.get(sent) {
            None => return Some(Tap { offset: C[i], population: sent }),
            Some(Obstacle::Side(side)) if side.kind != SideKind::Wall => side,
            Some(_) => return None,
        };
        // That site is beyond a side, where the flow goes on as it is, or as its mirror image.
        let along_side = projected(i, 1 - side.axis);
        if along_side == 0 || !self.is_clear(OPPOSITE[along_side]) {
            return None;
        }
        let population = if side.kind == SideKind::Slip { mirrored(sent, side.axis) } else { sent };
        Some(Tap { offset: C[along_side], population })
    }

    /// The sum of the directions along an outlet in which nothing flows from the site. `straight` is the population
    /// that enters at a right angle, along `axis`.
    pub fn closed_ends(&self, straight: usize, axis: usize) -> [i32; 2] {
        let tangent = 1 - axis;
        let mut sum = [0, 0];
        for diagonal in (1..Q).filter(|i| *i != straight && C[*i][axis] == C[straight][axis]) {
            let is_closed = match self.get(diagonal) {
                Some(Obstacle::Side(side)) => side.kind == SideKind::Wall || side.other_kind == Some(SideKind::Slip),
                _ => true,
            };
            if is_closed {
                sum[tangent] -= C[diagonal][tangent];
            }
        }
        sum
    }
}

/// The direction that has only the component of `i` along `axis`. It is the rest direction, 0, if `i` has none.
pub fn projected(i: usize, axis: usize) -> usize {
    match C[i][axis] {
        0 => 0,
        component => 1 + 2 * axis + usize::from(component < 0),
    }
}

/// Population `i` comes in along the link that leaves in the opposite direction.
fn cut_that_stops(i: usize, cuts: &SiteCuts) -> Option<Cut> {
    cuts[OPPOSITE[i]]
}

/// What stops a population `i` that would come through `side`.
fn body_or_side<'a>(i: usize, cuts: &SiteCuts, side: &'a SideLink) -> Obstacle<'a> {
    let own_cut = cut_that_stops(i, cuts);
    if let Some(cut) = own_cut.filter(Cut::is_before_side) {
        return Obstacle::Body(cut);
    }
    let is_through_corner = side.other_kind.is_some();
    if matches!(side.kind, SideKind::Inlet | SideKind::Wall) || is_through_corner {
        return Obstacle::Side(side);
    }
    // A link that leaves beside a body meets it outside. A body that ends on the side is taken to go straight on.
    if let Some(cut_beside) = cut_that_stops(projected(i, 1 - side.axis), cuts) {
        let cut_outside = own_cut.filter(|cut| cut.q > 0.5 + ON_THE_SIDE);
        return Obstacle::Body(cut_outside.unwrap_or(cut_beside));
    }
    // The tip of a body may touch the side, where the straight link shows that no edge lies along it.
    let is_straight_link_clear = cut_that_stops(projected(i, side.axis), cuts).is_none();
    match own_cut {
        Some(tip) if tip.q < 0.5 + TOLERANCE && is_straight_link_clear => Obstacle::Body(tip),
        _ => Obstacle::Side(side),
    }
}
