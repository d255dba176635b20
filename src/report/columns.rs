//! A table of numbers that a run has written, read back for its chart.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::spreadsheet::Sheet;

const PUT_BACK: &str = "put back the file that the run wrote, or move this one away";

pub struct Columns(BTreeMap<String, Vec<f64>>);

impl Columns {
    /// The file must have the columns that are `wanted`. What is no number in them is NaN.
    pub fn read(path: &Path, wanted: &[&str]) -> Result<Columns> {
        let contents = crate::input::read(path, u64::MAX - 1)?;
        Columns::of(&contents, wanted).map_err(|error| error.about(path.display()))
    }

    fn of(contents: &[u8], wanted: &[&str]) -> Result<Columns> {
        let sheet = Sheet::read(contents, &|names| names.iter().any(|name| name.eq_ignore_ascii_case("x")), PUT_BACK)?;
        let mut columns = BTreeMap::new();
        for name in wanted {
            let column = sheet.names.iter().position(|own| own.eq_ignore_ascii_case(name));
            let column = column.ok_or_else(|| Error::input(format!("it has no column `{name}`")).help(PUT_BACK))?;
            let values = sheet.rows.iter().map(|row| Ok(sheet.number(row, column)?.unwrap_or(f64::NAN)));
            columns.insert((*name).to_owned(), values.collect::<Result<_>>()?);
        }
        Ok(Columns(columns))
    }

    /// One of those that were wanted.
    pub fn get(&self, name: &str) -> &[f64] {
        &self.0[name]
    }
}
