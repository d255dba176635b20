//! Opens a run's files with the Python readers that users have.

use std::process::Command;

use super::files::repository_path;
use super::outcome::Outcome;
use super::work_dir::WorkDir;

/// The Python that has the packages of `tests/readers/requirements.txt`.
pub fn python(dir: &WorkDir) -> Command {
    let program =
        std::env::var("NINEFOLD_TEST_PYTHON").expect("run the tests with scripts/test, which installs the readers");
    let mut command = dir.program(&program);
    // Leaves no byte code in the repository.
    command.arg("-B");
    command
}

/// For each of `folders`, four lists of the snapshots' times: as h5py, VTK and xarray's two engines find them.
pub fn times_seen_by_readers(dir: &WorkDir, folders: &[String]) -> Vec<Vec<Vec<f64>>> {
    let script = repository_path("tests/readers/read_times.py");
    let seen = Outcome::of(python(dir).arg(script).args(folders)).exits(0).json();
    serde_json::from_value(seen).unwrap()
}
