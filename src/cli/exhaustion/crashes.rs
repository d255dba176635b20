//! Crashes of C code that a limit on memory has caused.
//!
//! C code allocates behind the back of Rust's allocator, and often does not survive a refusal. glibc aborts if it has
//! no room for a new thread's destructors. HDF5 follows a null pointer if it has none for a file's cache, and exits
//! without a word if it has none for its table of handles. Such a crash cannot be headed off, since any thread may
//! take the last bytes at any moment. It can be recognised.

use std::ffi::c_int;
use std::{io, mem, ptr};

use libc::{SIGABRT, SIGBUS, SIGSEGV};
use signal_hook::low_level;

use super::ending::HELP;
use crate::cli::exit_status::MACHINE_FAILED;

const CAUSE: &str = "error: there is not enough memory: the program could not go on at the limit\n";

/// With less than this left, memory counts as used up. It is the most that a stack usually takes, and far more than
/// the step by which a heap grows.
const LEAST_ROOM_BYTES: usize = 8 << 20;

/// From here on, a crash for lack of memory ends the program as a failure of the machine.
pub fn explain() {
    handle(SIGABRT);
    handle(SIGBUS);
    handle(SIGSEGV);
    #[cfg(target_env = "gnu")]
    handle_silent_exit();
}

/// signal-hook refuses SIGSEGV. Where the handler cannot be set, the crash stays a crash.
fn handle(signal: c_int) {
    // SAFETY: all zeros are an action with no flags that blocks no signal, and the handler makes only system calls.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_crash as extern "C" fn(c_int) as libc::sighandler_t;
        // The fault may be that of a stack which was not allowed to grow.
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

/// A crash with any other cause is a bug, and must still end the program by its signal.
extern "C" fn on_crash(signal: c_int) {
    give_up_if_memory_is_used_up();
    let _ = low_level::emulate_default_handler(signal);
}

/// Only glibc tells an exit handler the status, which sets HDF5's exit apart from those of the program.
#[cfg(target_env = "gnu")]
fn handle_silent_exit() {
    use std::ffi::c_void;

    const HDF5_GAVE_UP: c_int = -1;
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn check_status(status: c_int, _: *mut c_void) {
        if status == HDF5_GAVE_UP {
            give_up_if_memory_is_used_up();
        }
    }
    // SAFETY: the handler ignores its argument, and stays loaded, since Python never unloads a module.
    unsafe { on_exit(check_status, ptr::null_mut()) };
}

fn give_up_if_memory_is_used_up() {
    // Neither sign is enough alone: a later call may have set errno, or another thread may have freed its memory.
    let was_refused = io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM);
    if was_refused || !has_room() {
        write_without_a_lock(CAUSE);
        write_without_a_lock(HELP);
        low_level::exit(MACHINE_FAILED.into());
    }
}

/// A private mapping that can be written counts against both limits. The program is ending, so it is not given back.
fn has_room() -> bool {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: a new mapping at an address of the system's choice touches no other.
    let mapping = unsafe { libc::mmap(ptr::null_mut(), LEAST_ROOM_BYTES, access, kind, -1, 0) };
    mapping != libc::MAP_FAILED
}

/// The thread that crashed may hold the lock of `io::stderr`.
fn write_without_a_lock(text: &str) {
    // SAFETY: the pointer and the length are those of `text`.
    unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Output};

    use rlimit::Resource;

    use super::*;

    const ROOMY_LIMIT: u64 = 4 << 30;
    /// Linux does not enforce a limit on data of zero.
    const SPENT_LIMIT: u64 = 1;

    /// Runs the calling test again in a process of its own, where it does `crash` under a limit that leaves room.
    fn in_own_process(resource: Resource, crash: impl FnOnce()) -> Output {
        const MARK: &str = "NINEFOLD_TEST_CRASHES";

        if std::env::var_os(MARK).is_some() {
            lower(Resource::CORE, 0);
            lower(resource, ROOMY_LIMIT);
            super::super::prepare();
            crash();
            low_level::exit(0);
        }
        let name = std::thread::current().name().unwrap().to_owned();
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", &name, "--nocapture"]).env(MARK, "1").output().unwrap()
    }

    fn lower(resource: Resource, limit: u64) {
        let limit = limit.min(resource.get_soft().unwrap());
        resource.set(limit, limit).unwrap();
    }

    fn assert_explained(output: &Output) {
        let printed = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{printed}");
        assert!(printed.ends_with(&format!("{CAUSE}{HELP}")), "{printed}");
    }

    /// What C code does with an allocation that it has not checked.
    fn use_unchecked(memory: *mut libc::c_void) {
        // SAFETY: it is meant to fault, in a process that is there for nothing else.
        unsafe { libc::memset(black_box(memory), 1, black_box(1)) };
    }

    #[cfg(target_env = "gnu")]
    #[test]
    fn a_thread_with_no_room_for_its_destructors_is_explained() {
        thread_local!(static WITH_DESTRUCTOR: Vec<u8> = const { Vec::new() });

        let output = in_own_process(Resource::DATA, || {
            lower(Resource::DATA, SPENT_LIMIT);
            // SAFETY: the blocks are never used.
            while !black_box(unsafe { libc::calloc(1, 1) }).is_null() {}
            WITH_DESTRUCTOR.with(|value| black_box(value.len()));
        });
        assert_explained(&output);
    }

    #[test]
    fn a_refusal_that_is_not_checked_is_explained_though_room_is_left() {
        let output = in_own_process(Resource::AS, || {
            // SAFETY: any size may be asked for.
            use_unchecked(unsafe { libc::malloc(2 * ROOMY_LIMIT as usize) });
        });
        assert_explained(&output);
    }

    #[test]
    fn a_crash_at_the_limit_is_explained_though_errno_has_changed() {
        let output = in_own_process(Resource::AS, || {
            lower(Resource::AS, SPENT_LIMIT);
            std::fs::metadata("").unwrap_err();
            use_unchecked(ptr::null_mut());
        });
        assert_explained(&output);
    }

    #[cfg(target_env = "gnu")]
    #[test]
    fn the_silent_exit_of_hdf5_is_explained() {
        let output = in_own_process(Resource::DATA, || {
            lower(Resource::DATA, SPENT_LIMIT);
            std::process::exit(-1);
        });
        assert_explained(&output);
    }

    #[test]
    fn an_exit_of_the_program_at_the_limit_keeps_its_status() {
        let output = in_own_process(Resource::DATA, || {
            lower(Resource::DATA, SPENT_LIMIT);
            std::process::exit(3);
        });
        assert_eq!(output.status.code(), Some(3));
    }

    #[test]
    fn a_fault_with_room_left_stays_a_crash() {
        let output = in_own_process(Resource::AS, || use_unchecked(ptr::null_mut()));
        assert_eq!(output.status.signal(), Some(SIGSEGV));
    }

    #[test]
    fn an_abort_with_room_left_stays_a_crash() {
        let output = in_own_process(Resource::DATA, || std::process::abort());
        assert_eq!(output.status.signal(), Some(SIGABRT));
    }
}
