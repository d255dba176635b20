//! The points at which all ranks learn whether they are doing the same thing, and whether all can go on.
//!
//! Every rank passes the same points in the same order. One that fails on the way reports that at the next of
//! them, so none is left waiting. The first rank alone gets the cause, and prints it once.

use serde::{Deserialize, Serialize};

use super::team::{Team, decoded, encoded};
use crate::case::Plan;
use crate::error::{Error, ErrorKind, Result};
use crate::problem::InitialFlow;
use crate::study::sweep::{Crew, Facts};

const MAX_SHOWN: usize = 5;
/// The points along each axis at which a stored start is compared.
const START_SAMPLES: usize = 32;

#[derive(Serialize, Deserialize)]
enum Report {
    Ready(Facts),
    BadInput(String),
    Broken(String),
}

/// All that ranks must have in common to compute one flow. Each may have its own device, threads and copies of files.
pub fn facts_of_run(plan: &Plan, at_start: bool) -> Facts {
    let mut facts = plan.identity();
    facts.insert("the last step".to_owned(), plan.steps.to_string());
    facts.insert("solver.precision".to_owned(), plan.settings.precision.to_string());
    facts.insert("solver.layout".to_owned(), plan.settings.layout.to_string());
    if let (InitialFlow::Sampled(flow_at), true) = (&plan.initial.flow, at_start) {
        let mut checksum = crc32fast::Hasher::new();
        let [width, height] = plan.grid().size();
        let shares = || (0..START_SAMPLES).map(|index| (index as f64 + 0.5) / START_SAMPLES as f64);
        for y in shares() {
            for x in shares() {
                let flow = flow_at([x * width, y * height]);
                checksum.update(bytemuck::bytes_of(&flow.excess_density));
                checksum.update(bytemuck::bytes_of(&flow.velocity));
            }
        }
        facts.insert("initial.from".to_owned(), format!("a flow with checksum {:08x}", checksum.finalize()));
    }
    facts
}

fn compare(first: &Facts, rank: usize, theirs: &Facts) -> Result<()> {
    let only_theirs = theirs.keys().filter(|name| !first.contains_key(*name));
    let differing = first.keys().chain(only_theirs).filter(|name| first.get(*name) != theirs.get(*name));
    let describe = |name: &String| {
        let [here, there] = [first, theirs].map(|facts| facts.get(name).map_or("not set", String::as_str));
        format!("{name} is {here} on rank 0, but {there} on rank {rank}")
    };
    let differences: Vec<String> = differing.take(MAX_SHOWN).map(describe).collect();
    if differences.is_empty() {
        return Ok(());
    }
    Err(Error::input(format!("the ranks were not given the same work: {}", differences.join("; ")))
        .help("give every rank the same command, case and files, or set NINEFOLD_NO_MPI=1 to run one case a task"))
}

impl Team {
    /// The first rank's verdict on all the others' reports.
    fn judge(&self, own: Result<Facts>) -> Result<()> {
        let reports: Vec<Vec<u8>> = (1..self.size()).map(|rank| self.receive(rank)).collect();
        let own = own?;
        for (rank, report) in (1..).zip(reports) {
            match decoded(&report)? {
                Report::Ready(facts) => compare(&own, rank, &facts)?,
                Report::BadInput(cause) => return Err(Error::input(format!("rank {rank}: {cause}"))),
                Report::Broken(cause) => return Err(Error::machine(format!("rank {rank}: {cause}"))),
            }
        }
        Ok(())
    }

    /// Waits for all ranks. It fails for each of them if `own` is an error on any, or if their facts differ.
    pub(super) fn meet(&self, own: Result<Facts>) -> Result<()> {
        let verdict = if self.rank() == 0 {
            let verdict = self.judge(own);
            (1..self.size()).for_each(|rank| self.send(rank, &encoded(&verdict.is_ok())));
            verdict
        } else {
            let report = match own {
                Ok(facts) => Report::Ready(facts),
                Err(error) if error.kind() == ErrorKind::Input => Report::BadInput(error.to_string()),
                Err(error) => Report::Broken(error.to_string()),
            };
            self.send(0, &encoded(&report));
            if decoded(&self.receive(0))? { Ok(()) } else { Err(Error::machine("the ranks cannot go on together")) }
        };
        verdict.inspect_err(|_| self.part())
    }

    /// The last point, which a rank comes to however its command has ended.
    pub fn close<T>(&self, outcome: Result<T>) -> Result<T> {
        if self.has_parted() || self.is_working() {
            return outcome;
        }
        self.meet(outcome.as_ref().map(|_| Facts::new()).map_err(Error::clone))?;
        outcome
    }
}
