//! The part of the pressure that moves nothing: a level, and the weight of the fluid.
//!
//! On the lattice a pressure is a density, so this part would only compress the fluid. It is taken
//! out of a case before the run, and put back into whatever is reported.

use crate::expr::{Expr, Moment};
use crate::grid::Point;

/// In the case's units. Its expressions do not depend on x or y.
#[derive(Clone, Debug)]
pub struct Level {
    pub anchor: Point,
    pub at_anchor: Expr,
    pub gradient: [Expr; 2],
}

/// A level at one moment.
#[derive(Clone, Copy, Debug)]
pub struct PressurePlane {
    anchor: Point,
    at_anchor: f64,
    pub gradient: [f64; 2],
}

impl Level {
    pub const NONE: Level = Level { anchor: [0.0; 2], at_anchor: Expr::ZERO, gradient: [Expr::ZERO; 2] };

    pub fn is_none(&self) -> bool {
        self.at_anchor.is_zero() && self.gradient.iter().all(Expr::is_zero)
    }

    /// With the case's values in place of its parameters.
    pub fn frozen(&self) -> Level {
        Level { at_anchor: self.at_anchor.frozen(), gradient: self.gradient.each_ref().map(Expr::frozen), ..*self }
    }

    pub fn at<'a>(&self, moment: impl Into<Moment<'a>>) -> PressurePlane {
        let moment = moment.into();
        let now = |expr: &Expr| expr.eval(self.anchor, moment);
        PressurePlane {
            anchor: self.anchor,
            at_anchor: now(&self.at_anchor),
            gradient: self.gradient.each_ref().map(now),
        }
    }

    /// What is left of a true `pressure` without this level.
    pub fn taken_from(&self, pressure: &Expr) -> Expr {
        let mut rises = Vec::new();
        for axis in 0..2 {
            if !self.gradient[axis].is_zero() {
                let from_anchor = Expr::coordinate(axis) - Expr::Number(self.anchor[axis]);
                rises.push(self.gradient[axis].clone() * from_anchor);
            }
        }
        pressure.clone() - self.at_anchor.clone() - Expr::sum(rises)
    }
}

impl PressurePlane {
    pub fn pressure(self, point: Point) -> f64 {
        let rise = |axis: usize| self.gradient[axis] * (point[axis] - self.anchor[axis]);
        self.at_anchor + (rise(0) + rise(1))
    }
}
