//! Parts of the plane, and their unions, intersections and differences.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::overlay::FloatOverlay;

use super::bounds::Bounds;
use super::kinds::Outline;
use super::plane::{cross, dot, edges, minus, signed_area};
use crate::error::{Error, Result};
use crate::grid::Point;

/// Pairs of edges that one operation may have to compare: a second or two of work.
const MAX_COMPARISONS: usize = 30_000_000;
/// A crossing costs as much as this many comparisons.
const CROSSING_COST: usize = 50;
/// The edges from which the cost is estimated. Each takes one pass over all the others.
const SAMPLED_EDGES: usize = 101;
/// Samples that are this share of the edges apart do not fall in with a pattern that repeats.
const GOLDEN_RATIO_STEP: f64 = 0.618_033_988_749_895;

/// So many edges cross or crowd each other that the work would grow with the square of their number.
pub fn tangled() -> Error {
    Error::input("it is past the limit of about half a million crossings among outlines that cut each other")
        .help("simplify the drawing, or export it as a PNG")
}

/// Rings that do not cross, each with the inside on its left. An operation fails only if it is `tangled`.
#[derive(Clone, Debug, Default)]
pub struct Region {
    rings: Vec<Vec<Point>>,
}

impl Region {
    /// What `outline` fills, by its own rule.
    pub fn inside(outline: &Outline) -> Result<Region> {
        let fill = if outline.even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        overlay(&outline.rings, &[], OverlayRule::Subject, fill)
    }

    /// `ring` must run anticlockwise, and not cross itself.
    pub fn within_ring(ring: Vec<Point>) -> Region {
        Region { rings: vec![ring] }
    }

    pub fn rectangle(Bounds { min, max }: Bounds) -> Region {
        Region::within_ring(vec![min, [max[0], min[1]], max, [min[0], max[1]]])
    }

    pub fn union(regions: impl IntoIterator<Item = Region>) -> Result<Region> {
        let rings: Vec<Vec<Point>> = regions.into_iter().flat_map(|region| region.rings).collect();
        overlay(&rings, &[], OverlayRule::Subject, FillRule::NonZero)
    }

    pub fn intersection(&self, other: &Region) -> Result<Region> {
        overlay(&self.rings, &other.rings, OverlayRule::Intersect, FillRule::NonZero)
    }

    pub fn without(&self, other: &Region) -> Result<Region> {
        overlay(&self.rings, &other.rings, OverlayRule::Difference, FillRule::NonZero)
    }

    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| signed_area(ring)).sum()
    }

    /// The integral over it of the squared distance from `point`.
    pub fn second_moment(&self, point: Point) -> f64 {
        let of_triangle = |edge: [Point; 2]| {
            let [from, to] = edge.map(|end| minus(end, point));
            cross(from, to) * (dot(from, from) + dot(from, to) + dot(to, to)) / 12.0
        };
        self.rings.iter().flat_map(|ring| edges(ring)).map(of_triangle).sum()
    }

    /// Its bounds, if it fills them.
    pub fn as_rectangle(&self) -> Option<Bounds> {
        let [ring] = &self.rings[..] else { return None };
        let is_along_axis = |[from, to]: [Point; 2]| from[0] == to[0] || from[1] == to[1];
        let is_rectangle = ring.len() == 4 && edges(ring).all(is_along_axis);
        is_rectangle.then(|| Bounds::of(ring.iter().copied()))
    }

    pub fn corner_count(&self) -> usize {
        self.rings.iter().map(Vec::len).sum()
    }

    pub fn into_outline(self) -> Outline {
        Outline { rings: self.rings, even_odd: false }
    }
}

fn overlay(subject: &[Vec<Point>], clip: &[Vec<Point>], rule: OverlayRule, fill: FillRule) -> Result<Region> {
    let all_edges: Vec<[Point; 2]> = subject.iter().chain(clip).flat_map(|ring| edges(ring)).collect();
    if is_tangled(all_edges) {
        return Err(tangled());
    }
    // The crate rounds to integers. With 64 bits that is finer than an f64, so symmetry is kept.
    let shapes = FloatOverlay::<Point, i64>::from_subj_and_clip(subject, clip).overlay(rule, fill);
    Ok(Region { rings: shapes.into_iter().flatten().collect() })
}

/// Estimates the cost of an overlay, in linear time, by comparing a few of the edges with all the others.
fn is_tangled(edges: Vec<[Point; 2]>) -> bool {
    let pairs = edges.len().saturating_pow(2) / 2;
    if pairs <= MAX_COMPARISONS / CROSSING_COST {
        return false;
    }
    let boxes: Vec<Bounds> = edges.iter().map(|edge| Bounds::of(*edge)).collect();
    let mut sampled_cost = 0;
    for sample in 0..SAMPLED_EDGES {
        let place = (sample as f64 * GOLDEN_RATIO_STEP).fract();
        let sampled = (place * edges.len() as f64) as usize;
        for (other, other_box) in edges.iter().zip(&boxes) {
            if other_box.overlaps(boxes[sampled]) {
                sampled_cost += comparison_cost(edges[sampled], *other);
            }
        }
    }
    // Each pair has been met from both of its edges.
    let cost = sampled_cost.saturating_mul(edges.len()) / (2 * SAMPLED_EDGES);
    cost > MAX_COMPARISONS
}

fn comparison_cost(first: [Point; 2], second: [Point; 2]) -> usize {
    let do_cross = straddles(first, second) && straddles(second, first);
    if do_cross { CROSSING_COST } else { 1 }
}

/// Whether the ends of `edge` lie on opposite sides of the line through `from` and `to`.
fn straddles(edge: [Point; 2], [from, to]: [Point; 2]) -> bool {
    let side_of = |end: Point| cross(minus(to, from), minus(end, from));
    side_of(edge[0]) * side_of(edge[1]) < 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operation_leaves_the_area_that_it_should() {
        let large = Region::rectangle(Bounds { min: [0.0, 0.0], max: [4.0, 3.0] });
        let small = Region::rectangle(Bounds { min: [3.0, 1.0], max: [6.0, 2.0] });
        assert_eq!(large.intersection(&small).unwrap().area(), 1.0);
        assert_eq!(large.without(&small).unwrap().area(), 11.0);
        assert_eq!(small.without(&large).unwrap().area(), 2.0);
        assert_eq!(Region::union([large, small]).unwrap().area(), 14.0);
    }
}
