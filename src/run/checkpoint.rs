//! What a run puts into its checkpoint.

use serde::{Deserialize, Serialize};

use super::flow_run::Run;
use super::grid_array::GridArray;
use super::kept::Kept;
use super::steady::SteadyRecord;
use crate::case::Identity;
use crate::error::Result;
use crate::h5::FloatType;
use crate::motion::BodyRecord;
use crate::output::{CheckpointArray, CheckpointWriter, Folder};
use crate::solver::{Precision, Solver};

/// That of the records that are written now. Release 0.1.0 wrote none, which reads as 0.
const REVISION: u32 = 1;

/// The names of the checkpoint's arrays.
pub const POPULATIONS: &str = "populations";
pub const MEAN_SUMS: &str = "mean_sums";
pub const STEADY_VELOCITY: &str = "steady_velocity";

/// All of a checkpoint but its arrays. What a later release adds must have a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    pub revision: u32,
    pub physics: Identity,
    pub series_rows: usize,
    pub kept: Kept,
    pub steady: SteadyRecord,
    /// The tolerance that had been met, if one had.
    pub steady_below: Option<f64>,
    pub mean_count: u64,
    pub mean_from: Option<f64>,
    pub stepping_seconds: f64,
    pub start_level: f64,
    /// One for each body that moves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bodies: Vec<BodyRecord>,
}

impl RunRecord {
    fn of(run: &Run, kept: &Kept, bodies: Vec<BodyRecord>) -> RunRecord {
        RunRecord {
            revision: REVISION,
            physics: run.plan.identity(),
            series_rows: run.scheduled_rows,
            kept: kept.clone(),
            steady: run.steady.as_ref().map(|steady| steady.record.clone()).unwrap_or_default(),
            steady_below: run.plan.steady.filter(|_| run.is_steady),
            mean_count: run.mean.as_ref().map_or(0, |mean| mean.count),
            mean_from: run.plan.average_from,
            stepping_seconds: run.stepping_seconds,
            start_level: run.plan.start_level(),
            bodies,
        }
    }
}

/// A part of the state beside the populations.
struct RunArray<'a> {
    array: CheckpointArray,
    values: &'a GridArray,
}

impl<'a> RunArray<'a> {
    fn new(name: &'static str, values: &'a GridArray) -> RunArray<'a> {
        RunArray { array: CheckpointArray { name, shape: values.shape, float_type: FloatType::F64 }, values }
    }

    fn write(self, writer: &mut CheckpointWriter, solver: &mut dyn Solver) -> Result<()> {
        writer.write(self.array, |rows| self.values.read(solver, rows))
    }
}

/// Replaces the folder's checkpoint. `case` is the resolved one, as TOML.
pub fn save(folder: &Folder, run: &mut Run, kept: &Kept, case: &str) -> Result<()> {
    let grid = run.plan.grid();
    let bodies = run.solver.body_records()?;
    let float_type = match run.solver.execution().precision {
        Precision::F64 => FloatType::F64,
        Precision::F32 | Precision::F16 => FloatType::F32,
    };
    let populations =
        CheckpointArray { name: POPULATIONS, shape: [grid.ny, grid.nx, run.plan.physics.width()], float_type };
    let mean = run.mean.as_ref().map(|mean| RunArray::new(MEAN_SUMS, &mean.sums));
    let steady = run.steady.as_ref().map(|steady| RunArray::new(STEADY_VELOCITY, &steady.velocity));
    let mut arrays = vec![populations];
    arrays.extend(mean.iter().chain(&steady).map(|own| own.array));

    let record = RunRecord::of(run, kept, bodies);
    let mut writer = CheckpointWriter::create(&folder.file("checkpoint.h5"), run.step, case, &record, &arrays)?;
    if let Some(mean) = mean {
        mean.write(&mut writer, run.solver.as_mut())?;
    }
    writer.write_packed(populations, |take| run.solver.stream_state(grid, take))?;
    if let Some(steady) = steady {
        steady.write(&mut writer, run.solver.as_mut())?;
    }
    writer.publish()
}
