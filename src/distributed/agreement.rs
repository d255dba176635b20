//! The points at which all ranks learn whether they are doing the same thing, and whether all can go on.
//!
//! Every rank passes the same points in the same order. One that fails on the way reports that at the next of
//! them, so none is left waiting. The first rank alone gets the cause, and prints it once.

use serde::{Deserialize, Serialize};

use super::job::{FIRST_RANK, MpiJob};
use super::messages::{decode, encode};
use crate::case::Plan;
use crate::error::{Error, ErrorKind, Result};
use crate::problem::InitialFlow;
use crate::run::StartState;
use crate::study::sweep::{Facts, Processes};

/// Two unrelated cases differ in every key, and a few are enough to show that.
const MAX_DIFFERENCES_SHOWN: usize = 5;
/// The points along each axis at which a stored start is compared. Two flows differ nearly everywhere, so a coarse
/// net tells them apart, at a cost that does not grow with the grid.
const START_SAMPLES: usize = 32;

/// What a rank tells the first at a point of agreement.
#[derive(Serialize, Deserialize)]
enum Readiness {
    Ready(Facts),
    BadInput(String),
    MachineFailed(String),
}

impl Readiness {
    fn of(own: Result<Facts>) -> Readiness {
        match own {
            Ok(facts) => Readiness::Ready(facts),
            Err(error) if error.kind() == ErrorKind::Input => Readiness::BadInput(error.to_string()),
            Err(error) => Readiness::MachineFailed(error.to_string()),
        }
    }
}

/// All that ranks must have in common to compute one flow. Each may have its own device, threads and copies of files.
pub fn facts_of_run(plan: &Plan, start: StartState) -> Facts {
    let mut facts = plan.identity();
    facts.insert("the last step".to_owned(), plan.steps.to_string());
    facts.insert("solver.precision".to_owned(), plan.settings.precision.to_string());
    facts.insert("solver.layout".to_owned(), plan.settings.layout.to_string());
    if start == StartState::Initial
        && let Some(checksum) = checksum_of_stored_start(plan)
    {
        facts.insert("initial.from".to_owned(), format!("a flow with checksum {checksum:08x}"));
    }
    facts
}

/// `None` unless the case starts from another run's flow.
fn checksum_of_stored_start(plan: &Plan) -> Option<u32> {
    let InitialFlow::Sampled(flow_at) = &plan.initial.flow else { return None };
    let [width, height] = plan.grid().size();
    let share = |sample: usize| (sample as f64 + 0.5) / START_SAMPLES as f64;
    let mut checksum = crc32fast::Hasher::new();
    for y in 0..START_SAMPLES {
        for x in 0..START_SAMPLES {
            checksum.update(&encode(&flow_at([share(x) * width, share(y) * height])));
        }
    }
    Some(checksum.finalize())
}

fn require_same_facts(first: &Facts, rank: usize, theirs: &Facts) -> Result<()> {
    let only_theirs = theirs.keys().filter(|name| !first.contains_key(*name));
    let mut differences = Vec::new();
    for name in first.keys().chain(only_theirs) {
        if first.get(name) != theirs.get(name) {
            let here = first.get(name).map_or("not set", String::as_str);
            let there = theirs.get(name).map_or("not set", String::as_str);
            differences.push(format!("{name} is {here} on rank 0, but {there} on rank {rank}"));
        }
    }
    if differences.is_empty() {
        return Ok(());
    }
    differences.truncate(MAX_DIFFERENCES_SHOWN);
    Err(Error::input(format!("the ranks were not given the same work: {}", differences.join("; ")))
        .help("give every rank the same command, case and files, or set NINEFOLD_NO_MPI=1 to run one case a task"))
}

/// Waits for all ranks. It fails for each of them if `own` is an error on any, or if their facts differ.
pub fn agree(job: &MpiJob, own: Result<Facts>) -> Result<()> {
    let verdict = if job.is_first() { give_verdict(job, own) } else { await_verdict(job, own) };
    if verdict.is_err() {
        job.note_disagreement();
    }
    verdict
}

fn give_verdict(job: &MpiJob, own: Result<Facts>) -> Result<()> {
    let verdict = compare_with_others(job, own);
    let can_go_on = verdict.is_ok();
    job.send_to_others(&encode(&can_go_on));
    verdict
}

fn compare_with_others(job: &MpiJob, own: Result<Facts>) -> Result<()> {
    // All are received before anything can fail, so that no rank is left sending.
    let messages = job.receive_from_others();
    let own = own?;
    for (rank, message) in job.other_ranks().zip(messages) {
        match decode(&message)? {
            Readiness::Ready(facts) => require_same_facts(&own, rank, &facts)?,
            Readiness::BadInput(cause) => return Err(Error::input(format!("rank {rank}: {cause}"))),
            Readiness::MachineFailed(cause) => return Err(Error::machine(format!("rank {rank}: {cause}"))),
        }
    }
    Ok(())
}

fn await_verdict(job: &MpiJob, own: Result<Facts>) -> Result<()> {
    job.send(FIRST_RANK, &encode(&Readiness::of(own)));
    let can_go_on: bool = decode(&job.receive(FIRST_RANK))?;
    if can_go_on { Ok(()) } else { Err(Error::machine("the ranks cannot go on together")) }
}

/// The last point of agreement, which a rank comes to however its command has ended.
pub fn conclude<T>(job: &MpiJob, outcome: Result<T>) -> Result<T> {
    // After a disagreement no other rank comes here, and one that fails while it is needed aborts the job.
    if job.has_disagreed() || job.is_needed() {
        return outcome;
    }
    let own = match &outcome {
        Ok(_) => Ok(Facts::new()),
        Err(error) => Err(error.clone()),
    };
    agree(job, own)?;
    outcome
}

impl Processes for MpiJob {
    fn rank(&self) -> usize {
        self.rank
    }

    fn count(&self) -> usize {
        self.size
    }

    fn agree(&self, facts: Facts) -> Result<()> {
        agree(self, Ok(facts))
    }

    fn work_or_stop_all(&self, work: &dyn Fn() -> Result<()>) -> Result<()> {
        self.while_needed(work).map_err(|error| error.about(format!("rank {}", self.rank)))
    }
}
