//! The variants' results, as the rows of `results.csv` and of the JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::{Variant, doubts};
use crate::output::Cell;
use crate::results::{Status, Summary};
use crate::run::read_summary;
use crate::warning::{self, Warning};

const CODES: &str = "warning_codes";

/// What one variant's folder holds.
pub struct Ending {
    pub status: Status,
    /// Under dotted names, but for those of the run as a whole.
    pub numbers: BTreeMap<String, f64>,
    /// By the name of their column.
    signals: BTreeMap<String, String>,
    pub doubts: Vec<Warning>,
}

impl Ending {
    pub fn of(variant: &Variant) -> Ending {
        let Some(summary) = read_summary(&variant.folder).filter(|_| variant.is_done()) else {
            let status = Status::Interrupted;
            return Ending { status, numbers: BTreeMap::new(), signals: BTreeMap::new(), doubts: Vec::new() };
        };
        let of_run = [("steps", summary.steps as f64), ("time", summary.time), ("mlups", summary.mlups)];
        let mut ending = Ending {
            status: summary.status,
            numbers: of_run.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            signals: BTreeMap::new(),
            doubts: doubts::of_summary(&summary),
        };
        if ending.is_sound() {
            ending.numbers.extend(summary.quantities());
            ending.signals = signals(&summary);
        }
        ending
    }

    pub fn is_sound(&self) -> bool {
        !matches!(self.status, Status::Diverged | Status::Interrupted)
    }

    fn codes(&self) -> String {
        let codes: BTreeSet<String> = warning::codes(&self.doubts).into_iter().collect();
        Vec::from_iter(codes).join(" ")
    }
}

fn signals(summary: &Summary) -> BTreeMap<String, String> {
    summary.bodies.iter().map(|(name, body)| (format!("{name}.signal"), body.signal.clone())).collect()
}

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// Those of sides and lines go last, which keeps the others where scripts expect them.
pub fn number_names(endings: &[Ending]) -> Vec<&String> {
    let names: BTreeSet<&String> = endings.iter().flat_map(|ending| ending.numbers.keys()).collect();
    let goes_last = |name: &&String| {
        let rest = name.strip_prefix("sides.").or(name.strip_prefix("lines."));
        rest.is_some_and(|rest| rest.contains('.'))
    };
    let mut names = Vec::from_iter(names);
    names.sort_by_key(goes_last);
    names
}

impl Table {
    pub fn new(keys: &[String], variants: &[Variant], endings: &[Ending]) -> Table {
        let numbers = number_names(endings);
        let signals: BTreeSet<&String> = endings.iter().flat_map(|ending| ending.signals.keys()).collect();
        let mut header = keys.to_vec();
        header.push("status".to_owned());
        header.extend(numbers.iter().chain(&signals).map(|name| (*name).clone()));
        header.extend(["viscosity", "collision", CODES].map(str::to_owned));

        let row = |(variant, ending): (&Variant, &Ending)| {
            let blank = || Cell::Text(String::new());
            let mut row = variant.values.clone();
            row.push(Cell::Text(ending.status.to_string()));
            row.extend(numbers.iter().map(|name| ending.numbers.get(*name).copied().map_or_else(blank, Cell::Number)));
            row.extend(signals.iter().map(|name| ending.signals.get(*name).cloned().map_or_else(blank, Cell::Text)));
            row.push(Cell::Number(variant.plan.scales.viscosity));
            row.push(Cell::Text(variant.plan.physics.flow().collision.to_string()));
            row.push(Cell::Text(ending.codes()));
            row
        };
        Table { rows: variants.iter().zip(endings).map(row).collect(), header }
    }

    pub fn column(&self, index: usize) -> (&str, Vec<Cell>) {
        (&self.header[index], self.rows.iter().map(|row| row[index].clone()).collect())
    }

    pub fn json_rows(&self) -> Vec<Map<String, Value>> {
        let entry = |(name, cell): (&String, &Cell)| {
            let value = match cell {
                Cell::Number(number) => Value::from(*number),
                Cell::Text(codes) if name == CODES => codes.split_whitespace().collect(),
                Cell::Text(text) if text.is_empty() => Value::Null,
                Cell::Text(text) => Value::from(text.as_str()),
            };
            (name.clone(), value)
        };
        self.rows.iter().map(|row| self.header.iter().zip(row).map(entry).collect()).collect()
    }
}
