//! The program's signal handlers.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::machine::STOP_SIGNAL;

/// Past a limit on file size, a write then fails with an error instead of killing the program.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// From here on, a signal asks the work to stop, and one that follows a Ctrl-C ends the program at once.
pub fn catch_requests_to_stop() {
    let has_had_ctrl_c = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Where a handler cannot be set, the signal still stops the program.
        let _ = catch(signal, &has_had_ctrl_c);
    }
}

/// For work that has nothing to save. It also holds where a shell has started the program with Ctrl-C ignored.
pub fn end_at_once_on_request() {
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_shutdown(signal, status_after(signal), Arc::new(AtomicBool::new(true)));
    }
}

/// Handlers run in the order in which they are set, so the first Ctrl-C finds the flag still clear.
fn catch(signal: c_int, has_had_ctrl_c: &Arc<AtomicBool>) -> std::io::Result<()> {
    flag::register_conditional_shutdown(signal, status_after(signal), Arc::clone(has_had_ctrl_c))?;
    flag::register_usize(signal, Arc::clone(&STOP_SIGNAL), signal as usize)?;
    if signal == SIGINT {
        flag::register(signal, Arc::clone(has_had_ctrl_c))?;
    }
    Ok(())
}

pub fn is_stop_requested() -> bool {
    STOP_SIGNAL.load(Ordering::Relaxed) != 0
}

/// The exit status of interrupted work. Where no signal reached this process, it is that of a Ctrl-C.
pub fn status_after_stop() -> u8 {
    let signal = STOP_SIGNAL.load(Ordering::Relaxed) as c_int;
    status_after(signal.max(SIGINT)) as u8
}

/// What a shell reports for a program that `signal` has killed.
fn status_after(signal: c_int) -> c_int {
    128 + signal
}
