//! The copies of a body across periodic sides.

use crate::geometry::fixtures::{circle, periodic, polygon, sites};
use crate::geometry::shape::{Bounds, Shape};
use crate::geometry::{Geometry, periodic_shifts};
use crate::grid::{Grid, Point};

fn shifts(min: Point, max: Point) -> Vec<Point> {
    periodic_shifts(Grid { nx: 10, ny: 20, periodic: [true; 2] }, Bounds { min, max })
}

#[test]
fn the_nearest_copy_comes_first() {
    assert_eq!(shifts([2.0, 2.0], [4.0, 4.0]), [[0.0, 0.0]]);
    assert_eq!(shifts([72.0, -38.0], [74.0, -36.0]), [[-70.0, 40.0]]);
    assert_eq!(shifts([9.0, -1.0], [13.0, 2.0]), [[-10.0, 0.0], [0.0, 0.0], [-10.0, 20.0], [0.0, 20.0]]);
}

#[test]
fn a_copy_counts_once_a_link_can_reach_it() {
    assert_eq!(shifts([0.6, 2.0], [9.4, 4.0]), [[0.0, 0.0]]);
    assert_eq!(shifts([0.5, 2.0], [9.5, 4.0]), [[0.0, 0.0], [-10.0, 0.0], [10.0, 0.0]]);
    let of_a_long_strip: Vec<f64> = shifts([-99.0, 2.0], [109.0, 4.0]).iter().map(|shift| shift[0]).collect();
    assert_eq!(of_a_long_strip, [0.0, -10.0, 10.0, -20.0, 20.0, -30.0, 30.0]);
}

#[test]
fn a_closed_axis_has_no_copies_but_keeps_a_distant_shape() {
    let grid = Grid { nx: 10, ny: 20, periodic: [true, false] };
    assert_eq!(periodic_shifts(grid, Bounds { min: [12.0, 50.0], max: [14.0, 52.0] }), [[-10.0, 0.0]]);
}

#[test]
fn a_body_moved_across_the_sides_takes_its_links_along() {
    for shape in [circle([8.25, 20.125], 4.5), polygon(&[[4.25, 16.0], [12.0, 18.25], [7.125, 25.0]])] {
        let mut moved: Shape = shape.clone();
        moved.shift([7.0, 19.0]);
        let grid = periodic(16, 40).grid;
        let before = Geometry::resolve(&periodic(16, 40).with_body(shape));
        let after = Geometry::resolve(&periodic(16, 40).with_body(moved));
        let weights = |geometry: &Geometry, [x, y]: [usize; 2]| -> Vec<f64> {
            geometry.rows[y].links_at(x).iter().map(|link| ((link.weight - link.own_weight) * 1e9).round()).collect()
        };
        for site in sites(grid) {
            let moved_site = grid.wrapped(site, [7, 19]);
            assert_eq!(before.flags_at(site), after.flags_at(moved_site));
            assert_eq!(weights(&before, site), weights(&after, moved_site));
        }
    }
}

#[test]
fn each_copy_of_a_body_has_one_frame_for_all_its_parts() {
    let mut boundaries = periodic(20, 20).with_body(circle([1.0, 5.0], 2.0)).with_body(circle([1.0, 15.0], 2.0));
    boundaries.parts[1].body = 0;
    let geometry = Geometry::resolve(&boundaries);
    let centres: Vec<Point> = geometry.frames.iter().map(|frame| frame.centre).collect();
    assert_eq!(centres, [[1.0, 10.0], [21.0, 10.0]]);
    for surface in geometry.rows.iter().flat_map(|row| &row.surface) {
        assert_eq!(surface.frame, u32::from(surface.x > 10));
    }
}
