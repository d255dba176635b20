//! The `lbm` program.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: ninefold::LbmAllocator = ninefold::LbmAllocator;

fn main() -> ExitCode {
    ninefold::lbm_main()
}
