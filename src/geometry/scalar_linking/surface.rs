//! The length of a body's surface that one link along an axis stands for.
//!
//! It is the link's component of the surface's normal, as the squares of the two components add up to 1. Each shape's
//! lengths are then scaled to add up to its perimeter, which a coarse staircase would miss by a few percent.

use crate::geometry::band::Cut;
use crate::geometry::pieces::{Piece, Pieces};
use crate::geometry::shape::{Shape, distance, dot, edges, minus, plus, scaled};
use crate::grid::{Point, centre};
use crate::lattice::C;

/// In cells: how far to each side of a link the surface is met, to find its slope.
const RAY_OFFSET: f64 = 1e-3;

/// The lines of links that a circle's lengths are summed over, at most. One that has more needs no scaling.
const MOST_LINES: f64 = 4096.0;

pub struct SurfaceLengths<'a> {
    pieces: &'a Pieces<'a>,
    /// For each piece.
    scales: Vec<f64>,
}

impl<'a> SurfaceLengths<'a> {
    pub fn new(pieces: &'a Pieces<'a>) -> SurfaceLengths<'a> {
        SurfaceLengths { pieces, scales: pieces.all.iter().map(scale_to_perimeter).collect() }
    }

    /// For the link that supplies population `i` of `site`, and has the `cut`.
    pub fn of_link(&self, site: [usize; 2], i: usize, cut: Cut) -> f64 {
        let link = C[i].map(f64::from);
        let on_link = point_of_cut(site, i, cut);
        let across = [-link[1], link[0]];
        let hit = |offset| self.pieces.nearest_hit(cut.piece, site[1], plus(on_link, scaled(across, offset)), link);
        let component = match [hit(-RAY_OFFSET), hit(RAY_OFFSET)] {
            [Some(one), Some(other)] => dot(minus(other, one), across).abs() / distance(one, other),
            // A picture's walls are those of its cells.
            _ if matches!(self.pieces.all[cut.piece].part.shape, Shape::Mask(_)) => 1.0,
            // The link only touches a corner or a tip.
            [None, None] => 0.0,
            [Some(one), None] | [None, Some(one)] => RAY_OFFSET / distance(one, on_link) / 2.0,
        };
        component * self.scales[cut.piece]
    }
}

/// Where the link that supplies population `i` of `site` meets a surface.
pub fn point_of_cut(site: [usize; 2], i: usize, cut: Cut) -> Point {
    minus(centre(site), scaled(C[i].map(f64::from), cut.q))
}

/// The centres of the lines of links that lie between two coordinates.
fn lines_between(low: f64, high: f64) -> std::ops::Range<i64> {
    (low - 0.5).ceil() as i64..(high - 0.5).ceil() as i64
}

fn scale_to_perimeter(piece: &Piece) -> f64 {
    let mut perimeter = 0.0;
    let mut summed = 0.0;
    match &piece.part.shape {
        Shape::Circle { centre, radius } if 2.0 * radius < MOST_LINES => {
            perimeter = std::f64::consts::TAU * radius;
            for middle in centre {
                let component = |line: i64| (1.0 - ((line as f64 + 0.5 - middle) / radius).powi(2)).max(0.0).sqrt();
                summed += 2.0 * lines_between(middle - radius, middle + radius).map(component).sum::<f64>();
            }
        }
        Shape::Outline(outline) => {
            for [from, to] in outline.rings.iter().flat_map(|ring| edges(ring)) {
                let length = distance(from, to);
                perimeter += length;
                for axis in (0..2).filter(|axis| from[*axis] != to[*axis]) {
                    let lines = lines_between(from[axis].min(to[axis]), from[axis].max(to[axis]));
                    summed += (lines.end - lines.start) as f64 * (to[axis] - from[axis]).abs() / length;
                }
            }
        }
        Shape::Circle { .. } | Shape::Mask(_) => {}
    }
    if summed > 0.0 { perimeter / summed } else { 1.0 }
}
