//! The flow at step 0.

use std::sync::Arc;

use crate::expr::{Course, Expr, Moment};
use crate::grid::{Grid, Point};
use crate::physics::Moments;

/// The scalar at the start, in lattice units.
#[derive(Clone)]
pub struct InitialScalar {
    pub values: ScalarValues,
    /// Where the swirl is, it rises by this much on one side and falls by as much on the other.
    pub seed: f64,
}

#[derive(Clone)]
pub enum ScalarValues {
    Formula(Expr),
    Sampled(Arc<dyn Fn(Point) -> f64 + Send + Sync>),
}

/// The moments at the start, in lattice units.
#[derive(Clone)]
pub enum InitialFlow {
    Formulas { excess_density: Expr, velocity: [Expr; 2] },
    Sampled(Arc<dyn Fn(Point) -> Moments + Send + Sync>),
}

/// The curl of a Gaussian, which is smooth and free of divergence. In lattice units.
#[derive(Clone, Copy, Debug)]
pub struct Swirl {
    pub centre: Point,
    /// Where it is fastest.
    pub radius: f64,
    /// Its speed there.
    pub peak: f64,
}

#[derive(Clone)]
pub struct Initial {
    pub flow: InitialFlow,
    /// A disturbance that is added to the flow.
    pub swirl: Option<Swirl>,
    pub scalar: Option<InitialScalar>,
}

/// The moments along one row.
#[derive(Default)]
pub struct InitialRow {
    pub excess_density: Vec<f64>,
    pub velocity: [Vec<f64>; 2],
    /// Empty without a scalar.
    pub scalar: Vec<f64>,
}

/// The rows below, at and above the one in hand.
pub(super) type ThreeRows = [InitialRow; 3];

impl Swirl {
    /// In radii. Beyond this it is below rounding.
    const REACH: f64 = 9.0;

    /// From the centre, or its nearest periodic copy, in radii.
    fn offset(self, grid: Grid, axis: usize, at: f64) -> f64 {
        let mut offset = at - self.centre[axis];
        if grid.periodic[axis] {
            let period = grid.size()[axis];
            offset -= period * (offset / period).round();
        }
        offset / self.radius
    }

    fn add_to_row(self, grid: Grid, xs: &[f64], y: f64, [ux, uy]: &mut [Vec<f64>; 2]) {
        let up = self.offset(grid, 1, y);
        if up.abs() > Swirl::REACH {
            return;
        }
        for (index, x) in xs.iter().enumerate() {
            let right = self.offset(grid, 0, *x);
            let spin = self.peak * ((1.0 - right * right - up * up) / 2.0).exp();
            ux[index] -= spin * up;
            uy[index] += spin * right;
        }
    }
}

impl InitialFlow {
    /// The moments at the points `xs` along the height `y`.
    pub fn row(&self, xs: &[f64], y: f64, courses: &[Course]) -> InitialRow {
        let start = Moment { t: 0.0, courses };
        match self {
            InitialFlow::Formulas { excess_density, velocity } => InitialRow {
                excess_density: excess_density.eval_row(xs, y, start),
                velocity: velocity.each_ref().map(|component| component.eval_row(xs, y, start)),
                scalar: Vec::new(),
            },
            InitialFlow::Sampled(sample) => {
                let sites: Vec<Moments> = xs.iter().map(|x| sample([*x, y])).collect();
                InitialRow {
                    excess_density: sites.iter().map(|site| site.excess_density).collect(),
                    velocity: [0, 1].map(|axis| sites.iter().map(|site| site.velocity[axis]).collect()),
                    scalar: Vec::new(),
                }
            }
        }
    }
}

impl Initial {
    pub fn has_parameters(&self) -> bool {
        let scalar = self.scalar.as_ref().map(|scalar| &scalar.values);
        if matches!(scalar, Some(ScalarValues::Formula(formula)) if formula.has_parameters()) {
            return true;
        }
        let InitialFlow::Formulas { excess_density, velocity } = &self.flow else { return false };
        excess_density.has_parameters() || velocity.iter().any(Expr::has_parameters)
    }

    /// The scalar at the points `xs` along the height `y`.
    pub fn scalar_row(&self, grid: Grid, xs: &[f64], y: f64, courses: &[Course]) -> Vec<f64> {
        let Some(scalar) = &self.scalar else { return Vec::new() };
        let mut row = match &scalar.values {
            ScalarValues::Formula(formula) => formula.eval_row(xs, y, Moment { t: 0.0, courses }),
            ScalarValues::Sampled(sample) => xs.iter().map(|x| sample([*x, y])).collect(),
        };
        if let Some(swirl) = self.swirl.filter(|_| scalar.seed != 0.0) {
            let mut pattern = [vec![0.0; xs.len()], vec![0.0; xs.len()]];
            Swirl { peak: scalar.seed, ..swirl }.add_to_row(grid, xs, y, &mut pattern);
            for (x, value) in row.iter_mut().enumerate() {
                *value += (pattern[0][x] + pattern[1][x]) / std::f64::consts::SQRT_2;
            }
        }
        row
    }

    /// Whether the fluid is known to be at rest, at the density of rest.
    pub(super) fn is_still(&self) -> bool {
        let InitialFlow::Formulas { excess_density, velocity } = &self.flow else { return false };
        excess_density.is_zero() && velocity.iter().all(Expr::is_zero) && self.swirl.is_none()
    }

    /// The moments at the points `xs` along the height `y`.
    pub(super) fn row(&self, grid: Grid, xs: &[f64], y: f64, courses: &[Course]) -> InitialRow {
        let mut row = InitialRow { scalar: self.scalar_row(grid, xs, y, courses), ..self.flow.row(xs, y, courses) };
        if let Some(swirl) = self.swirl {
            swirl.add_to_row(grid, xs, y, &mut row.velocity);
        }
        row
    }
}
