//! The compiled part of the Python package. `python/ninefold/` has the API that users see, and checks its arguments.
//!
//! No call holds the interpreter while it works, and none lets a panic out.

mod calls;
mod case;
mod exit;
mod flows;
mod picture;
mod shared;
mod tasks;
mod view;

#[pyo3::pymodule]
mod _ninefold {
    #[pymodule_export]
    use super::case::{Case, example_names};
    #[pymodule_export]
    use super::exit::{forget_work, wait_for_work};
    #[pymodule_export]
    use super::flows::{Flows, State};
    #[pymodule_export]
    use super::picture::Backdrop;
    #[pymodule_export]
    use super::tasks::{converge, devices, permeability, read_series, run, run_command};
    #[pymodule_export]
    use super::view::View;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
