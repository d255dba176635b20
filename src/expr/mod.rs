//! Expressions in x, y and t.

mod build;
mod function;
mod parse;
mod separate;

use std::ops::{Add, Mul};
use std::sync::Arc;

use function::Function;
pub use separate::Separated;

use crate::grid::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    X,
    Y,
    T,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    Variable(Variable),
    Call(Function, Arc<[Expr]>),
}

/// The values of an expression along a row of sites.
enum RowValues {
    Same(f64),
    Each(Vec<f64>),
}

impl Expr {
    pub const ZERO: Expr = Expr::Number(0.0);
    pub const ONE: Expr = Expr::Number(1.0);

    /// A call, folded to a number if its arguments are numbers.
    fn call(function: Function, arguments: Vec<Expr>) -> Expr {
        let constant = arguments.iter().all(|argument| matches!(argument, Expr::Number(_)));
        let call = Expr::Call(function, arguments.into());
        if constant { Expr::Number(call.eval([0.0; 2], 0.0)) } else { call }
    }

    pub fn eval(&self, point: Point, t: f64) -> f64 {
        match self {
            Expr::Number(value) => *value,
            Expr::Variable(variable) => [point[0], point[1], t][*variable as usize],
            Expr::Call(function, arguments) => function.apply(|k| arguments[k].eval(point, t)),
        }
    }

    /// The values at each of `xs`. Parts without x are evaluated once, which makes large grids start quickly.
    pub fn eval_row(&self, xs: &[f64], y: f64, t: f64) -> Vec<f64> {
        match self.row_values(xs, y, t) {
            RowValues::Same(value) => vec![value; xs.len()],
            RowValues::Each(values) => values,
        }
    }

    fn row_values(&self, xs: &[f64], y: f64, t: f64) -> RowValues {
        let (function, arguments) = match self {
            Expr::Variable(Variable::X) => return RowValues::Each(xs.to_vec()),
            Expr::Call(function, arguments) => (function, arguments),
            _ => return RowValues::Same(self.eval([0.0, y], t)),
        };
        let arguments: Vec<RowValues> = arguments.iter().map(|argument| argument.row_values(xs, y, t)).collect();
        let at = |site: usize| {
            function.apply(|k| match &arguments[k] {
                RowValues::Same(value) => *value,
                RowValues::Each(values) => values[site],
            })
        };
        if arguments.iter().all(|argument| matches!(argument, RowValues::Same(_))) {
            RowValues::Same(at(0))
        } else {
            RowValues::Each((0..xs.len()).map(at).collect())
        }
    }

    pub fn uses(&self, variable: Variable) -> bool {
        match self {
            Expr::Number(_) => false,
            Expr::Variable(own) => *own == variable,
            Expr::Call(_, arguments) => arguments.iter().any(|argument| argument.uses(variable)),
        }
    }

    pub fn varies_in_space(&self) -> bool {
        self.uses(Variable::X) || self.uses(Variable::Y)
    }

    pub fn varies_in_time(&self) -> bool {
        self.uses(Variable::T)
    }

    pub fn is_zero(&self) -> bool {
        *self == Expr::ZERO
    }

    /// This expression with x, y and t replaced by the three given.
    pub fn substitute(&self, replacements: &[Expr; 3]) -> Expr {
        match self {
            Expr::Number(_) => self.clone(),
            Expr::Variable(variable) => replacements[*variable as usize].clone(),
            Expr::Call(function, arguments) => {
                Expr::call(*function, arguments.iter().map(|argument| argument.substitute(replacements)).collect())
            }
        }
    }
}

impl Add for Expr {
    type Output = Expr;

    fn add(self, other: Expr) -> Expr {
        match (self, other) {
            (zero, kept) | (kept, zero) if zero.is_zero() => kept,
            (a, b) => Expr::call(Function::Add, vec![a, b]),
        }
    }
}

impl Mul for Expr {
    type Output = Expr;

    fn mul(self, other: Expr) -> Expr {
        match (self, other) {
            (one, kept) | (kept, one) if one == Expr::ONE => kept,
            (a, b) => Expr::call(Function::Multiply, vec![a, b]),
        }
    }
}

#[cfg(test)]
mod tests;
