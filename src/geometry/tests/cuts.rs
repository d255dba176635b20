//! Which sites a shape covers, and where it cuts links.

use proptest::prelude::*;

use super::{EAST, NORTH, NORTH_EAST, SOUTH, WEST};
use crate::geometry::band::Band;
use crate::geometry::fixtures::{assert_near, circle, periodic, picture, polygon, rectangle, sites, walled};
use crate::geometry::pieces::{Pieces, bands};
use crate::geometry::shape::{Outline, Shape, cross, distance, edges, minus, plus, scaled};
use crate::geometry::window::signed;
use crate::geometry::{Boundaries, Geometry, RowResolver, SOLID};
use crate::grid::{Point, centre};
use crate::lattice::{C, Q};

/// How far along the link that leaves `site` in `direction` a body lies.
fn cut(boundaries: &Boundaries, site: [usize; 2], direction: usize) -> Option<f64> {
    let rows = bands(boundaries.grid.ny).find(|rows| rows.contains(&site[1])).unwrap();
    Band::new(&Pieces::new(boundaries), boundaries.grid.nx, rows).cuts(signed(site))[direction].map(|cut| cut.q)
}

/// The solid sites as they look on the page.
fn drawn(boundaries: &Boundaries) -> Vec<String> {
    let geometry = Geometry::resolve(boundaries);
    let row = |y: usize| (0..boundaries.grid.nx).map(|x| if geometry.is_solid([x, y]) { '#' } else { '.' }).collect();
    (0..boundaries.grid.ny).rev().map(row).collect()
}

fn solid_count(boundaries: &Boundaries) -> usize {
    Geometry::resolve(boundaries).solid_sites(0..boundaries.grid.ny)
}

/// Holds every site and link to a slow, plain answer. `first_hit` takes the start of a link and its vector.
fn assert_cut_as(
    boundaries: &Boundaries,
    is_solid: impl Fn(Point) -> bool,
    first_hit: impl Fn(Point, Point) -> Option<f64>,
) {
    let grid = boundaries.grid;
    let pieces = Pieces::new(boundaries);
    for rows in bands(grid.ny) {
        let band = Band::new(&pieces, grid.nx, rows.clone());
        for site in sites(grid).filter(|site| rows.contains(&site[1])) {
            assert_eq!(band.owner(signed(site)).is_some(), is_solid(centre(site)), "at {site:?}");
            if is_solid(centre(site)) {
                continue;
            }
            let cuts = band.cuts(signed(site));
            for i in 1..Q {
                let exact = first_hit(centre(site), C[i].map(f64::from));
                assert_eq!(cuts[i].is_some(), exact.is_some(), "at {site:?} towards {i}");
                if let (Some(found), Some(exact)) = (cuts[i], exact) {
                    assert!((found.q - exact).abs() < 1e-8, "at {site:?} towards {i}");
                    assert!(band.is_near_body(signed(site)) && band.columns.contains(&site[0]), "at {site:?}");
                }
            }
        }
    }
}

fn first_on_link(fractions: impl IntoIterator<Item = f64>) -> Option<f64> {
    fractions.into_iter().filter(|q| (0.0..=1.0).contains(q)).reduce(f64::min)
}

fn winding_number(ring: &[Point], point: Point) -> i32 {
    let turn = |[from, to]: [Point; 2]| {
        let is_on_the_left = cross(minus(to, from), minus(point, from)) > 0.0;
        match [from[1] <= point[1], to[1] <= point[1]] {
            [true, false] if is_on_the_left => 1,
            [false, true] if !is_on_the_left => -1,
            _ => 0,
        }
    };
    edges(ring).map(turn).sum()
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn a_link_is_cut_where_it_first_meets_a_circle(
        middle in [-3.0..17.0f64, 15.0..45.0f64],
        radius in 0.2..14.0f64,
        invert: bool,
    ) {
        let mut boundaries = walled(14, 40).with_body(circle(middle, radius));
        boundaries.parts[0].invert = invert;
        let first_hit = |start: Point, way: Point| {
            let [x, y] = minus(start, middle);
            let a = way[0] * way[0] + way[1] * way[1];
            let b = x * way[0] + y * way[1];
            let root = (b * b - a * (x * x + y * y - radius * radius)).sqrt();
            first_on_link([(-b - root) / a, (-b + root) / a])
        };
        assert_cut_as(&boundaries, |point| (distance(point, middle) < radius) != invert, first_hit);
    }

    #[test]
    fn a_link_is_cut_where_it_first_meets_a_polygon(
        ring in prop::collection::vec([-10.0..24.0f64, -10.0..80.0f64], 3..8),
        even_odd: bool,
    ) {
        let boundaries = walled(14, 70).with_body(Shape::Outline(Outline { rings: vec![ring.clone()], even_odd }));
        let is_solid = |point: Point| {
            let winding = winding_number(&ring, point);
            if even_odd { winding % 2 != 0 } else { winding != 0 }
        };
        let first_hit = |start: Point, way: Point| {
            let hit = |[from, to]: [Point; 2]| {
                let edge = minus(to, from);
                let along_edge = cross(minus(from, start), way) / cross(way, edge);
                (0.0..=1.0).contains(&along_edge).then(|| cross(minus(from, start), edge) / cross(way, edge))
            };
            first_on_link(edges(&ring).filter_map(hit))
        };
        assert_cut_as(&boundaries, is_solid, first_hit);
    }
}

#[test]
fn a_site_on_the_surface_is_solid_on_every_side() {
    // Gauss's count of the whole points within a circle of radius 5.
    assert_eq!(solid_count(&walled(21, 21).with_body(circle([10.5, 10.5], 5.0))), 81);
    let on_sites = rectangle([2.5, 3.5], [6.5, 5.5]);
    assert_eq!(solid_count(&walled(10, 10).with_inverted([on_sites.clone()])), 100 - 3);
    let boundaries = walled(10, 10).with_body(on_sites);
    assert_eq!(solid_count(&boundaries), 15);
    assert_eq!([cut(&boundaries, [1, 4], EAST), cut(&boundaries, [4, 6], SOUTH)], [Some(1.0); 2]);

    let diamond = polygon(&[[2.5, 0.5], [4.5, 2.5], [2.5, 4.5], [0.5, 2.5]]);
    assert_eq!(drawn(&walled(5, 5).with_body(diamond)), ["..#..", ".###.", "#####", ".###.", "..#.."]);
}

#[test]
fn a_surface_that_only_grazes_a_link_leaves_it_open() {
    for touching in [circle([5.0, 3.5], 2.0), polygon(&[[4.0, 2.0], [6.0, 2.0], [5.0, 5.5]])] {
        assert_eq!(cut(&walled(10, 10).with_body(touching), [4, 5], EAST), None);
    }
    let entered_at_its_tip = polygon(&[[3.75, 5.5], [8.0, 4.0], [8.0, 7.0]]);
    assert_eq!(cut(&walled(10, 10).with_body(entered_at_its_tip), [3, 5], EAST), Some(0.25));
}

#[test]
fn of_two_plates_on_one_link_each_end_sees_the_nearer() {
    let plate = |x: f64| rectangle([x, 1.0], [x + 0.125, 9.0]);
    let boundaries = walled(10, 10).with_body(plate(4.125)).with_body(plate(3.625));
    assert_eq!(solid_count(&boundaries), 0);
    assert_eq!([cut(&boundaries, [3, 5], EAST), cut(&boundaries, [4, 5], WEST)], [Some(0.125), Some(0.25)]);
    let row = &Geometry::resolve(&boundaries).rows[5];
    assert_eq!(row.surface.iter().map(|surface| [surface.x, surface.frame]).collect::<Vec<_>>(), [[3, 1], [4, 0]]);
}

#[test]
fn a_picture_is_stretched_over_its_bounds_with_walls_halfway() {
    let boundaries = walled(8, 5).with_body(picture(&["#.#", ".##"], [0.8, 1.2], [6.8, 4.2]));
    assert_eq!(drawn(&boundaries), ["........", ".##..##.", "...####.", "...####.", "........"]);
    assert_eq!([cut(&boundaries, [2, 1], EAST), cut(&boundaries, [2, 0], NORTH_EAST)], [Some(0.5); 2]);
    assert_eq!(cut(&boundaries, [2, 1], NORTH), None);
}

#[test]
fn a_picture_blocks_just_the_links_that_end_on_its_solid_sites() {
    // It straddles a periodic side and the end of a band.
    let boundaries = periodic(12, 40).with_body(picture(&["#...", "..#.", "...."], [-2.0, 30.0], [2.0, 33.0]));
    let geometry = Geometry::resolve(&boundaries);
    assert!(geometry.is_solid([10, 32]) && geometry.is_solid([0, 31]));
    assert_eq!(geometry.flags_at([0, 31]), SOLID | 0xFF);
    for site in sites(boundaries.grid).filter(|site| !geometry.is_solid(*site)) {
        for (i, c) in C.into_iter().enumerate() {
            assert_eq!(geometry.is_open(site, i), !geometry.is_solid(boundaries.grid.wrapped(site, c)));
        }
    }
}

#[test]
fn the_parts_of_an_inverted_drawing_hold_the_fluid_together() {
    let rooms = [rectangle([1.0, 1.0], [3.75, 3.0]), rectangle([2.25, 0.75], [4.25, 4.0])];
    let boundaries = walled(6, 5).with_inverted(rooms);
    assert_eq!(drawn(&boundaries), ["######", "##..##", "#...##", "#...##", "######"]);
    assert_eq!(cut(&boundaries, [1, 2], EAST), None, "an edge within the fluid is no wall");
    assert_eq!(cut(&boundaries, [3, 2], EAST), Some(0.75), "a link leaves at the last edge");
    assert_eq!(cut(&boundaries, [3, 1], SOUTH), Some(0.75));
}

#[test]
fn an_inverted_shape_makes_bands_solid_that_it_does_not_reach() {
    assert_eq!(solid_count(&walled(6, 100).with_inverted([rectangle([1.0, 1.0], [3.0, 4.0])])), 600 - 6);
}

#[test]
fn sites_far_from_bodies_are_not_looked_at() {
    let boundaries = periodic(40, 100).with_body(circle([20.0, 10.0], 3.0));
    let pieces = Pieces::new(&boundaries);
    let band = Band::new(&pieces, 40, 0..32);
    assert_eq!(band.columns, 15..25);
    assert!(band.is_near_body([16, 10]) && !band.is_near_body([15, 10]) && !band.is_near_body([20, 20]));
    assert!(pieces.in_band_of(32).is_empty());

    let geometry = Geometry::resolve(&boundaries);
    assert!(geometry.has_flags() && geometry.rows[20].flags.is_empty());
    assert!(!Geometry::resolve(&periodic(4, 4)).has_flags());
}

#[test]
fn only_bands_with_a_wanted_row_are_resolved() {
    let geometry = RowResolver::new(&walled(4, 70)).rows(|y| y == 40);
    assert_eq!(geometry.rows.len(), 70);
    assert!((0..70).all(|y| geometry.rows[y].flags.is_empty() != (32..64).contains(&y)));
}

#[test]
fn a_short_way_counts_the_surfaces_that_it_crosses() {
    let boundaries =
        periodic(20, 70).with_body(circle([19.8, 40.0], 0.5)).with_body(rectangle([5.0, 32.2], [9.0, 32.4]));
    let resolver = RowResolver::new(&boundaries);
    let upwards = |from: Point, length: f64| resolver.crossings(from, plus(from, scaled([0.0, 1.0], length)));
    assert_eq!([0.6, 0.8, 1.0, -1.0].map(|length| upwards([7.0, 31.5], length)), [0, 1, 2, 0]);
    assert_eq!([upwards([7.0, 32.2], 1.0), upwards([4.9, 31.5], 2.0)], [1, 0], "the start's own surface is left out");
    // The circle's periodic copy has a chord from 39.6 to 40.4 there.
    assert_eq!([0.55, 0.65, 1.35, 1.45].map(|length| upwards([0.1, 39.0], length)), [0, 1, 1, 2]);
    assert_eq!([upwards([0.4, 39.0], 2.0), upwards([7.0, 70.0], 1.0)], [0, 0]);
}

#[test]
fn an_edge_along_the_rim_of_a_band_is_seen_from_both_sides() {
    let boundaries = walled(8, 64).with_body(rectangle([-5.0, 31.75], [15.0, 32.125]));
    assert_near([cut(&boundaries, [0, 31], NORTH).unwrap(), cut(&boundaries, [7, 32], SOUTH).unwrap()], [0.25, 0.375]);
}
