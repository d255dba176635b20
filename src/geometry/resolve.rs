//! Resolves boundaries into rows of flags and links, a band of rows to a thread.

use std::ops::Range;

use rayon::prelude::*;

use super::band::Band;
use super::boundaries::Boundaries;
use super::linker::Linker;
use super::pieces::{Pieces, bands};
use super::rows::{Frame, Geometry, GeometryRow};
use super::side_links::SideLinks;
use super::signal::Signals;
use crate::grid::Point;

#[cfg(test)]
impl Geometry {
    pub fn resolve(boundaries: &Boundaries) -> Geometry {
        RowResolver::new(boundaries).rows(|_| true)
    }
}

/// Resolves any of the rows, so that no one need hold all of a huge grid's.
pub struct RowResolver<'a> {
    boundaries: &'a Boundaries,
    pieces: Pieces<'a>,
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
        self.pieces.crossings(from, to)
    }

    /// Rows that are not `wanted` may be left empty.
    #[cfg_attr(not(feature = "mpi"), allow(dead_code, reason = "only a rank resolves a part of a problem's rows"))]
    pub fn rows(&self, wanted: impl Fn(usize) -> bool + Sync) -> Geometry {
        Geometry { frames: self.frames(), ..self.rows_without_frames(wanted) }
    }

    /// The bodies' centres, which cost as their shapes do and not as the grid does.
    pub fn frames(&self) -> Vec<Frame> {
        self.pieces.frames()
    }

    /// The same, for callers that need no force, and so need not wait for the bodies' centres.
    pub fn rows_without_frames(&self, wanted: impl Fn(usize) -> bool + Sync) -> Geometry {
        Geometry { rows: self.wanted_rows(&wanted), frames: Vec::new(), signals: self.signals.clone() }
    }

    fn wanted_rows(&self, wanted: &(dyn Fn(usize) -> bool + Sync)) -> Vec<GeometryRow> {
        let bands: Vec<Range<usize>> = bands(self.boundaries.grid.ny).collect();
        let rows_of_band = |rows: Range<usize>| {
            if rows.clone().any(wanted) { self.linked_rows(rows) } else { vec![GeometryRow::default(); rows.len()] }
        };
        bands.into_par_iter().flat_map_iter(rows_of_band).collect()
    }

    /// `rows` are those of one band.
    fn linked_rows(&self, rows: Range<usize>) -> Vec<GeometryRow> {
        let band = Band::new(&self.pieces, self.boundaries.grid.nx, rows.clone());
        let linker =
            Linker { boundaries: self.boundaries, pieces: &self.pieces, side_links: &self.side_links, band: &band };
        rows.map(|y| linker.row(y)).collect()
    }
}
