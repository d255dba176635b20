//! The links that cross sides: in the middle of a span, at its ends, at corners and beside bodies.

use super::{EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, flags_of, link_at};
use crate::geometry::SideKind::{self, Inlet, Outlet, Periodic, Pressure, Slip, Wall};
use crate::geometry::fixtures::{assert_near, channel, domain, polygon, rectangle, side_expr, walled};
use crate::geometry::shape::Shape;
use crate::geometry::{Boundaries, Geometry, Pull, Rule, Span};
use crate::grid::Side;

/// Every domain here is this many cells wide and high.
const CELLS: usize = 10;
const WHOLE: [f64; 2] = [0.0, CELLS as f64];

fn square(kinds: [SideKind; 4]) -> Boundaries {
    domain(CELLS, CELLS, kinds)
}

fn moving(kind: SideKind, ends: [f64; 2], velocity: [&str; 2]) -> Span {
    Span { velocity: velocity.map(side_expr), ..Span::new(kind, ends) }
}

fn held_at(excess_density: &str, gauge: usize) -> Span {
    Span { excess_density: side_expr(excess_density), gauge: Some(gauge), ..Span::new(Pressure, WHOLE) }
}

fn outlet(ends: [f64; 2], strength: f64, reach: f64) -> Span {
    Span { pull: Some(Pull { strength, reach }), ..Span::new(Outlet, ends) }
}

/// `span`, with walls on the rest of its side.
fn in_a_wall(span: Span) -> [Span; 3] {
    let before = Span::new(Wall, [0.0, span.start]);
    let after = Span::new(Wall, [span.end, WHOLE[1]]);
    [before, span, after]
}

fn push(geometry: &Geometry, site: [usize; 2], i: usize) -> f64 {
    link_at(geometry, site, i).map_or(0.0, |link| link.value.constant)
}

/// The mass that moving walls and inlets add in a step.
fn mass_added(boundaries: &Boundaries) -> f64 {
    let geometry = Geometry::resolve(boundaries);
    geometry.rows.iter().flat_map(|row| &row.links).map(|link| link.value.constant).sum()
}

fn rule_and_tap(geometry: &Geometry, site: [usize; 2], i: usize) -> Option<(Rule, [i32; 2], usize)> {
    link_at(geometry, site, i).map(|link| (link.rule, link.tap_offset, link.tap))
}

fn links_to_bodies(geometry: &Geometry, [x, y]: [usize; 2]) -> u16 {
    geometry.rows[y].surface.iter().filter(|surface| surface.x as usize == x).map(|surface| surface.links).sum()
}

#[test]
fn walls_at_rest_block_links_and_need_no_rules() {
    let geometry = Geometry::resolve(&walled(CELLS, CELLS));
    assert!(geometry.rows.iter().all(|row| row.links.is_empty() && row.ruled.is_empty()));
    assert_eq!(geometry.flags_at([0, 0]), flags_of(&[EAST, NORTH, NORTH_EAST, SOUTH_EAST, NORTH_WEST]));
    assert_eq!(geometry.flags_at([9, 4]), flags_of(&[WEST, SOUTH_WEST, NORTH_WEST]));
    assert_eq!(geometry.flags_at([4, 9]), flags_of(&[SOUTH, SOUTH_WEST, SOUTH_EAST]));
    assert_eq!(geometry.flags_at([4, 4]), 0);
}

#[test]
fn a_grid_of_one_column_has_each_link_once() {
    let geometry = Geometry::resolve(&domain(1, 5, [Pressure; 4]));
    assert_eq!([geometry.rows[2].ruled.len(), geometry.rows[2].links.len()], [1, 6]);
}

#[test]
fn a_span_has_the_sites_whose_centres_it_holds() {
    let boundaries = walled(CELLS, CELLS).with_spans(Side::Top, in_a_wall(Span::new(Inlet, [2.4, 6.6])));
    assert_eq!(boundaries.spans(Side::Top)[1].sites(), 2..7);
    let kinds = [1, 2, 6, 7, 99].map(|along| boundaries.span_beside(Side::Top, along).kind);
    assert_eq!(kinds, [Wall, Inlet, Inlet, Wall, Wall]);
}

#[test]
fn a_lid_pushes_with_its_speed_where_the_link_crosses_it() {
    let geometry =
        Geometry::resolve(&walled(CELLS, CELLS).with_spans(Side::Top, [moving(Wall, WHOLE, ["1 + x", "0"])]));
    assert_near([SOUTH_EAST, SOUTH, SOUTH_WEST].map(|i| push(&geometry, [3, 9], i)), [4.0 / 6.0, 0.0, -5.0 / 6.0]);
    assert_near([push(&geometry, [0, 9], SOUTH_EAST), push(&geometry, [9, 9], SOUTH_WEST)], [0.0; 2]);
}

#[test]
fn a_lid_makes_no_mass_wherever_it_ends() {
    let lid = |ends: [f64; 2]| moving(Wall, ends, ["1 + x * x", "0"]);
    let cavity = || walled(CELLS, CELLS).with_spans(Side::Top, [lid(WHOLE)]);
    let lids = [
        cavity(),
        walled(CELLS, CELLS).with_spans(Side::Top, in_a_wall(lid([2.3, 6.8]))),
        square([Slip, Slip, Wall, Wall]).with_spans(Side::Top, [lid(WHOLE)]),
        square([Periodic, Periodic, Wall, Wall]).with_spans(Side::Top, [lid(WHOLE)]),
        cavity().with_body(rectangle([3.0, 7.0], [5.0, 11.0])),
        cavity().with_body(rectangle([3.7, 7.0], [3.9, 11.0])),
        cavity().with_body(polygon(&[[3.6, 9.7], [3.9, 9.7], [3.7, 11.0]])),
        walled(CELLS, CELLS).with_spans(Side::Left, in_a_wall(moving(Wall, [2.0, 7.0], ["0", "y"]))),
    ];
    for (index, boundaries) in lids.iter().enumerate() {
        assert!(mass_added(boundaries).abs() < 1e-12, "lid {index}");
    }
}

#[test]
fn a_lid_keeps_its_speed_at_an_end_that_is_not_closed() {
    let at_left_end = |kind: SideKind| {
        let boundaries = square([kind, kind, Wall, Wall]).with_spans(Side::Top, [moving(Wall, WHOLE, ["2 + x", "0"])]);
        push(&Geometry::resolve(&boundaries), [0, 9], SOUTH_EAST)
    };
    // A lid that wraps around has the mean of its two ends there.
    assert_near([at_left_end(Pressure), at_left_end(Periodic)], [2.0 / 6.0, 7.0 / 6.0]);
}

#[test]
fn an_inlet_takes_in_the_integral_between_its_true_ends() {
    for side in Side::ALL {
        for [low, high] in [[2.0, 7.0], [2.3, 7.6], [2.7, 7.4], [4.2, 4.9]] {
            let along = ["x", "y"][side.tangent()];
            let cubic = format!("{along}^3 / 100");
            let slanting = format!("1 + {along}");
            let velocity = if side.axis() == 0 { [&*cubic, &*slanting] } else { [&*slanting, &*cubic] };
            let boundaries = walled(CELLS, CELLS).with_spans(side, in_a_wall(moving(Inlet, [low, high], velocity)));
            assert_near([mass_added(&boundaries)], [side.inward() * (high.powi(4) - low.powi(4)) / 400.0]);
        }
    }
}

#[test]
fn an_inlet_takes_in_the_integral_over_what_bodies_leave_open() {
    let inflow_past = |body: Shape| {
        mass_added(&channel(CELLS, CELLS).with_spans(Side::Left, [moving(Inlet, WHOLE, ["y", "0"])]).with_body(body))
    };
    for [low, high] in [[3.0, 5.0], [3.2, 5.3], [2.8, 4.7], [3.7, 3.8]] {
        let covered = (high * high - low * low) / 2.0;
        assert_near([inflow_past(rectangle([-1.0, low], [3.0, high]))], [50.0 - covered]);
    }
    // This plate stands clear of the side, and yet takes away the straight links of two sites.
    assert_near([inflow_past(rectangle([0.2, 3.0], [0.3, 5.0]))], [50.0]);
}

#[test]
fn flow_along_an_inlet_makes_no_mass_at_a_body() {
    let sliding = channel(CELLS, CELLS).with_spans(Side::Left, [moving(Inlet, WHOLE, ["0", "1 + y"])]);
    assert_near([mass_added(&sliding)], [0.0]);
    assert_near([mass_added(&sliding.with_body(rectangle([-1.0, 3.2], [3.0, 5.3])))], [0.0]);
}

#[test]
fn an_inlets_link_through_a_corner_takes_each_component_from_the_side_that_governs_it() {
    let in_corner_with = |bottom: Span| {
        let inlet = moving(Inlet, WHOLE, ["6", "60"]);
        let boundaries = walled(CELLS, CELLS).with_spans(Side::Left, [inlet]).with_spans(Side::Bottom, [bottom]);
        push(&Geometry::resolve(&boundaries), [0, 0], NORTH_EAST)
    };
    let bottoms = [Wall, Slip, Pressure, Inlet].map(|kind| moving(kind, WHOLE, ["600", "6000"]));
    assert_near(bottoms.map(in_corner_with), [1.0, 1.0, 11.0, 1001.0]);
}

#[test]
fn an_inlet_that_draws_fluid_out_drains_except_at_corners_and_bodies() {
    let drain = Span { drain_speed: Some(0.01), gauge: Some(0), ..moving(Inlet, WHOLE, ["-0.1", "0"]) };
    let boundaries = channel(CELLS, CELLS).with_spans(Side::Left, [drain]).with_body(rectangle([1.0, 7.0], [3.0, 8.0]));
    let geometry = Geometry::resolve(&boundaries);
    assert_eq!(rule_and_tap(&geometry, [0, 3], NORTH_EAST), Some((Rule::Drain, [0, -1], NORTH_EAST)));
    assert_eq!(link_at(&geometry, [0, 3], EAST).unwrap().weight, 0.01);
    assert_eq!(link_at(&geometry, [0, 0], NORTH_EAST).unwrap().rule, Rule::Blend);
    assert_eq!(link_at(&geometry, [0, 7], EAST).unwrap().rule, Rule::Blend);
    assert_eq!([3, 7].map(|y| geometry.rows[y].gauged[0].drains), [true, false]);
}

#[test]
fn a_slip_side_mirrors_the_next_sites_diagonal() {
    let boundaries = walled(CELLS, CELLS).with_spans(Side::Bottom, in_a_wall(Span::new(Slip, [2.0, 7.0])));
    let geometry = Geometry::resolve(&boundaries);
    assert_eq!(rule_and_tap(&geometry, [4, 0], NORTH_EAST), Some((Rule::Blend, [-1, 0], SOUTH_EAST)));
    assert_eq!(rule_and_tap(&geometry, [2, 0], NORTH_WEST), Some((Rule::Blend, [1, 0], SOUTH_WEST)));
    assert_eq!(link_at(&geometry, [4, 0], NORTH_EAST).unwrap().weight, 1.0);
    assert_eq!(rule_and_tap(&geometry, [4, 0], NORTH), None);
    assert_eq!(rule_and_tap(&geometry, [2, 0], NORTH_EAST), None, "the next site is on a wall");
}

#[test]
fn a_pressure_side_holds_its_value_where_the_link_crosses_it() {
    let geometry = Geometry::resolve(&channel(CELLS, CELLS).with_spans(Side::Right, [held_at("x + y / 10", 0)]));
    assert_near([NORTH_WEST, WEST, SOUTH_WEST].map(|i| push(&geometry, [9, 3], i)), [10.3, 10.35, 10.4]);
    assert_eq!(rule_and_tap(&geometry, [9, 3], SOUTH_WEST), Some((Rule::Pressure, [0, 1], SOUTH_WEST)));
    assert_eq!(rule_and_tap(&geometry, [9, 0], NORTH_WEST), None, "a wall has the stronger claim to the corner");
    let [gauged] = geometry.rows[3].gauged[..] else { panic!("the site's three links have one entry") };
    assert_eq!((gauged.x, gauged.links, gauged.share), (9, flags_of(&[WEST, NORTH_WEST, SOUTH_WEST]), 1.0));
    assert!(!gauged.drains);
}

#[test]
fn two_pressure_sides_share_the_link_through_their_corner() {
    let boundaries =
        walled(CELLS, CELLS).with_spans(Side::Left, [held_at("1", 0)]).with_spans(Side::Bottom, [held_at("4", 2)]);
    assert_eq!([boundaries.gauges(), walled(CELLS, CELLS).gauges()], [3, 0]);
    let geometry = Geometry::resolve(&boundaries);
    assert_eq!(push(&geometry, [0, 0], NORTH_EAST), 2.5);
    assert_eq!(rule_and_tap(&geometry, [0, 0], NORTH_EAST), Some((Rule::Pressure, [0, 0], NORTH_EAST)));
    let of_site = geometry.rows[0].gauged.iter().filter(|gauged| gauged.x == 0);
    let found: Vec<_> = of_site.map(|gauged| (gauged.gauge, gauged.links, gauged.share)).collect();
    let corner = flags_of(&[NORTH_EAST]);
    let left = flags_of(&[EAST, SOUTH_EAST]);
    let bottom = flags_of(&[NORTH, NORTH_WEST]);
    assert_eq!(found, [(0, left, 1.0), (2, bottom, 1.0), (0, corner, 0.5), (2, corner, 0.5)]);
}

#[test]
fn two_outlets_share_their_pull_at_a_corner() {
    let boundaries = walled(CELLS, CELLS)
        .with_spans(Side::Right, [outlet(WHOLE, 0.25, 0.5)])
        .with_spans(Side::Top, [outlet(WHOLE, 1.0, 0.25)]);
    let geometry = Geometry::resolve(&boundaries);
    let pull = |i: usize| link_at(&geometry, [9, 9], i).map(|link| [link.weight, link.reach]).unwrap();
    assert_eq!([WEST, SOUTH, SOUTH_WEST].map(pull), [[0.25, 0.5], [1.0, 0.25], [0.625, 0.375]]);
}

#[test]
fn an_outlet_in_a_wall_is_closed_at_its_lips() {
    let geometry =
        Geometry::resolve(&walled(CELLS, CELLS).with_spans(Side::Right, in_a_wall(outlet([3.0, 7.0], 0.1, 0.5))));
    let closed_towards = |y: usize| link_at(&geometry, [9, y], WEST).unwrap().tap_offset;
    assert_eq!([3, 4, 6].map(closed_towards), [[0, -1], [0, 0], [0, 1]]);
    assert_eq!(rule_and_tap(&geometry, [9, 3], NORTH_WEST), None);
    assert_eq!(rule_and_tap(&geometry, [9, 3], SOUTH_WEST), Some((Rule::Outlet, [0, 1], SOUTH_WEST)));

    let port =
        Geometry::resolve(&walled(CELLS, CELLS).with_spans(Side::Right, in_a_wall(Span::new(Pressure, [3.0, 7.0]))));
    assert_eq!(link_at(&port, [9, 3], NORTH_WEST).unwrap().rule, Rule::Pressure, "a pressure side has no lips");
}

#[test]
fn an_outlet_is_mirrored_in_a_slip_side_and_closed_by_a_body() {
    let boundaries = square([Wall, Wall, Slip, Slip])
        .with_spans(Side::Right, [outlet(WHOLE, 0.1, 0.5)])
        .with_body(rectangle([7.0, 5.25], [12.0, 7.0]));
    let geometry = Geometry::resolve(&boundaries);
    assert_eq!(rule_and_tap(&geometry, [9, 0], NORTH_WEST), Some((Rule::Outlet, [0, 0], SOUTH_WEST)));
    assert_eq!([0, 4].map(|y| link_at(&geometry, [9, y], WEST).unwrap().tap_offset), [[0, -1], [0, 1]]);

    let is_open: Vec<bool> = geometry.rows[4].links_at(9).iter().map(|link| link.rule.is_open()).collect();
    assert_eq!(is_open, [false, false, false, true, true], "open rules come last");
}

#[test]
fn a_link_goes_to_the_body_or_the_side_that_it_meets_first() {
    let blocked_by_body = |kind: SideKind, body: Shape| {
        links_to_bodies(&Geometry::resolve(&square([kind, Wall, Wall, Wall]).with_body(body)), [0, 4])
    };
    let covering_to = |x: f64| rectangle([-2.0, 2.0], [x, 8.0]);
    for kind in [Wall, Inlet, Pressure] {
        assert_eq!(blocked_by_body(kind, covering_to(0.02)), flags_of(&[EAST, NORTH_EAST, SOUTH_EAST]));
        assert_eq!(blocked_by_body(kind, covering_to(0.01)), 0, "a surface on the side does not seal it");
    }

    let floor = || rectangle([-2.0, 1.0], [5.0, 3.75]);
    assert_eq!(blocked_by_body(Inlet, floor()), flags_of(&[NORTH, NORTH_WEST]));
    assert_eq!(blocked_by_body(Pressure, floor()), flags_of(&[NORTH, NORTH_WEST, NORTH_EAST]));

    let tip_on_the_side = || polygon(&[[0.0, 4.0], [-1.0, 3.5], [0.3, 2.0]]);
    assert_eq!(blocked_by_body(Pressure, tip_on_the_side()), flags_of(&[NORTH_EAST]));
    assert_eq!(blocked_by_body(Wall, tip_on_the_side()), 0);
}

#[test]
fn a_link_that_leaves_beside_a_body_meets_it_outside() {
    let own_weight = |body: Shape| {
        let geometry = Geometry::resolve(&square([Pressure, Wall, Wall, Wall]).with_body(body));
        link_at(&geometry, [0, 4], NORTH_EAST).unwrap().own_weight
    };
    // The link meets this slope at q = 0.6, while the site's straight link meets it at q = 0.75.
    let slope = polygon(&[[-1.5, 4.25], [-1.5, 1.0], [4.5, 2.75]]);
    let ending_on_the_side = rectangle([0.0, 1.0], [5.0, 3.75]);
    assert_near([own_weight(slope), own_weight(ending_on_the_side)], [1.0 - 0.5 / 0.6, 1.0 - 0.5 / 0.75]);
}
