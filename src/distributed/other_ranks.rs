//! What every rank but the first does in a run: it answers the first rank's requests.

use super::agreement::{agree, facts_of_run};
use super::bands::PreparedBand;
use super::job::{FIRST_RANK, MpiJob};
use super::messages::{BuildAnswer, RankRequest, SlabSetup, SlabWork, decode, encode, misunderstanding};
use super::slab::RankSlab;
use crate::case::{Case, Earlier, Plan};
use crate::error::Result;

/// What a rank keeps from one request to the next.
#[derive(Default)]
struct BandBuffers {
    outgoing: Option<PreparedBand>,
    /// The populations of the last rows that were written, whose memory serves for the next.
    incoming: Vec<f64>,
}

/// Answers requests until this rank is dismissed. `load_case` reads its own copy of the case.
pub fn serve(job: &MpiJob, load_case: &dyn Fn() -> Result<Case>) -> Result<()> {
    job.while_needed(|| answer_requests(job, load_case))
}

fn answer_requests(job: &MpiJob, load_case: &dyn Fn() -> Result<Case>) -> Result<()> {
    let mut slab = None;
    let mut buffers = BandBuffers::default();
    loop {
        match decode(&job.receive(FIRST_RANK))? {
            RankRequest::Build { setup, earlier } => slab = build_slab(job, plan_of(load_case(), earlier), setup),
            RankRequest::Dismiss => return Ok(()),
            RankRequest::Work(work) => {
                let Some(slab) = &mut slab else { return Ok(()) };
                do_work(job, slab, &mut buffers, work).map_err(|error| error.about(format!("rank {}", job.rank)))?;
            }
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

fn do_work(job: &MpiJob, slab: &mut RankSlab, buffers: &mut BandBuffers, work: SlabWork) -> Result<()> {
    match work {
        SlabWork::Answer(request) => {
            // A restored state is whole by now.
            buffers.incoming = Vec::new();
            job.send(FIRST_RANK, &slab.answer(&request)?);
        }
        SlabWork::Prepare(request) => buffers.outgoing = Some(slab.prepare(&request)?),
        SlabWork::Collect => buffers.outgoing.take().ok_or_else(|| misunderstanding("no band was prepared"))?.send(job),
        SlabWork::WriteRows { first_row } => {
            job.receive_into(FIRST_RANK, &mut buffers.incoming);
            slab.write_rows(first_row, &buffers.incoming)?;
        }
    }
    Ok(())
}
