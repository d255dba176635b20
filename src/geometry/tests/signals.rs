//! Values that change with time.

use crate::geometry::fixtures::{assert_near, side_expr};
use crate::geometry::signal::{BoundaryExpr, SignalUse, Signals, Value, ValueTerm};

fn term(factor: f64, expr: &BoundaryExpr, x: f64) -> ValueTerm<'_> {
    ValueTerm { factor, expr, at: [x, 1.0] }
}

fn at_step(signals: &Signals, step: u32) -> Vec<f64> {
    signals.at(f64::from(step).into(), SignalUse::Update, &[]).collect()
}

#[test]
fn a_steady_value_needs_no_signal() {
    let profile = side_expr("x + 10 * y");
    let mut signals = Signals::default();
    let value = signals.value(&[term(2.0, &profile, 3.0), term(-1.0, &profile, 5.0)]);
    assert_eq!(value, Value::constant(11.0));
    assert_eq!(at_step(&signals, 7), [0.0]);
    assert!(side_expr("0").is_zero() && !profile.is_zero());
}

#[test]
fn a_signal_is_taken_halfway_through_its_step_and_never_before_the_start() {
    let clock = side_expr("t");
    let mut signals = Signals::default();
    let value = signals.value(&[term(1.0, &clock, 0.0)]);
    assert_eq!([0, 1, 8].map(|step| value.at(&at_step(&signals, step))), [0.0, 0.5, 7.5]);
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
    assert_near([second.at(&at_step(&signals, 2))], [12.0 + 26.0 * 1.5f64.sin()]);
}

#[test]
fn a_sum_of_amplitudes_or_a_travelling_wave_gets_a_signal_of_its_own() {
    let mixed = side_expr("x * sin(t) + 2 * cos(t) + 1");
    let wave = side_expr("tanh(x - t)");
    let mut signals = Signals::default();
    let of_mixed = signals.value(&[term(3.0, &mixed, 4.0)]);
    let of_wave = signals.value(&[term(3.0, &wave, 2.0)]);
    let now = at_step(&signals, 2);
    assert_near([of_mixed.at(&now)], [3.0 * (4.0 * 1.5f64.sin() + 2.0 * 1.5f64.cos() + 1.0)]);
    assert_near([of_wave.at(&now)], [3.0 * 0.5f64.tanh()]);
}

#[test]
fn a_term_without_weight_adds_no_signal() {
    let mut signals = Signals::default();
    assert_eq!(signals.value(&[term(0.0, &side_expr("tanh(x - t)"), 1.0)]), Value::default());
    assert_eq!(signals.count(), 1);
}

#[test]
fn absorbed_signals_keep_their_values_and_share_their_amplitudes() {
    let sine = side_expr("x * sin(t)");
    let mixed = side_expr("x * cos(t) + sin(t) + tanh(x - t)");
    let mut signals = Signals::default();
    let mut other = Signals::default();
    let first = other.value(&[term(1.0, &sine, 4.0)]);
    let first_number = signals.absorb(&other)[first.signal as usize];
    let mut other = Signals::default();
    let values = [other.value(&[term(2.0, &mixed, 3.0)]), other.value(&[term(2.0, &sine, 5.0)])];

    let numbers = signals.absorb(&other);
    let moved = values.map(|value| Value { signal: numbers[value.signal as usize], ..value });
    assert_eq!(moved[1].signal, first_number);
    assert_eq!(moved.map(|value| value.at(&at_step(&signals, 3))), values.map(|value| value.at(&at_step(&other, 3))));
}
