//! Writes the results of `lbm bench`, and reads those of other machines.

use std::path::{Path, PathBuf};

use askama::Template;
use serde_json::Value;

use super::charts::{MAX_OTHER_MACHINES, chart};
use super::page::BenchPage;
use super::results::BenchResults;
use super::topic::Topic;
use crate::error::{Error, Result};
use crate::output::{Cell, Folder, write_csv, write_whole};
use crate::picture::FileFormat;
use crate::study::charts::chart_file_name;
use crate::text::Named;

pub const JSON_FILE: &str = "bench.json";
/// A hundred times that of all the studies.
const MAX_JSON_BYTES: u64 = 16 << 20;

pub fn write_files(folder: &Folder, results: &BenchResults, others: &[BenchResults]) -> Result<()> {
    folder.write_json(JSON_FILE, results)?;
    write_table(&folder.file("bench.csv"), results)?;
    let charts = Vec::from_iter(results.topics().into_iter().map(|topic| chart(topic, results, others)));
    for (topic, chart) in results.topics().into_iter().zip(&charts) {
        write_whole(
            &folder.file(&chart_file_name(topic.name(), FileFormat::Svg)),
            chart.drawing().encode(FileFormat::Svg)?,
        )?;
    }
    let path = folder.file("bench.html");
    let page = BenchPage::new(results, others, &charts).render().map_err(|cause| Error::writing(&path, cause))?;
    write_whole(&path, page)
}

/// Its columns are the keys of a row in the JSON.
fn write_table(path: &Path, results: &BenchResults) -> Result<()> {
    let rows = serde_json::to_value(&results.rows).map_err(|cause| Error::writing(path, cause))?;
    let rows = Vec::from_iter(rows.as_array().into_iter().flatten().filter_map(Value::as_object));
    let header = Vec::from_iter(rows.first().into_iter().flat_map(|row| row.keys()));
    let cell = |value: &Value| match value {
        Value::Null => Cell::Text(String::new()),
        Value::String(text) => Cell::Text(text.clone()),
        other => other.as_f64().map_or_else(|| Cell::Text(other.to_string()), Cell::Number),
    };
    write_csv(path, &header, rows.iter().map(|row| row.values().map(cell)))
}

/// Each of `paths` is a `bench.json`, or the folder that has one.
pub fn read_others(paths: &[PathBuf]) -> Result<Vec<BenchResults>> {
    if paths.len() > MAX_OTHER_MACHINES {
        return Err(Error::input(format!("a chart can tell at most {MAX_OTHER_MACHINES} other machines apart"))
            .help("give fewer to --compare"));
    }
    paths.iter().map(|path| read(&if path.is_dir() { path.join(JSON_FILE) } else { path.clone() })).collect()
}

fn read(path: &Path) -> Result<BenchResults> {
    let text = crate::input::decode(&crate::input::read(path, MAX_JSON_BYTES)?);
    let refusal = |cause: serde_json::Error| {
        Error::input(format!("{} is not what lbm bench writes: {cause}", path.display()))
            .help(format!("give --compare the {JSON_FILE} from another machine"))
    };
    let mut document: Value = serde_json::from_str(&text).map_err(refusal)?;
    // A later release may have more studies.
    if let Some(Value::Array(rows)) = document.get_mut("rows") {
        rows.retain(|row| row["study"].as_str().is_none_or(|study| Topic::named(study).is_some()));
    }
    serde_json::from_value(document).map_err(refusal)
}
