//! Runs variants: stacked on a GPU, and side by side on the CPU.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Variant;
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::gpu::{Adapter, stack_capacity, stacked_solvers};
use crate::problem::Problem;
use crate::run::StartState;
use crate::run::{Engine, Observer, Run, run_together};
use crate::solver::{Backend, Solver, initialise};
use crate::warning::{Code, Warning};

const NOTE_EVERY: Duration = Duration::from_secs(2);
/// A running variant keeps its series and its fields open, and its threads open a frame or a folder for a moment.
const FILES_PER_VARIANT: u64 = 4;
/// For the GPU's driver, MPI and the sweep itself.
const SPARE_FILES: u64 = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    /// `solver.threads` is for the whole sweep, and the variants that run at once share it out.
    Shared,
    /// Each variant has its own number of them, and the machine to itself.
    Varied,
}

/// How many of `wanted` variants may have their files open at once, after raising the limit as far as is allowed.
fn room_for_files(wanted: usize) -> usize {
    const LOWEST_USUAL_LIMIT: u64 = 256;
    let needed = SPARE_FILES + FILES_PER_VARIANT * wanted as u64;
    let limit = rlimit::increase_nofile_limit(needed).unwrap_or(LOWEST_USUAL_LIMIT).min(needed);
    (limit.saturating_sub(SPARE_FILES) / FILES_PER_VARIANT).max(1) as usize
}

/// The variant's plan, with a warning if its threads are varied to no effect.
fn plan_of(variant: &Variant, threads: Threads, backend: Backend) -> Plan {
    let mut plan = variant.plan.clone();
    if threads == Threads::Varied && backend != Backend::Cpu {
        let finding = format!("solver.threads is varied, but the back end is {backend}");
        plan.warnings.push(Warning::new(Code::Setting, finding, "use --backend cpu, or do not vary the key"));
    }
    plan
}

/// Whether one kernel can serve both. Their viscosities, sides, bodies and uniform forces may differ.
fn can_stack(a: &Plan, b: &Plan) -> bool {
    let kind = |plan: &Plan| {
        let (model, forcing) = (plan.physics.flow(), &plan.physics.parameters.force);
        let kind = (plan.grid(), model.collision, model.equilibrium, model.smagorinsky > 0.0, forcing.is_zero());
        (forcing.plane_count(1) == 0).then_some(kind)
    };
    a.settings == b.settings && kind(a).is_some() && kind(a) == kind(b)
}

fn stacked_courses(adapter: &Adapter, mut plans: Vec<Plan>) -> Result<Vec<Run>> {
    // Both of these add to a plan's warnings, as they do in a run of its own.
    let resolve = |plan: &mut Plan| {
        Engine::choose(&plan.settings, &mut plan.warnings)?;
        plan.problem().map(Arc::new)
    };
    let problems = plans.par_iter_mut().map(resolve).collect::<Result<Vec<_>>>()?;
    let steps = plans.iter().map(|plan| if plan.steady.is_some() { 0 } else { plan.steps }).max().unwrap_or(0);
    let solvers = stacked_solvers(adapter, &problems, &plans[0].settings, steps)?;
    let course = |((plan, problem), mut solver): ((Plan, Arc<Problem>), Box<dyn Solver>)| {
        initialise(solver.as_mut(), &problem)?;
        let fluid_sites = plan.fluid_sites(problem.geometry.solid_sites(0..plan.grid().ny))?;
        Ok(Run::with_solver(plan, solver, fluid_sites))
    };
    plans.into_iter().zip(problems).zip(solvers).map(course).collect()
}

pub fn execute(variants: &[&Variant], threads: Threads, observer: &dyn Observer, tells: bool) -> Result<()> {
    let most_at_once = room_for_files(variants.len());
    let (mut on_gpu, mut on_cpu): (Vec<(&Adapter, Vec<&Variant>)>, Vec<&Variant>) = (Vec::new(), Vec::new());
    for variant in variants {
        let plan = &variant.plan;
        let Engine::Gpu(adapter) = Engine::choose(&plan.settings, &mut Vec::new())? else {
            on_cpu.push(variant);
            continue;
        };
        let capacity = stack_capacity(adapter, plan.grid(), &plan.settings).min(most_at_once);
        match on_gpu.iter_mut().find(|(_, group)| group.len() < capacity && can_stack(&group[0].plan, plan)) {
            Some((_, group)) => group.push(variant),
            None => on_gpu.push((adapter, vec![variant])),
        }
    }
    let (done, noted) = (AtomicUsize::new(0), Mutex::new(Instant::now()));
    let run = |courses: Vec<Run>, group: &[&Variant]| {
        run_together(courses, &group.iter().map(|variant| variant.folder.clone()).collect::<Vec<_>>(), observer)?;
        let (count, mut noted) = (
            done.fetch_add(group.len(), Ordering::Relaxed) + group.len(),
            noted.lock().unwrap_or_else(PoisonError::into_inner),
        );
        if tells && noted.elapsed() > NOTE_EVERY && !observer.should_stop() {
            observer.note(&format!("{count} of {} done", variants.len()));
            *noted = Instant::now();
        }
        Ok(())
    };
    if tells {
        observer.note(&format!("{} variants to run", variants.len()));
    }
    for (adapter, group) in on_gpu.iter().take_while(|_| !observer.should_stop()) {
        let mut plans: Vec<Plan> = group.iter().map(|variant| plan_of(variant, threads, Backend::Gpu)).collect();
        let courses = if plans.len() == 1 {
            vec![Run::new(plans.remove(0), StartState::Initial)?]
        } else {
            stacked_courses(adapter, plans)?
        };
        run(courses, group)?;
    }
    if threads == Threads::Shared {
        return side_by_side(&on_cpu, most_at_once, observer, run);
    }
    for variant in on_cpu.iter().take_while(|_| !observer.should_stop()) {
        let backend = Engine::choose(&variant.plan.settings, &mut Vec::new())?.backend();
        run(vec![Run::new(plan_of(variant, threads, backend), StartState::Initial)?], &[variant])?;
    }
    Ok(())
}

/// As many at once as there are threads and memory for, up to `most_at_once`. Each takes an equal share of the threads.
fn side_by_side(
    variants: &[&Variant],
    most_at_once: usize,
    observer: &dyn Observer,
    run: impl Fn(Vec<Run>, &[&Variant]) -> Result<()> + Sync,
) -> Result<()> {
    let Some(first) = variants.first() else { return Ok(()) };
    let threads = first.plan.settings.threads.unwrap_or_else(crate::machine::cores);
    let largest = variants
        .iter()
        .map(|variant| variant.plan.size(Backend::Reference))
        .map(|size| size.solver + size.host)
        .fold(1.0, f64::max);
    let fit_in_memory = (crate::machine::available_memory() as f64 / largest) as usize;
    let at_once = threads.min(variants.len()).min(fit_in_memory).min(most_at_once).max(1);
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(variant) = variants.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !observer.should_stop())
        {
            let mut plan = variant.plan.clone();
            plan.settings.threads = Some(threads / at_once);
            let outcome = Run::new(plan, StartState::Initial).and_then(|course| run(vec![course], &[variant]));
            outcome.inspect_err(|_| next.store(variants.len(), Ordering::Relaxed))?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..at_once).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or_else(|_| Err(Error::machine("a variant's thread stopped"))))
    })
}
