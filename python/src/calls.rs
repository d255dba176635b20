//! The two ways to call the library: on Python's thread, or on another while Python's listens for signals.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ninefold::ErrorKind;
use ninefold::bridge::{Progress, Watch, with_live_threads};
use pyo3::prelude::*;

use crate::exit::{AtWork, is_left_behind};

pyo3::import_exception!(ninefold._errors, InputError);
pyo3::import_exception!(ninefold._errors, MachineError);

/// Between two looks at signals, and two updates of a bar.
const LISTENING_INTERVAL: Duration = Duration::from_millis(50);
/// How long an interrupted call waits for work that has no files to leave whole, and may end by itself later.
const PATIENCE: Duration = Duration::from_millis(300);
/// That of a program's main thread on Linux, for which the limits on input were chosen.
const STACK_BYTES: usize = 8 << 20;

pub fn input_error(message: impl Into<String>) -> PyErr {
    InputError::new_err(message.into())
}

pub fn machine_error(message: impl Into<String>) -> PyErr {
    MachineError::new_err(message.into())
}

fn python_error(error: ninefold::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => InputError::new_err((error.to_string(), error.key().map(str::to_owned))),
        _ => machine_error(error.to_string()),
    }
}

fn panic_error(panic: Box<dyn Any + Send>) -> PyErr {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
    machine_error(format!(
        "Ninefold failed inside: {cause}\nhelp: unless memory or threads ran out, please report this"
    ))
}

fn guarded<T: Send>(work: impl FnOnce() -> ninefold::Result<T> + Send) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(|| with_live_threads(work))).map_err(panic_error)?.map_err(python_error)
}

/// For work that is soon done.
pub fn call<T: Send>(py: Python, work: impl FnOnce() -> ninefold::Result<T> + Send) -> PyResult<T> {
    py.detach(|| {
        let _at_work = AtWork::begin();
        guarded(work)
    })
}

/// For work of any length. `on_progress` is called with the step, the most steps and a study's note.
pub fn call_watched<T: Send + 'static>(
    py: Python,
    on_progress: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Watch) -> ninefold::Result<T> + Send + 'static,
) -> PyResult<T> {
    let watch = Arc::new(Watch::default());
    let (sender, receiver) = channel();
    let watched = Arc::clone(&watch);
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let at_work = py.detach(AtWork::begin);
    let started = thread.spawn(move || {
        // A result that nobody waits for is dropped here, which is work too.
        _ = sender.send(guarded(|| work(&watched)));
        drop(at_work);
    });
    started.map_err(|cause| machine_error(format!("cannot start a thread: {cause}")))?;

    let outcome = Mutex::new(receiver);
    loop {
        if is_left_behind() {
            watch.stop();
        }
        let result = wait(py, &outcome);
        let heard = py.check_signals().and_then(|()| report(on_progress, watch.progress()));
        match (result, heard) {
            (Some(result), heard) => return heard.and(result),
            (None, Ok(())) => {}
            (None, Err(interruption)) => {
                watch.stop();
                let stopped = Instant::now();
                while wait(py, &outcome).is_none() && (watch.is_writing() || stopped.elapsed() < PATIENCE) {
                    // A second interruption always ends the wait.
                    py.check_signals()?;
                }
                return Err(interruption);
            }
        }
    }
}

/// `None` if the work is not done within one interval.
fn wait<T: Send>(py: Python, outcome: &Mutex<Receiver<PyResult<T>>>) -> Option<PyResult<T>> {
    match py.detach(|| outcome.lock().map(|receiver| receiver.recv_timeout(LISTENING_INTERVAL)).ok()) {
        Some(Ok(result)) => Some(result),
        Some(Err(RecvTimeoutError::Timeout)) => None,
        _ => Some(Err(machine_error("the work's thread ended without a result"))),
    }
}

fn report(on_progress: Option<&Bound<PyAny>>, Progress { step, steps, note }: Progress) -> PyResult<()> {
    on_progress.map_or(Ok(()), |callback| callback.call1((step, steps, note)).map(drop))
}
