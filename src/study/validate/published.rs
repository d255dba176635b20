//! The published figures of `validation/published`. Each file names its source.

use csv::{ReaderBuilder, StringRecord};

/// The table in `validation/published/<name>.csv`, which is compiled into the program.
macro_rules! published {
    ($name:literal) => {
        $crate::study::validate::published::PublishedTable::parse(include_str!(concat!(
            "../../../validation/published/",
            $name,
            ".csv"
        )))
    };
}
pub(super) use published;

/// What is missing from it reads as NaN or as an empty column, and either fails every check.
pub struct PublishedTable {
    header: StringRecord,
    rows: Vec<StringRecord>,
}

impl PublishedTable {
    /// `text` has comments, a header, and rows.
    pub fn parse(text: &str) -> PublishedTable {
        let mut reader = ReaderBuilder::new().comment(Some(b'#')).flexible(true).from_reader(text.as_bytes());
        let header = reader.headers().cloned().unwrap_or_default();
        PublishedTable { header, rows: reader.records().flatten().collect() }
    }

    fn cell<'a>(&self, row: &'a StringRecord, column: &str) -> Option<&'a str> {
        row.get(self.header.iter().position(|name| name == column)?)
    }

    /// Only the rows in which `column` has exactly this `text`.
    pub fn rows_where(&self, column: &str, text: &str) -> PublishedTable {
        let rows = self.rows.iter().filter(|row| self.cell(row, column) == Some(text));
        PublishedTable { header: self.header.clone(), rows: rows.cloned().collect() }
    }

    pub fn column(&self, name: &str) -> Vec<f64> {
        let cells = self.rows.iter().filter_map(|row| self.cell(row, name));
        cells.map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
    }

    pub fn first_in(&self, column: &str) -> f64 {
        self.column(column).first().copied().unwrap_or(f64::NAN)
    }

    /// One column against another, as the points of a chart.
    pub fn points(&self, x: &str, y: &str) -> Vec<[f64; 2]> {
        self.column(x).into_iter().zip(self.column(y)).map(|(x, y)| [x, y]).collect()
    }
}
