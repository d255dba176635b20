//! An error bar from a value on finer and finer grids: Richardson's extrapolation and Roache's
//! grid convergence index.

use serde::Serialize;

/// Roache's factors of safety, for an order that was observed and for one that is assumed.
const SAFETY: f64 = 1.25;
const BLIND_SAFETY: f64 = 3.0;
const FORMAL_ORDER: f64 = 2.0;
const LOWEST_ORDER: f64 = 0.5;

#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// Coarsest first.
    pub values: Vec<f64>,
    /// `None` without monotone convergence.
    pub order: Option<f64>,
    pub extrapolated: f64,
    pub uncertainty: f64,
    /// The parts of the uncertainty that are not the grid's.
    pub stopping: f64,
    pub round_off: f64,
}

/// What a value on one grid may be off by, besides its error of discretisation.
#[derive(Clone, Copy, Debug, Default)]
pub struct OtherErrors {
    /// What it would still have changed by in a longer run.
    pub stopping: f64,
    pub round_off: f64,
    /// How much it depends on where walls fall among the cells. Values that agree better do so by luck.
    pub scatter: f64,
}

// SEAM: write `OtherErrors`.
#[allow(unused_imports)]
pub use OtherErrors as Doubt;

impl Estimate {
    /// Whether its values differ by more than stopping and rounding explain.
    pub fn is_moved_by_the_grid(&self) -> bool {
        self.values.windows(2).any(|pair| (pair[1] - pair[0]).abs() > self.stopping + self.round_off)
    }

    /// `doubts` are those of the grids, coarsest first. The extrapolation is a weighted difference of
    /// the last two values, so it has more than their doubt.
    pub fn widened(self, doubts: &[OtherErrors]) -> Estimate {
        const GAIN: f64 = 1.5;
        let [medium, fine] = [doubts[doubts.len() - 2], doubts[doubts.len() - 1]];
        let stopping = GAIN * fine.stopping.max(medium.stopping);
        let round_off = GAIN * fine.round_off.max(medium.round_off);
        Estimate {
            uncertainty: self.uncertainty.hypot(GAIN * fine.scatter) + stopping + round_off,
            stopping,
            round_off,
            ..self
        }
    }
}

/// How far a history may still go from its last value: the rest of its decay if it decays, and at least
/// as far as it has lately swung.
pub fn remaining_change(time: &[f64], values: &[f64]) -> f64 {
    /// Of a change over the one before. What decays more slowly is taken to go on for long.
    const SLOWEST: f64 = 0.95;
    let (Some(end), Some(last)) = (time.last(), values.last()) else { return 0.0 };
    let apart = (time.len() - time.partition_point(|t| *t < 0.8 * end)).max(1).min((time.len() - 1) / 2);
    let [first, middle] = [2, 1].map(|back| values[values.len() - 1 - back * apart]);
    let late = &values[values.len() - 1 - apart..];
    let swing = late.iter().map(|value| (value - last).abs()).fold(0.0, f64::max);
    let ratio = (last - middle) / (middle - first);
    let is_monotone = swing <= 1.01 * (last - middle).abs() && ratio > 0.0;
    if is_monotone { swing * ratio.min(SLOWEST) / (1.0 - ratio.min(SLOWEST)) } else { swing }
}

/// `refinements` are the grids' cells along a side, relative to any one of them. There are at least three.
pub fn estimate(refinements: &[f64], values: &[f64]) -> Estimate {
    let last = values.len() - 1;
    let ([coarse, medium, fine], [n0, n1, n2]) =
        [values, refinements].map(|list| [list[last - 2], list[last - 1], list[last]]).into();
    let (first, second) = (medium - coarse, fine - medium);
    // How much the change shrinks from one refinement to the next, at a given order.
    let shrinkage = |order: f64| (n1.powf(-order) - n2.powf(-order)) / (n0.powf(-order) - n1.powf(-order));
    let remainder = |order: f64| second / ((n2 / n1).powf(order) - 1.0);
    let observed = second / first;
    if !(observed > 0.0 && observed < shrinkage(0.05)) {
        let spread = coarse.max(medium).max(fine) - coarse.min(medium).min(fine);
        return Estimate {
            values: values.to_vec(),
            order: None,
            extrapolated: fine,
            uncertainty: BLIND_SAFETY * spread,
            stopping: 0.0,
            round_off: 0.0,
        };
    }
    let halve = |[low, high]: [f64; 2], _| {
        if shrinkage((low + high) / 2.0) > observed { [(low + high) / 2.0, high] } else { [low, (low + high) / 2.0] }
    };
    let order = (0..50).fold([0.05, 30.0], halve)[0];
    let trusted = order.clamp(LOWEST_ORDER, FORMAL_ORDER);
    // A last change that is smaller than second order allows is luck, so the one before it sets the bar.
    let expected = (first * shrinkage(FORMAL_ORDER) / second).max(1.0);
    let safety = if (LOWEST_ORDER..FORMAL_ORDER + 0.5).contains(&order) { SAFETY } else { BLIND_SAFETY };
    Estimate {
        values: values.to_vec(),
        order: Some(order),
        extrapolated: fine + remainder(trusted),
        uncertainty: safety * expected * remainder(trusted).abs(),
        stopping: 0.0,
        round_off: 0.0,
    }
}

#[cfg(test)]
mod tests {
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
}
