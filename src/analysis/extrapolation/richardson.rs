//! Richardson's extrapolation, and Roache's grid convergence index.

use std::ops::Range;

use serde::Serialize;

/// Roache's factors of safety, for an order that was observed and for one that is assumed.
const SAFETY: f64 = 1.25;
const BLIND_SAFETY: f64 = 3.0;

/// The order of the method. One that is observed to be higher is luck, and is not used to extrapolate.
const FORMAL_ORDER: f64 = 2.0;
/// A lower order is not used to extrapolate either, as the correction grows without bound towards order zero.
const LOWEST_ORDER: f64 = 0.5;
/// An observed order in this range bears the theory out, and earns the smaller factor of safety.
const PLAUSIBLE_ORDERS: Range<f64> = LOWEST_ORDER..FORMAL_ORDER + 0.5;

/// Where the observed order is sought. Below this range the changes hardly shrink, which is no convergence.
const SOUGHT_ORDERS: Range<f64> = 0.05..30.0;
/// This many halvings narrow that range to 3e-14.
const BISECTIONS: usize = 50;

/// The extrapolation is a weighted difference of the last two values, so it has more than their other errors.
const ERROR_GAIN: f64 = 1.5;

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

impl Estimate {
    /// Whether its values differ by more than stopping and rounding explain.
    pub fn is_moved_by_the_grid(&self) -> bool {
        self.values.windows(2).any(|pair| (pair[1] - pair[0]).abs() > self.stopping + self.round_off)
    }

    /// Adds the other `errors` of the grids, coarsest first, to the uncertainty.
    pub fn widened(self, errors: &[OtherErrors]) -> Estimate {
        let medium = errors[errors.len() - 2];
        let fine = errors[errors.len() - 1];
        let stopping = ERROR_GAIN * fine.stopping.max(medium.stopping);
        let round_off = ERROR_GAIN * fine.round_off.max(medium.round_off);
        let uncertainty = self.uncertainty.hypot(ERROR_GAIN * fine.scatter) + stopping + round_off;
        Estimate { uncertainty, stopping, round_off, ..self }
    }
}

/// The limit of `values` from their last three. `refinements` are the grids' cells along a side, relative to any one of
/// them. There are at least three, coarsest first.
pub fn estimate(refinements: &[f64], values: &[f64]) -> Estimate {
    let grids = FinestThree::of(refinements);
    let FinestThree { coarse, medium, fine } = FinestThree::of(values);
    let first_change = medium - coarse;
    let last_change = fine - medium;

    let Some(order) = observed_order(grids, last_change / first_change) else {
        let spread = coarse.max(medium).max(fine) - coarse.min(medium).min(fine);
        let uncertainty = BLIND_SAFETY * spread;
        let values = values.to_vec();
        return Estimate { values, order: None, extrapolated: fine, uncertainty, stopping: 0.0, round_off: 0.0 };
    };

    let trusted_order = order.clamp(LOWEST_ORDER, FORMAL_ORDER);
    let correction = last_change / ((grids.fine / grids.medium).powf(trusted_order) - 1.0);
    // A last change that is smaller than second order allows is luck, so the one before it sets the bar.
    let luck = (first_change * shrinkage(grids, FORMAL_ORDER) / last_change).max(1.0);
    let safety = if PLAUSIBLE_ORDERS.contains(&order) { SAFETY } else { BLIND_SAFETY };
    Estimate {
        values: values.to_vec(),
        order: Some(order),
        extrapolated: fine + correction,
        uncertainty: safety * luck * correction.abs(),
        stopping: 0.0,
        round_off: 0.0,
    }
}

/// A number for each of the three finest grids.
#[derive(Clone, Copy)]
struct FinestThree {
    coarse: f64,
    medium: f64,
    fine: f64,
}

impl FinestThree {
    fn of(coarsest_first: &[f64]) -> FinestThree {
        let last = coarsest_first.len() - 1;
        FinestThree { coarse: coarsest_first[last - 2], medium: coarsest_first[last - 1], fine: coarsest_first[last] }
    }
}

/// The last change over the one before it, for a value whose error falls with that `order`.
fn shrinkage(grids: FinestThree, order: f64) -> f64 {
    let error = |refinement: f64| refinement.powf(-order);
    (error(grids.medium) - error(grids.fine)) / (error(grids.coarse) - error(grids.medium))
}

/// The order at which changes shrink by the `observed` ratio. `None` if they swing, or do not shrink.
fn observed_order(grids: FinestThree, observed: f64) -> Option<f64> {
    let Range { start: mut low, end: mut high } = SOUGHT_ORDERS;
    // This is false for NaN, which is the ratio of values that do not change.
    let converges = observed > 0.0 && observed < shrinkage(grids, low);
    if !converges {
        return None;
    }
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        if shrinkage(grids, middle) > observed {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(low)
}
