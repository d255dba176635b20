//! The published figures of `validation/published`. Each file names its source.

macro_rules! published {
    ($name:literal) => {
        $crate::study::validate::published::Table(include_str!(concat!(
            "../../../validation/published/",
            $name,
            ".csv"
        )))
    };
}
pub(super) use published;

/// Comments, a header, and rows. What is missing reads as NaN, which fails every check.
#[derive(Clone, Copy)]
pub struct Table(pub &'static str);

impl Table {
    fn cells(self, column: &str) -> Vec<&'static str> {
        let mut rows = self.0.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(','));
        let index = rows.next().and_then(|mut header| header.position(|name| name == column));
        rows.filter_map(|mut row| row.nth(index?)).collect()
    }

    pub fn column(self, name: &str) -> Vec<f64> {
        self.cells(name).into_iter().map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
    }

    /// The numbers of a column in the rows where the column `key` has `value`.
    pub fn matching(self, column: &str, key: &str, value: &str) -> Vec<f64> {
        self.cells(key)
            .into_iter()
            .zip(self.column(column))
            .filter(|(cell, _)| *cell == value)
            .map(|(_, number)| number)
            .collect()
    }

    pub fn value(self, column: &str, key: &str, value: &str) -> f64 {
        self.matching(column, key, value).first().copied().unwrap_or(f64::NAN)
    }
}
