//! Work that takes several runs.

pub mod bench;
pub mod converge;
pub mod permeability;
pub mod sweep;
pub mod validate;

use std::path::Path;

use crate::case::{Case, Plan};
use crate::error::Result;
use crate::output::{file_stem, write_whole};
use crate::render::chart::Chart;
use crate::results::{Status, Summary};

/// Keys and values that the command line sets in every case of a study.
pub type Overrides = Vec<(&'static str, String)>;

/// How a study ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Met,
    Missed,
    Diverged,
    Interrupted,
}

impl Outcome {
    pub fn of(summary: &Summary) -> Outcome {
        match summary.status {
            Status::Finished | Status::Steady => Outcome::Met,
            Status::NotSteady => Outcome::Missed,
            Status::Diverged => Outcome::Diverged,
            Status::Interrupted => Outcome::Interrupted,
        }
    }
}

/// The plan of a run whose only results are numbers.
fn quiet_plan(case: &Case) -> Result<Plan> {
    case.with(&[("output.image", "[]"), ("output.mean", "false")])?.plan()
}

pub fn write_charts(folder: &Path, charts: &[(String, Chart)]) -> Result<()> {
    charts
        .iter()
        .try_for_each(|(name, chart)| write_whole(&folder.join(format!("{}.svg", file_stem(name))), chart.svg()?))
}
