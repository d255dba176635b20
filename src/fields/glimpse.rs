//! As much of a flow's fields as a screen can show.

use std::ops::Range;

use super::blocks::BlockSums;
use super::set::FieldSet;
use crate::grid::Grid;

/// In fetched cells, on either side of the rows that are shown: what differences reach.
const MARGIN: usize = 4;

/// What is fetched of a uniform grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// Of the squares of cells that are averaged.
    pub side: usize,
    /// They start at a multiple of that.
    pub rows: Range<usize>,
}

pub struct Glimpse {
    pub excerpt: Excerpt,
    /// One for a uniform grid. A refined flow has all of each block's own cells, whatever the excerpt is.
    pub sets: Vec<FieldSet>,
}

impl Excerpt {
    pub fn whole(grid: Grid) -> Excerpt {
        Excerpt { side: 1, rows: 0..grid.ny }
    }

    /// For a screen that shows the heights from `bottom` to `top`. All is in cells. It has about `most` squares at
    /// most, or twice that in a close view, which shows few of their columns.
    pub fn for_screen(grid: Grid, [bottom, top]: [f64; 2], cells_per_pixel: f64, most: usize) -> Excerpt {
        let wanted_side = (cells_per_pixel.round() as usize).clamp(1, grid.nx.min(grid.ny));
        let least_side = (grid.sites() as f64 / most as f64).sqrt().ceil() as usize;
        if wanted_side < least_side {
            let first = (bottom as usize / wanted_side).saturating_sub(MARGIN) * wanted_side;
            let end = (top as usize).saturating_add(MARGIN * wanted_side).min(grid.ny);
            if first < end && (end - first) * grid.nx <= 2 * most {
                return Excerpt { side: wanted_side, rows: first..end };
            }
        }
        Excerpt { side: wanted_side.max(least_side), rows: 0..grid.ny }
    }

    /// The means over its squares, from the `fields` of its rows.
    pub fn reduced(&self, fields: FieldSet) -> FieldSet {
        if self.side == 1 {
            return fields;
        }
        let grid = Grid { nx: fields.solid.ncols(), ny: self.rows.len(), periodic: [false; 2] };
        let mut sums = BlockSums::new(&fields.quantities(), grid, self.side);
        sums.add_rows(0, &fields);
        sums.means()
    }
}
