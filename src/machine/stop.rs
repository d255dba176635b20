//! The request to stop, which a signal handler sets and the work polls.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock};

/// The number of a signal that asks the work to stop, or 0.
pub static STOP_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
