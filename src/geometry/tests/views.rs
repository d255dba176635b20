//! The boundaries on other grids.

use crate::geometry::fixtures::{channel, circle, periodic, picture, rectangle, side_expr, walled};
use crate::geometry::shape::Bounds;
use crate::geometry::{Boundaries, SideKind, Span, View};
use crate::grid::{Point, Side};

fn bounds(min: Point, max: Point) -> Bounds {
    Bounds { min, max }
}

fn bounds_of_parts(boundaries: &Boundaries) -> Vec<Bounds> {
    boundaries.parts.iter().map(|part| part.shape.bounds()).collect()
}

#[test]
fn a_view_has_the_whole_cells_that_fit() {
    let view = View::of(bounds([2.0, 3.0], [6.2, 5.0]), 4.0);
    assert_eq!(view.grid.cells(), [16, 8]);
    assert_eq!([view.to_view([3.0, 5.0]), view.to_domain([4.0, 8.0])], [[4.0, 8.0], [3.0, 5.0]]);
    // 49 times a forty-ninth is a little less than 1.
    assert_eq!(View::of(bounds([0.0; 2], [98.0, 3.0]), 1.0 / 49.0).grid.cells(), [2, 1]);
}

#[test]
fn every_kind_of_shape_is_moved_and_scaled() {
    let [min, max] = [[3.0, 4.0], [5.0, 6.0]];
    let mut boundaries = walled(9, 9)
        .with_body(circle([4.0, 5.0], 1.0))
        .with_body(rectangle(min, max))
        .with_body(picture(&["#"], min, max));
    boundaries.parts[0].velocity = Some([side_expr("1"), side_expr("0")].into());
    let seen = boundaries.seen_through(View::of(bounds([2.0, 1.0], [8.0, 8.0]), 3.0));
    assert_eq!(bounds_of_parts(&seen), [bounds([3.0, 9.0], [9.0, 15.0]); 3]);
    assert!(seen.parts[0].velocity.is_none());
}

#[test]
fn spans_keep_their_kinds_and_lose_their_values() {
    let inlet = Span { velocity: ["1", "1"].map(side_expr), ..Span::new(SideKind::Inlet, [4.0, 9.0]) };
    let boundaries = channel(9, 9).with_spans(Side::Left, [Span::new(SideKind::Wall, [0.0, 4.0]), inlet]);
    let seen = boundaries.seen_through(View::of(bounds([2.0, 1.0], [8.0, 8.0]), 3.0));
    let inlet = &seen.spans(Side::Left)[1];
    assert_eq!((inlet.kind, inlet.start, inlet.end), (SideKind::Inlet, 9.0, 24.0));
    assert!(inlet.velocity[0].is_zero());
}

#[test]
fn a_shape_out_of_reach_is_left_out_unless_it_is_inverted() {
    let view = View::of(bounds([10.0; 2], [14.0; 2]), 1.0);
    let parts_seen = |x: f64| walled(30, 30).with_body(circle([x, 12.0], 1.0)).seen_through(view).parts.len();
    assert_eq!([6.9, 7.1, 16.9, 17.1].map(parts_seen), [0, 1, 1, 0]);
    assert_eq!(walled(30, 30).with_inverted([circle([2.0; 2], 1.0)]).seen_through(view).parts.len(), 1);
}

#[test]
fn periodic_copies_become_parts_unless_the_view_is_periodic_too() {
    let boundaries = periodic(10, 10).with_body(circle([30.0, 5.0], 1.0));
    let mut view = View::of(bounds([0.0; 2], [10.0; 2]), 1.0);
    let copies = [bounds([-1.0, 4.0], [1.0, 6.0]), bounds([9.0, 4.0], [11.0, 6.0])];
    assert_eq!(bounds_of_parts(&boundaries.seen_through(view)), copies);
    view.grid.periodic = [true; 2];
    assert_eq!(bounds_of_parts(&boundaries.seen_through(view)), bounds_of_parts(&boundaries));
}

#[test]
fn the_extent_of_the_bodies_ends_at_the_sides() {
    let on_the_left = || circle([0.0, 5.0], 2.0);
    let with_one_outside = walled(10, 12).with_body(on_the_left()).with_body(circle([20.0; 2], 1.0));
    assert_eq!(with_one_outside.extent_of_bodies(), Some(bounds([0.0, 3.0], [2.0, 7.0])));
    assert_eq!(periodic(10, 12).with_body(on_the_left()).extent_of_bodies(), Some(bounds([0.0, 3.0], [10.0, 7.0])));
    assert_eq!(walled(10, 12).with_inverted([on_the_left()]).extent_of_bodies(), Some(bounds([0.0; 2], [10.0, 12.0])));
    assert_eq!(walled(10, 12).extent_of_bodies(), None);
}
