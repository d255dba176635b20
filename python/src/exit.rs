//! Holds the interpreter's exit until no thread is at work.
//!
//! A GPU's driver shuts down with the process, and crashes if it is then in use: by a daemon thread, or by work that a
//! Ctrl-C has left to end by itself.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use pyo3::prelude::*;

/// Between two looks at whether the work has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

static CALLS_AT_WORK: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// That thread may still make calls, from other exit handlers.
    static RUNS_THE_EXIT: Cell<bool> = const { Cell::new(false) };
}

/// Whether the interpreter is exiting without this thread.
pub fn is_left_behind() -> bool {
    IS_EXITING.load(Ordering::SeqCst) && !RUNS_THE_EXIT.get()
}

/// The exit waits for as long as this lives.
pub struct AtWork(());

impl AtWork {
    /// On a thread that is left behind it never returns, so the GIL must not be held.
    pub fn begin() -> AtWork {
        CALLS_AT_WORK.fetch_add(1, Ordering::SeqCst);
        let at_work = AtWork(());
        if is_left_behind() {
            drop(at_work);
            loop {
                std::thread::park();
            }
        }
        at_work
    }
}

impl Drop for AtWork {
    fn drop(&mut self) {
        CALLS_AT_WORK.fetch_sub(1, Ordering::SeqCst);
    }
}

#[pyfunction]
pub fn wait_for_work(py: Python) -> PyResult<()> {
    RUNS_THE_EXIT.set(true);
    IS_EXITING.store(true, Ordering::SeqCst);
    while CALLS_AT_WORK.load(Ordering::SeqCst) > 0 {
        py.detach(|| std::thread::sleep(POLL_INTERVAL));
        py.check_signals()?;
    }
    Ok(())
}

/// For the child of a fork, which has none of the threads that were at work.
#[pyfunction]
pub fn forget_work() {
    CALLS_AT_WORK.store(0, Ordering::SeqCst);
}
