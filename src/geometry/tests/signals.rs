//! Values that change with time.

use crate::geometry::fixtures::{assert_near, side_expr};
use crate::geometry::signal::{SideExpr, Signals, Value, ValueTerm};

fn term(factor: f64, expr: &SideExpr, x: f64) -> ValueTerm<'_> {
    ValueTerm { factor, expr, at: [x, 1.0] }
}

#[test]
fn a_steady_value_needs_no_signal() {
    let profile = side_expr("x + 10 * y");
    let mut signals = Signals::default();
    let value = signals.value(&[term(2.0, &profile, 3.0), term(-1.0, &profile, 5.0)]);
    assert_eq!(value, Value::constant(11.0));
    assert_eq!(signals.at(7), [0.0]);
    assert!(side_expr("0").is_zero() && !profile.is_zero());
}

#[test]
fn a_signal_is_taken_halfway_through_its_step_and_never_before_the_start() {
    let clock = side_expr("t");
    let mut signals = Signals::default();
    let value = signals.value(&[term(1.0, &clock, 0.0)]);
    assert_eq!([0, 1, 8].map(|step| value.at(&signals.at(step))), [0.0, 0.5, 7.5]);
}

#[test]
fn links_with_one_amplitude_share_its_signal() {
    let sine = side_expr("3 + x * sin(t)");
    let cosine = side_expr("x * cos(t)");
    let mut signals = Signals::default();
    let first = signals.value(&[term(2.0, &sine, 4.0)]);
    let other = signals.value(&[term(1.0, &cosine, 4.0)]);
    let second = signals.value(&[term(1.0, &sine, 5.0), term(3.0, &sine, 7.0)]);
    assert_eq!(first, Value { constant: 6.0, scale: 8.0, signal: 1 });
    assert_eq!(other, Value { constant: 0.0, scale: 4.0, signal: 2 });
    assert_eq!(second, Value { constant: 12.0, scale: 26.0, signal: 1 });
    assert_eq!(signals.count(), 3);
    assert_near([second.at(&signals.at(2))], [12.0 + 26.0 * 1.5f64.sin()]);
}

#[test]
fn a_sum_of_amplitudes_or_a_travelling_wave_gets_a_signal_of_its_own() {
    let mixed = side_expr("x * sin(t) + 2 * cos(t) + 1");
    let wave = side_expr("tanh(x - t)");
    let mut signals = Signals::default();
    let of_mixed = signals.value(&[term(3.0, &mixed, 4.0)]);
    let of_wave = signals.value(&[term(3.0, &wave, 2.0)]);
    let now = signals.at(2);
    assert_near([of_mixed.at(&now)], [3.0 * (4.0 * 1.5f64.sin() + 2.0 * 1.5f64.cos() + 1.0)]);
    assert_near([of_wave.at(&now)], [3.0 * 0.5f64.tanh()]);
}

#[test]
fn a_term_without_weight_adds_no_signal() {
    let mut signals = Signals::default();
    assert_eq!(signals.value(&[term(0.0, &side_expr("tanh(x - t)"), 1.0)]), Value::default());
    assert_eq!(signals.count(), 1);
}
