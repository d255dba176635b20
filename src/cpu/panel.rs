//! The grid as panels of columns, each narrow enough for a few rows of every time level to stay in cache.

use std::ops::Range;

use rayon::prelude::*;

use super::lines::CHUNK;
use crate::geometry::{Geometry, GeometryRow, link_bit};
use crate::grid::wrap;
use crate::lattice::LINKS;

/// For each link of a chunk's sites, a bit for each site where it is blocked.
pub type BlockedLinks = [u16; LINKS];

/// A site of a panel whose links have rules.
#[derive(Clone, Copy)]
pub struct RuledPlace {
    pub place: usize,
    /// Into `ruled` of the geometry's row.
    pub index: usize,
}

/// The boundaries in one row of a panel.
#[derive(Default)]
pub struct PanelRow {
    /// One for each chunk. Empty if no link of the row is blocked.
    pub blocked: Vec<BlockedLinks>,
    pub ruled: Vec<RuledPlace>,
}

/// A *place* counts the sites of one of its rows, from the start of the left halo.
pub struct Panel {
    /// The grid's columns that it owns.
    pub columns: Range<usize>,
    /// The columns at each side that it computes too, and spoils.
    pub halo: usize,
    pub rows: Vec<PanelRow>,
}

impl Panel {
    /// The fewest panels of at most `max_places`. All but the last are alike, and fill whole chunks.
    pub fn split(geometry: &Geometry, nx: usize, halo: usize, max_places: usize) -> Vec<Panel> {
        let count = nx.div_ceil(max_places - 2 * halo);
        let columns = (nx.div_ceil(count) + 2 * halo).next_multiple_of(CHUNK) - 2 * halo;
        let mut panels = Vec::new();
        for first in (0..nx).step_by(columns) {
            let mut panel = Panel { columns: first..(first + columns).min(nx), halo, rows: Vec::new() };
            panel.rows = geometry.rows.par_iter().map(|row| panel.boundaries(row, nx)).collect();
            panels.push(panel);
        }
        panels
    }

    /// The sites that a pass computes in each row.
    pub fn places(&self) -> usize {
        self.columns.len() + 2 * self.halo
    }

    /// The grid's column at `place`.
    pub fn column(&self, place: usize, nx: usize) -> usize {
        wrap((self.columns.start + place) as i64 - self.halo as i64, nx)
    }

    fn boundaries(&self, row: &GeometryRow, nx: usize) -> PanelRow {
        let mut found = PanelRow::default();
        if row.flags.is_empty() {
            return found;
        }
        for place in 0..self.places() {
            let x = self.column(place, nx);
            if row.flags[x] == 0 {
                continue;
            }
            found.blocked.resize(self.places().div_ceil(CHUNK), BlockedLinks::default());
            for (i, bits) in (1..).zip(&mut found.blocked[place / CHUNK]) {
                *bits |= u16::from(row.flags[x] & link_bit(i) != 0) << (place % CHUNK);
            }
            if let Ok(index) = row.ruled.binary_search_by_key(&x, |ruled| ruled.x as usize) {
                found.ruled.push(RuledPlace { place, index });
            }
        }
        found
    }
}
