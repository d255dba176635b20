use std::f64::consts::PI;

use super::*;
use crate::geometry::fixtures::{assert_near, circle, picture, polygon, rectangle};

fn area_and_centre(shape: &Shape) -> [f64; 3] {
    let Lamina { area, centroid: [x, y] } = shape.lamina();
    [area, x, y]
}

#[test]
fn vectors_follow_their_formulas() {
    let [a, b] = [[2.0, 7.0], [5.0, 3.0]];
    assert_eq!([plus(a, b), minus(a, b), scaled(a, 3.0)], [[7.0, 10.0], [-3.0, 4.0], [6.0, 21.0]]);
    assert_eq!([dot(a, b), cross(a, b), distance(a, b)], [31.0, -29.0, 5.0]);
}

#[test]
fn a_ring_is_closed_and_its_area_has_the_sign_of_its_winding() {
    let [a, b, c] = [[1.0, 1.0], [5.0, 1.0], [1.0, 4.0]];
    assert_eq!(edges(&[a, b, c]).collect::<Vec<_>>(), [[a, b], [b, c], [c, a]]);
    assert_eq!([signed_area(&[a, b, c]), signed_area(&[c, b, a]), signed_area(&[])], [6.0, -6.0, 0.0]);
}

#[test]
fn bounds_include_their_edges() {
    let bounds = Bounds::of([[4.0, 2.0], [1.0, 7.0], [2.0, 3.0]]);
    assert_eq!([bounds.min, bounds.max], [[1.0, 2.0], [4.0, 7.0]]);
    assert_eq!([bounds.size(), bounds.middle()], [[3.0, 5.0], [2.5, 4.5]]);
    assert!(bounds.contains(bounds) && !Bounds::of([]).overlaps(bounds));
    for touching in [[3.0, 0.0], [-3.0, 0.0], [0.0, 5.0], [0.0, -5.0]] {
        assert!(bounds.overlaps(bounds.shifted(touching)));
        assert!(!bounds.overlaps(bounds.shifted(scaled(touching, 1.01))));
        assert!(!bounds.contains(bounds.shifted(scaled(touching, 0.01))));
    }
}

#[test]
fn every_kind_of_shape_takes_its_bounds_along() {
    let [min, max] = [[1.0, 2.0], [5.0, 6.0]];
    for mut shape in [circle([3.0, 4.0], 2.0), rectangle(min, max), picture(&["#."], min, max)] {
        assert_eq!(shape.bounds(), Bounds { min, max });
        shape.shift([10.0, -1.0]);
        assert_eq!(Bounds::around([&shape, &circle([0.0; 2], 0.5)]), Bounds { min: [-0.5; 2], max: [15.0, 5.0] });
    }
}

#[test]
fn an_outline_counts_the_corners_of_all_its_rings() {
    assert_eq!(Outline { rings: vec![vec![[0.0; 2]; 3], vec![[0.0; 2]; 4]], even_odd: false }.corner_count(), 7);
}

#[test]
fn a_pixel_holds_its_low_edge_only() {
    let Shape::Mask(mask) = picture(&["...", "..."], [1.0, 10.0], [7.0, 11.0]) else { unreachable!() };
    assert_eq!([0.9, 1.0, 3.0, 6.9, 7.0].map(|x| mask.pixel(0, x)), [None, Some(0), Some(1), Some(2), None]);
    assert_eq!([10.4, 10.5, 11.0].map(|y| mask.pixel(1, y)), [Some(0), Some(1), None]);
}

#[test]
fn areas_and_centroids_are_exact() {
    assert_near(area_and_centre(&circle([3.0, 4.0], 3.0)), [9.0 * PI, 3.0, 4.0]);
    assert_near(area_and_centre(&polygon(&[[1.0, 1.0], [7.0, 1.0], [1.0, 4.0]])), [9.0, 3.0, 2.0]);
    assert_near(area_and_centre(&polygon(&[[1.0, 4.0], [7.0, 1.0], [1.0, 1.0]])), [9.0, 3.0, 2.0]);
    // Pixels of 3 x 5, with their centres at (2.5, 9.5), (2.5, 4.5), (5.5, 4.5) and (8.5, 4.5).
    assert_near(area_and_centre(&picture(&["#..", "###"], [1.0, 2.0], [10.0, 12.0])), [60.0, 4.75, 5.75]);
}

#[test]
fn a_shape_without_area_is_centred_on_its_bounds() {
    assert_eq!(area_and_centre(&polygon(&[[1.0, 1.0], [2.0, 2.0], [5.0, 5.0]])), [Lamina::LEAST_AREA, 3.0, 3.0]);
}

#[test]
fn laminas_are_weighted_by_their_areas() {
    let sum = Lamina::sum([Lamina { area: 1.0, centroid: [0.0, 8.0] }, Lamina { area: 3.0, centroid: [4.0, 0.0] }]);
    assert_eq!(sum.map(|sum| [sum.area, sum.centroid[0], sum.centroid[1]]), Some([4.0, 3.0, 2.0]));
    assert!(Lamina::sum([]).is_none());
}

#[test]
fn points_go_round_a_circle_in_fours_with_outward_normals() {
    let disc = circle([3.0, 4.0], 2.0);
    assert_eq!([100.0, 1.0, 0.5].map(|spacing| disc.points_on_outline(spacing).len()), [8, 16, 28]);
    let top = disc.points_on_outline(1.0)[4];
    assert_near(top.at, [3.0, 6.0]);
    assert_near(top.normal, [0.0, 1.0]);
    assert!(picture(&["#"], [0.0; 2], [1.0; 2]).points_on_outline(1.0).is_empty());
}

#[test]
fn points_keep_their_spacing_round_corners_and_over_repeated_ones() {
    let points = polygon(&[[1.0, 1.0], [5.0, 1.0], [5.0, 1.0], [5.0, 4.0]]).points_on_outline(1.5);
    assert_eq!(points.len(), 8);
    for (index, at, normal) in
        [(0, [1.75, 1.0], [0.0, -1.0]), (3, [5.0, 2.25], [1.0, 0.0]), (7, [1.6, 1.45], [-0.6, 0.8])]
    {
        assert_near(points[index].at, at);
        assert_near(points[index].normal, normal);
    }
}
