//! How the C library's heap treats memory that is freed.

/// For work that takes and frees the same large arrays many times a second. glibc would hand each back to the system,
/// and fresh pages then cost more than filling them.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        /// The highest that glibc allows. Larger arrays still go back at once.
        const LARGEST_KEPT_BYTES: libc::c_int = 32 << 20;
        const MOST_KEPT_BYTES: libc::c_int = 256 << 20;
        for (setting, bytes) in [
            (libc::M_MMAP_THRESHOLD, LARGEST_KEPT_BYTES),
            (libc::M_TOP_PAD, 2 * LARGEST_KEPT_BYTES),
            (libc::M_TRIM_THRESHOLD, MOST_KEPT_BYTES),
        ] {
            // SAFETY: it takes no pointers, and holds the heap's lock while it works.
            unsafe { libc::mallopt(setting, bytes) };
        }
    }
}
