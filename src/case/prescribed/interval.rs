//! The range of values that an expression takes.

use super::history::peak_over_time;
use crate::expr::{Expr, Moment};
use crate::grid::Point;

/// Either end may be infinite. It is empty where `low` is above `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const EMPTY: Interval = Interval { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// What is not a number is left out.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Interval {
        let widened =
            |so_far: Interval, value: f64| Interval { low: so_far.low.min(value), high: so_far.high.max(value) };
        values.into_iter().fold(Interval::EMPTY, widened)
    }

    /// At `points`, over all time and over the ranges of its parameters. If it changes, the ends are good to three
    /// digits of their distance from its first value.
    pub fn of(value: &Expr, points: &[Point]) -> Interval {
        let points = if value.varies_in_space() { points } else { &[[0.0; 2]] };
        let at = |moment: Moment| Interval::around(points.iter().map(|point| value.eval(*point, moment)));
        if !value.varies_in_time() {
            let settings = Expr::settings_of([value]);
            return Interval::hull(settings.iter().map(|courses| at(Moment { t: 0.0, courses })));
        }
        let first = at(0.0.into());
        let beyond = |excess: &dyn Fn(Interval) -> f64| {
            peak_over_time(std::slice::from_ref(value), &|moment| excess(at(moment)).max(0.0)).unwrap_or(f64::INFINITY)
        };
        Interval {
            low: first.low - beyond(&|now| first.low - now.low),
            high: first.high + beyond(&|now| now.high - first.high),
        }
    }

    pub fn hull(intervals: impl IntoIterator<Item = Interval>) -> Interval {
        let joined =
            |one: Interval, other: Interval| Interval { low: one.low.min(other.low), high: one.high.max(other.high) };
        intervals.into_iter().fold(Interval::EMPTY, joined)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Between its finite ends.
    pub fn finite_part(self) -> Interval {
        Interval::around([self.low, self.high].into_iter().filter(|end| end.is_finite()))
    }

    /// Zero if it is empty.
    pub fn width(self) -> f64 {
        (self.high - self.low).max(0.0)
    }

    pub fn middle(self) -> f64 {
        (self.low + self.high) / 2.0
    }

    /// The largest size of a finite end, or 0.
    pub fn size(self) -> f64 {
        [self.low, self.high].into_iter().filter(|end| end.is_finite()).fold(0.0, |size, end| end.abs().max(size))
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }
}
