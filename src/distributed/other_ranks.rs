//! What every rank but the first does in a run: it answers the first rank's requests.

use super::agreement::{agree, facts_of_run};
use super::job::{FIRST_RANK, MpiJob};
use super::messages::{BuildAnswer, RankRequest, SlabRequest, SlabSetup, decode, encode};
use super::slab::RankSlab;
use crate::case::{Case, Earlier, Plan};
use crate::error::Result;

/// Answers requests until this rank is dismissed. `load_case` reads its own copy of the case.
pub fn serve(job: &MpiJob, load_case: &dyn Fn() -> Result<Case>) -> Result<()> {
    job.while_needed(|| answer_requests(job, load_case))
}

fn answer_requests(job: &MpiJob, load_case: &dyn Fn() -> Result<Case>) -> Result<()> {
    let mut slab = None;
    loop {
        match decode(&job.receive(FIRST_RANK))? {
            RankRequest::Build { setup, earlier } => slab = build_slab(job, plan_of(load_case(), earlier), setup),
            RankRequest::Slab(request) => {
                let Some(slab) = &mut slab else { return Ok(()) };
                answer(job, slab, &request)?;
            }
            RankRequest::Dismiss => return Ok(()),
        }
    }
}

fn plan_of(case: Result<Case>, earlier: Option<Earlier>) -> Result<Plan> {
    match earlier {
        Some(earlier) => case?.continuing(earlier).plan(),
        None => case?.plan(),
    }
}

/// `None` after a failure. The first rank then knows the cause, prints it, and dismisses the others.
fn build_slab(job: &MpiJob, plan: Result<Plan>, setup: SlabSetup) -> Option<RankSlab> {
    let facts = match &plan {
        Ok(plan) => Ok(facts_of_run(plan, setup.start)),
        Err(error) => Err(error.clone()),
    };
    agree(job, facts).ok()?;

    let slab = plan.and_then(|mut plan| RankSlab::new(job, &mut plan, setup));
    let answer = match &slab {
        Ok(slab) => BuildAnswer::Built { solid_sites: slab.solid_sites },
        Err(error) => BuildAnswer::Failed { cause: error.to_string() },
    };
    job.send(FIRST_RANK, &encode(&answer));
    slab.ok()
}

fn answer(job: &MpiJob, slab: &mut RankSlab, request: &SlabRequest) -> Result<()> {
    let populations = match request {
        SlabRequest::WriteRows { .. } => job.receive(FIRST_RANK),
        _ => Vec::new(),
    };
    let answer = slab.answer(request, &populations).map_err(|error| error.about(format!("rank {}", job.rank)))?;
    job.send(FIRST_RANK, &answer);
    Ok(())
}
