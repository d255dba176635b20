use proptest::prelude::*;

use super::*;
use crate::geometry::Boundaries;
use crate::geometry::fixtures::{assert_near, circle, periodic, picture, rectangle, walled};
use crate::grid::{Point, centre};

fn stencil_at(boundaries: &Boundaries, point: Point) -> Stencil {
    fluid_stencils(boundaries, &[point]).remove(0)
}

fn interpolated(stencil: &Stencil, field: impl Fn(Point) -> f64) -> f64 {
    stencil.apply(|site| [field(centre(site))])[0]
}

fn sites_of(stencil: &Stencil) -> Vec<[usize; 2]> {
    stencil.terms().map(|term| term.site).collect()
}

fn are_wet<const N: usize>(boundaries: &Boundaries, points: [Point; N]) -> Vec<bool> {
    Locator::each(boundaries, &points, |locator, point| locator.is_wet(point))
}

fn quadratic([x, y]: Point) -> f64 {
    1.0 + 0.3 * x - 0.2 * y + 0.03 * x * x - 0.02 * x * y + 0.01 * y * y
}

#[test]
fn a_quadratic_is_exact_in_the_fluid_on_a_body_and_on_a_side() {
    let boundaries = walled(30, 30).with_body(circle([15.0, 15.0], 6.0));
    for point in [[4.3, 5.9], [9.0, 15.0], [19.3, 19.2], [0.0, 12.0], [29.9, 3.0]] {
        let found = interpolated(&stencil_at(&boundaries, point), quadratic);
        assert!((found - quadratic(point)).abs() < 1e-9, "at {point:?}");
    }
    let buried = stencil_at(&boundaries, [15.0, 15.0]);
    assert!(buried.is_empty());
    assert_eq!(interpolated(&buried, quadratic), 0.0);
}

proptest! {
    #![proptest_config(crate::testing::seeded(16))]

    #[test]
    fn a_bicubic_is_exact_in_open_fluid(point in [2.0..8.0f64, 2.0..8.0f64]) {
        let bicubic = |[x, y]: Point| (x * x * x - 4.0 * x + 1.0) * (y * y * y + 2.0 * y * y - 3.0) / 1e3;
        let stencil = stencil_at(&walled(10, 10), point);
        prop_assert!(!stencil.is_empty());
        assert_near([interpolated(&stencil, bicubic)], [bicubic(point)]);
    }
}

#[test]
fn a_point_on_a_line_of_sites_needs_only_that_line() {
    let boundaries = walled(10, 10);
    assert_eq!(sites_of(&stencil_at(&boundaries, [4.5 - 1e-12, 6.5 + 1e-12])), [[4, 6]]);
    let between = stencil_at(&boundaries, [5.0, 6.5]);
    assert_eq!(sites_of(&between), [[3, 6], [4, 6], [5, 6], [6, 6]]);
    let sixteenths: Vec<f64> = between.terms().map(|term| (16.0 * term.weight * 1e9).round() / 1e9).collect();
    assert_eq!(sixteenths, [-1.0, 9.0, 9.0, -1.0]);
}

#[test]
fn a_stencil_wraps_around_a_periodic_side() {
    assert_eq!(sites_of(&stencil_at(&periodic(10, 10), [0.0, 6.5])), [[8, 6], [9, 6], [0, 6], [1, 6]]);

    let boundaries = periodic(20, 20).with_body(circle([0.0, 10.0], 4.0));
    let unwrapped = |[x, y]: Point| quadratic([if x > 10.0 { x - 20.0 } else { x }, y]);
    assert_near([interpolated(&stencil_at(&boundaries, [0.2, 14.0]), unwrapped)], [quadratic([0.2, 14.0])]);
}

#[test]
fn nothing_leaks_through_a_thin_plate() {
    let boundaries = walled(20, 20).with_body(rectangle([-1.0, 10.3], [21.0, 10.31]));
    // Both points are nearest to the row above the plate.
    assert!(sites_of(&stencil_at(&boundaries, [9.3, 10.2])).iter().all(|site| site[1] < 10));
    let above = stencil_at(&boundaries, [9.3, 10.4]);
    assert!(sites_of(&above).iter().all(|site| site[1] >= 10));
    assert_near([interpolated(&above, quadratic)], [quadratic([9.3, 10.4])]);
    assert_near([interpolated(&stencil_at(&boundaries, [9.3, 10.2]), |_| 1.0)], [1.0]);
}

#[test]
fn a_narrow_gap_gets_the_degree_that_its_sites_allow() {
    let plane = |[x, y]: Point| 2.0 * x - 3.0 * y;
    assert_near([interpolated(&stencil_at(&walled(12, 2), [6.2, 0.1]), plane)], [plane([6.2, 0.1])]);

    // A single row gives a mean, with the weights (1 - r / 3.2)³.
    let in_one_row = stencil_at(&walled(12, 1), [6.5, 0.5]);
    let closeness = |r: f64| (1.0 - r / 3.2).powi(3);
    let total = 1.0 + 2.0 * (closeness(1.0) + closeness(2.0) + closeness(3.0));
    assert_eq!(in_one_row.terms().count(), 7);
    for term in in_one_row.terms() {
        assert_near([term.weight], [closeness(term.site[0].abs_diff(6) as f64) / total]);
    }
}

#[test]
fn no_stencil_amplifies_noise_much() {
    let boundaries = walled(20, 20).with_body(circle([10.0, 10.0], 5.0));
    let inwards: Vec<Point> = (0..40).map(|step| [4.5 + 0.05 * f64::from(step), 9.8]).collect();
    for stencil in fluid_stencils(&boundaries, &inwards) {
        assert!(stencil.terms().map(|term| term.weight.abs()).sum::<f64>() < 12.0);
    }
}

#[test]
fn points_in_any_order_on_a_tall_grid_each_get_their_own_stencil() {
    let boundaries = walled(8, 600);
    let points = [[0.1, 599.9], [0.2, 255.9], [7.7, 3.0], [0.3, 256.1], [7.9, 511.8]];
    for (stencil, point) in fluid_stencils(&boundaries, &points).iter().zip(points) {
        assert!(sites_of(stencil).iter().all(|site| (centre(*site)[0] - point[0]).abs() < 3.2), "at {point:?}");
        assert!((interpolated(stencil, |[x, y]| x + y) - point[0] - point[1]).abs() < 1e-8, "at {point:?}");
    }
}

#[test]
fn a_point_is_wet_to_the_precision_of_the_outline() {
    let boundaries = periodic(20, 20).with_body(circle([0.0, 10.0], 4.3));
    assert_eq!(
        are_wet(&boundaries, [[4.31, 10.0], [4.29, 10.0], [10.0, 2.0], [1.0, 10.0]]),
        [true, false, true, false]
    );
    assert_eq!(are_wet(&boundaries, [[-4.31, 10.0], [-4.29, 10.0]]), [true, false]);
    assert_eq!(are_wet(&walled(5, 5), [[5.0, 5.0], [0.0, 2.0]]), [true, true]);
}

#[test]
fn a_picture_is_dry_in_its_solid_cells() {
    let boundaries =
        walled(12, 8).with_body(picture(&["#"], [2.0, 2.0], [5.0, 5.0])).with_body(circle([9.0, 3.5], 1.6));
    assert_eq!(are_wet(&boundaries, [[2.1, 3.0], [1.9, 3.0], [7.3, 3.5], [7.45, 3.5]]), [false, true, true, false]);
}

#[test]
fn a_slab_keeps_its_own_rows_of_a_stencil() {
    let whole = stencil_at(&walled(10, 10), [4.5, 6.0]);
    let upper = whole.within_rows(6..9, 2);
    assert_eq!(sites_of(&upper), [[4, 2], [4, 3]]);
    assert_near([interpolated(&upper, |_| 1.0)], [0.5]);
}

fn fluid_stencils(boundaries: &Boundaries, points: &[Point]) -> Vec<Stencil> {
    Locator::each(boundaries, points, |locator, point| locator.stencil(point))
}
