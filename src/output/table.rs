//! Tables as CSV.

use std::ops::Range;
use std::path::Path;

use super::draft::write_whole;
use crate::error::Result;

/// Numbers of these sizes are written without an exponent. Others would have long runs of zeros.
const PLAIN_SIZES: Range<f64> = 1e-4..1e16;
/// A spreadsheet takes a text that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

#[derive(Clone, Debug)]
pub enum Cell {
    Number(f64),
    Text(String),
}

impl Cell {
    /// The text that was `written`, without the quote that kept it from being a formula.
    pub fn unguarded(written: &str) -> String {
        let guarded = written.strip_prefix('\'').filter(|text| text.trim_start().starts_with(FORMULA_STARTS));
        guarded.unwrap_or(written).to_owned()
    }

    /// Numbers read back exactly, and no text is taken by a spreadsheet for a formula.
    fn to_csv(&self) -> String {
        match self {
            Cell::Number(value) if *value == 0.0 => "0".to_owned(),
            Cell::Number(value) if PLAIN_SIZES.contains(&value.abs()) => value.to_string(),
            Cell::Number(value) => format!("{value:e}"),
            Cell::Text(text) if text.trim_start().starts_with(FORMULA_STARTS) => format!("'{text}"),
            Cell::Text(text) => text.clone(),
        }
    }
}

/// One line of a CSV file, with its line break.
pub fn csv_row(cells: impl IntoIterator<Item = Cell>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(cells.into_iter().map(|cell| cell.to_csv()));
    writer.into_inner().unwrap_or_default()
}

pub fn write_csv<R: IntoIterator<Item = Cell>>(
    path: &Path,
    header: &[impl ToString],
    rows: impl IntoIterator<Item = R>,
) -> Result<()> {
    let mut contents = csv_row(header.iter().map(|name| Cell::Text(name.to_string())));
    for row in rows {
        contents.extend(csv_row(row));
    }
    write_whole(path, contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_never_a_formula() {
        let row = csv_row([Cell::Text("=SUM(A1,\"x\")".into()), Cell::Number(-1.5e-9)]);
        assert_eq!(String::from_utf8(row).unwrap(), "\"'=SUM(A1,\"\"x\"\")\",-1.5e-9\n");
    }
}
