//! A process that was forked has its parent's pools and devices in memory, but none of their threads.

use std::cell::RefCell;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The process in which something was made.
#[derive(Clone, Copy, Debug)]
pub struct Origin(u32);

impl Origin {
    pub fn here() -> Origin {
        Origin(std::process::id())
    }

    /// If so, nothing of it that has threads may be used, or even dropped.
    pub fn is_before_a_fork(self) -> bool {
        self.0 != std::process::id()
    }
}

/// Whether this process was forked from one that had called this, and so may have started rayon's shared pool.
pub fn is_forked() -> bool {
    static FIRST: OnceLock<Origin> = OnceLock::new();
    FIRST.get_or_init(Origin::here).is_before_a_fork()
}

/// Something with threads, which is leaked if it is dropped after a fork.
pub struct Threaded<T> {
    origin: Origin,
    /// `None` only while it is dropped.
    value: Option<T>,
}

impl<T> Threaded<T> {
    /// `value` must have been made in this process.
    pub fn new(value: T) -> Threaded<T> {
        Threaded { origin: Origin::here(), value: Some(value) }
    }

    /// `None` after a fork.
    pub fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| !self.origin.is_before_a_fork())
    }
}

impl<T> Drop for Threaded<T> {
    fn drop(&mut self) {
        if self.origin.is_before_a_fork() {
            std::mem::forget(self.value.take());
        }
    }
}

/// Does `work` so that its parallel loops find threads, even after a fork.
pub fn with_live_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // One for each caller, since a run would hold a thread of a shared pool for all its length.
    thread_local! {
        static POOL: RefCell<Option<Threaded<ThreadPool>>> = const { RefCell::new(None) };
    }
    if !is_forked() {
        return work();
    }
    POOL.with_borrow_mut(|pool| {
        if pool.as_ref().and_then(Threaded::get).is_none() {
            *pool = ThreadPoolBuilder::new().build().ok().map(Threaded::new);
        }
        pool.as_ref().and_then(Threaded::get).expect("the system refused to start a thread").install(work)
    })
}
