//! The names of the curves. Scripts find rows by them, so they stay.

use crate::solver::Precision;

pub const PLAIN_COPY: &str = "plain copy";
pub const STRIDED_COPY: &str = "strided copy";
/// One step a pass, by the best kernel for that layout.
pub const AOS: &str = "AoS";
pub const SOA: &str = "SoA";
/// By the very kernel that serves SoA.
pub const UNSTAGED_AOS: &str = "AoS, unstaged";
/// These two are in SoA.
pub const ONE_STEP: &str = "one step";
pub const MULTI_STEP: &str = "multi-step";
pub const ONE_STEP_AOS: &str = "one step, AoS";
pub const MULTI_STEP_AOS: &str = "multi-step, AoS";
/// Beside a GPU.
pub const CPU: &str = "CPU";
pub const CPU_AOS: &str = "CPU, AoS";

/// On the roofline, at each depth.
pub fn soa_in(precision: Precision) -> String {
    format!("SoA, {precision}")
}

/// The roof of arithmetic.
pub fn peak_in(precision: Precision) -> String {
    format!("peak in {precision}")
}
