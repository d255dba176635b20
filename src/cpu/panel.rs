//! The grid as panels of columns, each narrow enough for a few rows of every time level to stay in cache.

use std::ops::Range;

use rayon::prelude::*;

use crate::geometry::{Geometry, link_bit};
use crate::grid::wrap;
use crate::lattice::Q;
use crate::solver::Layout;
use crate::storage::{Real, Stored};

/// Sites in the widest vector. Masks come in words of this many bits.
pub const CHUNK: usize = 16;
/// The widest panel, with its halo.
pub const MAX_WIDTH: usize = 33 * CHUNK;
/// A line has a spare chunk at each end, so that a vector can be loaded one site to either side.
pub const LINE: usize = MAX_WIDTH + 2 * CHUNK;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Line<R>(pub [R; LINE]);

/// One row of a panel and its halo, a line for each population. They are boxed so that they can change places.
pub type Lines<R, const N: usize = Q> = [Box<Line<R>>; N];

pub fn lines<R: Real, const N: usize>() -> Lines<R, N> {
    std::array::from_fn(|_| Box::new(Line([R::zero(); LINE])))
}

/// The boundaries in one row of a panel.
#[derive(Default)]
pub struct PanelRow {
    /// For each chunk and each moving population, the sites where it bounces back. Empty if none does.
    pub blocked: Vec<[u16; 8]>,
    /// The place in the panel of each ruled site, and its index in the geometry's row.
    pub ruled: Vec<(usize, usize)>,
}

pub struct Panel {
    pub columns: Range<usize>,
    pub halo: usize,
    pub rows: Vec<PanelRow>,
}

impl Panel {
    pub fn split(geometry: &Geometry, nx: usize, halo: usize, max_width: usize) -> Vec<Panel> {
        let count = nx.div_ceil(max_width - 2 * halo);
        let width = (nx.div_ceil(count) + 2 * halo).next_multiple_of(CHUNK) - 2 * halo;
        let panel = |first: usize| {
            let mut panel = Panel { columns: first..(first + width).min(nx), halo, rows: Vec::new() };
            panel.rows = geometry.rows.par_iter().map(|row| panel.boundaries(row, nx)).collect();
            panel
        };
        (0..nx).step_by(width).map(panel).collect()
    }

    /// The sites that a pass computes in each row.
    pub fn width(&self) -> usize {
        self.columns.len() + 2 * self.halo
    }

    /// The grid's column at `place` in the panel.
    pub fn column(&self, place: usize, nx: usize) -> usize {
        wrap((self.columns.start + place) as i64 - self.halo as i64, nx)
    }

    fn boundaries(&self, row: &crate::geometry::Row, nx: usize) -> PanelRow {
        let mut found = PanelRow::default();
        for place in 0..if row.flags.is_empty() { 0 } else { self.width() } {
            let x = self.column(place, nx);
            if row.flags[x] == 0 {
                continue;
            }
            found.blocked.resize(self.width().div_ceil(CHUNK), [0; 8]);
            for (i, bits) in (1..Q).zip(&mut found.blocked[place / CHUNK]) {
                *bits |= u16::from(row.flags[x] & link_bit(i) != 0) << (place % CHUNK);
            }
            if let Ok(index) = row.ruled.binary_search_by_key(&x, |ruled| ruled.x as usize) {
                found.ruled.push((place, index));
            }
        }
        found
    }
}

/// All populations. A panel's rows follow each other, and the layout applies within a row.
pub struct State<T> {
    pub panels: Vec<Vec<T>>,
    layout: Layout,
    nx: usize,
    /// Of every panel but the last.
    width: usize,
}

impl<T: Stored> State<T> {
    pub fn new(panels: &[Panel], layout: Layout) -> State<T> {
        let zeros = |panel: &Panel| bytemuck::zeroed_vec(panel.columns.len() * Q * panel.rows.len());
        let nx = panels.iter().map(|panel| panel.columns.len()).sum();
        State { panels: panels.iter().map(zeros).collect(), layout, nx, width: panels[0].columns.len() }
    }

    /// The panel of column `x`, the place in it, and its width.
    fn locate(&self, x: usize) -> (usize, usize, usize) {
        let panel = x / self.width;
        (panel, x % self.width, self.width.min(self.nx - panel * self.width))
    }

    pub fn get(&self, [x, y]: [usize; 2], i: usize) -> f64 {
        let (panel, place, width) = self.locate(x);
        self.panels[panel][y * Q * width + self.layout.index(width, place, i)].unpack().into()
    }

    /// Row `y` of the panel that holds column `x`.
    pub fn row(&self, x: usize, y: usize) -> &[T] {
        let (panel, _, width) = self.locate(x);
        &self.panels[panel][y * Q * width..][..Q * width]
    }

    /// Fills `places` of `lines` from row `y`, starting at column `x` and wrapping at the end.
    pub fn load(&self, mut x: usize, y: usize, lines: &mut Lines<T::Real>, mut places: Range<usize>) {
        while !places.is_empty() {
            let (_, first, width) = self.locate(x);
            let count = places.len().min(width - first);
            let row = self.row(x, y);
            for (i, line) in lines.iter_mut().enumerate() {
                let line = &mut line.0[places.start..][..count];
                match self.layout {
                    Layout::Soa => T::unpack_all(&row[i * width + first..][..count], line),
                    Layout::Aos => {
                        line.iter_mut().zip(row[first * Q..].chunks_exact(Q)).for_each(|(to, f)| *to = f[i].unpack());
                    }
                }
            }
            (x, places.start) = ((x + count) % self.nx, places.start + count);
        }
    }
}

/// Asks for `values` to be brought into the cache, so that memory works while the core computes.
#[inline]
pub fn prefetch<T>(values: &[T]) {
    for _line in values.chunks_exact(64 / size_of::<T>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, and it is only a hint.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_line.as_ptr().cast());
        }
    }
}

/// Writes one `row` of a panel from `lines`, starting at `place`.
pub fn store<T: Stored>(layout: Layout, lines: &Lines<T::Real>, place: usize, row: &mut [T]) {
    let width = row.len() / Q;
    for (i, line) in lines.iter().enumerate() {
        let line = &line.0[place..][..width];
        match layout {
            Layout::Soa => T::pack_all(line, &mut row[i * width..][..width]),
            Layout::Aos => row.chunks_exact_mut(Q).zip(line).for_each(|(f, from)| f[i] = T::pack(*from)),
        }
    }
}
