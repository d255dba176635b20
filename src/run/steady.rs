//! The test of `run.steady`, and the velocity that it judges the flow against.

use std::ops::Range;

use ndarray::{Array2, Array3, Axis, Slice, Zip, s};
use serde::{Deserialize, Serialize};

use super::unsteadiness::Unsteadiness;
use crate::case::{Every, Plan};
use crate::error::Result;
use crate::solver::{Solver, transfer_bands};

/// Beyond this many, every other residual is dropped, so that the summary stays small.
const MAX_RESIDUALS: usize = 2000;
/// In reference times. A shorter run would compare its flow only with its start, so it has tests of its own.
const SHORT_RUN: f64 = 1.25;
const TESTS_OF_SHORT_RUN: f64 = 4.0;
/// Tests are a multiple of this many steps apart. It makes whole passes at the usual depths, and is even, as the
/// lattice can flicker with a period of two.
const STEP_MULTIPLE: f64 = 24.0;
/// Of the velocity: a departure from a mirror symmetry that is below the first is rounding, and one
/// above the second is no small disturbance.
const SMALL_ASYMMETRY: Range<f64> = 1e-5..0.1;
/// By this share of itself in a reference time, a departure from symmetry is growing.
const GROWTH: f64 = 1e-3;

/// What a checkpoint keeps of the tests so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SteadyRecord {
    /// The step of the velocity that is kept.
    pub step: Option<u64>,
    /// The time and the change of each test.
    pub residuals: Vec<[f64; 2]>,
    /// Of that velocity, about the domain's middle in x and in y.
    asymmetry: Option<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TestOccasion {
    /// The present velocity is kept for the next test.
    Scheduled,
    /// At the end of the run. It leaves no trace in a checkpoint, so a resumed run tests as an unbroken one does.
    Final,
}

/// The flow against the velocity that was kept.
pub struct Comparison {
    /// The velocity's relative change per reference time.
    pub change: f64,
    pub is_losing_symmetry: bool,
}

/// Sums of squares over the grid.
#[derive(Default)]
struct SquaredNorms {
    difference: f64,
    velocity: f64,
}

impl SquaredNorms {
    fn relative_difference(&self) -> f64 {
        if self.difference == 0.0 {
            return 0.0;
        }
        // A flow that has just come to rest would give infinity, which JSON cannot hold.
        (self.difference / self.velocity).sqrt().min(f64::MAX.sqrt())
    }
}

pub struct SteadyCheck {
    pub every: Every,
    /// The change per reference time below which the flow may be steady.
    pub tolerance: f64,
    pub record: SteadyRecord,
    /// Indexed `[y, x, component]`.
    pub velocity: Array3<f64>,
    /// `None` once the flow is steady.
    pub unsteadiness: Option<Unsteadiness>,
    /// The time and the change of the final test.
    final_residual: Option<[f64; 2]>,
    /// The steps over which a change is measured.
    reference_steps: f64,
    /// When the case last changes what it prescribes. It is looked for once it matters.
    last_change: Option<f64>,
}

/// The sum of the squares of `values`, each averaged with the next along `axis`. That hides a velocity which
/// alternates from cell to cell in its own direction. Walls conserve such a pattern, so what a sudden start
/// leaves of it takes far longer to fade than the flow does to settle.
fn smooth_squares(values: &Array2<f64>, axis: Axis) -> f64 {
    if values.len_of(axis) < 2 {
        return values.iter().map(|value| value * value).sum();
    }
    let lower = values.slice_axis(axis, Slice::from(..-1));
    let upper = values.slice_axis(axis, Slice::from(1..));
    Zip::from(lower).and(upper).fold(0.0, |sum, a, b| sum + ((a + b) / 2.0).powi(2))
}

/// The size of what `velocity` lacks of its mirror image along `axis`, relative to its own `squared_norm`.
fn asymmetry(velocity: &Array3<f64>, axis: usize, squared_norm: f64) -> f64 {
    let mirror = if axis == 0 { velocity.slice(s![.., ..;-1, ..]) } else { velocity.slice(s![..;-1, .., ..]) };
    let mut squares = 0.0;
    for component in 0..2 {
        // A mirror reverses the component that points at it.
        let sign = if component == axis { -1.0 } else { 1.0 };
        let own = velocity.slice(s![.., .., component]);
        let mirrored = mirror.slice(s![.., .., component]);
        squares += Zip::from(own).and(mirrored).fold(0.0, |sum, own, other| sum + (own - sign * other).powi(2));
    }
    if squares == 0.0 { 0.0 } else { (squares / squared_norm).sqrt() / 2.0 }
}

impl SteadyCheck {
    pub fn new(plan: &Plan, tolerance: f64) -> SteadyCheck {
        let reference_steps = plan.scales.time() / plan.units.dt;
        let steps = plan.steps as f64;
        let is_short = steps < SHORT_RUN * reference_steps;
        let steps_apart = if is_short { steps / TESTS_OF_SHORT_RUN } else { reference_steps };
        // A flow through narrow passages settles far sooner than the reference time says. Scaling the
        // change of a short run up to that time would only magnify its rounding.
        let diffusion_steps = match plan.passage {
            Some(passage) => passage.typical_width().powi(2) / plan.physics.flow().viscosity(),
            None => f64::INFINITY,
        };
        SteadyCheck {
            every: Every::steps((steps_apart / STEP_MULTIPLE).round().max(1.0) * STEP_MULTIPLE),
            tolerance,
            record: SteadyRecord::default(),
            velocity: Array3::zeros((plan.grid().ny, plan.grid().nx, 2)),
            unsteadiness: Some(Unsteadiness::Untested),
            reference_steps: reference_steps.min(steps_apart.max(diffusion_steps)),
            last_change: None,
            final_residual: None,
        }
    }

    /// The time and the change of each test.
    pub fn residuals(&self) -> Vec<[f64; 2]> {
        self.record.residuals.iter().copied().chain(self.final_residual).collect()
    }

    /// Whether the case changes what it prescribes after the time `since`, and before its end.
    pub fn is_change_to_come(&mut self, plan: &Plan, since: f64) -> bool {
        let end = plan.units.time(plan.steps);
        let find = || plan.schedule.last_change(end, plan.units.dt, self.tolerance).unwrap_or(f64::MIN);
        *self.last_change.get_or_insert_with(find) >= since
    }

    /// Compares the present velocity with the one that is kept. `None` if none is kept from an earlier step.
    pub fn test(
        &mut self,
        solver: &mut dyn Solver,
        step: u64,
        time: f64,
        occasion: TestOccasion,
    ) -> Result<Option<Comparison>> {
        let earlier_step = self.record.step.filter(|earlier| *earlier < step);
        let reference_times = earlier_step.map(|earlier| (step - earlier) as f64 / self.reference_steps);
        if occasion == TestOccasion::Final && reference_times.is_none() {
            return Ok(None);
        }
        let norms = self.compare(solver, occasion)?;
        let change = reference_times.map(|times| norms.relative_difference() / times);
        let residual = change.map(|change| [time, change]);
        let is_losing_symmetry = match occasion {
            TestOccasion::Scheduled => {
                self.record_test(step, residual);
                self.renew_asymmetry(norms.velocity, reference_times.unwrap_or(1.0))
            }
            TestOccasion::Final => {
                self.final_residual = residual;
                // It has no asymmetry of its own, and goes by the test before.
                self.unsteadiness == Some(Unsteadiness::Growth)
            }
        };
        Ok(change.map(|change| Comparison { change, is_losing_symmetry }))
    }

    fn compare(&mut self, solver: &mut dyn Solver, occasion: TestOccasion) -> Result<SquaredNorms> {
        let (ny, nx, _) = self.velocity.dim();
        let mut norms = SquaredNorms::default();
        for rows in transfer_bands(nx, 0..ny) {
            let band = solver.fields(rows.clone())?;
            for (component, now) in band.velocity().into_iter().enumerate() {
                let mut kept = self.velocity.slice_mut(s![rows.clone(), .., component]);
                // Arrays are indexed [y, x], so x is their axis 1.
                let own_direction = Axis(1 - component);
                norms.difference += smooth_squares(&(now - &kept), own_direction);
                norms.velocity += now.iter().map(|now| now * now).sum::<f64>();
                if occasion == TestOccasion::Scheduled {
                    kept.assign(now);
                }
            }
        }
        Ok(norms)
    }

    fn record_test(&mut self, step: u64, residual: Option<[f64; 2]>) {
        let record = &mut self.record;
        if record.residuals.len() >= MAX_RESIDUALS {
            record.residuals = record.residuals.iter().copied().step_by(2).collect();
        }
        record.residuals.extend(residual);
        record.step = Some(step);
    }

    /// Measures the velocity that is kept, and says whether a small asymmetry has grown in the `reference_times`
    /// since the last one.
    fn renew_asymmetry(&mut self, squared_norm: f64, reference_times: f64) -> bool {
        let now = [0, 1].map(|axis| asymmetry(&self.velocity, axis, squared_norm));
        let Some(before) = self.record.asymmetry.replace(now) else { return false };
        let least_gain = 1.0 + GROWTH * reference_times;
        (0..2).any(|axis| SMALL_ASYMMETRY.contains(&now[axis]) && now[axis] > least_gain * before[axis])
    }
}
