use super::fronts::Survey;
use super::link_graph::{LinkGraph, UNREACHED};
use super::*;
use crate::geometry::SideKind::{Inlet, Periodic, Pressure, Slip, Wall};
use crate::geometry::fixtures::{assert_near, channel, domain, picture, rectangle, walled};
use crate::geometry::shape::Bounds;
use crate::geometry::{Boundaries, SideOpening, View};

/// From the inlets to the other openings.
fn surveyed(boundaries: &Boundaries) -> Survey {
    let openings = boundaries.openings();
    let is_inlet = |opening: &&SideOpening| boundaries.spans(opening.side)[opening.span].kind == Inlet;
    let (entries, exits): (Vec<&SideOpening>, Vec<&SideOpening>) = openings.iter().partition(is_inlet);
    survey(boundaries, &entries, &exits)
}

/// A channel that is filled by a picture, with a pixel for each site.
fn drawn_channel(rows: &[&str]) -> Boundaries {
    let boundaries = channel(rows[0].len(), rows.len());
    let size = boundaries.grid.size();
    boundaries.with_body(picture(rows, [0.0; 2], size))
}

/// w³ / 12 by the midpoint rule, which is the sum over an even number of sites of the squared distance from the walls.
fn conductance(width: f64) -> f64 {
    (width.powi(3) - width) / 12.0
}

#[test]
fn distances_follow_the_open_links() {
    let boundaries = walled(4, 3).with_body(picture(&["....", ".#..", ".#.."], [0.0; 2], [4.0, 3.0]));
    let graph = LinkGraph::new(&boundaries, View::of(Bounds { min: [0.0; 2], max: [4.0, 3.0] }, 1.0));
    assert_eq!(graph.distances(&[0]), [0, UNREACHED, 24, 26, 5, UNREACHED, 19, 24, 10, 12, 17, 22]);
}

#[test]
fn a_straight_channel_is_exact_whichever_way_it_runs() {
    for boundaries in [channel(30, 10), domain(10, 30, [Wall, Wall, Pressure, Inlet])] {
        let found = surveyed(&boundaries);
        let way = found.passage.unwrap();
        assert_near([way.inertance, way.resistance], [3.0, 30.0 / conductance(10.0)]);
        assert_near([way.area, way.narrowest, way.typical_width()], [300.0, 10.0, 99f64.sqrt()]);
        assert!(found.dead_ends.is_empty());
    }
}

#[test]
fn without_walls_there_is_no_resistance() {
    for kind in [Slip, Periodic] {
        let way = surveyed(&domain(30, 10, [Inlet, Pressure, kind, kind])).passage.unwrap();
        assert_eq!([way.resistance, way.typical_width()], [0.0, f64::INFINITY]);
    }
}

#[test]
fn bodies_are_walls_too() {
    let way = surveyed(&drawn_channel(&["######", "......", "......", "......", "......", "######"])).passage.unwrap();
    assert_near([way.inertance, way.resistance, way.area], [1.5, 6.0 / conductance(4.0), 24.0]);
}

#[test]
fn the_narrowest_place_is_found() {
    let way = surveyed(&drawn_channel(&["....#...", "........", "....#...", "....#..."])).passage.unwrap();
    assert_eq!([way.narrowest_at, [way.narrowest, way.area]], [[4.5, 2.5], [1.0, 29.0]]);
}

#[test]
fn a_pocket_holds_fluid_but_carries_no_flow() {
    let rows = ["###.####", "###.####", "###.####", "........", "........"];
    let way = surveyed(&drawn_channel(&rows)).passage.unwrap();
    // Only the site in the pocket's mouth widens a front.
    assert_near([way.inertance, way.area], [7.0 / 2.0 + 1.0 / 3.0, 19.0]);
}

#[test]
fn an_entry_that_leads_nowhere_is_a_dead_end() {
    let one_sealed = surveyed(&drawn_channel(&["...#..", "######", "......"]));
    assert_eq!(one_sealed.dead_ends, [1]);
    assert_near([one_sealed.passage.unwrap().inertance], [6.0]);

    let both_sealed = surveyed(&drawn_channel(&["...#..", "######", "..#..."]));
    assert!(both_sealed.passage.is_none());
    assert_eq!(both_sealed.dead_ends, [0, 1]);
}

#[test]
fn a_large_grid_is_measured_on_a_coarser_copy_in_its_own_cells() {
    let way = surveyed(&channel(400, 160)).passage.unwrap();
    // The copy has 200 fronts of 80 sites, each 2 cells wide.
    assert_near([way.inertance, way.area, way.narrowest], [2.5, 64_000.0, 160.0]);
    assert_near([way.resistance * conductance(80.0)], [200.0 / 4.0]);
}

#[test]
fn a_narrow_gap_or_a_dead_end_is_looked_at_in_full() {
    let dam = || channel(400, 160).with_body(rectangle([200.0, -1.0], [210.0, 80.0]));
    let leaking = dam().with_body(rectangle([200.0, 87.0], [210.0, 161.0]));
    assert_eq!(surveyed(&leaking).passage.unwrap().narrowest, 7.0);

    let divided = dam().with_body(rectangle([-1.0, 76.0], [210.0, 84.0]));
    assert_eq!(surveyed(&divided).dead_ends, [0]);
}
