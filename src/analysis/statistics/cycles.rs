//! A swinging force cut into cycles, and how those compare.

use super::stretch::Stretch;

/// A cycle starts only once the signal has been this fraction of its rms below its mean, so that a ripple near the mean
/// starts none.
const DIP: f64 = 0.3;
/// A swing that gains less than this fraction in a cycle has stopped growing.
const MIN_GAIN: f64 = 1e-3;
/// Growth is levelling off once the gain in a cycle is at most this fraction of what it was two cycles earlier.
const LEVELLING_OFF: f64 = 0.95;

/// A signal from one rise through its mean to the next.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub start: f64,
    pub end: f64,
    /// The rms of the signal.
    swing: f64,
    cd_mean: f64,
}

impl Cycle {
    fn period(&self) -> f64 {
        self.end - self.start
    }

    /// Whether the period, the swing and the mean drag are those of `other`, to within the fraction `tolerance`.
    /// The drag may be near zero, so it is measured against the size of the whole `force`, or the swing if larger.
    fn is_like(&self, other: &Cycle, tolerance: f64, force: f64) -> bool {
        (self.period() / other.period() - 1.0).abs() < tolerance
            && (self.swing / other.swing - 1.0).abs() < tolerance
            && (self.cd_mean - other.cd_mean).abs() < tolerance * force.max(other.swing)
    }

    /// The fraction by which the swing has grown since an earlier cycle.
    fn gain_over(&self, earlier: &Cycle) -> f64 {
        self.swing / earlier.swing - 1.0
    }
}

/// The whole cycles within `window`. They start where `signal` rises through the mean that it has in its own window.
pub(super) fn cut_into_cycles(signal: &Stretch, cd: &Stretch, window: [f64; 2]) -> Vec<Cycle> {
    let rises = signal.over(window).rises_through(signal.mean(), DIP * signal.rms());
    let cycle = |start: f64, end: f64| Cycle {
        start,
        end,
        swing: signal.over([start, end]).rms(),
        cd_mean: cd.over([start, end]).mean(),
    };
    rises.windows(2).map(|pair| cycle(pair[0], pair[1])).collect()
}

/// How many cycles in a row, counted back from the last, are like the last. `force` is the size of the mean force.
pub(super) fn count_alike(cycles: &[Cycle], tolerance: f64, force: f64) -> usize {
    let Some(last) = cycles.last() else { return 0 };
    cycles.iter().rev().take_while(|cycle| cycle.is_like(last, tolerance, force)).count()
}

/// Whether the last four cycles grow at a rate that does not fall. Near the onset of shedding they do, although they
/// are nearly alike.
pub(super) fn grows_steadily(cycles: &[Cycle]) -> bool {
    let [.., first, second, third, last] = cycles else { return false };
    let gains = [second.gain_over(first), third.gain_over(second), last.gain_over(third)];
    let [oldest, _, newest] = gains;
    gains.iter().all(|gain| *gain > MIN_GAIN) && newest > LEVELLING_OFF * oldest
}

/// Whether the swing only ever grows, or only ever shrinks.
pub(super) fn drifts(cycles: &[Cycle]) -> bool {
    cycles.is_sorted_by(|earlier, later| earlier.swing < later.swing)
        || cycles.is_sorted_by(|earlier, later| earlier.swing > later.swing)
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: Cycle = Cycle { start: 3.0, end: 5.0, swing: 0.5, cd_mean: 1.0 };

    fn with_swings<const N: usize>(swings: [f64; N]) -> [Cycle; N] {
        swings.map(|swing| Cycle { swing, ..UNIT })
    }

    #[test]
    fn cycles_are_alike_only_if_period_swing_and_drag_all_agree() {
        let near = Cycle { end: 5.019, swing: 0.504, cd_mean: 1.039, ..UNIT };
        assert_eq!(count_alike(&[near, near, UNIT], 0.01, 4.0), 3);
        for far in [Cycle { end: 5.021, ..UNIT }, Cycle { swing: 0.506, ..UNIT }, Cycle { cd_mean: 1.041, ..UNIT }] {
            assert_eq!(count_alike(&[UNIT, far, near, UNIT], 0.01, 4.0), 2);
        }
    }

    #[test]
    fn growth_is_steady_until_it_slows_or_becomes_tiny() {
        assert!(grows_steadily(&with_swings([1.0, 1.002, 1.004, 1.006])));
        assert!(!grows_steadily(&with_swings([1.0, 1.002, 1.004, 1.0058])));
        assert!(!grows_steadily(&with_swings([1.0, 1.0009, 1.0018, 1.0027])));
        assert!(!grows_steadily(&with_swings([1.0, 2.0, 4.0])));
    }

    #[test]
    fn a_swing_drifts_if_it_never_turns_back() {
        assert!(drifts(&with_swings([1.0, 2.0, 3.0])));
        assert!(drifts(&with_swings([3.0, 2.0, 1.0])));
        assert!(!drifts(&with_swings([1.0, 3.0, 2.0])));
        assert!(!drifts(&with_swings([1.0, 1.0, 1.0])));
    }
}
