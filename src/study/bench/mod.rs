//! The layout study: how layouts, kernels, precisions, workgroups and solids change the speed on this machine.
//!
//! `points` lists what each `topic` compares, and `runner` times those. `charts`, `findings` and `page` show the rows.

mod case_flow;
mod charts;
mod files;
mod findings;
mod flow;
mod model;
mod page;
mod points;
mod results;
mod runner;
mod series;
mod sizes;
mod timing;
mod topic;
mod yardsticks;

pub use files::{JSON_FILE, read_others, write_files};
pub use page::HEADER;
pub use results::BenchResults;
pub use runner::{BenchRequest, bench};
pub use topic::Topic;
pub use yardsticks::{Processor, copy_limit};
