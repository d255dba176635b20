//! Memory and threads that run out.
//!
//! A grid that cannot fit is refused before it is allocated. But memory and threads can run out
//! anywhere, and the program would then crash or panic. Here that becomes a failure of the machine like any other.

mod allocator;
#[cfg(target_os = "linux")]
mod crashes;
mod ending;

use std::panic::PanicHookInfo;

pub use allocator::CheckedAllocator;
use ending::give_up;

/// Rayon's shared pool and the standard library's scoped threads can only panic if a thread does not start. Their
/// messages then hold one of these.
const SIGNS_OF_A_FAILED_THREAD: [&str; 3] = ["ThreadPoolBuildError", "failed to spawn thread", "alternative stack"];

/// Call it before the command starts any thread.
pub fn prepare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_heap_if_addresses_are_limited();
    #[cfg(target_os = "linux")]
    explain_crashes_if_memory_is_limited();
    give_up_if_a_thread_cannot_start();
}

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
    if is_limited(rlimit::Resource::AS) {
        // SAFETY: it takes no pointers, and holds the heap's lock while it works.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Without a limit the system kills a program rather than refuse it a little memory. The handlers are then left
/// alone, among them Rust's, which names a stack overflow.
#[cfg(target_os = "linux")]
fn explain_crashes_if_memory_is_limited() {
    if is_limited(rlimit::Resource::AS) || is_limited(rlimit::Resource::DATA) {
        crashes::explain();
    }
}

#[cfg(target_os = "linux")]
fn is_limited(resource: rlimit::Resource) -> bool {
    resource.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY)
}
