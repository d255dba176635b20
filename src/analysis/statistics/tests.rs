//! Verdicts on forces that are given by formulas.

use std::f64::consts::TAU;

use super::verdict::Statistics;
use super::{History, Verdict};

const FREQUENCY: f64 = 0.2;
const ROW_INTERVAL: f64 = 0.13;

/// The columns of a series.
struct Forces {
    time: Vec<f64>,
    cd: Vec<f64>,
    cl: Vec<f64>,
}

impl Forces {
    fn sampled(end: f64, interval: f64, cd: impl Fn(f64) -> f64, cl: impl Fn(f64) -> f64) -> Self {
        let time: Vec<f64> = (0..=(end / interval) as usize).map(|row| row as f64 * interval).collect();
        Self { cd: time.iter().copied().map(cd).collect(), cl: time.iter().copied().map(cl).collect(), time }
    }

    /// A body that sheds vortices: its lift swings with `amplitude`, and its drag a little at twice the frequency.
    fn shedding(end: f64, amplitude: impl Fn(f64) -> f64) -> Self {
        let cd = |time| 1.3 + 0.05 * amplitude(time) * (TAU * 2.0 * FREQUENCY * time).cos();
        let cl = |time| 0.1 + amplitude(time) * wave(time);
        Self::sampled(end, ROW_INTERVAL, cd, cl)
    }

    fn history(&self) -> History<'_> {
        History { time: &self.time, cd: &self.cd, cl: &self.cl, at_rest: [0.0; 2] }
    }

    fn judge(&self, transient_end: Option<f64>) -> Verdict {
        self.history().judge(transient_end)
    }

    fn statistics(&self, transient_end: Option<f64>) -> Statistics {
        match self.judge(transient_end) {
            Verdict::Unsteady(statistics) => statistics,
            verdict => panic!("{verdict:?}"),
        }
    }
}

fn wave(time: f64) -> f64 {
    (TAU * FREQUENCY * time).sin()
}

fn beating(time: f64) -> f64 {
    1.0 + 0.3 * (0.31 * time).sin()
}

#[test]
fn a_limit_cycle_is_measured_after_its_growth() {
    let growing = |time: f64| 0.5 / (1.0 + (0.2 * (40.0 - time)).exp());
    let forces = Forces::shedding(150.0, growing);
    for transient_end in [None, Some(100.0)] {
        let found = forces.statistics(transient_end);
        let cd = forces.history().cd_over(found.window);
        let cl = forces.history().cl_over(found.window);
        let expected = [
            (found.frequency, FREQUENCY),
            (cd.mean(), 1.3),
            (cd.peak(), 1.325),
            (cl.mean(), 0.1),
            (cl.peak(), 0.6),
            (cl.rms(), 0.5 / 2f64.sqrt()),
        ];
        assert!(expected.iter().all(|(found, exact)| (found / exact - 1.0).abs() < 1e-3), "{expected:?}");
        assert!(found.is_periodic && found.window[0] > 60.0);
    }
    let cut_short = Forces::shedding(55.0, growing);
    assert_eq!(cut_short.judge(None), Verdict::NotSettled);
    assert_eq!(cut_short.judge(Some(10.0)), Verdict::NotSettled);
}

#[test]
fn a_dying_swing_gives_no_frequency() {
    assert_eq!(Forces::shedding(150.0, |time| (-0.01 * time).exp()).judge(None), Verdict::NotSettled);
    assert_eq!(Forces::shedding(150.0, |time| (-0.1 * time).exp()).judge(None), Verdict::Steady);
}

#[test]
fn an_irregular_swing_gives_its_main_frequency() {
    let found = Forces::shedding(400.0, beating).statistics(None);
    assert!(!found.is_periodic && (found.frequency - FREQUENCY).abs() < 1e-3);
    assert!((155.0..161.0).contains(&found.window[0]), "the first 40% are left out: {found:?}");
}

#[test]
fn a_force_is_steady_if_it_varies_by_a_thousandth() {
    let with_rms = |rms: f64| Forces::sampled(100.0, ROW_INTERVAL, |_| 3.0, |time| rms * 2f64.sqrt() * wave(time));
    assert_eq!(with_rms(0.98e-3).judge(None), Verdict::Steady);
    assert!(with_rms(1.02e-3).statistics(None).is_periodic);
}

#[test]
fn a_tiny_swing_that_grows_is_not_steady() {
    assert_eq!(Forces::shedding(100.0, |time| 1e-5 * (0.03 * time).exp()).judge(None), Verdict::NotSettled);
}

#[test]
fn alike_cycles_that_grow_at_a_steady_rate_have_not_settled() {
    assert_eq!(Forces::shedding(100.0, |time| (6e-4 * time).exp()).judge(None), Verdict::NotSettled);
}

#[test]
fn a_period_takes_four_cycles_or_two_if_the_user_ends_the_transient() {
    // The first whole cycle starts at about t = 5.
    let until = |end: f64| Forces::shedding(end, |_| 1.0);
    assert_eq!(until(13.0).judge(Some(0.0)), Verdict::NotSettled);
    assert!(until(18.0).statistics(Some(0.0)).is_periodic);
    assert_eq!(until(23.0).judge(None), Verdict::NotSettled);
    assert!(until(28.0).statistics(None).is_periodic);
}

#[test]
fn an_irregular_force_takes_twelve_cycles_or_four_if_the_user_ends_the_transient() {
    let short = Forces::shedding(83.0, beating);
    assert_eq!(short.judge(None), Verdict::NotSettled);
    assert!(!short.statistics(Some(38.0)).is_periodic);
    assert_eq!(short.judge(Some(63.0)), Verdict::NotSettled);
    assert!(!Forces::shedding(103.0, beating).statistics(None).is_periodic);
}

#[test]
fn an_irregular_force_whose_halves_differ_has_not_settled() {
    let rising_drag = Forces::sampled(400.0, ROW_INTERVAL, |time| time / 400.0, |time| beating(time) * wave(time));
    assert_eq!(rising_drag.judge(None), Verdict::NotSettled);
    assert_eq!(Forces::shedding(400.0, |time| beating(time) * time / 400.0).judge(None), Verdict::NotSettled);
}

#[test]
fn a_cycle_needs_six_rows() {
    let with_rows_per_cycle = |rows: f64| Forces::sampled(100.0, 1.0 / (FREQUENCY * rows), |_| 1.0, wave);
    assert_eq!(with_rows_per_cycle(5.0).judge(None), Verdict::NotSettled);
    assert!(with_rows_per_cycle(7.0).statistics(None).is_periodic);
}

#[test]
fn the_period_is_that_of_the_lift_unless_only_the_drag_swings() {
    let frequency = |cd: fn(f64) -> f64, cl: fn(f64) -> f64| {
        let found = Forces::sampled(100.0, 0.125, cd, cl).statistics(None);
        (found.frequency / FREQUENCY).round()
    };
    assert_eq!(frequency(|time| 9.0 + wave(2.0 * time), |time| 0.06 * wave(time)), 1.0);
    assert_eq!(frequency(|time| 9.0 + wave(2.0 * time), |time| 0.04 * wave(time)), 2.0);
    assert_eq!(frequency(wave, |time| 9.0 + 0.5 * wave(2.0 * time)), 1.0, "in a stream along y, the lift is cd");
}

#[test]
fn too_few_rows_say_nothing() {
    assert_eq!(History { time: &[], cd: &[], cl: &[], at_rest: [0.0; 2] }.judge(None), Verdict::NotSettled);
    assert_eq!(Forces::sampled(7.0, 1.0, |_| 1.0, |_| 0.0).judge(None), Verdict::NotSettled);
    assert_eq!(Forces::sampled(8.0, 1.0, |_| 1.0, |_| 0.0).judge(None), Verdict::Steady);
}
