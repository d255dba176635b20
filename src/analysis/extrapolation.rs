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
    fn values_that_swing_or_spread_have_no_order_and_a_wide_bar() {
        for values in [[1.0, 1.2, 1.1], [1.0, 1.05, 1.2], [1.0, 1.0, 1.2]] {
            let found = estimate(&[1.0, 2.0, 4.0], &values);
            assert_eq!((found.order, found.extrapolated), (None, values[2]));
            assert!((found.uncertainty - 0.6).abs() < 1e-12);
        }
        assert_eq!(estimate(&[1.0, 2.0, 4.0], &[0.0; 3]).uncertainty, 0.0);
    }
}
