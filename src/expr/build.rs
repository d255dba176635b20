//! Expressions that the program derives from those of a case.

use std::ops::Sub;

use super::function::Function;
use super::{Expr, Variable};
use crate::grid::Point;

impl Expr {
    pub const TIME: Expr = Expr::Variable(Variable::T);

    /// x or y.
    pub fn coordinate(axis: usize) -> Expr {
        Expr::Variable([Variable::X, Variable::Y][axis])
    }

    pub fn scaled(&self, factor: f64) -> Expr {
        if factor == 0.0 { Expr::ZERO } else { self.clone() * Expr::Number(factor) }
    }

    pub fn at_least(self, floor: f64) -> Expr {
        Expr::call(Function::Max, vec![self, Expr::Number(floor)])
    }

    /// `below` where this is under `limit`, and `above` elsewhere.
    pub fn choose(self, limit: f64, below: Expr, above: Expr) -> Expr {
        let is_below = Expr::call(Function::Less, vec![self, Expr::Number(limit)]);
        Expr::call(Function::If, vec![is_below, below, above])
    }

    /// The sum of weights times values at points, as a function of time alone. It is cheap to
    /// evaluate wherever space and time can be separated.
    pub fn weighted_sum(&self, samples: &[(Point, f64)]) -> Expr {
        let Some(separated) = self.separate() else {
            let at = |[x, y]: Point| self.substitute(&[Expr::Number(x), Expr::Number(y), Expr::TIME]);
            return Expr::sum(samples.iter().map(|(point, weight)| at(*point).scaled(*weight)).collect());
        };
        let summed = |profile: &Expr| {
            let values = || samples.iter().map(|(point, weight)| weight * profile.eval(*point, 0.0));
            let (sum, size): (f64, f64) = (values().sum(), values().map(f64::abs).sum());
            // What is left of terms that cancel is rounding, and would pass for a flow or a force.
            if sum.abs() < 1e-12 * size { 0.0 } else { sum }
        };
        Expr::sum(separated.terms.iter().map(|term| term.amplitude.scaled(summed(&term.profile))).collect())
    }

    /// The mean over points with weights, as a function of time alone.
    pub fn mean(&self, samples: &[(Point, f64)]) -> Expr {
        if !self.varies_in_space() {
            return self.clone();
        }
        let total: f64 = samples.iter().map(|(_, weight)| weight).sum();
        self.weighted_sum(samples).scaled(1.0 / total)
    }

    /// The terms are joined as a balanced tree, so that evaluating thousands of them needs little stack.
    pub fn sum(mut terms: Vec<Expr>) -> Expr {
        if terms.len() <= 1 {
            return terms.pop().unwrap_or(Expr::ZERO);
        }
        let later = terms.split_off(terms.len() / 2);
        Expr::sum(terms) + Expr::sum(later)
    }

    /// How much this grows over the `interval` of time around t. Nothing is read before time 0.
    pub fn growth(&self, interval: f64) -> Expr {
        if !self.varies_in_time() {
            return Expr::ZERO;
        }
        let shifted = |by: f64| {
            let time = (Expr::TIME + Expr::Number(by)).at_least(0.0);
            self.substitute(&[Expr::coordinate(0), Expr::coordinate(1), time])
        };
        shifted(interval / 2.0) - shifted(-interval / 2.0)
    }
}

impl Sub for Expr {
    type Output = Expr;

    fn sub(self, other: Expr) -> Expr {
        if other.is_zero() {
            self
        } else if self == other {
            Expr::ZERO
        } else {
            Expr::call(Function::Subtract, vec![self, other])
        }
    }
}
