//! Between the case's own units and lattice units, in which dx, dt and the rest density are 1.

use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Variable};
use crate::grid::Point;

/// Each method without an argument gives the size of one lattice unit in the case's units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Units {
    pub dx: f64,
    pub dt: f64,
    pub density: f64,
    pub origin: Point,
    /// Release 0.1.0 stored none.
    #[serde(default)]
    pub scalar: ScalarUnits,
}

/// The lattice holds the scalar's difference from `zero`, in multiples of `unit`. That keeps the digits that matter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScalarUnits {
    pub zero: f64,
    pub unit: f64,
}

impl Default for ScalarUnits {
    fn default() -> ScalarUnits {
        ScalarUnits { zero: 0.0, unit: 1.0 }
    }
}

impl ScalarUnits {
    pub fn to_lattice(self, value: f64) -> f64 {
        (value - self.zero) / self.unit
    }

    pub fn to_case(self, value: f64) -> f64 {
        self.zero + value * self.unit
    }
}

impl Units {
    /// Those of a case that is given in lattice units.
    pub const LATTICE: Units =
        Units { dx: 1.0, dt: 1.0, density: 1.0, origin: [0.0; 2], scalar: ScalarUnits { zero: 0.0, unit: 1.0 } };

    pub fn velocity(self) -> f64 {
        self.dx / self.dt
    }

    pub fn acceleration(self) -> f64 {
        self.velocity() / self.dt
    }

    pub fn viscosity(self) -> f64 {
        self.velocity() * self.dx
    }

    /// The pressure of one unit of excess density, as p = cs^2 (rho - 1).
    pub fn pressure(self) -> f64 {
        self.density * self.velocity().powi(2) / 3.0
    }

    /// Per unit depth, like `energy` and `force`.
    pub fn mass(self) -> f64 {
        self.density * self.dx * self.dx
    }

    /// Also the unit of torque.
    pub fn energy(self) -> f64 {
        self.mass() * self.velocity().powi(2)
    }

    pub fn force(self) -> f64 {
        self.energy() / self.dx
    }

    /// The time after `step` steps, without the binary dust of `step * dt`.
    pub fn time(self, step: u64) -> f64 {
        crate::text::rounded(step as f64 * self.dt, 15)
    }

    /// A length in cells, rounded to 2^-24 of one, so that what is symmetric or lies on a cell's
    /// edge in the case is exactly so on the grid.
    pub fn to_cells(self, length: f64) -> f64 {
        const PARTS: f64 = (1 << 24) as f64;
        (length / self.dx * PARTS).round() / PARTS
    }

    pub fn to_lattice(self, point: Point) -> Point {
        [0, 1].map(|axis| self.to_cells(point[axis] - self.origin[axis]))
    }

    pub fn to_case(self, point: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + point[axis] * self.dx)
    }

    /// `expr` as a function of lattice coordinates and steps, in multiples of `unit`.
    pub fn expr_to_lattice(self, expr: &Expr, unit: f64) -> Expr {
        let scaled = |variable: Variable, scale: f64| Expr::Variable(variable) * Expr::Number(scale);
        let in_lattice = expr.substitute(&[
            scaled(Variable::X, self.dx) + Expr::Number(self.origin[0]),
            scaled(Variable::Y, self.dx) + Expr::Number(self.origin[1]),
            scaled(Variable::T, self.dt),
        ]);
        in_lattice * Expr::Number(1.0 / unit)
    }

    /// The same for a value of the scalar.
    pub fn scalar_to_lattice(self, value: &Expr) -> Expr {
        self.expr_to_lattice(&(value.clone() - Expr::Number(self.scalar.zero)), self.scalar.unit)
    }
}
