//! The force on one body through time.

use super::spectrum::Spectrum;
use super::stretch::Stretch;

/// The fewest rows that can show a swing: two only make a line.
pub(super) const MIN_ROWS: usize = 3;
/// A swing is growing if its rms gains this factor from one part of the run to the next.
const GROWTH_FACTOR: f64 = 1.15;
/// The lengths of the parts that are compared, as fractions of the run. The short one sees a late growth, and the long
/// one a slow growth.
const GROWTH_PARTS: [f64; 2] = [0.125, 0.25];
/// A swing below this fraction of the force is taken for rounding, however it grows.
const NOISE: f64 = 1e-5;
/// The stream runs along y if cl is over this fraction of the whole force.
const ALONG_Y: f64 = 0.95;
/// The number of points of a plotted spectrum.
const SPECTRUM_POINTS: u32 = 500;

/// A body's force coefficients along x (`cd`) and y (`cl`), at each row of the series.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub time: &'a [f64],
    pub cd: &'a [f64],
    pub cl: &'a [f64],
    /// What the level of pressure and buoyancy add to cd and cl. It may dwarf the flow's own force.
    pub at_rest: [f64; 2],
}

impl<'a> History<'a> {
    /// The times of the first and the last row, if there are any.
    pub(super) fn whole_run(&self) -> Option<[f64; 2]> {
        Some([*self.time.first()?, *self.time.last()?])
    }

    pub(super) fn cd_over(&self, window: [f64; 2]) -> Stretch<'a> {
        Stretch::new(self.time, self.cd, window)
    }

    pub(super) fn cl_over(&self, window: [f64; 2]) -> Stretch<'a> {
        Stretch::new(self.time, self.cl, window)
    }

    /// The part of cd and cl that the flow causes.
    pub(super) fn flow_force(&self, cd: f64, cl: f64) -> [f64; 2] {
        [cd - self.at_rest[0], cl - self.at_rest[1]]
    }

    /// The points of a chart of the lift's amplitude (y) against frequency (x), up to the frequency `highest`.
    pub fn spectrum(&self, window: [f64; 2], highest: f64) -> Vec<[f64; 2]> {
        let spectrum = Spectrum::of(&self.cl_over(window));
        let frequencies = (1..=SPECTRUM_POINTS).map(|point| highest * f64::from(point) / f64::from(SPECTRUM_POINTS));
        frequencies.map(|frequency| [frequency, spectrum.amplitude(frequency)]).collect()
    }

    /// Whether the lift swings more at the end of the run than just before, however little that is as yet.
    pub fn is_growing(&self) -> bool {
        let Some([start, end]) = self.whole_run() else { return false };
        let [force_x, force_y] = self.flow_force(self.cd[self.cd.len() - 1], self.cl[self.cl.len() - 1]);
        let force = force_x.hypot(force_y);
        let lift = if force_y.abs() > ALONG_Y * force { self.cd } else { self.cl };
        GROWTH_PARTS.into_iter().any(|part| {
            let length = part * (end - start);
            let earlier = Stretch::new(self.time, lift, [end - 2.0 * length, end - length]);
            let later = Stretch::new(self.time, lift, [end - length, end]);
            earlier.rows().len() >= MIN_ROWS
                && later.rms() > GROWTH_FACTOR * earlier.rms()
                && later.rms() > NOISE * force
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows at the times 0 to 80, which alternate in sign. Their size is multiplied by `gain` in every 20 rows.
    fn swing(size: f64, gain: f64) -> Vec<f64> {
        (0..=80).map(|row| size * (-1.0_f64).powi(row) * gain.powf(f64::from(row - 80) / 20.0)).collect()
    }

    fn is_growing(cd: &[f64], cl: &[f64], at_rest: [f64; 2]) -> bool {
        let time: Vec<f64> = (0..=80).map(f64::from).collect();
        History { time: &time, cd, cl, at_rest }.is_growing()
    }

    #[test]
    fn a_swing_grows_if_it_gains_15_percent_in_a_quarter_of_the_run() {
        assert!(is_growing(&[1.0; 81], &swing(1e-3, 1.16), [0.0; 2]));
        assert!(!is_growing(&[1.0; 81], &swing(1e-3, 1.14), [0.0; 2]));
    }

    #[test]
    fn noise_is_measured_against_the_force_of_the_flow_alone() {
        assert!(!is_growing(&[1001.0; 81], &swing(1e-3, 2.0), [0.0; 2]));
        assert!(is_growing(&[1001.0; 81], &swing(1e-3, 2.0), [1000.0, 0.0]));
    }

    #[test]
    fn the_force_of_the_flow_is_without_that_at_rest() {
        let history = History { time: &[], cd: &[], cl: &[], at_rest: [2.0, 30.0] };
        assert_eq!(history.flow_force(3.0, 34.0), [1.0, 4.0]);
    }

    #[test]
    fn in_a_stream_along_y_the_lift_is_cd() {
        assert!(is_growing(&swing(1e-3, 2.0), &[1.0; 81], [0.0; 2]));
        assert!(!is_growing(&swing(1e-3, 2.0), &[1.0; 81], [1.0, 1.0]));
    }
}
