//! What holds for the flags of any shape.

use proptest::prelude::*;

use crate::geometry::fixtures::{periodic, polygon, sites};
use crate::geometry::shape::{Shape, minus};
use crate::geometry::{Boundaries, Geometry};
use crate::grid::{Grid, Point};
use crate::lattice::{C, OPPOSITE, Q};

fn resolved(boundaries: Boundaries) -> (Grid, Geometry) {
    (boundaries.grid, Geometry::resolve(&boundaries))
}

#[test]
fn a_rectangle_on_cell_edges_is_plain_bounce_back() {
    let (grid, geometry) =
        resolved(periodic(12, 40).with_body(polygon(&[[3.0, 30.0], [7.0, 30.0], [7.0, 35.0], [3.0, 35.0]])));
    assert_eq!(geometry.solid_sites(0..40), 20);
    assert!(geometry.rows.iter().all(|row| row.links.is_empty()));
    for site in sites(grid).filter(|site| !geometry.is_solid(*site)) {
        for (i, c) in C.into_iter().enumerate() {
            assert_eq!(geometry.is_open(site, i), !geometry.is_solid(grid.wrapped(site, c)));
        }
    }
}

#[test]
fn an_inverted_strip_longer_than_a_period_is_an_even_channel() {
    let (_, geometry) =
        resolved(periodic(16, 12).with_inverted([polygon(&[[-3.0, 2.2], [19.0, 2.2], [19.0, 9.3], [-3.0, 9.3]])]));
    for row in &geometry.rows {
        let weights = |x: usize| row.links_at(x).iter().map(|link| (link.weight * 1e9).round()).collect::<Vec<_>>();
        assert!((0..16).all(|x| row.flags_at(x) == row.flags_at(0) && weights(x) == weights(0)));
    }
    assert!((geometry.rows[2].links[0].weight - 0.4).abs() < 1e-12);
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn a_link_is_blocked_from_both_ends(
        corners in prop::collection::vec((-8i32..80, -8i32..160), 3..7),
        radius in 1i32..40,
        round: bool,
        invert: bool,
    ) {
        // Quarters of a cell put corners and edges on sites and links often.
        let points: Vec<Point> = corners.iter().map(|(x, y)| [f64::from(*x) / 4.0, f64::from(*y) / 4.0]).collect();
        let shape = if round { Shape::Circle { centre: points[0], radius: f64::from(radius) / 4.0 } } else { polygon(&points) };
        let mut boundaries = periodic(19, 37).with_body(shape);
        boundaries.parts[0].invert = invert;
        let (grid, geometry) = resolved(boundaries);
        for site in sites(grid) {
            for i in 1..Q {
                prop_assert_eq!(geometry.is_open(site, i), geometry.is_open(grid.wrapped(site, C[i]), OPPOSITE[i]));
            }
        }
    }

    #[test]
    fn no_open_link_crosses_a_thin_plate(angle in 0.0..std::f64::consts::PI, offset in 0.0..1.0f64) {
        let normal = [-angle.sin(), angle.cos()];
        let middle = [20.0 + offset, 32.0];
        let corner = |a: f64, b: f64| [middle[0] + a * normal[1] + b * normal[0], middle[1] - a * normal[0] + b * normal[1]];
        let plate = [corner(-15.0, 0.0), corner(15.0, 0.0), corner(15.0, 0.01), corner(-15.0, 0.01)];
        let (grid, geometry) = resolved(periodic(40, 64).with_body(polygon(&plate)));
        let arm = |site: [usize; 2]| minus(crate::grid::centre(site), middle);
        let above = |site: [usize; 2]| arm(site)[0] * normal[0] + arm(site)[1] * normal[1] > 0.005;
        for site in sites(grid).filter(|site| arm(*site)[0].hypot(arm(*site)[1]) < 12.0) {
            for i in (1..Q).filter(|i| geometry.is_open(site, *i)) {
                prop_assert_eq!(above(site), above(grid.wrapped(site, C[i])));
            }
        }
    }
}
