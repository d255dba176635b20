//! Expressions that the program derives from those of a case.

use super::function::Function;
use super::tree::Expr;
use crate::grid::Point;

/// A sum that is a smaller share than this of its terms' sizes is only their rounding: some thousands of ulps.
const CANCELLED: f64 = 1e-12;

impl Expr {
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
        let Some(separated) = self.separate() else { return self.sum_point_by_point(samples) };
        let mut terms = Vec::new();
        for term in separated.terms {
            if term.profile.has_parameters() {
                terms.push(term.amplitude * term.profile.sum_point_by_point(samples));
            } else {
                terms.push(term.amplitude.scaled(sum_of_profile(&term.profile, samples)));
            }
        }
        Expr::sum(terms)
    }

    fn sum_point_by_point(&self, samples: &[(Point, f64)]) -> Expr {
        Expr::sum(samples.iter().map(|(point, weight)| self.at_point(*point).scaled(*weight)).collect())
    }

    /// Its value there, as a function of time alone.
    pub fn at_point(&self, [x, y]: Point) -> Expr {
        self.substitute(&[Expr::Number(x), Expr::Number(y), Expr::TIME])
    }

    /// The mean over points with weights, as a function of time alone.
    pub fn mean(&self, samples: &[(Point, f64)]) -> Expr {
        if !self.varies_in_space() {
            return self.clone();
        }
        let total_weight: f64 = samples.iter().map(|(_, weight)| weight).sum();
        self.weighted_sum(samples).scaled(1.0 / total_weight)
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
        if !self.may_change() {
            return Expr::ZERO;
        }
        self.later_by(interval / 2.0) - self.later_by(-interval / 2.0)
    }

    /// This expression at the time max(t + `delay`, 0).
    fn later_by(&self, delay: f64) -> Expr {
        let time = (Expr::TIME + Expr::Number(delay)).at_least(0.0);
        self.substitute(&[Expr::coordinate(0), Expr::coordinate(1), time])
    }
}

fn sum_of_profile(profile: &Expr, samples: &[(Point, f64)]) -> f64 {
    let values: Vec<f64> = samples.iter().map(|(point, weight)| weight * profile.eval(*point, 0.0)).collect();
    let sum: f64 = values.iter().sum();
    let size: f64 = values.iter().map(|value| value.abs()).sum();
    // What is left of terms that cancel is rounding, and would pass for a flow or a force.
    if sum.abs() < CANCELLED * size { 0.0 } else { sum }
}
