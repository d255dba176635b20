//! The `lbm` program.

fn main() -> std::process::ExitCode {
    ninefold::lbm_main()
}
