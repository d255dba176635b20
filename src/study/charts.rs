//! The charts that studies write.

use std::path::Path;

use crate::error::Result;
use crate::output::{file_stem, write_whole};
use crate::picture::FileFormat;
use crate::render::chart::Chart;

pub struct NamedChart {
    /// Its file is named after this.
    pub name: String,
    pub chart: Chart,
}

pub fn chart_file_name(name: &str, format: FileFormat) -> String {
    format!("{}.{format}", file_stem(name))
}

pub fn write_charts(folder: &Path, charts: &[NamedChart]) -> Result<()> {
    for NamedChart { name, chart } in charts {
        write_whole(&folder.join(chart_file_name(name, FileFormat::Svg)), chart.drawing().encode(FileFormat::Svg)?)?;
    }
    Ok(())
}
