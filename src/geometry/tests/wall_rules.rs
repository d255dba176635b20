//! The weights of the links that end on bodies.

use super::{EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, flags_of, link_at};
use crate::geometry::fixtures::{assert_near, circle, domain, periodic, rectangle, side_expr, sites};
use crate::geometry::shape::{Shape, cross, minus};
use crate::geometry::{Boundaries, Geometry, Interpolation, Link, Rule, SideKind};
use crate::grid::centre;
use crate::lattice::{C, Q, W};

/// Its top lies a fraction `q` of a link below the sites of row 2.
fn floor(q: f64) -> Shape {
    rectangle([-9.0, 1.0], [19.0, 2.5 - q])
}

/// Its bottom lies a fraction `q` of a link above the sites of row 2.
fn ceiling(q: f64) -> Shape {
    rectangle([-9.0, 2.5 + q], [19.0, 5.0])
}

fn parabolic(boundaries: Boundaries) -> Boundaries {
    Boundaries { interpolation: Interpolation::Parabolic, ..boundaries }
}

fn link_off_floor(boundaries: &Boundaries) -> Option<Link> {
    link_at(&Geometry::resolve(boundaries), [3, 2], NORTH)
}

fn weights(link: Link) -> [f64; 3] {
    [link.weight, link.own_weight, link.opposite_weight]
}

#[test]
fn a_near_wall_interpolates_with_the_site_behind() {
    let link = link_off_floor(&periodic(8, 8).with_body(floor(0.125))).unwrap();
    assert_eq!((link.rule, link.tap_offset, link.tap), (Rule::Wall, [0, 1], SOUTH));
    assert_near(weights(link), [0.75, 0.0, 0.0]);
}

#[test]
fn a_far_wall_interpolates_with_the_sites_own_population() {
    assert_near(weights(link_off_floor(&periodic(8, 8).with_body(floor(0.8))).unwrap()), [0.0, 0.375, 0.0]);
}

#[test]
fn a_wall_halfway_only_bounces_back() {
    let boundaries = parabolic(periodic(8, 8).with_body(floor(0.5 + 1e-10)));
    assert!(link_off_floor(&boundaries).is_none());
    assert_eq!(Geometry::resolve(&boundaries).flags_at([3, 2]), flags_of(&[NORTH, NORTH_EAST, NORTH_WEST]));
}

#[test]
fn a_parabola_bends_the_weights() {
    let bent = |q: f64| weights(link_off_floor(&parabolic(periodic(8, 8).with_body(floor(q)))).unwrap());
    assert_near(bent(0.25), [0.45, -0.25, 0.05]);
    assert_near(bent(0.75), [5.0 / 42.0, 11.0 / 18.0, -5.0 / 42.0]);
}

#[test]
fn a_gap_of_one_site_has_nothing_behind_to_interpolate_with() {
    let gap = |q: f64| link_off_floor(&parabolic(periodic(8, 8).with_body(floor(q)).with_body(ceiling(0.3))));
    assert!(gap(0.25).is_none());
    assert_near(weights(gap(0.8).unwrap()), [0.0, 0.375, 0.0]);
}

#[test]
fn beyond_a_side_the_site_behind_is_taken_from_along_it() {
    let beside = |kind: SideKind| {
        let boundaries = domain(8, 8, [kind, kind, SideKind::Wall, SideKind::Wall]).with_body(floor(0.25));
        let link = link_at(&Geometry::resolve(&boundaries), [0, 2], NORTH_WEST);
        link.map(|link| (link.tap_offset, link.tap))
    };
    assert_eq!(beside(SideKind::Pressure), Some(([0, 1], SOUTH_EAST)));
    assert_eq!(beside(SideKind::Slip), Some(([0, 1], SOUTH_WEST)));
    assert_eq!(beside(SideKind::Wall), None);

    // Straight across a side there is no site along it to take.
    let post = domain(8, 8, [SideKind::Pressure; 4]).with_body(rectangle([2.0, 2.0], [7.25, 6.0]));
    assert!(link_at(&Geometry::resolve(&post), [7, 4], EAST).is_none());
}

#[test]
fn a_spinning_circle_pushes_with_the_speed_of_its_surface() {
    let mut boundaries = periodic(12, 12).with_body(circle([11.2, 6.3], 2.6));
    boundaries.parts[0].velocity = Some([side_expr("0.02 * (6.3 - y)"), side_expr("0.02 * (x - 11.2)")].into());
    let geometry = Geometry::resolve(&boundaries);
    for site in sites(boundaries.grid).filter(|site| !geometry.is_solid(*site)) {
        let axle = if site[0] < 5 { [-0.8, 6.3] } else { [11.2, 6.3] };
        for i in (1..Q).filter(|i| geometry.flags_at(site) & flags_of(&[*i]) != 0) {
            let push = link_at(&geometry, site, i).map_or(0.0, |link| link.value.constant);
            assert_near([push], [6.0 * W[i] * 0.02 * cross(minus(centre(site), axle), C[i].map(f64::from))]);
        }
    }
}

#[test]
fn a_site_between_two_bodies_lists_its_links_to_each() {
    let geometry = Geometry::resolve(&periodic(30, 8).with_body(floor(0.3)).with_body(ceiling(0.3)));
    let of_site = geometry.rows[2].surface.iter().filter(|surface| surface.x == 3);
    let found: Vec<_> = of_site.map(|surface| (geometry.frames[surface.frame as usize].body, surface.links)).collect();
    assert_eq!(
        found,
        [(0, flags_of(&[NORTH, NORTH_EAST, NORTH_WEST])), (1, flags_of(&[SOUTH, SOUTH_WEST, SOUTH_EAST]))]
    );
}
