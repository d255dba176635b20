//! Resolves boundaries into rows of flags and links, a band of rows to a thread.

use std::ops::Range;

use rayon::prelude::*;

use super::band::{BAND_ROWS, Band, Pieces};
use super::boundaries::Boundaries;
use super::linker::Linker;
use super::rows::{Geometry, GeometryRow};
use super::side_links::SideLinks;
use super::signal::Signals;
use crate::grid::Point;

impl Geometry {
    pub fn resolve(boundaries: &Boundaries) -> Geometry {
        RowResolver::new(boundaries).rows(|_| true)
    }
}

/// Resolves any of the rows, so that no one need hold all of a huge grid's.
pub struct RowResolver<'a> {
    boundaries: &'a Boundaries,
    pieces: Pieces,
    side_links: SideLinks,
    signals: Signals,
}

impl<'a> RowResolver<'a> {
    pub fn new(boundaries: &'a Boundaries) -> RowResolver<'a> {
        let mut signals = Signals::default();
        let side_links = SideLinks::new(boundaries, &mut signals);
        RowResolver { boundaries, pieces: Pieces::new(boundaries), side_links, signals }
    }

    /// How many surfaces lie between two points that are at most two cells apart. Pictures do not count.
    pub fn crossings(&self, from: Point, to: Point) -> usize {
        self.pieces.crossings(self.boundaries, from, to)
    }

    /// Rows that are not `wanted` may be left empty.
    pub fn rows(&self, wanted: impl Fn(usize) -> bool + Sync) -> Geometry {
        let frames = self.pieces.frames(self.boundaries);
        Geometry { frames, ..self.rows_without_frames(wanted) }
    }

    /// The same, for callers that need no force, and so need not wait for the bodies' centres.
    pub fn rows_without_frames(&self, wanted: impl Fn(usize) -> bool + Sync) -> Geometry {
        Geometry { rows: self.wanted_rows(&wanted), frames: Vec::new(), signals: self.signals.clone() }
    }

    fn wanted_rows(&self, wanted: &(dyn Fn(usize) -> bool + Sync)) -> Vec<GeometryRow> {
        let ny = self.boundaries.grid.ny;
        let rows_of_band = |index: usize| {
            let rows = index * BAND_ROWS..((index + 1) * BAND_ROWS).min(ny);
            if rows.clone().any(wanted) { self.band(rows) } else { vec![GeometryRow::default(); rows.len()] }
        };
        (0..ny.div_ceil(BAND_ROWS)).into_par_iter().flat_map_iter(rows_of_band).collect()
    }

    fn band(&self, rows: Range<usize>) -> Vec<GeometryRow> {
        let band = Band::new(self.boundaries, &self.pieces, rows.clone());
        let linker = Linker { boundaries: self.boundaries, pieces: &self.pieces, side_links: &self.side_links };
        rows.map(|y| linker.row(&band, y)).collect()
    }
}
