//! The tree of an expression: its value, what it depends on, and its arithmetic.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use super::function::Function;
use crate::grid::Point;

/// In the order in which [`Expr::substitute`] takes their replacements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    X,
    Y,
    T,
}

/// A clone is cheap, as it shares the arguments of its calls.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    Variable(Variable),
    Call(Function, Arc<[Expr]>),
}

impl Expr {
    pub const ZERO: Expr = Expr::Number(0.0);
    pub const ONE: Expr = Expr::Number(1.0);
    pub const TIME: Expr = Expr::Variable(Variable::T);

    /// x for axis 0, and y for axis 1.
    pub fn coordinate(axis: usize) -> Expr {
        Expr::Variable([Variable::X, Variable::Y][axis])
    }

    /// A call, folded to a number if its arguments are numbers.
    pub(super) fn call(function: Function, arguments: Vec<Expr>) -> Expr {
        let is_constant = arguments.iter().all(|argument| matches!(argument, Expr::Number(_)));
        let call = Expr::Call(function, arguments.into());
        if is_constant { Expr::Number(call.eval([0.0; 2], 0.0)) } else { call }
    }

    pub fn eval(&self, point: Point, t: f64) -> f64 {
        match self {
            Expr::Number(value) => *value,
            Expr::Variable(variable) => [point[0], point[1], t][*variable as usize],
            Expr::Call(function, arguments) => function.apply(|index| arguments[index].eval(point, t)),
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

    /// Whether it is the number 0. An expression such as `0 * x` is not.
    pub fn is_zero(&self) -> bool {
        *self == Expr::ZERO
    }

    /// This expression with x, y and t replaced by the three given.
    pub fn substitute(&self, replacements: &[Expr; 3]) -> Expr {
        match self {
            Expr::Number(_) => self.clone(),
            Expr::Variable(variable) => replacements[*variable as usize].clone(),
            Expr::Call(function, arguments) => {
                let replaced = arguments.iter().map(|argument| argument.substitute(replacements));
                Expr::call(*function, replaced.collect())
            }
        }
    }
}

// These three leave out what changes nothing, so that a derived expression stays small and `is_zero` sees through it.

impl Add for Expr {
    type Output = Expr;

    fn add(self, other: Expr) -> Expr {
        if self.is_zero() {
            other
        } else if other.is_zero() {
            self
        } else {
            Expr::call(Function::Add, vec![self, other])
        }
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

impl Mul for Expr {
    type Output = Expr;

    fn mul(self, other: Expr) -> Expr {
        if self == Expr::ONE {
            other
        } else if other == Expr::ONE {
            self
        } else {
            Expr::call(Function::Multiply, vec![self, other])
        }
    }
}
