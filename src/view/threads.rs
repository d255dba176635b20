//! The threads of a view.

use std::thread::Builder;

/// That of a program's main thread on Linux, for which the limits on input were chosen.
const STACK_BYTES: usize = 8 << 20;

pub fn thread_named(name: &str) -> Builder {
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES)
}
