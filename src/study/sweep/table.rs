//! The variants' results as one table, for `results.csv` and for the JSON.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value};

use super::variant_result::{VariantResult, number_names};
use crate::error::Result;
use crate::output::{Cell, DatasetColumn, write_csv};
use crate::warning;

const CODES_COLUMN: &str = "warning_codes";

/// It has a row for each variant.
pub struct SweepTable<'a> {
    results: &'a [VariantResult<'a>],
    columns: Vec<DatasetColumn>,
    /// The first columns say which variant a row is and how it ended. There are this many of them.
    coordinate_count: usize,
}

impl<'a> SweepTable<'a> {
    pub fn new(keys: &[String], results: &'a [VariantResult<'a>]) -> SweepTable<'a> {
        let mut table = SweepTable { results, columns: Vec::new(), coordinate_count: 0 };
        for (index, key) in keys.iter().enumerate() {
            table.add_column(key, &|result| result.variant.values[index].clone());
        }
        table.add_column("status", &|result| Cell::Text(result.status.to_string()));
        table.coordinate_count = table.columns.len();

        for name in number_names(results) {
            table.add_column(name, &|result| result.number(name).map_or_else(blank, Cell::Number));
        }
        let bodies: BTreeSet<&String> = results.iter().flat_map(|result| result.signals.keys()).collect();
        for body in bodies {
            let signal = |result: &VariantResult| result.signals.get(body).map(ToString::to_string);
            table.add_column(&format!("{body}.signal"), &|result| signal(result).map_or_else(blank, Cell::Text));
        }
        table.add_column("viscosity", &|result| Cell::Number(result.variant.plan.scales.viscosity));
        table.add_column("collision", &|result| Cell::Text(result.variant.plan.physics.flow().collision.to_string()));
        table.add_column(CODES_COLUMN, &|result| Cell::Text(warning::distinct_codes(&result.warnings)));
        table
    }

    fn add_column(&mut self, name: &str, cell_of: &dyn Fn(&VariantResult) -> Cell) {
        let cells = self.results.iter().map(cell_of).collect();
        self.columns.push(DatasetColumn { name: name.to_owned(), cells });
    }

    pub fn columns(&self) -> &[DatasetColumn] {
        &self.columns
    }

    /// The columns of the varied keys and of the status.
    pub fn coordinates(&self) -> &[DatasetColumn] {
        &self.columns[..self.coordinate_count]
    }

    pub fn write_csv(&self, path: &Path) -> Result<()> {
        let header: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        write_csv(path, &header, (0..self.results.len()).map(|row| self.row(row)))
    }

    fn row(&self, row: usize) -> Vec<Cell> {
        self.columns.iter().map(|column| column.cells[row].clone()).collect()
    }

    pub fn json_rows(&self) -> Vec<Map<String, Value>> {
        let mut rows = vec![Map::new(); self.results.len()];
        for DatasetColumn { name, cells } in &self.columns {
            for (row, cell) in rows.iter_mut().zip(cells) {
                row.insert(name.clone(), json_value(name, cell));
            }
        }
        rows
    }
}

fn blank() -> Cell {
    Cell::Text(String::new())
}

fn json_value(column: &str, cell: &Cell) -> Value {
    match cell {
        Cell::Number(number) => Value::from(*number),
        Cell::Text(codes) if column == CODES_COLUMN => codes.split_whitespace().collect(),
        Cell::Text(text) if text.is_empty() => Value::Null,
        Cell::Text(text) => Value::from(text.as_str()),
    }
}
