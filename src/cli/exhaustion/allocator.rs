//! The allocator of the program `lbm`.

use std::alloc::{GlobalAlloc, Layout, System};

use super::ending::give_up;

/// The system's allocator, which ends the program with a message where Rust would abort.
pub struct CheckedAllocator;

#[inline]
fn or_give_up(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        give_up(format_args!("there is not enough memory: the system refused {bytes} more bytes"));
    }
    memory
}

// SAFETY: every call goes to the system's allocator as it came, and none unwinds.
unsafe impl GlobalAlloc for CheckedAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_give_up(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_give_up(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        or_give_up(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
