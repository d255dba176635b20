//! What a sweep varies: a key with its values, or the rows of a table.

use std::path::Path;

use super::values;
use crate::case::{Case, key_parts};
use crate::error::Result;
use crate::output::Cell;
use crate::spreadsheet::{Sheet, SheetRow};

const MAX_TABLE_BYTES: u64 = 16 << 20;
/// Columns of these names are for the reader. Any other that is no key is refused, as it may be a misspelt one.
const REMARK_COLUMNS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];

/// Keys that change together. A sweep runs every combination of one row from each variation.
pub struct Variation {
    pub keys: Vec<String>,
    /// There is at least one.
    pub rows: Vec<VariedRow>,
}

pub struct VariedRow {
    /// One for each key, as TOML. `None` leaves the case's own.
    pub values: Vec<Option<String>>,
    /// The file and the line that it is from.
    pub origin: Option<String>,
}

impl Variation {
    /// One `--vary`, whose `list` has values, ranges and globs with commas between them.
    pub fn of_list(case: &Case, key: &str, list: &str) -> Result<Variation> {
        let mut all_values = Vec::new();
        for value in values::parse(list)? {
            all_values.extend(case.matching_files(key, &value)?.unwrap_or(vec![value]));
        }
        let rows = all_values.into_iter().map(|value| VariedRow { values: vec![Some(value)], origin: None });
        Ok(Variation { keys: vec![key.trim().to_owned()], rows: rows.collect() })
    }

    /// From a CSV whose header names keys.
    pub fn of_table(path: &Path) -> Result<Variation> {
        let contents = crate::input::read(path, MAX_TABLE_BYTES)?;
        Variation::of_contents(&contents, path).map_err(|error| error.about(path.display()))
    }

    fn of_contents(contents: &[u8], path: &Path) -> Result<Variation> {
        let is_header = |names: &[String]| names.iter().any(|name| Case::looks_like_a_key(name));
        let sheet = Sheet::read(contents, &is_header, "name each column after a key, such as fluid.reynolds")?;
        let is_key = |name: &str| !name.is_empty() && !REMARK_COLUMNS.contains(&name.to_lowercase().as_str());
        let columns = Vec::from_iter((0..sheet.names.len()).filter(|column| is_key(&sheet.names[*column])));
        let keys: Vec<String> = columns.iter().map(|column| key_parts(&sheet.names[*column]).join(".")).collect();
        let mut rows = Vec::new();
        for row in &sheet.rows {
            refuse_unnamed_cells(&sheet, row)?;
            let values = columns.iter().zip(&keys).map(|(column, key)| value_of(&sheet, row, *column, key));
            let origin = format!("{}, line {}", path.display(), row.line);
            rows.push(VariedRow { values: values.collect::<Result<_>>()?, origin: Some(origin) });
        }
        Ok(Variation { keys, rows })
    }
}

/// A first column without a name only numbers the rows, as that of a data frame does.
fn refuse_unnamed_cells(sheet: &Sheet, row: &SheetRow) -> Result<()> {
    let mut cells = sheet.names.iter().zip(&row.cells).skip(1);
    match cells.find(|(name, cell)| name.is_empty() && !cell.is_empty()) {
        Some((_, cell)) => {
            Err(row.error(&format!("`{cell}` stands under no key")).help("name its column, or remove it"))
        }
        None => Ok(()),
    }
}

/// A cell as TOML, unless it is empty.
fn value_of(sheet: &Sheet, row: &SheetRow, column: usize, key: &str) -> Result<Option<String>> {
    let text = Cell::unguarded(&row.cells[column]);
    if text.is_empty() || values::holds_words(key) {
        return Ok(Some(text).filter(|text| !text.is_empty()));
    }
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    if let Some(digits) = in_brackets.filter(|inner| inner.bytes().all(|byte| b"0123456789., ".contains(&byte))) {
        let finding = format!("`{text}` is ambiguous: it is {digits} as an expression, and -{digits} to an accountant");
        return Err(row.error(&finding).help("write it without brackets"));
    }
    let is_flag = ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag));
    Ok(Some(match sheet.number(row, column)? {
        Some(number) if number.abs() < i64::MAX as f64 => number.to_string(),
        Some(number) => format!("{number:e}"),
        None if is_flag => text.to_lowercase(),
        None => text,
    }))
}
