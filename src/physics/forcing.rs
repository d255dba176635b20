//! The body force per unit mass and the source of the scalar, as a uniform part plus planes of values times amplitudes
//! in time.
//!
//! A solver stores the planes, and is given only the amplitudes at each step. A force whose space and time cannot be
//! separated is *entangled*: each step of a pass then needs a plane of its own, with the amplitude 1.

use std::ops::Range;

use super::controls::Controls;
use crate::expr::{Expr, Moment, Parameter};
use crate::grid::{centres, wrap};

/// A step's amplitudes start with the components of the uniform part: the acceleration's two, and then the source.
pub const UNIFORM_SIGNALS: usize = 3;

/// The place of the source among those.
pub const SOURCE: usize = 2;

/// What is prescribed at a site in one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drive {
    pub acceleration: [f64; 2],
    pub source: f64,
}

#[derive(Clone, Debug)]
pub struct Forcing {
    pub components: [Expr; UNIFORM_SIGNALS],
    uniform: [Expr; UNIFORM_SIGNALS],
    /// `None` if the force is entangled.
    planes: Option<Vec<ForcePlane>>,
    /// Set where the solver has only some of the domain's rows.
    window: Option<RowWindow>,
}

#[derive(Clone, Debug)]
struct ForcePlane {
    /// A function of x and y, which parameters may shape.
    profile: [Expr; UNIFORM_SIGNALS],
    /// A function of time.
    amplitude: Expr,
}

#[derive(Clone, Copy, Debug)]
struct RowWindow {
    /// The domain's row for the solver's first. It is negative where a halo wraps.
    first_row: i64,
    domain_rows: usize,
}

impl Forcing {
    pub fn new([x, y]: [Expr; 2], source: Expr) -> Forcing {
        let components = [x, y, source];
        let mut uniform = [Expr::ZERO; UNIFORM_SIGNALS];
        let mut planes = Vec::new();
        for (axis, component) in components.iter().enumerate() {
            let Some(separated) = component.separate() else {
                return Forcing { components, uniform: [Expr::ZERO; UNIFORM_SIGNALS], planes: None, window: None };
            };
            for term in separated.terms {
                if term.profile.varies_in_space() {
                    plane_with(term.amplitude, &mut planes).profile[axis] = term.profile;
                } else {
                    uniform[axis] = uniform[axis].clone() + term.profile * term.amplitude;
                }
            }
        }
        Forcing { components, uniform, planes: Some(planes), window: None }
    }

    /// With the case's values in place of its parameters.
    pub fn frozen(&self) -> Forcing {
        let [x, y, source] = self.components.each_ref().map(Expr::frozen);
        Forcing::new([x, y], source)
    }

    /// Makes row 0 stand for `first_row` of a domain that has `domain_rows`.
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub fn shift_rows(&mut self, first_row: i64, domain_rows: usize) {
        self.window = Some(RowWindow { first_row, domain_rows });
    }

    pub fn accelerates(&self) -> bool {
        !self.components[..SOURCE].iter().all(Expr::is_zero)
    }

    pub fn has_source(&self) -> bool {
        !self.components[SOURCE].is_zero()
    }

    /// Those of the components that a plane holds.
    pub fn stored_components(&self) -> usize {
        if self.has_source() { UNIFORM_SIGNALS } else { SOURCE }
    }

    /// Whether the planes must be filled again for every step.
    pub fn is_entangled(&self) -> bool {
        self.planes.is_none()
    }

    /// Those that shape a plane, which must be filled again when one of them changes.
    pub fn shaping_parameters(&self) -> Vec<Parameter> {
        Expr::parameters_of(self.planes.iter().flatten().flat_map(|plane| &plane.profile))
    }

    pub fn at(&self, site: [usize; 2], step: u64, controls: &Controls) -> Drive {
        let [x, y, source] = self.components_at(site, step, controls);
        Drive { acceleration: [x, y], source }
    }

    fn components_at(&self, [x, y]: [usize; 2], step: u64, controls: &Controls) -> [f64; UNIFORM_SIGNALS] {
        let point = [x as f64 + 0.5, self.height(y)];
        let now = controls.moment(step);
        let Some(planes) = self.planes.as_ref().filter(|_| !controls.profile_courses.is_empty()) else {
            return self.components.each_ref().map(|component| component.eval(point, now));
        };
        let held = Moment { courses: &controls.profile_courses, ..now };
        std::array::from_fn(|axis| {
            let of_plane =
                |plane: &ForcePlane| plane.amplitude.eval(point, now) * plane.profile[axis].eval(point, held);
            self.uniform[axis].eval(point, now) + planes.iter().map(of_plane).sum::<f64>()
        })
    }

    /// How many planes a solver needs for passes of `depth` steps.
    pub fn plane_count(&self, depth: usize) -> usize {
        self.planes.as_ref().map_or(depth, Vec::len)
    }

    /// The uniform components at `step`, then the amplitude of each of `count` planes.
    pub fn amplitudes(&self, step: u64, count: usize, controls: &Controls) -> impl Iterator<Item = f64> {
        let now = move |expr: &Expr| expr.eval([0.0; 2], controls.moment(step));
        let amplitude = move |plane: usize| match &self.planes {
            Some(planes) => now(&planes[plane].amplitude),
            None if plane == plane_of_step(step, count) => 1.0,
            None => 0.0,
        };
        self.uniform.iter().map(now).chain((0..count).map(amplitude))
    }

    /// Those of `count` planes that a solver must fill when it starts at `step`.
    pub fn first_planes(&self, step: u64, count: usize) -> Range<usize> {
        if self.is_entangled() { self.stale_planes(step, count) } else { 0..count }
    }

    /// Those of `count` planes that a running solver must fill again before it takes `step`.
    pub fn stale_planes(&self, step: u64, count: usize) -> Range<usize> {
        if !self.is_entangled() {
            return 0..0;
        }
        let plane = plane_of_step(step, count);
        plane..plane + 1
    }

    /// The stored components of a plane along row `y`, as it must be at `step`.
    pub fn plane_row(&self, plane: usize, step: u64, nx: usize, y: usize, controls: &Controls) -> Vec<Vec<f64>> {
        let mut moment = controls.moment(step);
        let mut profile = &self.components;
        if let Some(planes) = &self.planes {
            profile = &planes[plane].profile;
            moment.courses = &controls.profile_courses;
        }
        let xs = centres(nx);
        let stored = &profile[..self.stored_components()];
        stored.iter().map(|component| component.eval_row(&xs, self.height(y), moment)).collect()
    }

    /// The centre of the solver's row `y`, in the whole domain.
    fn height(&self, y: usize) -> f64 {
        let row = match self.window {
            Some(window) => wrap(window.first_row + y as i64, window.domain_rows),
            None => y,
        };
        row as f64 + 0.5
    }
}

/// The plane that has this `amplitude`. It is added if there is none yet.
fn plane_with(amplitude: Expr, planes: &mut Vec<ForcePlane>) -> &mut ForcePlane {
    let index = planes.iter().position(|plane| plane.amplitude == amplitude).unwrap_or(planes.len());
    if index == planes.len() {
        planes.push(ForcePlane { profile: [Expr::ZERO; UNIFORM_SIGNALS], amplitude });
    }
    &mut planes[index]
}

/// The steps of an entangled force take the planes in turn.
fn plane_of_step(step: u64, count: usize) -> usize {
    (step % count as u64) as usize
}
