//! The history of a run, and `series.csv`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::analysis::statistics::History;
use crate::error::{Error, Result};
use crate::output::{Cell, csv_row, write_csv};

const LEADING: [&str; 5] = ["step", "time", "mass", "kinetic_energy", "max_speed"];
const OF_BODY: [&str; 5] = ["fx", "fy", "torque", "cd", "cl"];
const OF_PROBE: [&str; 3] = ["ux", "uy", "pressure"];
const OF_SIDE: [&str; 2] = ["flow_rate", "pressure"];
const SIDES: &str = "sides.";
const FLUSH_EVERY: Duration = Duration::from_millis(200);

/// In the case's units.
#[derive(Clone, Debug, Default)]
pub struct Series {
    names: Vec<String>,
    bodies: usize,
    sides: usize,
    columns: Vec<Vec<f64>>,
}

impl Series {
    pub fn new<'a>(bodies: &[String], probes: impl Iterator<Item = &'a String>) -> Series {
        let of_bodies = bodies.iter().flat_map(|body| OF_BODY.map(|column| format!("{body}.{column}")));
        let of_probes = probes.flat_map(|probe| OF_PROBE.map(|column| format!("{probe}.{column}")));
        let names: Vec<String> = LEADING.map(str::to_owned).into_iter().chain(of_bodies).chain(of_probes).collect();
        Series { columns: vec![Vec::new(); names.len()], names, bodies: bodies.len(), sides: 0 }
    }

    /// Their columns come last, so a file that was written without them is the start of each row.
    pub fn with_sides<'a>(mut self, sides: impl ExactSizeIterator<Item = &'a String>) -> Series {
        self.sides = sides.len();
        self.names.extend(sides.flat_map(|side| OF_SIDE.map(|column| format!("{SIDES}{side}.{column}"))));
        self.columns.resize(self.names.len(), Vec::new());
        self
    }

    pub fn column(&self, name: &str) -> Option<&[f64]> {
        self.names.iter().position(|own| own == name).map(|index| &self.columns[index][..])
    }

    pub fn peak_speed(&self) -> &[f64] {
        &self.columns[4]
    }

    /// The flow rate and the pressure of each side.
    pub fn sides(&self) -> &[[Vec<f64>; 2]] {
        self.columns[self.columns.len() - self.sides * OF_SIDE.len()..].as_chunks().0
    }

    pub fn push(&mut self, row: &[f64]) {
        self.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(*value));
    }

    pub fn rows(&self) -> usize {
        self.time().len()
    }

    fn row(&self, index: usize) -> impl Iterator<Item = Cell> {
        self.columns.iter().map(move |column| Cell::Number(column[index]))
    }

    pub fn time(&self) -> &[f64] {
        &self.columns[1]
    }

    pub fn energy(&self) -> &[f64] {
        &self.columns[3]
    }

    /// The first `rows` rows of a body's coefficients.
    pub fn history(&self, body: usize, rows: usize) -> History<'_> {
        let column = |offset: usize| &self.columns[LEADING.len() + body * OF_BODY.len() + offset][..rows];
        History { time: &self.time()[..rows], cd: column(3), cl: column(4), at_rest: [0.0; 2] }
    }

    /// ux, uy and pressure.
    pub fn probe(&self, probe: usize) -> &[Vec<f64>] {
        &self.columns[LEADING.len() + self.bodies * OF_BODY.len() + probe * OF_PROBE.len()..][..OF_PROBE.len()]
    }

    /// Adds up to `most` rows from a file, which a spreadsheet may have saved or a kill cut short.
    pub fn read(&mut self, path: &Path, most: usize) -> Result<()> {
        let text = crate::input::decode(&crate::input::read(path, u64::MAX - 1)?);
        let text = text.trim_start();
        let text = text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n')).map_or(text, |(_, rest)| rest);
        let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let unusable = |cause: String| {
            Error::input(format!("{} {cause}", path.display()))
                .help("put back the file that the run wrote, or move this one away")
        };
        let header = reader.headers().map_err(|cause| unusable(cause.to_string()))?;
        let plain = |name: &str| name.trim_start_matches('\'').replace(char::is_whitespace, " ").to_lowercase();
        let named: Vec<String> = header.iter().filter(|name| !name.is_empty()).map(plain).collect();
        let own: Vec<String> = self.names.iter().map(|name| plain(name)).collect();
        // Either may lack the sides, or call them otherwise.
        let shared = named.iter().zip(&own).take_while(|(theirs, ours)| theirs == ours).count();
        if !named[shared..].iter().chain(&own[shared..]).all(|name| name.starts_with(SIDES)) {
            return Err(unusable("does not have this case's columns".to_owned()));
        }
        let mut records = reader
            .records()
            .flatten()
            .filter(|record| record.iter().any(|cell| !cell.is_empty()))
            .enumerate()
            .peekable();
        while let Some((index, record)) = records.next().filter(|(index, _)| *index < most) {
            let mut row: Vec<f64> = record.iter().map_while(|cell| cell.replace(',', ".").parse().ok()).collect();
            let is_later = |row: &[f64]| self.time().last().is_none_or(|last| row[1] > *last);
            match row.len() == named.len() && is_later(&row) {
                true => {
                    row.truncate(shared);
                    row.resize(own.len(), f64::NAN);
                    self.push(&row);
                }
                false if records.peek().is_none() => break,
                false => return Err(unusable(format!("is damaged in row {}", index + 1))),
            }
        }
        Ok(())
    }
}

/// Follows a `Series` as it grows. Only whole rows are written.
pub struct SeriesFile {
    path: PathBuf,
    file: File,
    written: usize,
    last_write: Instant,
}

impl SeriesFile {
    /// Replaces any file that is there by the rows so far.
    pub fn create(path: &Path, series: &Series) -> Result<SeriesFile> {
        write_csv(path, &series.names, (0..series.rows()).map(|index| series.row(index)))?;
        let file = File::options().append(true).open(path).map_err(|cause| Error::writing(path, cause))?;
        Ok(SeriesFile { path: path.to_owned(), file, written: series.rows(), last_write: Instant::now() })
    }

    pub fn follow(&mut self, series: &Series) -> Result<()> {
        if self.last_write.elapsed() < FLUSH_EVERY { Ok(()) } else { self.catch_up(series) }
    }

    pub fn catch_up(&mut self, series: &Series) -> Result<()> {
        let rows: Vec<u8> = (self.written..series.rows()).flat_map(|index| csv_row(series.row(index))).collect();
        (self.written, self.last_write) = (series.rows(), Instant::now());
        self.file.write_all(&rows).map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn sync(&mut self, series: &Series) -> Result<()> {
        self.catch_up(series)?;
        self.file.sync_data().map_err(|cause| Error::writing(&self.path, cause))
    }
}
