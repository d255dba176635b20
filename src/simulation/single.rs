//! The public ways to run one flow.

use std::collections::BTreeMap;
use std::path::Path;

use super::batch::Batch;
use super::member::Member;
use super::state::State;
use crate::analysis::statistics::Verdict;
use crate::case::{Case, CellArrays};
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::results::{BodySummary, ProbeSummary, SideSummary, Summary};
use crate::run::{self, Existing, Measurement, Run};
use crate::warning;

/// Runs a case to its end and writes its results into `folder`, which must not hold a run.
///
/// A flow that blows up is not an error: see [`Summary::status`].
pub fn run(case: &Case, folder: impl AsRef<Path>) -> Result<Summary> {
    run::run(case.plan()?, folder.as_ref(), Existing::Refuse, &Run::new, &())
}

/// A flow that a program steps, steers and reads by itself. It writes no files.
///
/// ```
/// # fn main() -> ninefold::Result<()> {
/// let mut case = ninefold::Case::example("cavity")?;
/// case.set("domain.cells", "[32, 32]")?.set("fluid.reynolds", "100")?;
/// case.set("parameters.lid", "{ value = 1, min = -1, max = 1 }")?.set("boundary.top.velocity", "['lid', 0]")?;
///
/// let mut flow = ninefold::Simulation::new(&case)?;
/// flow.advance(3000)?;
/// let state = flow.save()?;
///
/// flow.ramp("lid", -1.0, 0.5)?;
/// flow.advance(6000)?;
/// assert!(flow.probes()?["centre"].ux > 0.0);
///
/// flow.restore(&state)?;
/// assert!(flow.probes()?["centre"].ux < 0.0);
/// # Ok(())
/// # }
/// ```
pub struct Simulation(pub(crate) Batch);

impl Simulation {
    /// Sets the flow up at step 0, on the back end that the case names.
    pub fn new(case: &Case) -> Result<Simulation> {
        Batch::new(case, 1, &[CellArrays::default()]).map(Simulation)
    }

    pub(super) fn flow(&self) -> &Member {
        &self.0.members()[0]
    }

    /// Takes `steps` more time steps, whatever the case's own end is. A flow that blows up is not an error: see
    /// [`divergence`](Simulation::divergence).
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        let mut left = steps;
        while left > 0 {
            left -= self.0.advance_some(left)?;
        }
        Ok(())
    }

    /// The number of steps taken.
    pub fn step(&self) -> u64 {
        self.flow().step
    }

    /// The time reached, in the case's units.
    pub fn time(&self) -> f64 {
        self.flow().time()
    }

    /// Velocity and pressure now.
    pub fn fields(&mut self) -> Result<Fields> {
        self.0.member_mut(0).fields()
    }

    /// Gives one of the case's `[parameters]`, or `"viscosity"`, a new value from the next step on.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        self.ramp(name, value, 0.0)
    }

    /// The same, along a straight line that reaches `value` after `duration`, in the case's units.
    pub fn ramp(&mut self, name: &str, value: f64, duration: f64) -> Result<()> {
        self.0.set(&[vec![(name, value)]], duration)
    }

    /// The present value of each parameter, and of `"viscosity"`.
    pub fn parameters(&self) -> BTreeMap<String, f64> {
        self.flow().values().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// The force on each body now. There are no statistics.
    pub fn bodies(&mut self) -> Result<BTreeMap<String, BodySummary>> {
        let now = self.measurement()?;
        let of_body = |body: usize| BodySummary::of(&now.body_numbers(body), Verdict::NotSettled);
        Ok(now.plan.boundaries.bodies.iter().cloned().zip((0..).map(of_body)).collect())
    }

    /// The flow at each probe now.
    pub fn probes(&mut self) -> Result<BTreeMap<String, ProbeSummary>> {
        let now = self.measurement()?;
        let names = now.plan.outputs.probes.iter().map(|probe| probe.name.clone());
        Ok(names.zip((0..).map(|probe| ProbeSummary::of(&now.probe_numbers(probe)))).collect())
    }

    /// The flow through each open side now.
    pub fn sides(&mut self) -> Result<BTreeMap<String, SideSummary>> {
        let now = self.measurement()?;
        let names = now.plan.gauges.iter().map(|gauge| gauge.name.clone());
        Ok(names.zip((0..).map(|gauge| SideSummary::of(&now.side_numbers(gauge)))).collect())
    }

    /// A flow that has blown up has nothing to measure.
    fn measurement(&mut self) -> Result<Measurement<'_>> {
        match self.divergence()? {
            Some(message) => Err(Error::input(message)),
            None => Ok(self.flow().measurement()),
        }
    }

    /// When and where the flow has blown up, if it has, and what may cure that. Its bodies, probes and sides are then
    /// an error with this message, until a state is restored.
    pub fn divergence(&mut self) -> Result<Option<String>> {
        self.0.read()?;
        Ok(self.flow().divergence.as_ref().map(|divergence| divergence.message.clone()))
    }

    /// Why the results may be wrong, from the case and from what has been seen of the flow.
    pub fn warnings(&self) -> Vec<String> {
        warning::texts(&self.0.warnings())
    }

    /// A copy of the flow as it is now, with its parameters.
    pub fn save(&mut self) -> Result<State> {
        self.0.member_mut(0).save()
    }

    /// Goes back to a saved state. The same calls then give the same flow as before, bit for bit.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.0.restore(0, state)
    }
}
