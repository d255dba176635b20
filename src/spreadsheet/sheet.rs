//! Finds a table's header among titles and comments, and with it the separator.

use super::numbers::DecimalMark;
use crate::error::{Error, Result};

/// Of those that give a header equally many cells, the first is taken. So a lone column may have decimal commas.
const SEPARATORS: [u8; 3] = [b';', b'\t', b','];
/// A header that is further down is not looked for.
const MAX_ROWS_ABOVE: usize = 200;
/// Of a cell or a row in a message.
const MAX_SHOWN_CHARACTERS: usize = 60;
/// Every workbook of today's spreadsheets is a ZIP file, which starts so.
const WORKBOOK_START: &[u8] = b"PK\x03\x04";

pub struct Sheet {
    /// Some may be empty.
    pub names: Vec<String>,
    /// Those that hold anything. Each has a cell for each name.
    pub rows: Vec<SheetRow>,
    /// That which all its numbers agree on, for those that could have either.
    mark: Option<DecimalMark>,
    /// Whether a point is taken for a decimal one when nothing tells.
    usually_has_points: bool,
}

pub struct SheetRow {
    /// In the file, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl SheetRow {
    /// A spreadsheet's errors, such as `#N/A`, start as a comment does.
    fn is_comment(&self) -> bool {
        let first = &self.cells[0];
        let is_error = first.len() > 2 && !first.contains(|letter: char| letter.is_lowercase() || letter == ' ');
        (first.starts_with('#') && !is_error) || first.starts_with("```")
    }

    /// Programs often write the header as a comment.
    fn as_names(&self) -> Vec<String> {
        let name = |cell: &String| cell.trim_start_matches('#').trim().trim_matches('"').to_owned();
        self.cells.iter().map(name).collect()
    }

    /// An error at this row's line.
    pub fn error(&self, finding: &str) -> Error {
        Error::input(format!("line {}: {finding}", self.line))
    }
}

/// A file's rows when it is cut at one separator, from its header on.
struct Cut {
    separator: u8,
    names: Vec<String>,
    header_line: usize,
}

impl Sheet {
    /// The header is the first row whose cells are `is_header`. `help` says what such a row is like.
    pub fn read(contents: &[u8], is_header: &dyn Fn(&[String]) -> bool, help: &str) -> Result<Sheet> {
        if contents.starts_with(WORKBOOK_START) {
            return Err(Error::input("it is a workbook, and not a table of text").help("save it as CSV"));
        }
        let mut text = crate::input::decode(contents);
        let cuts = SEPARATORS.into_iter().filter_map(|separator| Cut::at(separator, &text, is_header));
        let mut best = cuts.rev().max_by_key(|cut| cut.names.len());
        if best.is_none() {
            let spaced = with_single_spaces(&text);
            best = Cut::at(b' ', &spaced, is_header);
            if best.is_some() {
                text = spaced;
            }
        }
        let cut = best.ok_or_else(|| without_header(&text).help(help))?;

        let mut rows = Vec::new();
        for row in rows_of(&text, cut.separator).filter(|row| row.line > cut.header_line && !row.is_comment()) {
            rows.push(cut.fitted(row)?);
        }
        if rows.is_empty() {
            return Err(Error::input("it has no rows under its header").help("add some, or give another file"));
        }
        let needs =
            |mark| rows.iter().flat_map(|row| &row.cells).any(|cell| DecimalMark::needed_by(cell) == Some(mark));
        let has_commas = needs(DecimalMark::Comma);
        let mark = match (needs(DecimalMark::Point), has_commas) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            _ => None,
        };
        let has_semicolons = cut.separator == b';' && cut.names.len() > 1;
        Ok(Sheet { names: cut.names, rows, mark, usually_has_points: !has_semicolons && !has_commas })
    }

    /// `None` if the cell is no number, and an error if it could be either of two.
    pub fn number(&self, row: &SheetRow, column: usize) -> Result<Option<f64>> {
        let cell = row.cells[column].trim_matches('"');
        let (with_point, with_comma) = match (DecimalMark::Point.read(cell), DecimalMark::Comma.read(cell)) {
            (Some(with_point), Some(with_comma)) if with_point != with_comma => (with_point, with_comma),
            (with_point, with_comma) => return Ok(with_point.or(with_comma)),
        };
        match self.mark {
            Some(DecimalMark::Point) => Ok(Some(with_point)),
            Some(DecimalMark::Comma) => Ok(Some(with_comma)),
            None if self.usually_has_points && cell.contains('.') => Ok(Some(with_point)),
            None => {
                let name = &self.names[column];
                Err(row
                    .error(&format!("`{cell}` under `{name}` is ambiguous: it may be {with_point} or {with_comma}"))
                    .help("write it with no mark between thousands, and with more or fewer decimals than three"))
            }
        }
    }

    /// For a cell that should be a number, and is not.
    pub fn not_a_number(&self, row: &SheetRow, column: usize) -> Error {
        row.error(&format!("`{}` under `{}` is not a number", shown(&row.cells[column]), self.names[column]))
    }
}

impl Cut {
    /// A header that is a comment counts only if there is no other.
    fn at(separator: u8, text: &str, is_header: &dyn Fn(&[String]) -> bool) -> Option<Cut> {
        let headers = rows_of(text, separator).take(MAX_ROWS_ABOVE).filter(|row| is_header(&row.as_names()));
        let header = headers.min_by_key(SheetRow::is_comment)?;
        let mut names = header.as_names();
        if separator == b' ' {
            // A comment's sign is no column.
            names.retain(|name| !name.is_empty());
        }
        Some(Cut { separator, names, header_line: header.line })
    }

    /// Empty cells may be missing from the end of a row, or be added to it. With spaces, none could be told.
    fn fitted(&self, mut row: SheetRow) -> Result<SheetRow> {
        let columns = self.names.len();
        let filled = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if filled > columns || (self.separator == b' ' && filled < columns) {
            return Err(row
                .error(&format!("it has {filled} cells, and the header has {columns}"))
                .help("name every column, and put a cell that holds the separator in double quotes"));
        }
        row.cells.resize(columns, String::new());
        Ok(row)
    }
}

/// Those that hold anything.
fn rows_of(text: &str, separator: u8) -> impl Iterator<Item = SheetRow> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // Text in memory, in rows of any length, has no errors.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.filter_map(move |record| {
        let start = record.position()?;
        let blank_lines = text.bytes().skip(start.byte() as usize).take_while(|byte| *byte == b'\n').count();
        let cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.iter().any(|cell| !cell.is_empty()).then(|| SheetRow { line: start.line() as usize + blank_lines, cells })
    })
}

fn with_single_spaces(text: &str) -> String {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n").collect()
}

fn without_header(text: &str) -> Error {
    match text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')) {
        Some(line) => Error::input(format!("no row names its columns as they must be; the first is `{}`", shown(line))),
        None => Error::input("it is empty"),
    }
}

fn shown(text: &str) -> String {
    text.chars().take(MAX_SHOWN_CHARACTERS).collect::<String>().replace(char::is_control, " ")
}
