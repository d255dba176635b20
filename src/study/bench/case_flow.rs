//! Times a solver on the user's own case, and checks that every way to run it gives the same flow.

use super::flow::{TimedFlow, WARM_UP_STEPS, time_steps};
use super::timing::Stopwatch;
use crate::case::{Case, Plan};
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::run::{Run, StartState};
use crate::solver::{Precision, Settings};
use crate::study::plans::quiet_plan;
use crate::text::percent;

/// How far the velocity may lie from that of the first run after a few steps. A wrong kernel is out by its whole size.
const TOLERANCE: f64 = 0.01;
const TOLERANCE_IN_F16: f64 = 0.1;

pub struct CaseFlow {
    plan: Plan,
    /// After the steps that warm it up, from the first run that was not in f16.
    expected: Option<Fields>,
}

impl CaseFlow {
    pub fn new(case: &Case) -> Result<CaseFlow> {
        let mut plan = quiet_plan(case)?;
        plan.require_fluid()?;
        // It then takes the first guess of each kernel's shape, or the best that a run has found.
        plan.steps = 1;
        plan.steady = None;
        Ok(CaseFlow { plan, expected: None })
    }

    pub fn cells(&self) -> [usize; 2] {
        self.plan.grid().cells()
    }

    pub fn time(&mut self, settings: &Settings, stopwatch: &mut Stopwatch) -> Result<TimedFlow> {
        let mut plan = self.plan.clone();
        plan.settings = settings.clone();
        let mut run = Run::new(plan, StartState::Initial)?;
        run.advance_to(WARM_UP_STEPS)?;
        require_health(&mut run)?;
        self.check(run.fields()?, settings.precision)?;
        let timed = time_steps(&mut run, stopwatch)?;
        require_health(&mut run)?;
        Ok(timed)
    }

    fn check(&mut self, fields: Fields, precision: Precision) -> Result<()> {
        let Some(expected) = &self.expected else {
            self.expected = (precision != Precision::F16).then_some(fields);
            return Ok(());
        };
        let difference = expected.relative_difference(&fields);
        if difference <= if precision == Precision::F16 { TOLERANCE_IN_F16 } else { TOLERANCE } {
            return Ok(());
        }
        Err(Error::machine(format!("its flow is {} away from that of the first run", percent(difference)))
            .help("run the case in a higher precision"))
    }
}

fn require_health(run: &mut Run) -> Result<()> {
    if run.is_healthy()? {
        return Ok(());
    }
    Err(Error::machine("its flow blew up").help("lbm run says where, and how to cure it"))
}
