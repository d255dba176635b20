//! The layout study: how layouts, kernels, precisions, workgroups and solids change the speed on this machine.

mod copy;
mod flow;
mod points;
mod results;
mod runner;
mod sizes;
mod timing;

pub use points::Topic;
pub use results::BenchResults;
pub use runner::bench;
