//! The part of the pressure that moves nothing: a level, and the weight of the fluid.
//!
//! On the lattice a pressure is a density, so this part would only compress the fluid. It is taken
//! out of a case before the run, and put back into whatever is reported.

use crate::expr::Expr;
use crate::grid::Point;

/// In the case's units. Its expressions depend on time alone.
#[derive(Clone, Debug)]
pub struct Level {
    pub anchor: Point,
    pub at_anchor: Expr,
    pub gradient: [Expr; 2],
}

/// A level at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    anchor: Point,
    at_anchor: f64,
    pub gradient: [f64; 2],
}

impl Level {
    pub const NONE: Level = Level { anchor: [0.0; 2], at_anchor: Expr::ZERO, gradient: [Expr::ZERO; 2] };

    pub fn is_none(&self) -> bool {
        self.at_anchor.is_zero() && self.gradient.iter().all(Expr::is_zero)
    }

    pub fn at(&self, time: f64) -> Plane {
        let now = |expr: &Expr| expr.eval(self.anchor, time);
        Plane { anchor: self.anchor, at_anchor: now(&self.at_anchor), gradient: self.gradient.each_ref().map(now) }
    }

    /// What is left of a true `pressure` without this level.
    pub fn taken_from(&self, pressure: &Expr) -> Expr {
        let sloping = (0..2).filter(|axis| !self.gradient[*axis].is_zero());
        let rise =
            |axis: usize| self.gradient[axis].clone() * (Expr::coordinate(axis) - Expr::Number(self.anchor[axis]));
        pressure.clone() - self.at_anchor.clone() - Expr::sum(sloping.map(rise).collect())
    }
}

impl Plane {
    pub fn pressure(self, point: Point) -> f64 {
        self.at_anchor + (0..2).map(|axis| self.gradient[axis] * (point[axis] - self.anchor[axis])).sum::<f64>()
    }
}
