//! The `lbm` program.
//!
//! A grid that cannot fit is refused before it is allocated. But memory and threads can run out
//! anywhere, and Rust then aborts or panics. Here that becomes a failure of the machine like any other.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::panic::PanicHookInfo;
use std::process::ExitCode;

/// The exit status that the library gives any other failure of the machine.
const MACHINE_FAILED: i32 = 1;

/// Allocates nothing, and runs no exit handlers, which might. A run's files are whole at every moment.
fn give_up(cause: std::fmt::Arguments) -> ! {
    let help = "use fewer cells or threads, or raise the limits of the job or the shell (ulimit -v, -d and -u)";
    let _ = writeln!(std::io::stderr(), "error: {cause}\nhelp: {help}");
    signal_hook::low_level::exit(MACHINE_FAILED)
}

/// The system's allocator, which ends the program with a message where Rust would abort.
struct CheckedAllocator;

fn or_give_up(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        give_up(format_args!("there is not enough memory: the system refused {bytes} more bytes"));
    }
    memory
}

// SAFETY: every call goes to the system's allocator as it came, and none unwinds.
unsafe impl GlobalAlloc for CheckedAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_give_up(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_give_up(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        or_give_up(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CheckedAllocator = CheckedAllocator;

/// Rayon's shared pool and the standard library's scoped threads can only panic if a thread does not start. Their
/// messages then hold one of these.
const SIGNS_OF_A_FAILED_THREAD: [&str; 3] = ["ThreadPoolBuildError", "failed to spawn thread", "alternative stack"];

fn message_of<'a>(panic: &'a PanicHookInfo) -> &'a str {
    let payload = panic.payload();
    match payload.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => payload.downcast_ref::<&str>().copied().unwrap_or(""),
    }
}

/// Every other panic is reported as usual.
fn give_up_if_a_thread_cannot_start() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let message = message_of(panic);
        if SIGNS_OF_A_FAILED_THREAD.iter().any(|sign| message.contains(sign)) {
            give_up(format_args!("cannot start a thread, for lack of memory or of processes ({message})"));
        }
        report_panic(panic);
    }));
}

/// glibc sets 64 MiB of addresses aside for each thread's heap, and they count against `ulimit -v`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_one_heap_if_addresses_are_limited() {
    use std::ffi::c_int;

    const M_ARENA_MAX: c_int = -8;
    unsafe extern "C" {
        fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    if rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY) {
        // SAFETY: it takes no pointers, and no other thread has been started.
        unsafe { mallopt(M_ARENA_MAX, 1) };
    }
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_heap_if_addresses_are_limited();
    give_up_if_a_thread_cannot_start();
    ninefold::lbm_main()
}
