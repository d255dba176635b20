//! Makes the members of a batch: their plans, and their solvers on one GPU or on the CPU's threads.

use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::member::Member;
use super::setup::Setup;
use crate::case::{Case, CellArrays, Plan};
use crate::cpu;
use crate::error::Result;
use crate::gpu::{Adapter, flows_per_stack, stacked_solvers};
use crate::problem::Problem;
use crate::run::{Engine, tuning_budget};
use crate::solver::{HostBlocks, Nested, Solver, TuningBudget, initialise};

#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    /// At step 0, with the best kernel that the run's length pays for finding.
    Started,
    /// With the best kernel that is known or guessed, and no state yet.
    Blank,
}

pub struct Members {
    pub all: Vec<Member>,
    /// On which they work side by side. On a GPU they take turns to give it work.
    pub pool: Option<Arc<ThreadPool>>,
    pub steps_per_pass: usize,
}

impl Members {
    /// `arrays` are for all `count` of them, or else one for each.
    pub fn new(case: &Case, count: usize, arrays: &[CellArrays], readiness: Readiness) -> Result<Members> {
        let setups = setups(case, count, arrays)?;
        case.stop.check()?;
        let Setup { plan, engine, .. } = &*setups[0];
        let problems: Vec<Arc<Problem>> = setups.iter().map(|setup| Arc::clone(&setup.problem)).collect();
        let pool = match engine {
            Engine::Cpu | Engine::Reference if count > 1 => Some(cpu::thread_pool(&plan.settings)?),
            _ => None,
        };
        let budget = if readiness == Readiness::Started { tuning_budget(plan) } else { TuningBudget::default() };
        let solvers = match (engine, &pool) {
            (Engine::Gpu(adapter), _) if !plan.nest.is_refined() => on_gpu(adapter, &problems, plan, &budget),
            (Engine::Cpu, Some(pool)) => on_threads(pool, &problems, plan),
            _ => problems.iter().map(|problem| engine.solver(Arc::clone(problem), &plan.settings, &budget)).collect(),
        };
        let solvers = solvers.map_err(|error| case.locate(error))?;
        let steps_per_pass = solvers[0].execution().steps_per_pass;

        let mut all = Vec::new();
        for (setup, mut solver) in setups.iter().zip(solvers) {
            match readiness {
                Readiness::Started => initialise(solver.as_mut(), &setup.problem, &case.stop)?,
                Readiness::Blank => solver.start_at(0)?,
            }
            all.push(Member::new(Arc::clone(setup), solver));
        }
        Ok(Members { all, pool, steps_per_pass })
    }
}

/// One for each member.
fn setups(case: &Case, count: usize, arrays: &[CellArrays]) -> Result<Vec<Arc<Setup>>> {
    let with_arrays = |case: &Case, arrays: &CellArrays| {
        let mut case = case.clone();
        case.arrays = arrays.clone();
        case
    };
    if let [shared] = arrays {
        let setup = Arc::new(Setup::new(&with_arrays(case, shared), count)?);
        return Ok(vec![setup; count]);
    }
    // They step together, so all take what is chosen for the one that asks the most of the lattice.
    let plans: Vec<Plan> = arrays.par_iter().map(|own| with_arrays(case, own).plan()).collect::<Result<_>>()?;
    let demand = |plan: &Plan| [-plan.units.dt, plan.scales.peak_speed];
    let hardest = plans.iter().reduce(|one, other| if demand(other) > demand(one) { other } else { one });
    let common = case.adapted(&hardest.map(Plan::choices_as_keys).unwrap_or_default())?;
    arrays.par_iter().map(|own| Setup::new(&with_arrays(&common, own), count).map(Arc::new)).collect()
}

/// In as few stacks as hold them, all of about one size.
fn on_gpu(
    adapter: &'static Adapter,
    problems: &[Arc<Problem>],
    plan: &Plan,
    budget: &TuningBudget,
) -> Result<Vec<Box<dyn Solver>>> {
    let capacity = flows_per_stack(adapter, plan.grid(), &plan.physics, &plan.settings);
    let stacks = problems.len().div_ceil(capacity);
    let mut solvers = Vec::new();
    for stack in problems.chunks(problems.len().div_ceil(stacks)) {
        match stack {
            [only] => solvers.push(Engine::Gpu(adapter).solver(Arc::clone(only), &plan.settings, budget)?),
            _ => solvers.extend(stacked_solvers(adapter, stack, &plan.settings, budget)?),
        }
    }
    Ok(solvers)
}

fn on_threads(pool: &Arc<ThreadPool>, problems: &[Arc<Problem>], plan: &Plan) -> Result<Vec<Box<dyn Solver>>> {
    let solver = |problem: &Arc<Problem>| -> Result<Box<dyn Solver>> {
        let Some(nesting) = &problem.nesting else {
            return Ok(cpu::solver_among(problems.len(), Arc::clone(problem), &plan.settings, Arc::clone(pool))?);
        };
        let solvers = cpu::block_solvers(problems.len(), problem.blocks(), &plan.settings, pool)?;
        let blocks = HostBlocks { nesting: Arc::clone(nesting), solvers };
        Ok(Box::new(Nested::new(Arc::clone(problem), Arc::clone(nesting), Box::new(blocks))))
    };
    pool.install(|| problems.par_iter().map(solver).collect())
}
