//! How many steps each turn takes, and when the next one is due.

use std::time::{Duration, Instant};

use crate::simulation::Simulation;
use crate::solver::Backend;

/// It gives about 30 frames a second.
pub const TURN: Duration = Duration::from_millis(30);
/// A GPU stands idle for a few milliseconds at the end of each turn, and its picture at full pace is a blur anyway.
const FULL_PACE_GPU_TURN: Duration = Duration::from_millis(48);
/// In reference times a second. A wake then sheds about once a second, where a GPU would make a blur of it.
const USUAL_PACE: f64 = 4.0;
/// A short turn is mostly overhead, and so says little of a longer one.
const MOST_GROWTH: f64 = 4.0;
/// Of the way to what the last turn suggests. A busy machine holds up some turns and not others.
const ADAPTATION: f64 = 0.5;

/// Of a turn: the first after an action, whose result should show at once.
const AWAITED_SHARE: f64 = 0.25;

/// Whether the session steps the flow.
#[derive(Clone, Copy, PartialEq)]
pub enum Going {
    /// At the wanted pace.
    Running,
    /// Only a program that shares it can step it.
    Paused,
    /// It pauses at this step.
    Until(u64),
}

pub struct Pace {
    pub going: Going,
    /// In reference times a second. `None` for as many as can be had.
    pub wanted: Option<f64>,
    /// Those that fill a turn.
    steps_a_turn: f64,
    /// Less than one step that the wanted pace has been short of.
    owed_steps: f64,
    last_turn: Instant,
    /// Whether somebody is waiting to see the next turn.
    is_awaited: bool,
}

impl Pace {
    pub fn new() -> Pace {
        Pace {
            going: Going::Running,
            wanted: Some(USUAL_PACE),
            steps_a_turn: 1.0,
            owed_steps: 0.0,
            last_turn: Instant::now(),
            is_awaited: false,
        }
    }

    /// For a flow whose steps may be far slower.
    pub fn forget_speed(&mut self) {
        self.steps_a_turn = 1.0;
    }

    pub fn hurry(&mut self) {
        self.is_awaited = true;
    }

    /// `None` while it is paused.
    pub fn time_to_next_turn(&self) -> Option<Duration> {
        match self.going {
            Going::Paused => None,
            Going::Running if self.wanted.is_some() && !self.is_awaited => {
                Some(TURN.saturating_sub(self.last_turn.elapsed()))
            }
            Going::Running | Going::Until(_) => Some(Duration::ZERO),
        }
    }

    /// Begins a turn, and gives its steps.
    pub fn begin_turn(&mut self, flow: &Simulation) -> u64 {
        // What a long edit or a pause has held up is not made good.
        let since_last = self.last_turn.elapsed().min(2 * TURN);
        self.last_turn = Instant::now();

        // A turn that ends within a pass would slow the solver.
        let pass = flow.execution().steps_per_pass as u64;
        let share = if std::mem::take(&mut self.is_awaited) { AWAITED_SHARE } else { 1.0 };
        let steps = ((share * self.steps_a_turn) as u64).max(1);
        let filling = (flow.step() + steps).next_multiple_of(pass) - flow.step();
        match (self.going, self.wanted) {
            (Going::Paused, _) => 0,
            (Going::Until(end), _) => {
                let left = end.saturating_sub(flow.step());
                if left <= filling {
                    self.going = Going::Paused;
                }
                left.min(filling)
            }
            (Going::Running, None) => filling,
            (Going::Running, Some(pace)) => {
                let plan = flow.plan();
                let due = self.owed_steps + pace * since_last.as_secs_f64() * plan.scales.time() / plan.units.dt;
                self.owed_steps = if due < filling as f64 { due.fract() } else { 0.0 };
                filling.min(due as u64)
            }
        }
    }

    /// Gives how long it has taken.
    pub fn end_turn(&mut self, steps: u64, backend: Backend) -> Duration {
        let taken = self.last_turn.elapsed();
        let turn = if backend == Backend::Gpu && self.wanted.is_none() { FULL_PACE_GPU_TURN } else { TURN };
        let fitting = steps as f64 * turn.div_duration_f64(taken).min(MOST_GROWTH);
        let is_far_off = fitting > 2.0 * self.steps_a_turn || fitting < self.steps_a_turn / 2.0;
        self.steps_a_turn += if is_far_off { 1.0 } else { ADAPTATION } * (fitting - self.steps_a_turn);
        taken
    }
}
