//! Runs cases through the library, in the test's own process.

use ninefold::{Case, Fields, Simulation, Summary};
use tempfile::TempDir;

use super::cases::changed;
use super::files::{Table, hdf5_options, last_velocity, table};

pub fn fields_after(case: &Case, steps: u64) -> Fields {
    let mut simulation = Simulation::new(case).unwrap();
    simulation.advance(steps).unwrap();
    simulation.fields().unwrap()
}

/// A run that has ended.
pub struct Run {
    pub folder: TempDir,
    pub summary: Summary,
}

/// Runs `case` to its end, without pictures, a report or a checkpoint.
pub fn run(case: &Case) -> Run {
    let case = changed(case, &[("output.image", "[]"), ("output.report", "false"), ("output.checkpoint", "false")]);
    let folder = tempfile::tempdir().unwrap();
    let summary = ninefold::run(&case, folder.path()).unwrap();
    Run { folder, summary }
}

impl Run {
    pub fn table(&self, name: &str) -> Table {
        table(&self.folder.path().join(name))
    }

    /// One column of `series.csv`.
    pub fn series(&self, column: &str) -> Vec<f64> {
        self.table("series.csv")[column].clone()
    }

    /// All of the final ux, and then all of uy.
    pub fn velocity(&self) -> Vec<f64> {
        last_velocity(self.folder.path())
    }

    /// All values of a field in `fields.h5`. There are none if the run has no such field.
    pub fn snapshots(&self, name: &str) -> Vec<f64> {
        let file = hdf5_options().open(self.folder.path().join("fields.h5")).unwrap();
        if file.link_exists(name) { file.dataset(name).unwrap().read_raw().unwrap() } else { Vec::new() }
    }

    pub fn has_warning(&self, code: &str) -> bool {
        self.summary.warning_codes.iter().any(|found| found == code)
    }

    #[track_caller]
    pub fn assert_no_warnings(&self) {
        assert!(self.summary.warnings.is_empty(), "{:?}", self.summary.warnings);
    }
}
