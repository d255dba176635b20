//! Runs variants: stacked on a GPU, and side by side on the CPU.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Variant;
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::gpu::{Adapter, stack_capacity, stacked_solvers};
use crate::problem::Forcing;
use crate::run::{Course, Engine, Observer, run_together};
use crate::solver::initialise;

const NOTE_EVERY: Duration = Duration::from_secs(2);

/// Whether one kernel can serve both. Their viscosities, sides, bodies and uniform forces may differ.
fn can_stack(a: &Plan, b: &Plan) -> bool {
    let kind = |plan: &Plan| {
        let (model, forcing) = (plan.model, Forcing::new(plan.acceleration.clone()));
        let kind = (plan.grid(), model.collision, model.equilibrium, model.smagorinsky > 0.0, forcing.is_zero());
        (forcing.plane_count(1) == 0).then_some(kind)
    };
    a.settings == b.settings && kind(a).is_some() && kind(a) == kind(b)
}

fn stacked_courses(adapter: &Adapter, group: &[&Variant]) -> Result<Vec<Course>> {
    let mut plans: Vec<Plan> = group.iter().map(|variant| variant.plan.clone()).collect();
    // What the geometry warns of was noted when the variants were checked.
    let problems = plans.par_iter().map(|plan| plan.clone().problem().map(Arc::new)).collect::<Result<Vec<_>>>()?;
    let steps = plans.iter().map(|plan| if plan.steady.is_some() { 0 } else { plan.steps }).max().unwrap_or(0);
    let solvers = stacked_solvers(adapter, &problems, &plans[0].settings, steps)?;
    let course =
        |((plan, problem), mut solver): ((Plan, Arc<crate::problem::Problem>), Box<dyn crate::solver::Solver>)| {
            initialise(solver.as_mut(), &problem)?;
            let fluid_sites = plan.fluid_sites(problem.geometry.solid_sites(0..plan.grid().ny))?;
            Ok(Course::with_solver(plan, solver, fluid_sites))
        };
    plans.drain(..).zip(problems).zip(solvers).map(course).collect()
}

pub fn execute(variants: &[&Variant], observer: &dyn Observer, tells: bool) -> Result<()> {
    let (mut on_gpu, mut on_cpu): (Vec<(&Adapter, Vec<&Variant>)>, Vec<&Variant>) = (Vec::new(), Vec::new());
    for variant in variants {
        let plan = &variant.plan;
        let Engine::Gpu(adapter) = Engine::choose(&plan.settings, &mut Vec::new())? else {
            on_cpu.push(variant);
            continue;
        };
        let has_room = |group: &Vec<&Variant>| {
            group.len() < stack_capacity(adapter, plan.grid(), &plan.settings) && can_stack(&group[0].plan, plan)
        };
        match on_gpu.iter_mut().find(|(_, group)| has_room(group)) {
            Some((_, group)) => group.push(variant),
            None => on_gpu.push((adapter, vec![variant])),
        }
    }
    let (done, noted) = (AtomicUsize::new(0), Mutex::new(Instant::now()));
    let run = |courses: Vec<Course>, group: &[&Variant]| {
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
        run(
            if let [only] = group[..] {
                vec![Course::new(only.plan.clone(), true)?]
            } else {
                stacked_courses(adapter, group)?
            },
            group,
        )?;
    }
    side_by_side(&on_cpu, observer, run)
}

/// As many at once as there are threads and memory for. Each takes an equal share of the threads.
fn side_by_side(
    variants: &[&Variant],
    observer: &dyn Observer,
    run: impl Fn(Vec<Course>, &[&Variant]) -> Result<()> + Sync,
) -> Result<()> {
    let Some(first) = variants.first() else { return Ok(()) };
    let threads = first.plan.settings.threads.unwrap_or_else(crate::machine::cores);
    let largest = variants
        .iter()
        .map(|variant| variant.plan.size(crate::solver::Backend::Reference))
        .map(|size| size.solver + size.host)
        .fold(1.0, f64::max);
    let at_once =
        threads.min(variants.len()).min((crate::machine::available_memory() as f64 / largest) as usize).max(1);
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(variant) = variants.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !observer.should_stop())
        {
            let mut plan = variant.plan.clone();
            plan.settings.threads = Some(threads / at_once);
            let outcome = Course::new(plan, true).and_then(|course| run(vec![course], &[variant]));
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
