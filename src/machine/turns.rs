//! A lock that threads get in turn.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// With a plain mutex, a thread that locks it again at once can keep the others out for ever.
pub struct Turns<T: ?Sized> {
    /// Held by the thread that is next.
    queue: Mutex<()>,
    value: Mutex<T>,
}

impl<T> Turns<T> {
    /// Nobody has its turn yet.
    pub fn new(value: T) -> Turns<T> {
        Turns { queue: Mutex::new(()), value: Mutex::new(value) }
    }
}

impl<T: ?Sized> Turns<T> {
    /// `None` if a thread has panicked in its turn.
    pub fn take(&self) -> Option<MutexGuard<'_, T>> {
        let _next = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        self.value.lock().ok()
    }
}
