//! What a surface that blows, sucks or slides adds to a link: 6 w_i c_i·U (Ladd).
//!
//! A link stands for the strip between it and its parallel neighbours, so U is the mean over the surface within that
//! strip. The flow through a jet that is only a few cells wide then hardly depends on where the links fall.

use super::band::Cut;
use super::pieces::Pieces;
use super::shape::{dot, minus, plus, scaled};
use super::signal::ValueTerm;
use crate::grid::{Point, centre};
use crate::lattice::{C, W};

/// In widths of the strip, on each side of the link: the lines that halve each of its quarters.
const RAY_OFFSETS: [f64; 2] = [0.125, 0.375];

/// The terms of what is added to population `i` of `site`, whose link is `cut`.
pub fn push_terms<'a>(pieces: &Pieces<'a>, site: [usize; 2], i: usize, cut: Cut) -> Vec<ValueTerm<'a>> {
    let piece = pieces.all[cut.piece];
    let Some(velocity) = &piece.part.velocity else { return Vec::new() };
    let link = C[i].map(f64::from);
    let points = footprint(pieces, site, link, cut);
    let mut terms = Vec::new();
    for (component, expr) in velocity.iter().enumerate() {
        let factor = 6.0 * W[i] * link[component] / points.len() as f64;
        // A periodic copy moves as its original does.
        terms.extend(points.iter().map(|point| ValueTerm { factor, expr, at: minus(*point, piece.shift) }));
    }
    terms
}

/// Points of the surface, evenly spread across the link's strip. Where a ray misses the surface, it and its mirror
/// image give way to the link's own point, so that a velocity which is linear across the strip stays exact.
fn footprint(pieces: &Pieces, site: [usize; 2], link: Point, cut: Cut) -> Vec<Point> {
    let on_link = minus(centre(site), scaled(link, cut.q));
    let across = scaled([-link[1], link[0]], 1.0 / dot(link, link));
    let hit = |offset: f64| pieces.nearest_hit(cut.piece, site[1], plus(on_link, scaled(across, offset)), link);
    let mut points = Vec::new();
    for offset in RAY_OFFSETS {
        match [hit(-offset), hit(offset)] {
            [Some(one), Some(other)] => points.extend([one, other]),
            _ => points.extend([on_link; 2]),
        }
    }
    points
}
