//! Runs variants: stacked on a GPU, and side by side on the CPU.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::stacks::{VariantStack, stacked_runs};
use super::variants::SweepVariant;
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::machine::{available_memory, cores};
use crate::output::Folder;
use crate::run::{Engine, Observer, Run, StartState, run_together};
use crate::solver::Backend;
use crate::warning::{Code, Warning};

/// Each note is a line that stays, and small variants end many times a second.
const NOTE_EVERY: Duration = Duration::from_secs(2);
/// A running variant keeps its series and its fields open, and its threads open a frame or a folder for a moment.
const FILES_PER_VARIANT: u64 = 4;
/// For the GPU's driver, MPI and the sweep itself.
const SPARE_FILES: u64 = 128;
/// That of macOS. It is assumed where the limit cannot be read.
const LOWEST_USUAL_FILE_LIMIT: u64 = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum ThreadUse {
    /// `solver.threads` is for the whole sweep, and the variants that run at once share it out.
    Shared,
    /// Each variant has its own number of threads, and the machine to itself.
    Varied,
}

/// Runs one process's variants, each into its own folder.
pub struct VariantRunner<'a> {
    variants: &'a [&'a SweepVariant],
    thread_use: ThreadUse,
    /// Says when to stop.
    observer: &'a dyn Observer,
    /// Is told how many variants are done.
    reporter: &'a dyn Observer,
    done: Mutex<DoneCount>,
}

struct DoneCount {
    variants: usize,
    last_reported: Instant,
}

impl<'a> VariantRunner<'a> {
    pub fn new(
        variants: &'a [&'a SweepVariant],
        thread_use: ThreadUse,
        observer: &'a dyn Observer,
        reporter: &'a dyn Observer,
    ) -> VariantRunner<'a> {
        let done = Mutex::new(DoneCount { variants: 0, last_reported: Instant::now() });
        VariantRunner { variants, thread_use, observer, reporter, done }
    }

    pub fn run_all(&self) -> Result<()> {
        let most_at_once = most_with_open_files(self.variants.len());
        let mut stacks = Vec::new();
        let mut on_cpu = Vec::new();
        for &variant in self.variants {
            match engine_of(variant)? {
                Engine::Gpu(adapter) => VariantStack::place(variant, adapter, most_at_once, &mut stacks),
                Engine::Cpu | Engine::Reference => on_cpu.push(variant),
            }
        }
        self.reporter.note(&format!("{} variants to run", self.variants.len()));
        self.run_stacks(&stacks)?;
        match self.thread_use {
            ThreadUse::Shared => self.run_side_by_side(&on_cpu, most_at_once),
            ThreadUse::Varied => self.run_one_by_one(&on_cpu),
        }
    }

    fn run_stacks(&self, stacks: &[VariantStack]) -> Result<()> {
        for stack in stacks {
            if self.observer.should_stop() {
                break;
            }
            if let [only] = stack.variants[..] {
                self.run_alone(only, self.plan_of(only, Backend::Gpu)?)?;
            } else {
                let plan_of = |index: usize| self.plan_of(stack.variants[index], Backend::Gpu);
                self.run_to_the_end(stacked_runs(stack.adapter, stack.variants.len(), plan_of)?, &stack.variants)?;
            }
        }
        Ok(())
    }

    fn run_one_by_one(&self, variants: &[&SweepVariant]) -> Result<()> {
        for variant in variants {
            if self.observer.should_stop() {
                break;
            }
            self.run_alone(variant, self.plan_of(variant, engine_of(variant)?.backend())?)?;
        }
        Ok(())
    }

    /// As many at once as there are threads and memory for, up to `most_at_once`. Each has an equal share of the threads.
    fn run_side_by_side(&self, variants: &[&SweepVariant], most_at_once: usize) -> Result<()> {
        let Some(first) = variants.first() else { return Ok(()) };
        let threads = first.plan.settings.threads.unwrap_or_else(cores);
        let at_once = threads.min(variants.len()).min(most_in_memory(variants)).min(most_at_once).max(1);
        let next = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let mut workers = Vec::new();
            for _ in 0..at_once {
                workers.push(scope.spawn(|| self.work_through(variants, &next, threads / at_once)));
            }
            for worker in workers {
                worker.join().map_err(|_| Error::machine("a variant's thread stopped"))??;
            }
            Ok(())
        })
    }

    /// One worker's loop. `next` is the first of `variants` that no worker has taken.
    fn work_through(&self, variants: &[&SweepVariant], next: &AtomicUsize, threads: usize) -> Result<()> {
        while !self.observer.should_stop() {
            let Some(variant) = variants.get(next.fetch_add(1, Ordering::Relaxed)) else { break };
            let outcome = variant.full_plan().and_then(|mut plan| {
                plan.settings.threads = Some(threads);
                self.run_alone(variant, plan)
            });
            if let Err(error) = outcome {
                // The other workers end the variants that they have, and find no more.
                next.store(variants.len(), Ordering::Relaxed);
                return Err(error);
            }
        }
        Ok(())
    }

    /// The variant's plan, with a warning if its threads are varied to no effect.
    fn plan_of(&self, variant: &SweepVariant, backend: Backend) -> Result<Plan> {
        let mut plan = variant.full_plan()?;
        if self.thread_use == ThreadUse::Varied && backend != Backend::Cpu {
            let finding = format!("solver.threads is varied, but the back end is {backend}");
            plan.warnings.push(Warning::new(Code::Setting, finding, "use --backend cpu, or do not vary the key"));
        }
        Ok(plan)
    }

    fn run_alone(&self, variant: &SweepVariant, plan: Plan) -> Result<()> {
        self.run_to_the_end(vec![Run::new(plan, StartState::Initial)?], &[variant])
    }

    /// `runs` are those of `variants`, in their order.
    fn run_to_the_end(&self, runs: Vec<Run>, variants: &[&SweepVariant]) -> Result<()> {
        let folders: Vec<Folder> = variants.iter().map(|variant| variant.folder.clone()).collect();
        run_together(runs, &folders, self.observer)?;

        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        done.variants += variants.len();
        if done.last_reported.elapsed() > NOTE_EVERY && !self.observer.should_stop() {
            self.reporter.note(&format!("{} of {} done", done.variants, self.variants.len()));
            done.last_reported = Instant::now();
        }
        Ok(())
    }
}

/// What choosing warns of is dropped here, since the variant's run chooses again.
fn engine_of(variant: &SweepVariant) -> Result<Engine> {
    Engine::choose(&variant.plan.settings, &mut Vec::new())
}

/// How many of `wanted` variants may have their files open at once, after raising the limit as far as is allowed.
fn most_with_open_files(wanted: usize) -> usize {
    let needed = SPARE_FILES + FILES_PER_VARIANT * wanted as u64;
    let limit = rlimit::increase_nofile_limit(needed).unwrap_or(LOWEST_USUAL_FILE_LIMIT).min(needed);
    (limit.saturating_sub(SPARE_FILES) / FILES_PER_VARIANT).max(1) as usize
}

/// How many of the largest of `variants` fit in main memory. Each is sized as for the reference, to be safe.
fn most_in_memory(variants: &[&SweepVariant]) -> usize {
    let mut largest_bytes: f64 = 1.0;
    for variant in variants {
        let size = variant.plan.size(Backend::Reference);
        largest_bytes = largest_bytes.max(size.solver + size.host);
    }
    (available_memory() as f64 / largest_bytes) as usize
}
