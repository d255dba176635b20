//! From the rows of a table to points.

use super::table::{NumberTable, unclear};
use crate::error::Result;
use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::shapes::reading::ShapeReading;

/// In widths of the outline: a first pair that lies further above all the other points is not one of them.
const FAR_ABOVE: f64 = 0.1;

/// Every pair in the file's table, in order.
pub fn read(text: &str) -> Result<ShapeReading<Vec<Point>>> {
    let table = NumberTable::find(text)?;
    let mut columns = coordinate_columns(&table.rows)?;
    if table.has_y_first {
        columns.reverse();
    }
    let [x_column, y_column] = columns;
    let points = table.rows.iter().map(|row| [row[x_column], row[y_column]]).collect();
    Ok(ShapeReading { shape: points, doubts: table.skipped.into_iter().collect() })
}

/// The two columns that hold coordinates. A third must be spare, and of several that are, the last is dropped.
fn coordinate_columns(rows: &[Vec<f64>]) -> Result<[usize; 2]> {
    let has_two_columns = rows.first().is_none_or(|row| row.len() == 2);
    if has_two_columns || is_spare(rows, 2) {
        Ok([0, 1])
    } else if is_spare(rows, 1) {
        Ok([0, 2])
    } else if is_spare(rows, 0) {
        Ok([1, 2])
    } else {
        Err(unclear("it has three columns, and which two are x and y is ambiguous"))
    }
}

/// Whether a column is constant, or counts the rows.
fn is_spare(rows: &[Vec<f64>], column: usize) -> bool {
    let rises_by = |step: f64| rows.windows(2).all(|pair| pair[1][column] - pair[0][column] == step);
    rises_by(0.0) || rises_by(1.0)
}

/// Drops Lednicer's first line, which counts the points of the upper and the lower surface.
pub fn without_counts(points: &[Point]) -> Result<&[Point]> {
    let Some((&[upper, lower], rest)) = points.split_first() else { return Ok(points) };
    let may_be_count = |number: f64| number.fract() == 0.0 && number >= 2.0;
    if !(may_be_count(upper) && may_be_count(lower)) {
        return Ok(points);
    }
    if upper + lower == rest.len() as f64 {
        return Ok(rest);
    }
    let bounds = Bounds::of(rest.iter().copied());
    if lower > bounds.max[1] + FAR_ABOVE * bounds.size()[0] {
        return Err(unclear(format!("it announces {upper} and {lower} points, but holds {}", rest.len())));
    }
    Ok(points)
}
