//! The JSON file and the charts that a study leaves.

use std::path::Path;

use serde::Serialize;

use super::print;
use crate::error::Result;
use crate::output::Folder;
use crate::study::{NamedChart, Outcome, write_charts};

/// A study that did not end leaves the results of an earlier one, and says so.
pub fn may_replace(folder: &Path, json_name: &str, outcome: Outcome) -> bool {
    let keeps_earlier = !outcome.reached_the_end() && folder.join(json_name).exists();
    if keeps_earlier {
        print::message(&format!("the study did not end, so the earlier results in {} are kept", folder.display()));
    }
    !keeps_earlier
}

/// Call it after the result is printed, so that a folder that cannot be written loses nothing.
pub fn save(
    folder: &Path,
    json_name: &str,
    document: &impl Serialize,
    charts: &[NamedChart],
    outcome: Outcome,
) -> Result<()> {
    if !may_replace(folder, json_name, outcome) {
        return Ok(());
    }
    Folder::at(folder).write_json(json_name, document)?;
    write_charts(folder, charts)?;
    print::message(&format!("charts and {json_name} are in {}", folder.display()));
    Ok(())
}
