//! Reads the files that a run writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ndarray::ArrayD;

/// The path of a file or folder of this repository.
pub fn repository_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The columns of a CSV file, by name. What is not a number is NaN.
pub type Table = BTreeMap<String, Vec<f64>>;

pub fn table(path: &Path) -> Table {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let names = reader.headers().unwrap().clone();
    let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    let mut table = Table::new();
    for (index, name) in names.iter().enumerate() {
        let column = rows.iter().map(|row| row[index].parse().unwrap_or(f64::NAN));
        table.insert(name.to_owned(), column.collect());
    }
    table
}

/// Opens files without a lock, so that a test can read one while a run has it.
pub fn hdf5_options() -> hdf5::FileBuilder {
    let mut options = hdf5::File::with_options();
    options.with_fapl(|access| access.file_locking(false));
    options
}

pub fn dataset(path: &Path, name: &str) -> ArrayD<f64> {
    let file = hdf5_options().open(path).unwrap();
    file.dataset(name).unwrap().read_dyn().unwrap()
}

/// All of ux and then all of uy, from the last snapshot of the run in `folder`.
pub fn last_velocity(folder: &Path) -> Vec<f64> {
    let mut velocity = Vec::new();
    for component in ["ux", "uy"] {
        let snapshots = dataset(&folder.join("fields.h5"), component);
        let last = snapshots.outer_iter().next_back().unwrap();
        velocity.extend(last.iter());
    }
    velocity
}
