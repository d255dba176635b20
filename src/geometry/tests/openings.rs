//! The stretches of the sides that bodies leave open.

use std::ops::Range;

use crate::geometry::SideKind::{Inlet, Outlet, Slip, Wall};
use crate::geometry::fixtures::{assert_near, channel, polygon, rectangle, walled};
use crate::geometry::shape::Shape;
use crate::geometry::{Boundaries, SideOpening, Span};
use crate::grid::Side;

fn openings_on(side: Side, boundaries: &Boundaries) -> Vec<SideOpening> {
    boundaries.openings().into_iter().filter(|opening| opening.side == side).collect()
}

/// Those of the inlet of a channel that is 40 cells high, and so more than one band.
fn inlets_past(body: Shape) -> Vec<SideOpening> {
    openings_on(Side::Left, &channel(12, 40).with_body(body))
}

#[track_caller]
fn assert_opening(opening: &SideOpening, ends: [f64; 2], sites: Range<usize>) {
    assert_near(opening.ends, ends);
    assert_eq!(opening.sites, sites);
}

#[test]
fn a_side_without_bodies_is_open_from_end_to_end() {
    let [inlet, exit] = &channel(12, 7).openings()[..] else { panic!("walls have no openings") };
    assert_eq!([inlet.side, exit.side], [Side::Left, Side::Right]);
    assert_opening(exit, [0.0, 7.0], 0..7);
    assert!(inlet.is_straight && exit.is_straight);
}

#[test]
fn only_open_spans_have_openings() {
    let spans = [(Wall, [0.0, 2.3]), (Inlet, [2.3, 5.6]), (Slip, [5.6, 8.0]), (Outlet, [8.0, 12.0])];
    let boundaries = walled(12, 7).with_spans(Side::Top, spans.map(|(kind, ends)| Span::new(kind, ends)));
    let [inlet, outlet] = &boundaries.openings()[..] else { panic!("two spans are open") };
    assert_eq!([inlet.span, outlet.span], [1, 3]);
    assert_opening(inlet, [2.3, 5.6], 2..6);
    assert_near([inlet.width()], [3.3]);
    assert!(!inlet.is_straight, "no wall leads to a port");
}

#[test]
fn a_body_splits_a_side_at_its_true_edges() {
    for side in Side::ALL {
        let mut min = [-1.0; 2];
        let mut max = [41.0; 2];
        min[side.tangent()] = 30.3;
        max[side.tangent()] = 33.6;
        let boundaries =
            walled(40, 40).with_spans(side, [Span::new(Inlet, [0.0, 40.0])]).with_body(rectangle(min, max));
        let [low, high] = &boundaries.openings()[..] else { panic!("on the {side}") };
        assert_opening(low, [0.0, 30.3], 0..30);
        assert_opening(high, [33.6, 40.0], 34..40);
        assert!(low.is_straight && high.is_straight);
    }
}

#[test]
fn a_slanting_wall_is_measured_on_the_side_itself() {
    let ramp = |slope: f64| polygon(&[[-1.0, -9.0], [6.0, -9.0], [6.0, 10.2 + 6.0 * slope], [-1.0, 10.2 - slope]]);
    for slope in [-2.0, -0.09, -0.07, 0.07, 0.09, 0.5] {
        let [opening] = &inlets_past(ramp(slope))[..] else { panic!("with a slope of {slope}") };
        assert_near(opening.ends, [10.2, 40.0]);
        assert_eq!(opening.is_straight, slope.abs() < 0.08, "with a slope of {slope}");
    }
}

#[test]
fn a_corner_just_inside_the_side_is_no_slope() {
    let stepped = polygon(&[[-1.0, -1.0], [6.0, -1.0], [6.0, 12.2], [0.02, 12.2], [0.02, 10.2], [-1.0, 10.2]]);
    assert_near(inlets_past(stepped)[0].ends, [10.2, 40.0]);
}

#[test]
fn a_body_that_ends_on_the_side_covers_it_from_within_only() {
    assert_opening(&inlets_past(rectangle([0.0, -1.0], [3.0, 4.2]))[0], [4.2, 40.0], 4..40);
    assert_opening(&inlets_past(rectangle([-3.0, -1.0], [0.0, 4.2]))[0], [0.0, 40.0], 0..40);
    assert!(inlets_past(rectangle([-1.0, -1.0], [0.2, 41.0])).is_empty());
}

#[test]
fn sites_whose_way_to_the_side_is_blocked_carry_no_flow() {
    assert_opening(&inlets_past(rectangle([0.2, -1.0], [0.3, 3.0]))[0], [0.0, 40.0], 3..40);
    assert_opening(&inlets_past(rectangle([0.2, 37.0], [0.3, 41.0]))[0], [0.0, 40.0], 0..37);
    assert!(inlets_past(rectangle([0.2, -1.0], [0.3, 41.0])).is_empty());
}

#[test]
fn a_stretch_that_holds_no_centre_of_its_span_goes_to_the_nearest_site() {
    let spans = [Span::new(Wall, [0.0, 3.7]), Span::new(Inlet, [3.7, 10.0])];
    let up_to =
        |y: f64| walled(8, 10).with_spans(Side::Left, spans.clone()).with_body(rectangle([-1.0, y], [0.1, 4.45]));
    let [sliver, rest] = &up_to(4.3).openings()[..] else { panic!("the body splits the inlet") };
    assert_opening(sliver, [3.7, 4.3], 4..5);
    assert_opening(rest, [4.45, 10.0], 4..10);
    assert_eq!(up_to(3.71).openings().len(), 1, "a hair's breadth is no opening");
}
