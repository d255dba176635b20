//! States and fields pass through the host in bands of rows, so that it never holds a second copy of the grid.

use std::ops::Range;

/// About the most sites in a band. In f64, each of their populations or fields takes 8 MiB.
const BAND_SITES: usize = 1 << 20;

/// Cuts `rows`, of `nx` sites each, into bands of at least one row.
pub fn transfer_bands(nx: usize, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let height = (BAND_SITES / nx).max(1);
    let end = rows.end;
    rows.step_by(height).map(move |first| first..(first + height).min(end))
}
