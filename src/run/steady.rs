//! The test of `run.steady`, and the velocity that it judges the flow against.

use ndarray::{Array2, Array3, Axis, Zip, s};
use serde::{Deserialize, Serialize};

use crate::case::{Every, Plan};
use crate::error::Result;
use crate::solver::{Solver, transfer_bands};
use crate::text::short;
use crate::warning::{Code, Warning};

const MAX_RESIDUALS: usize = 2000;
/// In reference times. A shorter run would compare its flow only with its start, so it has tests of its own.
const SHORT_RUN: f64 = 1.25;
const TESTS_OF_SHORT_RUN: f64 = 4.0;
/// Of the velocity: a departure from a mirror symmetry that is below the first is rounding, and one
/// above the second is no small disturbance.
const ASYMMETRY: std::ops::Range<f64> = 1e-5..0.1;
/// By this share of itself in a reference time, a departure from symmetry is growing.
const GROWTH: f64 = 1e-3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SteadyRecord {
    /// The step of the velocity that is kept.
    pub step: Option<u64>,
    /// The time and the change of each check.
    pub residuals: Vec<[f64; 2]>,
    /// Of that velocity, about the domain's middle in x and in y.
    asymmetry: Option<[f64; 2]>,
}

/// Why a flow does not count as steady.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Untested,
    /// Its relative change in a reference time.
    Change(f64),
    ChangeToCome,
    Growth,
    /// The relative range of its energy between two tests.
    Energy(f64),
}

pub struct Test {
    /// The velocity's relative change per reference time.
    pub change: f64,
    pub is_losing_symmetry: bool,
}

pub struct Steady {
    pub every: Every,
    pub record: SteadyRecord,
    /// Indexed `[y, x, component]`.
    pub velocity: Array3<f64>,
    /// `None` once the flow is steady.
    pub doubt: Option<Doubt>,
    /// The time and the change of a test at the end that is off the schedule. A resumed run does not keep it.
    last_residual: Option<[f64; 2]>,
    reference_steps: f64,
    /// When the case last changes what it prescribes. It is looked for once it matters.
    last_change: Option<f64>,
}

impl Doubt {
    pub fn warning(self) -> Warning {
        let longer = "run for longer, or raise run.steady";
        let unsteady = |why: &str, fix: &str| {
            Warning::new(Code::NotSettled, format!("the flow was not steady by the end{why}"), fix)
        };
        match self {
            Doubt::Untested => Warning::new(
                Code::NotSettled,
                "the run was too short to test whether the flow is steady",
                "run for longer",
            ),
            Doubt::Change(change) => {
                unsteady(&format!(" (its last change was {})", short(change)), longer).measured(change)
            }
            Doubt::ChangeToCome => {
                unsteady(", as the case still changes a side or the force", "run for longer, or remove run.steady")
            }
            Doubt::Growth => {
                unsteady(", as a disturbance is still growing", "run for longer; an unstable flow needs no run.steady")
            }
            Doubt::Energy(range) => {
                unsteady(&format!(" (its energy varied by {})", short(range)), longer).measured(range)
            }
        }
    }
}

/// The sum of the squares of `values`, each averaged with the next along `axis`. That hides a velocity which
/// alternates from cell to cell in its own direction. Walls conserve such a pattern, so what a sudden start
/// leaves of it takes far longer to fade than the flow does to settle.
fn smooth_squares(values: &Array2<f64>, axis: Axis) -> f64 {
    if values.len_of(axis) < 2 {
        return values.iter().map(|value| value * value).sum();
    }
    let [lower, upper] = [(..-1).into(), (1..).into()].map(|part: ndarray::Slice| values.slice_axis(axis, part));
    Zip::from(lower).and(upper).fold(0.0, |sum, a, b| sum + ((a + b) / 2.0).powi(2))
}

impl Steady {
    pub fn new(plan: &Plan) -> Steady {
        let (grid, reference_steps) = (plan.grid(), plan.scales.time() / plan.units.dt);
        let steps = plan.steps as f64;
        let apart = if steps < SHORT_RUN * reference_steps { steps / TESTS_OF_SHORT_RUN } else { reference_steps };
        // Whole passes, and an even number of steps, as the lattice can flicker with a period of two.
        let every = Every::steps((apart / 24.0).round().max(1.0) * 24.0);
        // A flow through narrow passages settles far sooner than the reference time says. Scaling the
        // change of a short run up to that time would only magnify its rounding.
        let crossing_steps = plan
            .passage
            .map_or(f64::INFINITY, |passage| passage.typical_width().powi(2) / plan.physics.flow().viscosity());
        let reference_steps = reference_steps.min(apart.max(crossing_steps));
        Steady {
            every,
            record: SteadyRecord::default(),
            velocity: Array3::zeros((grid.ny, grid.nx, 2)),
            doubt: Some(Doubt::Untested),
            reference_steps,
            last_change: None,
            last_residual: None,
        }
    }

    /// The time and the change of each test.
    pub fn residuals(&self) -> Vec<[f64; 2]> {
        self.record.residuals.iter().copied().chain(self.last_residual).collect()
    }

    /// Whether the case changes what it prescribes after the time `since`, and before its end.
    pub fn is_change_to_come(&mut self, plan: &Plan, since: f64, tolerance: f64) -> bool {
        let find =
            || plan.schedule.last_change(plan.units.time(plan.steps), plan.units.dt, tolerance).unwrap_or(f64::MIN);
        *self.last_change.get_or_insert_with(find) >= since
    }

    /// The size of what the velocity that is kept lacks of each mirror symmetry, over its own `size`.
    fn asymmetry(&self, size: f64) -> [f64; 2] {
        let mirrors = [self.velocity.slice(s![.., ..;-1, ..]), self.velocity.slice(s![..;-1, .., ..])];
        [0, 1].map(|axis| {
            let mut squares = 0.0;
            for component in 0..2 {
                let sign = if component == axis { -1.0 } else { 1.0 };
                let [own, mirrored] =
                    [self.velocity.view(), mirrors[axis]].map(|all| all.slice_move(s![.., .., component]));
                squares += Zip::from(own).and(mirrored).fold(0.0, |sum, own, other| sum + (own - sign * other).powi(2));
            }
            if squares == 0.0 { 0.0 } else { (squares / size).sqrt() / 2.0 }
        })
    }

    /// Compares the velocity with the one that is kept, if there is one that is old enough. With `keep`,
    /// the present one replaces it.
    pub fn test(&mut self, solver: &mut dyn Solver, step: u64, time: f64, keep: bool) -> Result<Option<Test>> {
        let steps = self.record.step.map(|before| step.saturating_sub(before)).filter(|steps| *steps > 0);
        if !keep && steps.is_none() {
            return Ok(None);
        }
        let (ny, nx, _) = self.velocity.dim();
        let (mut difference, mut size) = (0.0, 0.0);
        for rows in transfer_bands(nx, 0..ny) {
            let band = solver.fields(rows.clone())?;
            for (component, now) in band.velocity().into_iter().enumerate() {
                let mut before = self.velocity.slice_mut(s![rows.clone(), .., component]);
                difference += smooth_squares(&(now - &before), Axis(1 - component));
                size += now.iter().map(|now| now * now).sum::<f64>();
                if keep {
                    before.assign(now);
                }
            }
        }
        let relative = if difference == 0.0 { 0.0 } else { (difference / size).sqrt().min(f64::MAX.sqrt()) };
        let times = steps.map(|steps| steps as f64 / self.reference_steps);
        let change = times.map(|times| relative / times);
        let residual = change.map(|change| [time, change]);
        if !keep {
            self.last_residual = residual;
            // It has no asymmetry of its own, and goes by the test before.
            let is_losing_symmetry = matches!(self.doubt, Some(Doubt::Growth));
            return Ok(change.map(|change| Test { change, is_losing_symmetry }));
        }
        if self.record.residuals.len() >= MAX_RESIDUALS {
            self.record.residuals = self.record.residuals.iter().copied().step_by(2).collect();
        }
        self.record.residuals.extend(residual);
        self.record.step = Some(step);
        let now = self.asymmetry(size);
        let least_gain = 1.0 + GROWTH * times.unwrap_or(1.0);
        let grows = |before: [f64; 2]| (0..2).any(|k| ASYMMETRY.contains(&now[k]) && now[k] > least_gain * before[k]);
        let is_losing_symmetry = self.record.asymmetry.replace(now).is_some_and(grows);
        Ok(change.map(|change| Test { change, is_losing_symmetry }))
    }
}
