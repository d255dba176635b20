//! Flows of one case that are stepped together.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::build::{Members, Readiness};
use super::member::Member;
use super::state::State;
use crate::case::{Case, CellArrays, Every, LONGEST_UNWATCHED, Plan, Targets};
use crate::error::{Error, Result};
use crate::run::Slice;
use crate::solver::Wait;
use crate::warning::Warning;

/// It is far more than fill a GPU, and bounds what a mistaken number can allocate.
const MAX_MEMBERS: usize = 1 << 16;
/// The work that keeps a GPU busy between two calls, and while a slow host records the second. A wrong guess wastes
/// as much.
const PAUSE: Duration = Duration::from_micros(1600);
/// Of the last call's steps.
const MOST_SHARE_AHEAD: f64 = 0.5;

pub struct Batch {
    members: Vec<Member>,
    pool: Option<Arc<ThreadPool>>,
    steps_per_pass: u64,
    /// At the pace of the last call.
    steps_in_a_pause: f64,
    slice: Slice,
    /// When the flows are read on their way, so that a blow-up can be placed. It is as often as in a run.
    watch: Every,
}

impl Batch {
    /// `arrays` are for all `count` flows, or else one for each.
    pub fn new(case: &Case, count: usize, arrays: &[CellArrays]) -> Result<Batch> {
        if !(1..=MAX_MEMBERS).contains(&count) {
            return Err(Error::input(format!("a batch cannot have {count} flows"))
                .help(format!("give a number from 1 to {MAX_MEMBERS}")));
        }
        Members::new(case, count, arrays, Readiness::Started).map(Batch::of)
    }

    /// One flow, with the arrays that `case` has. It must be given a state.
    pub(super) fn unstarted(case: &Case) -> Result<Batch> {
        Members::new(case, 1, std::slice::from_ref(&case.arrays), Readiness::Blank).map(Batch::of)
    }

    fn of(Members { all, pool, steps_per_pass }: Members) -> Batch {
        let rows = all[0].setup.plan.outputs.series_every;
        let watch = Every::steps(rows.interval().min(LONGEST_UNWATCHED));
        Batch {
            members: all,
            pool,
            steps_per_pass: steps_per_pass as u64,
            steps_in_a_pause: 0.0,
            slice: Slice::new(steps_per_pass),
            watch,
        }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn member_mut(&mut self, index: usize) -> &mut Member {
        &mut self.members[index]
    }

    /// That of the first flow. The others have the same grid, units and names.
    pub fn plan(&self) -> &Plan {
        &self.members[0].setup.plan
    }

    fn each(&mut self, work: impl Fn(&mut Member) -> Result<()> + Send + Sync) -> Result<()> {
        match &self.pool {
            Some(pool) => pool.install(|| self.members.par_iter_mut().with_max_len(1).try_for_each(work)),
            None => self.members.iter_mut().try_for_each(work),
        }
    }

    /// Takes some of `most` steps, which lasts a moment at most, and gives how many. It does not wait for a GPU.
    pub fn advance_some(&mut self, most: u64) -> Result<u64> {
        let step = self.members[0].step;
        let mut most = most;
        for member in &mut self.members {
            most = most.min(member.prepare()?);
        }
        let steps_ahead = self.members[0].steps_ahead();
        if (1..=most).contains(&steps_ahead) {
            self.members[0].advance(steps_ahead)?;
            return Ok(steps_ahead);
        }
        let to_next_watch = self.watch.next_after(step) - step;
        let most = most.min(to_next_watch);
        let mut slice = self.slice;
        let taken = slice.take(most, |steps| self.each(|member| member.advance(steps)))?;
        self.slice = slice;
        if taken == to_next_watch {
            self.take_readings(Wait::No)?;
        }
        Ok(taken)
    }

    /// Waits for a reading of every flow's present state.
    pub fn read(&mut self) -> Result<()> {
        self.take_readings(Wait::ForAll)
    }

    /// The same at the end of a call that has taken `steps` since `began`, and may well be followed by another.
    pub fn read_between_calls(&mut self, steps: u64, began: Instant) -> Result<()> {
        if let [member] = &mut self.members[..] {
            let ahead = self.steps_in_a_pause.min(MOST_SHARE_AHEAD * steps as f64).min(LONGEST_UNWATCHED);
            let passes = ahead as u64 / self.steps_per_pass;
            if passes > 0 {
                member.request_reading()?;
                member.run_ahead(passes * self.steps_per_pass)?;
            }
        }
        self.read()?;
        self.steps_in_a_pause = steps as f64 * PAUSE.div_duration_f64(began.elapsed());
        Ok(())
    }

    /// All ask before any waits, since one dispatch reads a whole stack.
    fn take_readings(&mut self, wait: Wait) -> Result<()> {
        self.each(Member::request_reading)?;
        self.members.iter_mut().try_for_each(|member| member.take_readings(wait))
    }

    /// Gives each flow its own `values`, which it reaches after the time `ramp`. If one is refused, none is set.
    pub fn set(&mut self, values: &[Vec<(&str, f64)>], ramp: f64) -> Result<()> {
        if !(ramp >= 0.0 && ramp.is_finite()) {
            return Err(Error::at("ramp", format!("a ramp cannot last a time of {ramp}")).help("give 0 or more"));
        }
        let mut all_targets: Vec<Targets> = Vec::new();
        for (index, (member, values)) in self.members.iter().zip(values).enumerate() {
            let targets = member.targets(values, ramp);
            all_targets.push(targets.map_err(|error| self.blame(index, error))?);
        }
        self.members.iter_mut().zip(&all_targets).try_for_each(|(member, targets)| member.turn(targets, ramp))
    }

    /// Fails unless `state` was saved from the same case as the flow at `index`.
    pub fn require_fit(&self, index: usize, state: &State) -> Result<()> {
        state.require_fit(&self.members[index].setup).map_err(|error| self.blame(index, error))
    }

    pub fn restore(&mut self, index: usize, state: &State) -> Result<()> {
        self.require_fit(index, state)?;
        self.members[index].restore(state)
    }

    fn blame(&self, index: usize, error: Error) -> Error {
        if self.members.len() == 1 { error } else { error.about(format!("in flow {index}")) }
    }

    /// Those of the plans, and of the readings so far. Of those that differ only from flow to flow, it has the first.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.plan().warnings.clone();
        let of_others =
            self.members.iter().flat_map(|member| member.setup.plan.warnings.iter().chain(&member.speed_warning));
        for warning in of_others {
            if !warnings.iter().any(|known| known.code == warning.code) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }
}
