//! Writes `series.csv` as a run goes, and reads it back.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::series::{Heading, Series};
use crate::error::{Error, Result};
use crate::output::{Cell, csv_row, write_csv};
use crate::physics::quantities::Column;

/// Soon enough for someone who watches the file, and rare enough to cost a fast run nothing.
const FLUSH_EVERY: Duration = Duration::from_millis(200);
/// Where the time stands in a row.
const TIME_COLUMN: usize = 1;

/// Follows a `Series` as it grows. Only whole rows are written.
pub struct SeriesFile {
    path: PathBuf,
    file: File,
    /// For each column of the file, its place in a row of the series.
    order: Vec<usize>,
    rows_written: usize,
    last_write: Instant,
}

impl SeriesFile {
    /// Replaces any file that is there by the rows so far.
    pub fn create(path: &Path, series: &Series) -> Result<SeriesFile> {
        let headings = series.headings();
        let mut order = Vec::from_iter(0..headings.len());
        order.sort_by_key(|column| headings[*column].presence == Column::Appended);
        let names: Vec<&String> = order.iter().map(|column| &headings[*column].name).collect();
        let rows = (0..series.rows()).map(|index| cells(series, index, &order));
        write_csv(path, &names, rows)?;
        let file = File::options().append(true).open(path).map_err(|cause| Error::writing(path, cause))?;
        Ok(SeriesFile { path: path.to_owned(), file, order, rows_written: series.rows(), last_write: Instant::now() })
    }

    /// Catches up, unless it did so a moment ago.
    pub fn follow(&mut self, series: &Series) -> Result<()> {
        if self.last_write.elapsed() < FLUSH_EVERY {
            return Ok(());
        }
        self.catch_up(series)
    }

    pub fn catch_up(&mut self, series: &Series) -> Result<()> {
        let mut text = Vec::new();
        for index in self.rows_written..series.rows() {
            text.extend(csv_row(cells(series, index, &self.order)));
        }
        self.rows_written = series.rows();
        self.last_write = Instant::now();
        self.file.write_all(&text).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Catches up, and waits until the rows are on the disk.
    pub fn sync(&mut self, series: &Series) -> Result<()> {
        self.catch_up(series)?;
        self.file.sync_data().map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Adds up to `most` rows to `series` from a file, which a spreadsheet may have saved or a kill cut short.
    pub fn read(path: &Path, series: &mut Series, most: usize) -> Result<()> {
        let mut sources = Vec::new();
        let table = SeriesTable::read(path, most, |names| {
            let names: Vec<String> = names.iter().map(|name| comparable(name)).collect();
            sources = match_columns(&series.headings(), &names).ok_or("does not have this case's columns")?;
            Ok(())
        })?;
        for cells in table.rows {
            let row: Vec<f64> = sources.iter().map(|source| source.map_or(f64::NAN, |at| cells[at])).collect();
            series.push(&row);
        }
        Ok(())
    }
}

fn cells(series: &Series, index: usize, order: &[usize]) -> Vec<Cell> {
    let row = Vec::from_iter(series.row(index));
    order.iter().map(|column| Cell::Number(row[*column])).collect()
}

/// What a `series.csv` holds, whatever its case.
pub struct SeriesTable {
    /// The step's and the time's come first.
    pub names: Vec<String>,
    /// In the order of time.
    pub rows: Vec<Vec<f64>>,
}

impl SeriesTable {
    /// All of a file's rows.
    pub fn of_any_case(path: &Path) -> Result<SeriesTable> {
        SeriesTable::read(path, usize::MAX, |names| {
            let has_times = names.get(TIME_COLUMN).is_some_and(|name| comparable(name) == "time");
            if has_times { Ok(()) } else { Err("does not start with the columns `step` and `time`") }
        })
    }

    /// `check` gives the reason why a file with these headings is of no use.
    fn read(path: &Path, most: usize, check: impl FnOnce(&[String]) -> Result<(), &str>) -> Result<SeriesTable> {
        let text = crate::input::decode(&crate::input::read(path, u64::MAX - 1)?);
        let mut reader = csv_reader(&text);
        let header = reader.headers().map_err(|cause| unusable(path, &cause.to_string()))?;
        let names: Vec<String> = header.iter().filter(|name| !name.is_empty()).map(Cell::unguarded).collect();
        check(&names).map_err(|cause| unusable(path, cause))?;

        let mut rows: Vec<Vec<f64>> = Vec::new();
        let records = reader.records().flatten();
        let mut records = records.filter(|record| record.iter().any(|cell| !cell.is_empty())).peekable();
        for row_number in 1..=most {
            let Some(record) = records.next() else { break };
            let cells: Vec<f64> = record.iter().map_while(|cell| cell.replace(',', ".").parse().ok()).collect();
            let is_whole = cells.len() == names.len();
            if is_whole && rows.last().is_none_or(|last| cells[TIME_COLUMN] > last[TIME_COLUMN]) {
                rows.push(cells);
            } else if records.peek().is_some() {
                // Only the last row can have been cut short by a kill.
                return Err(unusable(path, &format!("is damaged in row {row_number}")));
            }
        }
        Ok(SeriesTable { names, rows })
    }
}

fn unusable(path: &Path, cause: &str) -> Error {
    Error::input(format!("{} {cause}", path.display()))
        .help("put back the file that the run wrote, or move this one away")
}

/// Spreadsheets save with the separator of their language, and may name it in a first line.
fn csv_reader(text: &str) -> csv::Reader<&[u8]> {
    let mut text = text.trim_start();
    if text.starts_with("sep=")
        && let Some((_, rest)) = text.split_once('\n')
    {
        text = rest;
    }
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes())
}

/// A heading without what a spreadsheet may change: its letter case, its kind of space and a guarding quote.
fn comparable(heading: &str) -> String {
    heading.trim_start_matches('\'').replace(char::is_whitespace, " ").to_lowercase()
}

/// For each of `wanted`, its place among a file's `names`, if it is there. `None` if the file is another case's.
fn match_columns(wanted: &[Heading], names: &[String]) -> Option<Vec<Option<usize>>> {
    // Two bodies' names may differ only in letter case.
    let mut unmatched: BTreeMap<&str, VecDeque<usize>> = BTreeMap::new();
    for (place, name) in names.iter().enumerate() {
        unmatched.entry(name).or_default().push_back(place);
    }
    let mut sources = Vec::new();
    for heading in wanted {
        let source = unmatched.get_mut(comparable(&heading.name).as_str()).and_then(VecDeque::pop_front);
        if source.is_none() && heading.presence == Column::Always {
            return None;
        }
        sources.push(source);
    }
    // A side may be renamed on resuming, and then its earlier rows are not carried over.
    let only_sides_are_left = unmatched.iter().all(|(name, places)| places.is_empty() || name.starts_with("sides."));
    only_sides_are_left.then_some(sources)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(names: &[&str]) -> Option<Vec<Option<usize>>> {
        let heading = |name: &str, presence| Heading { name: name.to_owned(), presence };
        let wanted = [
            heading("time", Column::Always),
            heading("Post.power", Column::SinceLaterRelease),
            heading("wake.ux", Column::Always),
            heading("sides.left.pressure", Column::SinceLaterRelease),
        ];
        let names: Vec<String> = names.iter().map(|name| comparable(name)).collect();
        match_columns(&wanted, &names)
    }

    #[test]
    fn a_file_of_an_earlier_release_may_lack_the_later_columns() {
        let all = ["time", "POST.power", "wake.ux", "sides.left.pressure"];
        assert_eq!(matched(&all), Some(vec![Some(0), Some(1), Some(2), Some(3)]));
        assert_eq!(matched(&["time", "wake.ux"]), Some(vec![Some(0), None, Some(1), None]));
    }

    #[test]
    fn a_side_may_have_had_another_name() {
        assert_eq!(matched(&["time", "wake.ux", "sides.tap.pressure"]), Some(vec![Some(0), None, Some(1), None]));
    }

    #[test]
    fn the_file_of_another_case_is_not_taken() {
        assert_eq!(matched(&["time", "nose.ux"]), None);
        assert_eq!(matched(&["time", "wake.ux", "nose.ux"]), None);
    }
}
