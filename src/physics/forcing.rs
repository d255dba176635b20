//! The body force per unit mass, as a uniform part plus planes of values times amplitudes in time.

use crate::expr::Expr;
use crate::grid::{centres, wrap};

#[derive(Clone, Debug)]
pub struct Forcing {
    pub acceleration: [Expr; 2],
    uniform: [Expr; 2],
    /// `None` where space and time cannot be separated, and each step needs a plane of its own.
    planes: Option<Vec<Plane>>,
    /// Where the solver has only some of the rows: the domain's row for its first, and their number.
    pub window: Option<(i64, usize)>,
}

#[derive(Clone, Debug)]
struct Plane {
    profile: [Expr; 2],
    amplitude: Expr,
}

impl Forcing {
    pub fn new(acceleration: [Expr; 2]) -> Forcing {
        let mut uniform = [Expr::ZERO; 2];
        let mut planes: Vec<Plane> = Vec::new();
        for (axis, component) in acceleration.iter().enumerate() {
            let Some(separated) = component.separate() else {
                return Forcing { acceleration, uniform: [Expr::ZERO; 2], planes: None, window: None };
            };
            for term in separated.terms {
                if !term.profile.varies_in_space() {
                    uniform[axis] = uniform[axis].clone() + term.profile * term.amplitude;
                    continue;
                }
                let index = planes.iter().position(|plane| plane.amplitude == term.amplitude).unwrap_or_else(|| {
                    planes.push(Plane { profile: [Expr::ZERO; 2], amplitude: term.amplitude });
                    planes.len() - 1
                });
                planes[index].profile[axis] = term.profile;
            }
        }
        Forcing { acceleration, uniform, planes: Some(planes), window: None }
    }

    pub fn is_zero(&self) -> bool {
        self.acceleration.iter().all(Expr::is_zero)
    }

    /// Whether the planes must be filled again for every step.
    pub fn is_entangled(&self) -> bool {
        self.planes.is_none()
    }

    fn height(&self, y: usize) -> f64 {
        self.window.map_or(y, |(first, ny)| wrap(first + y as i64, ny)) as f64 + 0.5
    }

    pub fn at(&self, [x, y]: [usize; 2], step: u64) -> [f64; 2] {
        let point = [x as f64 + 0.5, self.height(y)];
        self.acceleration.each_ref().map(|component| component.eval(point, step as f64))
    }

    /// How many planes a solver needs for passes of `depth` steps.
    pub fn plane_count(&self, depth: usize) -> usize {
        self.planes.as_ref().map_or(depth, Vec::len)
    }

    /// The two uniform components at `step`, then the amplitude of each of `count` planes.
    pub fn amplitudes(&self, step: u64, count: usize) -> impl Iterator<Item = f64> + '_ {
        let now = move |expr: &Expr| expr.eval([0.0; 2], step as f64);
        let amplitude = move |plane: usize| match &self.planes {
            Some(planes) => now(&planes[plane].amplitude),
            None => f64::from(u8::from(step % count as u64 == plane as u64)),
        };
        self.uniform.iter().map(now).chain((0..count).map(amplitude))
    }

    /// The planes that must be filled before `step` is used. A solver that is `starting` has none yet.
    pub fn stale_planes(&self, step: u64, count: usize, starting: bool) -> std::ops::Range<usize> {
        match &self.planes {
            Some(_) => 0..if starting { count } else { 0 },
            None => {
                let plane = (step % count as u64) as usize;
                plane..plane + 1
            }
        }
    }

    /// Both components of a plane along row `y`, as it must be at `step`.
    pub fn plane_row(&self, plane: usize, step: u64, nx: usize, y: usize) -> [Vec<f64>; 2] {
        let profile = self.planes.as_ref().map_or(&self.acceleration, |planes| &planes[plane].profile);
        let xs = centres(nx);
        profile.each_ref().map(|component| component.eval_row(&xs, self.height(y), step as f64))
    }
}
