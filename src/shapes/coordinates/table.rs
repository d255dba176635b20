//! Finds the table of numbers among a file's titles, comments and prose.

use std::ops::Range;

use super::line::{CommaUse, TextLine};
use crate::error::{Error, Result};
use crate::shapes::limits::MAX_POINTS;
use crate::shapes::reading::doubt;
use crate::warning::Warning;

pub struct NumberTable {
    /// They all hold two numbers, or all hold three.
    pub rows: Vec<Vec<f64>>,
    /// Whether its header names y before x.
    pub has_y_first: bool,
    /// The first line that was passed over, though it looks like a spoilt row.
    pub skipped: Option<Warning>,
}

/// The error for a file whose points cannot be made out.
pub fn unclear(cause: impl Into<String>) -> Error {
    Error::input(cause)
        .help("give one x y pair a line: round the outline from the trailing edge, or one surface after the other")
}

impl NumberTable {
    pub fn find(text: &str) -> Result<NumberTable> {
        let lines = filled_lines(text)?;
        let layout = TableLayout::best_for(&lines)?;
        let table = layout.table_lines();
        layout.refuse_broken_row(table.clone())?;
        let header = lines[..table.start].iter().rposition(|line| line.is_header());
        Ok(NumberTable {
            has_y_first: header.is_some_and(|header| lines[header].names_y_first()),
            skipped: layout.skipped_row(table.clone(), header),
            rows: layout.rows[table].iter().flatten().cloned().collect(),
        })
    }
}

fn filled_lines(text: &str) -> Result<Vec<TextLine<'_>>> {
    let mut lines = Vec::new();
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if line.is_empty() {
            continue;
        }
        if lines.len() == MAX_POINTS {
            let cause = format!("it has more than the limit of {MAX_POINTS} lines");
            return Err(Error::input(cause).help("use fewer points"));
        }
        lines.push(TextLine { number: index + 1, text: line });
    }
    Ok(lines)
}

/// One way to read a file's lines as rows.
struct TableLayout<'a> {
    lines: &'a [TextLine<'a>],
    /// The numbers in a row.
    width: usize,
    /// For each line, its numbers if it is a row.
    rows: Vec<Option<Vec<f64>>>,
}

impl<'a> TableLayout<'a> {
    fn new(lines: &'a [TextLine<'a>], numbers: &[Option<Vec<f64>>], width: usize) -> TableLayout<'a> {
        let as_row = |numbers: &Option<Vec<f64>>| numbers.as_ref().filter(|numbers| numbers.len() == width).cloned();
        TableLayout { lines, width, rows: numbers.iter().map(as_row).collect() }
    }

    /// The width and the use of commas that give the most rows. A tie goes to two columns, and then to decimal commas.
    fn best_for(lines: &'a [TextLine<'a>]) -> Result<TableLayout<'a>> {
        let separated: Vec<_> = lines.iter().map(|line| line.numbers(CommaUse::Separator)).collect();
        let decimal: Vec<_> = lines.iter().map(|line| line.numbers(CommaUse::Decimal)).collect();
        let mut best = TableLayout::new(lines, &decimal, 2);
        for (numbers, width) in [(&separated, 2), (&decimal, 3), (&separated, 3)] {
            let other = TableLayout::new(lines, numbers, width);
            if other.row_count() > best.row_count() {
                best = other;
            }
        }
        if TableLayout::new(lines, &separated, 4).row_count() > best.row_count() {
            return Err(unclear(
                "its lines hold four numbers; if those are two with decimal commas, the commas between them are ambiguous",
            ));
        }
        Ok(best)
    }

    fn row_count(&self) -> usize {
        self.rows.iter().flatten().count()
    }

    fn is_row(&self, index: usize) -> bool {
        self.rows[index].is_some()
    }

    /// The lines from the table's first row to its last. The range is empty if there is no table.
    fn table_lines(&self) -> Range<usize> {
        let count = self.lines.len();
        // A title may look like a row, but the table starts with two.
        let start = self.rows.windows(2).position(|pair| pair[0].is_some() && pair[1].is_some()).unwrap_or(count);
        let other_table = (start..count).find(|index| self.lines[*index].starts_other_table()).unwrap_or(count);
        let last_row = (start..other_table).rfind(|index| self.is_row(*index));
        start..last_row.map_or(start, |last_row| last_row + 1)
    }

    fn other_lines(&self, range: Range<usize>) -> impl Iterator<Item = TextLine<'a>> {
        range.filter(|index| !self.is_row(*index)).map(|index| self.lines[index])
    }

    /// A line within the table that starts with a number was surely meant as a row.
    fn refuse_broken_row(&self, table: Range<usize>) -> Result<()> {
        let Some(line) = self.other_lines(table).find(|line| line.starts_with_number()) else { return Ok(()) };
        Err(unclear(format!("line {} is not {} numbers: `{}`", line.number, self.width, line.excerpt())))
    }

    /// Names the first line in the table or next to it that may be a spoilt row.
    fn skipped_row(&self, table: Range<usize>, header: Option<usize>) -> Option<Warning> {
        let may_open_table = |index: &usize| {
            let follows_header = header.is_some_and(|header| *index > header);
            follows_header || self.is_row(*index) || self.lines[*index].lacks_a_number()
        };
        let start = (0..table.start).find(may_open_table).unwrap_or(table.start);
        let may_go_on =
            self.lines.get(table.end).is_some_and(|line| line.starts_with_number() || line.lacks_a_number());
        let end = if may_go_on { table.end + 1 } else { table.end };

        let line = self.other_lines(start..end).find(|line| line.looks_like_row())?;
        let finding =
            format!("line {} is skipped, as it is not {} numbers: `{}`", line.number, self.width, line.excerpt());
        Some(doubt(finding, "mend it, or delete it"))
    }
}
