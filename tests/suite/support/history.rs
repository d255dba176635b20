//! All that a run has recorded, for comparing two runs to the bit.

use std::collections::BTreeMap;

use super::work_dir::WorkDir;

/// The bytes of each file and array in which the finished run of `SMALL` in `folder` has recorded its flow.
///
/// Compare two with `==`, since `assert_eq!` would print every byte.
pub fn history(dir: &WorkDir, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = ["series.csv", "fields.xdmf", "speed.gif", "lines/across.csv"].map(String::from).to_vec();
    for frame in dir.list(&format!("{folder}/frames")) {
        files.push(format!("frames/{frame}"));
    }

    let mut history = BTreeMap::new();
    for file in files {
        let bytes = dir.read(&format!("{folder}/{file}"));
        history.insert(file, bytes);
    }
    for name in ["step", "ux", "uy", "pressure", "solid"] {
        let array = dir.dataset(&format!("{folder}/fields.h5"), name);
        let bytes = array.iter().flat_map(|value| value.to_le_bytes());
        history.insert(format!("fields.h5/{name}"), bytes.collect());
    }
    history
}
