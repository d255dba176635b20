//! The observer that tells the user how the work is going, and passes on a signal to stop.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::progress::Progress;
use super::{plan_table, print, signals};
use crate::run::{Observer, Run};
use crate::solver::Execution;
use crate::warning;

/// What is printed when a run starts.
#[derive(Clone, Copy, PartialEq)]
enum Introduction {
    PlanAndWarnings,
    Nothing,
}

pub struct Console {
    introduction: Introduction,
    progress: Mutex<Option<Progress>>,
    printed_warnings: Mutex<Vec<String>>,
}

/// What a console holds is still of use after a thread has panicked.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    fn new(introduction: Introduction) -> Console {
        signals::survive_file_size_limit();
        Console { introduction, progress: Mutex::default(), printed_warnings: Mutex::default() }
    }

    /// It says what the run is. From here on, a signal asks the run to stop.
    pub fn for_run() -> Console {
        signals::catch_requests_to_stop();
        Console::new(Introduction::PlanAndWarnings)
    }

    /// The study introduces its own runs. From here on, a signal asks it to stop.
    pub fn for_study() -> Console {
        signals::catch_requests_to_stop();
        Console::new(Introduction::Nothing)
    }

    /// Drawing has no state to save, so a signal still ends the program at once.
    pub fn for_drawing() -> Console {
        Console::new(Introduction::Nothing)
    }

    /// Prints those of `warnings` that no earlier call has printed.
    pub fn warn_once(&self, warnings: &[String]) {
        self.clear_progress();
        let mut printed = lock(&self.printed_warnings);
        for warning in warnings {
            if !printed.contains(warning) {
                print::warning(warning);
            }
        }
        printed.extend_from_slice(warnings);
    }

    pub fn clear_progress(&self) {
        *lock(&self.progress) = None;
    }

    fn introduce(&self, run: &Run) {
        let mut table = plan_table::describe(&run.plan);
        table.row(&["device", &describe_execution(&run.solver.execution())]);
        print::message(&table.to_string());
        self.warn_once(&warning::texts(&run.plan.warnings));
    }
}

fn describe_execution(execution: &Execution) -> String {
    let Execution { backend, device, layout, precision, kernel, steps_per_pass, ranks, .. } = execution;
    let mut text =
        format!("{backend}: {device}, {layout}, {precision}, {kernel} kernel, {steps_per_pass} steps a pass");
    if *ranks > 1 {
        text += &format!(", {ranks} processes");
    }
    text
}

impl Observer for Console {
    fn started(&self, run: &Run) {
        self.clear_progress();
        if self.introduction == Introduction::PlanAndWarnings {
            self.introduce(run);
        }
        *lock(&self.progress) = Some(Progress::start(run));
    }

    fn progressed(&self, run: &Run) {
        if let Some(progress) = lock(&self.progress).as_mut() {
            progress.update(run);
        }
    }

    fn note(&self, text: &str) {
        self.clear_progress();
        print::message(text);
    }

    fn should_stop(&self) -> bool {
        signals::is_stop_requested()
    }
}
