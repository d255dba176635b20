//! Shows a run's progress, and hears the signals that stop it.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::{check, print};
use crate::machine::STOP_SIGNAL;
use crate::run::{Observer, Run};
use crate::text::short;

const REDRAW_EVERY: Duration = Duration::from_millis(100);
/// Where stderr is a file or a pipe.
const PRINT_EVERY: Duration = Duration::from_secs(5);

struct Progress {
    bar: Option<ProgressBar>,
    first_step: u64,
    started: Instant,
    shown: Instant,
}

pub struct Console {
    progress: Mutex<Option<Progress>>,
    /// Whether to say what each run is.
    describes: bool,
    warned: Mutex<Vec<String>>,
}

impl Console {
    pub fn new(describes: bool) -> Console {
        // Past a limit on file size, a write then fails with an error instead of killing the program.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        Console { progress: Mutex::default(), describes, warned: Mutex::default() }
    }

    /// From here on, a signal asks the work to stop, and one that follows a Ctrl-C ends the program at once.
    pub fn catching_signals(self) -> Console {
        let seen = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Where a handler cannot be set, the signal still stops the program.
            let _ = flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&seen))
                .and_then(|_| flag::register_usize(signal, Arc::clone(&STOP_SIGNAL), signal as usize))
                .and_then(
                    |_| if signal == SIGINT { flag::register(signal, Arc::clone(&seen)).map(drop) } else { Ok(()) },
                );
        }
        self
    }

    pub fn signal_status(&self) -> u8 {
        128 + STOP_SIGNAL.load(Ordering::Relaxed).max(SIGINT as usize) as u8
    }

    /// Prints those of `warnings` that are new.
    pub fn warn_once(&self, warnings: &[String]) {
        self.clear();
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        print::warnings(warnings.iter().filter(|warning| !warned.contains(warning)));
        warned.extend_from_slice(warnings);
    }

    pub fn clear(&self) {
        let progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner).take();
        progress.and_then(|progress| progress.bar).inspect(|bar| bar.finish_and_clear());
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Observer for Console {
    fn started(&self, course: &Run) {
        self.clear();
        if self.describes {
            let ran = course.solver.execution();
            let processes = if ran.ranks > 1 { format!(", {} processes", ran.ranks) } else { String::new() };
            let device = format!(
                "{}: {}, {}, {}, {} kernel, {} steps a pass{processes}",
                ran.backend, ran.device, ran.layout, ran.precision, ran.kernel, ran.steps_per_pass
            );
            print::err(&check::describe(&course.plan, [["device".to_owned(), device]]));
            self.warn_once(&crate::warning::texts(&course.plan.warnings));
        }
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            || ProgressBar::with_draw_target(Some(course.plan.steps), ProgressDrawTarget::stderr()).with_style(style);
        let now = Instant::now();
        let progress = Progress {
            bar: std::io::stderr().is_terminal().then(bar),
            first_step: course.step,
            started: now,
            shown: now,
        };
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
    }

    fn progressed(&self, course: &Run) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = |progress: &&mut Progress| {
            progress.shown.elapsed() >= if progress.bar.is_some() { REDRAW_EVERY } else { PRINT_EVERY }
        };
        let Some(progress) = progress.as_mut().filter(is_due).filter(|progress| course.step > progress.first_step)
        else {
            return;
        };
        let (plan, rate) =
            (&course.plan, (course.step - progress.first_step) as f64 / progress.started.elapsed().as_secs_f64());
        let left =
            HumanDuration(Duration::from_secs((plan.steps.saturating_sub(course.step) as f64 / rate).min(1e12) as u64));
        let change = course.steady.as_ref().and_then(|steady| steady.record.residuals.last());
        let change = change.map_or(String::new(), |[_, change]| format!(" at most; change {change:.1e}"));
        let message = format!(
            "t = {}, {:.0} MLUPS, {left} left{change}",
            short(course.time()),
            rate * plan.grid().sites() as f64 / 1e6
        );
        progress.shown = Instant::now();
        match &progress.bar {
            Some(bar) => {
                bar.set_message(message);
                bar.set_position(course.step);
            }
            None => print::err(&format!("step {} of {}: {message}", course.step, plan.steps)),
        }
    }

    fn note(&self, text: &str) {
        self.clear();
        print::err(text);
    }

    fn should_stop(&self) -> bool {
        STOP_SIGNAL.load(Ordering::Relaxed) != 0
    }
}
