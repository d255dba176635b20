//! How fast the flow goes by the clock, and how fast each method has gone beside a plain copy.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::machine::cores;
use crate::nest::Nest;
use crate::run::Engine;
use crate::simulation::Simulation;
use crate::study::bench::{Processor, copy_limit};
use crate::view::showing::{Method, Trial};

/// Long enough to even out the turns, and short enough to answer a switch.
const WINDOW: Duration = Duration::from_millis(700);
/// Of one flow. Older ones are forgotten.
const MOST_TRIALS: usize = 8;

/// The turns since some moment.
struct Window {
    start: Instant,
    steps: u64,
    /// The part of its time that went on them, and not on frames.
    stepping: Duration,
}

/// Trials can be compared only while this stays the same.
#[derive(PartialEq)]
struct Workload {
    nest: Arc<Nest>,
    populations: usize,
}

#[derive(Default)]
pub struct Rates {
    pub steps_a_second: Option<f64>,
    /// Timing a copy holds the flow up, so it waits until it is asked for.
    pub is_comparing: bool,
    pub trials: Vec<Trial>,
    window: Option<Window>,
    workload: Option<Workload>,
}

pub fn mlups(steps_a_second: f64, flow: &Simulation) -> f64 {
    steps_a_second * flow.plan().nest.useful_updates() / 1e6
}

fn time_copy(flow: &Simulation) -> Result<f64> {
    let execution = flow.execution();
    let processor = match flow.engine() {
        Engine::Gpu(adapter) => Processor::Gpu(adapter),
        Engine::Cpu | Engine::Reference => Processor::Cpu { threads: execution.threads.unwrap_or_else(cores) },
    };
    let plan = flow.plan();
    copy_limit(processor, plan.nest.held_sites(), plan.physics.width() * execution.precision.bytes())
}

impl Rates {
    /// The time since the last turn has gone on something else.
    pub fn interrupt(&mut self) {
        self.window = None;
    }

    pub fn adapt_to(&mut self, flow: &Simulation) {
        let workload = Some(Workload { nest: Arc::clone(&flow.plan().nest), populations: flow.plan().physics.width() });
        if workload != self.workload {
            self.trials.clear();
            self.workload = workload;
        }
    }

    /// Where that ends a window, it gives the steps a second that the solver took while it worked.
    pub fn note_turn(&mut self, steps: u64, stepping: Duration) -> Option<f64> {
        let Some(window) = &mut self.window else {
            self.window = Some(Window { start: Instant::now(), steps: 0, stepping: Duration::ZERO });
            return None;
        };
        window.steps += steps;
        window.stepping += stepping;
        let ended = self.window.take_if(|window| window.start.elapsed() >= WINDOW && window.steps > 0)?;
        self.steps_a_second = Some(ended.steps as f64 / ended.start.elapsed().as_secs_f64());
        Some(ended.steps as f64 / ended.stepping.as_secs_f64())
    }

    /// For a window that was at full pace.
    pub fn keep_trial(&mut self, flow: &Simulation, steps_a_second: f64) -> Result<()> {
        if !self.is_comparing {
            return Ok(());
        }
        let mlups = mlups(steps_a_second, flow);
        let method = Method::of(flow.execution());
        if let Some(trial) = self.trials.iter_mut().find(|trial| trial.method == method) {
            trial.mlups = mlups;
            return Ok(());
        }
        let copies_alike =
            |trial: &&Trial| trial.method.backend == method.backend && trial.method.precision == method.precision;
        let copy_limit = match self.trials.iter().find(copies_alike) {
            Some(trial) => trial.copy_limit,
            None => time_copy(flow)?,
        };
        if self.trials.len() == MOST_TRIALS {
            self.trials.remove(0);
        }
        self.trials.push(Trial { method, mlups, copy_limit });
        Ok(())
    }
}
