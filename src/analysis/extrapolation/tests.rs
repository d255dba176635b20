use super::*;
use crate::geometry::fixtures::assert_near;

#[test]
fn a_power_law_gives_its_order_and_its_limit() {
    let grids = [1.0, 1.5, 2.0];
    let found = estimate(&grids, &grids.map(|n: f64| 3.0 - 0.2 * n.powf(-1.7)));
    assert!((found.order.unwrap() - 1.7).abs() < 1e-9 && (found.extrapolated - 3.0).abs() < 1e-9);
    assert!((found.uncertainty - 1.25 * 0.2 * 2f64.powf(-1.7)).abs() < 1e-9);
}

#[test]
fn the_rest_of_a_decay_is_foreseen() {
    let time: Vec<f64> = (0..=50).map(f64::from).collect();
    let values: Vec<f64> = time.iter().map(|t| 2.0 - (-t / 12.0).exp()).collect();
    assert!((remaining_change(&time, &values) / (2.0 - values[50]) - 1.0).abs() < 1e-9);
}

#[test]
fn values_that_swing_or_spread_have_no_order_and_a_wide_bar() {
    for values in [[1.0, 1.2, 1.1], [1.0, 1.05, 1.2], [1.0, 1.0, 1.2]] {
        let found = estimate(&[1.0, 2.0, 4.0], &values);
        assert_eq!((found.order, found.extrapolated), (None, values[2]));
        assert!((found.uncertainty - 0.6).abs() < 1e-12);
    }
    assert_eq!(estimate(&[1.0, 2.0, 4.0], &[0.0; 3]).uncertainty, 0.0);
}

/// From the values 3 + n^-order on grids of n = 1, 2 and 4.
fn of_power_law(order: f64) -> Estimate {
    let grids = [1.0, 2.0, 4.0];
    estimate(&grids, &grids.map(|n: f64| 3.0 + n.powf(-order)))
}

#[test]
fn only_the_three_finest_grids_count() {
    let grids = [1.0, 3.0, 4.0, 7.0];
    let mut values = grids.map(|n: f64| 5.0 + 2.0 / n);
    values[0] = -100.0;
    let found = estimate(&grids, &values);
    assert_near([found.order.unwrap(), found.extrapolated, found.uncertainty], [1.0, 5.0, 1.25 * 2.0 / 7.0]);
    assert_eq!(found.values, values);
}

#[test]
fn an_order_above_the_second_is_luck_and_the_earlier_change_sets_the_bar() {
    // The values are 4, 3 + 1/8 and 3 + 1/64. At second order the first change, 7/8, leaves an error of 7/96.
    let third = of_power_law(3.0);
    assert_near([third.order.unwrap(), third.extrapolated], [3.0, 3.0 + 1.0 / 64.0 - 7.0 / 192.0]);
    assert_near([third.uncertainty], [3.0 * 7.0 / 96.0]);
    for (order, safety) in [(2.4, 1.25), (2.6, 3.0)] {
        assert_near([of_power_law(order).uncertainty], [safety * (1.0 - 0.5f64.powf(order)) / 12.0]);
    }
}

#[test]
fn an_order_below_a_half_is_reported_but_not_trusted() {
    let slow = of_power_law(0.4);
    let correction = (4f64.powf(-0.4) - 2f64.powf(-0.4)) / (2f64.sqrt() - 1.0);
    assert_near([slow.order.unwrap(), slow.extrapolated], [0.4, slow.values[2] + correction]);
    assert_near([slow.uncertainty], [-3.0 * correction]);
    assert_near([of_power_law(0.6).uncertainty], [1.25 * 4f64.powf(-0.6)]);
    assert!(of_power_law(0.06).order.is_some() && of_power_law(0.04).order.is_none());
}

#[test]
fn a_value_that_stops_changing_has_no_order() {
    let found = estimate(&[1.0, 2.0, 4.0], &[2.0, 2.5, 2.5]);
    assert_eq!((found.order, found.uncertainty), (None, 1.5));
}

#[test]
fn scatter_adds_in_quadrature_and_the_other_errors_outright() {
    let bare = Estimate { uncertainty: 4.0, ..of_power_law(1.0) };
    let ignored = OtherErrors { stopping: 100.0, round_off: 100.0, scatter: 100.0 };
    let medium = OtherErrors { stopping: 6.0, round_off: 0.1, scatter: 50.0 };
    let fine = OtherErrors { stopping: 1.0, round_off: 0.4, scatter: 2.0 };
    let wide = bare.widened(&[ignored, ignored, ignored, medium, fine]);
    assert_near([wide.stopping, wide.round_off, wide.uncertainty], [9.0, 0.6, 5.0 + 9.0 + 0.6]);
}

#[test]
fn the_grid_moves_a_value_only_by_more_than_its_other_errors() {
    let is_moved = |values: [f64; 3]| {
        Estimate { stopping: 0.75, round_off: 0.25, ..estimate(&[1.0, 2.0, 4.0], &values) }.is_moved_by_the_grid()
    };
    assert!(!is_moved([5.0, 6.0, 7.0]));
    assert!(is_moved([5.0, 3.9, 3.9]) && is_moved([5.0, 5.0, 6.1]));
}

/// For a history with a sample at each whole time from 0 to 10. Its late part is the last three intervals.
fn remaining(values: [f64; 11]) -> f64 {
    remaining_change(&std::array::from_fn::<f64, 11, _>(|t| t as f64), &values)
}

#[test]
fn a_decay_is_judged_by_its_last_two_stretches() {
    assert_near([remaining([9.0, -9.0, 9.0, -9.0, 20.0, 0.0, 0.0, 8.0, 7.0, 6.0, 5.0])], [1.0]);
}

#[test]
fn a_drift_is_taken_to_go_on_for_long() {
    assert_near([remaining(std::array::from_fn(|t| 2.0 * t as f64))], [19.0 * 6.0]);
}

#[test]
fn a_history_that_swings_or_turns_may_go_as_far_again() {
    assert_near([remaining([0.0, 0.0, 0.0, 0.0, 20.0, 0.0, 0.0, 8.0, 8.1, 6.0, 5.0])], [3.1]);
    assert_near([remaining([0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 8.0, 7.0, 6.0, 5.0])], [3.0]);
    assert_near([remaining([0.0, 0.0, 0.0, 0.0, 20.0, 0.0, 0.0, 8.0, 8.015, 6.0, 5.0])], [3.015 / 3.0]);
}

#[test]
fn a_history_too_short_or_too_flat_to_judge_has_nothing_to_go() {
    assert_eq!(
        [remaining_change(&[], &[]), remaining_change(&[0.0, 1.0], &[3.0, 4.0]), remaining([2.0; 11])],
        [0.0; 3]
    );
    assert_near([remaining_change(&[0.0, 9.0, 10.0], &[8.0, 4.0, 3.0])], [1.0 / 3.0]);
}
