use super::*;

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
