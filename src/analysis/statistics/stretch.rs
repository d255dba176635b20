//! The mean, the peak and the swing of one column of a series, between two times.

use std::ops::Range;

/// A signal between two times, taken as the straight lines through its samples.
///
/// The samples need not be evenly spaced, and the window need not start or end on one.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub(super) time: &'a [f64],
    pub(super) values: &'a [f64],
    /// The times at which the stretch starts and ends.
    pub(super) window: [f64; 2],
}

impl<'a> Stretch<'a> {
    /// The part of a column that lies in `window`. `time` rises, and `values` has an entry for each time.
    pub fn new(time: &'a [f64], values: &'a [f64], window: [f64; 2]) -> Self {
        Self { time, values, window }
    }

    /// The same signal between two other times.
    pub(super) fn over(&self, window: [f64; 2]) -> Self {
        Self { window, ..*self }
    }

    pub(super) fn duration(&self) -> f64 {
        let [start, end] = self.window;
        end - start
    }

    /// The rows whose times lie in the window, ends included.
    pub(super) fn rows(&self) -> Range<usize> {
        let [start, end] = self.window;
        self.time.partition_point(|time| *time < start)..self.time.partition_point(|time| *time <= end)
    }

    /// The mean over time.
    pub fn mean(&self) -> f64 {
        self.mean_of(|value| value)
    }

    /// The root mean square about the mean.
    pub fn rms(&self) -> f64 {
        let mean = self.mean();
        self.mean_of(|value| (value - mean).powi(2)).sqrt()
    }

    /// The highest value: the top of the parabola through the highest sample and its two neighbours, or that sample
    /// itself where it is not above both.
    pub fn peak(&self) -> f64 {
        self.peak_of(|value| value)
    }

    /// Half of the way from the lowest value to the highest.
    pub fn amplitude(&self) -> f64 {
        (self.peak() + self.peak_of(|value| -value)) / 2.0
    }

    fn peak_of(&self, function: impl Fn(f64) -> f64) -> f64 {
        let value = |row: usize| function(self.values[row]);
        let highest = self.rows().max_by(|a, b| value(*a).total_cmp(&value(*b))).unwrap_or(0);
        let has_neighbours = highest > 0 && highest + 1 < self.values.len();
        match has_neighbours.then(|| [highest - 1, highest, highest + 1].map(value)) {
            Some([before, top, after]) if top > before && top > after => {
                top + (after - before).powi(2) / (8.0 * (2.0 * top - before - after))
            }
            _ => value(highest),
        }
    }

    /// The times at which the signal rises through `level`, having been more than `margin` below it.
    pub(super) fn rises_through(&self, level: f64, margin: f64) -> Vec<f64> {
        let mut rises = Vec::new();
        let mut has_dipped = false;
        for row in self.rows() {
            let value = self.values[row];
            if has_dipped && value >= level {
                rises.push(self.time_of_level(row, level));
            }
            has_dipped = value < level - margin || (has_dipped && value < level);
        }
        rises
    }

    /// When the line from the previous row to `row` is at `level`.
    fn time_of_level(&self, row: usize, level: f64) -> f64 {
        let fraction = (level - self.values[row - 1]) / (self.values[row] - self.values[row - 1]);
        self.time[row - 1] + fraction * (self.time[row] - self.time[row - 1])
    }

    /// The mean over time of a function of the samples, by the trapezoidal rule.
    fn mean_of(&self, function: impl Fn(f64) -> f64) -> f64 {
        // The intervals that straddle the window's ends count too, in part.
        let rows = self.rows();
        let interval_ends = rows.start.max(1)..(rows.end + 1).min(self.time.len());
        let integral: f64 = interval_ends.map(|row| self.integral_up_to(row, &function)).sum();
        integral / self.duration()
    }

    /// The integral from the previous row to `row`, as far as that interval lies in the window.
    fn integral_up_to(&self, row: usize, function: impl Fn(f64) -> f64) -> f64 {
        let [earlier_time, later_time] = [self.time[row - 1], self.time[row]];
        let [earlier, later] = [self.values[row - 1], self.values[row]].map(function);
        let from = earlier_time.max(self.window[0]);
        let to = later_time.min(self.window[1]);
        let middle = (from + to) / 2.0;
        let at_middle = earlier + (later - earlier) * (middle - earlier_time) / (later_time - earlier_time);
        (to - from).max(0.0) * at_middle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: [f64; 5] = [0.0, 1.0, 2.0, 3.0, 4.0];

    #[test]
    fn the_mean_of_a_ramp_is_exact_for_uneven_rows_and_any_window() {
        let time = [0.0, 1.0, 3.0, 4.0, 8.0];
        let ramp = time.map(|time| 1.0 + 2.0 * time);
        assert_eq!(Stretch::new(&time, &ramp, [0.0, 8.0]).mean(), 9.0);
        assert_eq!(Stretch::new(&time, &ramp, [0.5, 6.5]).mean(), 8.0);
        assert_eq!(Stretch::new(&time, &ramp, [5.0, 6.0]).mean(), 12.0);
    }

    #[test]
    fn the_rms_is_taken_about_the_mean() {
        assert_eq!(Stretch::new(&TIME, &[13.0, 7.0, 13.0, 7.0, 13.0], [0.0, 4.0]).rms(), 3.0);
    }

    #[test]
    fn the_peak_of_a_parabola_is_found_between_its_rows() {
        let parabola = TIME.map(|time| 5.0 - (time - 2.25).powi(2));
        assert_eq!(Stretch::new(&TIME, &parabola, [0.0, 4.0]).peak(), 5.0);
    }

    #[test]
    fn a_peak_on_a_slope_or_at_an_end_is_the_sample_itself() {
        assert_eq!(Stretch::new(&TIME, &[0.0, 3.0, 5.0, 6.0, 6.5], [0.0, 2.0]).peak(), 5.0);
        assert_eq!(Stretch::new(&TIME, &[0.0, 3.0, 5.0, 6.0, 6.5], [0.0, 4.0]).peak(), 6.5);
        assert_eq!(Stretch::new(&TIME, &[6.5, 6.0, 5.0, 3.0, 0.0], [0.0, 4.0]).peak(), 6.5);
        assert_eq!(Stretch::new(&TIME, &[6.5, 6.0, 5.0, 3.0, 0.0], [2.0, 4.0]).peak(), 5.0);
    }

    #[test]
    fn a_rise_counts_only_after_a_dip_below_the_margin() {
        let time = [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0];
        let values = [0.0, 4.0, 0.75, 2.0, 0.0, 0.75, 1.25];
        assert_eq!(Stretch::new(&time, &values, [0.0, 12.0]).rises_through(1.0, 0.5), [0.5, 11.0]);
    }
}
