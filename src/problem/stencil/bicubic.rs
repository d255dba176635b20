//! Lagrange's cubic through 4 x 4 sites, for a point in open fluid.

use std::ops::RangeInclusive;

use super::near_site::{NearSite, TIE};
use super::weights::{Stencil, WeightedSite};
use crate::geometry::Geometry;
use crate::grid::{Grid, Point};

/// `None` if a wall passes between the sites.
pub fn bicubic(grid: Grid, geometry: &Geometry, point: Point) -> Option<Stencil> {
    let columns = steps_around(point[0]);
    let rows = steps_around(point[1]);
    let mut terms = Vec::new();
    for y in rows.clone() {
        for x in columns.clone() {
            let NearSite { site, offset } = NearSite::at(grid, point, [x, y])?;
            // The links of the inner four sites lead to all the others.
            let is_inner = (0..=1).contains(&x) && (0..=1).contains(&y);
            if is_inner && geometry.flags_at(site) != 0 {
                return None;
            }
            let weight = lagrange_weight(columns.clone(), x, offset[0]) * lagrange_weight(rows.clone(), y, offset[1]);
            terms.push(WeightedSite { site, weight });
        }
    }
    Some(Stencil::new(terms))
}

/// The rows or columns to use, counted from the one before `coordinate`. A point that lies on one needs only that.
fn steps_around(coordinate: f64) -> RangeInclusive<i64> {
    let past_site = (coordinate - 0.5).rem_euclid(1.0);
    if past_site < TIE {
        0..=0
    } else if past_site > 1.0 - TIE {
        1..=1
    } else {
        -1..=2
    }
}

/// The polynomial that is 1 at `own` and 0 at the other `steps`, at the point from which `own` lies at `offset`.
fn lagrange_weight(steps: RangeInclusive<i64>, own: i64, offset: f64) -> f64 {
    let others = steps.filter(|other| *other != own);
    others.map(|other| 1.0 - offset / (own - other) as f64).product()
}
