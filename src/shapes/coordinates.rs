//! Tables of x and y, as airfoil databases, spreadsheets and CAD programs write them.

use super::{MAX_POINTS, ShapeReading, doubt};
use crate::error::{Error, Result};
use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::warning::Warning;

/// Every pair in the file's table, in order.
pub fn read(text: &str) -> Result<ShapeReading<Vec<Point>>> {
    let table = table(text)?;
    let mut points = pairs(&table.rows)?;
    if table.has_y_first {
        points.iter_mut().for_each(|point| point.reverse());
    }
    Ok(ShapeReading { shape: points, doubts: table.skipped.into_iter().collect() })
}

struct NumberTable {
    rows: Vec<Vec<f64>>,
    /// By its header.
    has_y_first: bool,
    /// The first line that was passed over, though it looks like a spoilt row.
    skipped: Option<Warning>,
}

/// What programs write in place of a number that they lack.
const MISSING: [&str; 9] = ["nan", "inf", "-inf", "infinity", "n/a", "#n/a", "na", "null", "none"];

/// The words `x` and `y` of a line, in their order.
fn axes(line: &str) -> String {
    line.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|word| ["x", "y"].contains(word)).collect()
}

fn is_header(line: &str) -> bool {
    ["xy", "yx"].contains(&axes(line).as_str())
}

fn names_y_first(header: &str) -> bool {
    header.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with(['y', 'Y']) && axes(header) == "yx"
}

fn cells(line: &str) -> Vec<&str> {
    line.split([' ', '\t', ',', ';']).filter(|cell| !cell.is_empty()).map(|cell| cell.trim_matches('"')).collect()
}

/// A few cells of which one is a number, such as `n/a,0.25`, unlike a comment or prose.
fn looks_like_row(line: &str) -> bool {
    let cells = cells(line);
    let is_comment = line.starts_with(['#', '!']) && !line.starts_with("#N/A") && !cells[0].ends_with('!');
    !is_comment && cells.len() <= 3 && cells.iter().any(|cell| cell.parse::<f64>().is_ok())
}

/// This tells a spoilt row at an end of the table from a title such as `NACA 2412`.
fn lacks_a_number(line: &str) -> bool {
    let is_error = |cell: &str| cell.starts_with('#') && cell.ends_with('!');
    let is_missing = |cell: &&str| is_error(cell) || MISSING.contains(&cell.to_lowercase().as_str());
    line.starts_with([',', ';']) || cells(line).iter().any(is_missing)
}

pub fn unclear(cause: impl Into<String>) -> Error {
    Error::input(cause)
        .help("give one x y pair a line: round the outline from the trailing edge, or one surface after the other")
}

/// A line's numbers, if it holds nothing else.
fn numbers(line: &str, decimal_comma: bool) -> Option<Vec<f64>> {
    let line = line.split(['#', '!']).next().unwrap_or(line).replace("\",\"", " ");
    let separates = |c: char| c.is_whitespace() || ";|\"()".contains(c) || (c == ',' && !decimal_comma);
    let number = |word: &str| {
        let word = word.trim_matches(',').replace(',', ".").replace('\u{2212}', "-").replace(['D', 'd'], "e");
        word.parse().ok().filter(|value: &f64| value.abs() < 1e30)
    };
    line.split(separates).filter(|word| !word.trim_matches(',').is_empty()).take(5).map(number).collect()
}

/// The rows of the file's table, in whichever reading of its commas gives the most.
fn table(text: &str) -> Result<NumberTable> {
    let lines: Vec<(usize, &str)> =
        text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty()).take(MAX_POINTS + 1).collect();
    if lines.len() > MAX_POINTS {
        return Err(Error::input(format!("it has more than the limit of {MAX_POINTS} lines")).help("use fewer points"));
    }
    let readings = [false, true].map(|comma| lines.iter().map(|(_, line)| numbers(line, comma)).collect::<Vec<_>>());
    let rows_of = |(rows, width): &(&Vec<Option<Vec<f64>>>, usize)| {
        rows.iter().flatten().filter(|row| row.len() == *width).count()
    };
    let options = [(&readings[0], 3), (&readings[1], 3), (&readings[0], 2), (&readings[1], 2)];
    let (rows, width) = options.into_iter().max_by_key(rows_of).unwrap_or(options[2]);
    if rows_of(&(&readings[0], 4)) > rows_of(&(rows, width)) {
        return Err(unclear(
            "its lines hold four numbers; if those are two with decimal commas, the commas between them are ambiguous",
        ));
    }
    let is_row = |index: &usize| rows[*index].as_ref().is_some_and(|row| row.len() == width);
    let starts_with_number =
        |line: &str| line.trim_start_matches(['-', '+', '.', '"']).starts_with(|c: char| c.is_ascii_digit());
    // A title may look like a row, but the table starts with two.
    let first =
        (0..rows.len().saturating_sub(1)).find(|index| is_row(index) && is_row(&(index + 1))).unwrap_or(rows.len());
    // Some sites append the camber line and the chord as tables of their own.
    let other_table = |index: &usize| {
        ["camber line", "chord line"].iter().any(|title| lines[*index].1.to_lowercase().starts_with(title))
    };
    let end = (first..rows.len()).find(other_table).unwrap_or(rows.len());
    let end = (first..end).rfind(is_row).map_or(first, |last| last + 1);
    if let Some((number, line)) =
        (first..end).filter(|index| !is_row(index)).map(|index| lines[index]).find(|(_, line)| starts_with_number(line))
    {
        return Err(unclear(format!(
            "line {} is not {width} numbers: `{}`",
            number + 1,
            line.chars().take(60).collect::<String>()
        )));
    }
    let header = (0..first).rfind(|index| is_header(lines[*index].1));
    let opens_table = |index: &usize| {
        is_row(index) || header.is_some_and(|header| *index > header) || lacks_a_number(lines[*index].1)
    };
    let earliest = (0..first).find(opens_table).unwrap_or(first);
    let goes_on = lines.get(end).is_some_and(|(_, line)| starts_with_number(line) || lacks_a_number(line));
    let after = if goes_on { end + 1 } else { end };
    let mut passed_over = (earliest..after).filter(|index| !is_row(index)).map(|index| lines[index]);
    let skipped = passed_over.find(|(_, line)| looks_like_row(line)).map(|(number, line)| {
        let shown: String = line.chars().take(60).collect();
        doubt(
            format!("line {} is skipped, as it is not {width} numbers: `{shown}`", number + 1),
            "mend it, or delete it",
        )
    });
    Ok(NumberTable {
        rows: (first..end).filter(is_row).filter_map(|index| rows[index].clone()).collect(),
        has_y_first: header.is_some_and(|header| names_y_first(lines[header].1)),
        skipped,
    })
}

/// Drops a third column that is constant or counts the rows.
fn pairs(rows: &[Vec<f64>]) -> Result<Vec<Point>> {
    let width = rows.first().map_or(2, Vec::len);
    let is_spare = |column: &usize| {
        [0.0, 1.0].iter().any(|step| rows.windows(2).all(|pair| pair[1][*column] - pair[0][*column] == *step))
    };
    let spare = if width == 2 { Some(2) } else { (0..3).rfind(is_spare) };
    let spare = spare.ok_or_else(|| unclear("it has three columns, and which two are x and y is ambiguous"))?;
    let [x, y] = [usize::from(spare == 0), if spare == 2 { 1 } else { 2 }];
    Ok(rows.iter().map(|row| [row[x], row[y]]).collect())
}

/// Drops Lednicer's line of point counts, or a title of two numbers.
pub fn without_counts(points: &[Point]) -> Result<&[Point]> {
    let Some((&[upper, lower], rest)) = points.split_first() else { return Ok(points) };
    if !([upper, lower].iter().all(|count| count.fract() == 0.0 && *count >= 2.0)) {
        return Ok(points);
    }
    let bounds = Bounds::of(rest.iter().copied());
    match (upper + lower == rest.len() as f64, lower > bounds.max[1] + 0.1 * bounds.size()[0]) {
        (true, _) => Ok(rest),
        (false, false) => Ok(points),
        (false, true) => Err(unclear(format!("it announces {upper} and {lower} points, but holds {}", rest.len()))),
    }
}
