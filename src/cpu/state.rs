//! All populations, as they are stored between passes.

use std::ops::Range;

use rayon::prelude::*;

use super::lines::Lines;
use super::panel::Panel;
use crate::lattice::D2Q9;
use crate::solver::Layout;
use crate::storage::{Real, Stored};

/// Any width works, but AoS has a copy of its loops for that of a flow alone. With a stride that is a constant the
/// compiler uses vectors, which nearly halves the time of a load.
const USUAL_WIDTH: usize = D2Q9.width();

/// A panel's rows follow each other, and the layout applies within a row.
pub struct State<T> {
    pub panels: Vec<Vec<T>>,
    layout: Layout,
    /// The populations at a site.
    width: usize,
    nx: usize,
    /// Of every panel but the last.
    panel_columns: usize,
}

/// Where a column of the grid is stored.
struct StoredColumn {
    panel: usize,
    /// From the panel's first own column.
    offset: usize,
    /// The number that the panel owns.
    columns: usize,
}

impl<T: Stored> State<T> {
    /// Fluid at rest, with `width` populations a site.
    pub fn new(panels: &[Panel], layout: Layout, width: usize) -> State<T> {
        let zeros = |panel: &Panel| bytemuck::zeroed_vec(panel.columns.len() * width * panel.rows.len());
        State {
            panels: panels.iter().map(zeros).collect(),
            layout,
            width,
            nx: panels.iter().map(|panel| panel.columns.len()).sum(),
            panel_columns: panels[0].columns.len(),
        }
    }

    /// The numbers in one row of `panel`.
    pub fn row_length(&self, panel: &Panel) -> usize {
        panel.columns.len() * self.width
    }

    /// Where `rows` lie in the numbers of `panel`.
    pub fn span(&self, panel: &Panel, rows: &Range<usize>) -> Range<usize> {
        rows.start * self.row_length(panel)..rows.end * self.row_length(panel)
    }

    fn locate(&self, x: usize) -> StoredColumn {
        let panel = x / self.panel_columns;
        let columns = self.panel_columns.min(self.nx - panel * self.panel_columns);
        StoredColumn { panel, offset: x % self.panel_columns, columns }
    }

    /// Population `i` of a site.
    pub fn get(&self, [x, y]: [usize; 2], i: usize) -> f64 {
        let StoredColumn { panel, offset, columns } = self.locate(x);
        let in_row = self.layout.strides(columns, self.width).index(offset, i);
        self.panels[panel][y * self.width * columns + in_row].unpack().into()
    }

    /// The first populations of a site, as many as `f` has room for.
    pub fn get_site(&self, [x, y]: [usize; 2], f: &mut [f64]) {
        let StoredColumn { offset, columns, .. } = self.locate(x);
        let strides = self.layout.strides(columns, self.width);
        let row = self.row(x, y);
        for (i, value) in f.iter_mut().enumerate() {
            *value = row[strides.index(offset, i)].unpack().into();
        }
    }

    /// Row `y` of the panel that holds column `x`.
    pub fn row(&self, x: usize, y: usize) -> &[T] {
        let StoredColumn { panel, columns, .. } = self.locate(x);
        let length = self.width * columns;
        &self.panels[panel][y * length..][..length]
    }

    /// Fills the stretch `wanted` of `lines` from row `y`, starting at column `x` and wrapping at the end.
    pub fn load(&self, mut x: usize, y: usize, lines: &mut Lines<T::Real>, mut wanted: Range<usize>) {
        while !wanted.is_empty() {
            let StoredColumn { offset, columns, .. } = self.locate(x);
            let count = wanted.len().min(columns - offset);
            let row = self.row(x, y);
            for (i, line) in lines.iter_mut().enumerate() {
                let line = &mut line.0[wanted.start..][..count];
                match self.layout {
                    Layout::Soa => T::unpack_all(&row[i * columns + offset..][..count], line),
                    Layout::Aos if self.width == USUAL_WIDTH => {
                        unpack_strided(&row[offset * USUAL_WIDTH..], USUAL_WIDTH, i, line);
                    }
                    Layout::Aos => unpack_strided(&row[offset * self.width..], self.width, i, line),
                }
            }
            x = (x + count) % self.nx;
            wanted.start += count;
        }
    }

    /// Writes the stretch `own` of `lines` into one `row` of a state that is stored like this one.
    pub fn store(&self, lines: &Lines<T::Real>, own: Range<usize>, row: &mut [T]) {
        let columns = own.len();
        for (i, line) in lines.iter().enumerate() {
            let line = &line.0[own.start..][..columns];
            match self.layout {
                Layout::Soa => T::pack_all(line, &mut row[i * columns..][..columns]),
                Layout::Aos if self.width == USUAL_WIDTH => pack_strided(line, USUAL_WIDTH, i, row),
                Layout::Aos => pack_strided(line, self.width, i, row),
            }
        }
    }

    /// Takes whole rows of the grid, in the order `[y, x, population]`.
    pub fn write_rows(&mut self, panels: &[Panel], first_row: usize, sites: &[f64]) {
        let width = self.width;
        for (panel, stored) in panels.iter().zip(&mut self.panels) {
            let row_length = panel.columns.len() * width;
            let strides = self.layout.strides(panel.columns.len(), width);
            let rows = stored[first_row * row_length..].par_chunks_mut(row_length);
            rows.zip(sites.par_chunks(self.nx * width)).for_each(|(row, given)| {
                let given = &given[panel.columns.start * width..][..row_length];
                for i in 0..width {
                    for (offset, site) in given.chunks_exact(width).enumerate() {
                        row[strides.index(offset, i)] = T::pack(Real::of(site[i]));
                    }
                }
            });
        }
    }
}

/// Reads population `i` from `sites` of `width` populations each.
#[inline(always)]
fn unpack_strided<T: Stored>(sites: &[T], width: usize, i: usize, line: &mut [T::Real]) {
    // Checked once here, so that the loop needs no check.
    assert!(i < width);
    for (to, site) in line.iter_mut().zip(sites.chunks_exact(width)) {
        *to = site[i].unpack();
    }
}

#[inline(always)]
fn pack_strided<T: Stored>(line: &[T::Real], width: usize, i: usize, sites: &mut [T]) {
    assert!(i < width);
    for (site, from) in sites.chunks_exact_mut(width).zip(line) {
        site[i] = T::pack(*from);
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::cpu::lines::zeroed_lines;
    use crate::cpu::panel::PanelRow;

    const NX: usize = 7;

    /// Two panels of two rows.
    fn panels() -> Vec<Panel> {
        let panel = |columns| Panel { columns, halo: 1, rows: vec![PanelRow::default(), PanelRow::default()] };
        vec![panel(0..4), panel(4..NX)]
    }

    #[test]
    fn a_state_of_any_width_is_loaded_and_stored_in_either_layout() {
        for &layout in Layout::VARIANTS {
            for width in [USUAL_WIDTH, 14] {
                let number = |[x, y]: [usize; 2], i: usize| ((y * NX + x) * width + i) as f64;
                let sites: Vec<f64> = (0..2 * NX * width).map(|index| index as f64).collect();
                let mut state = State::<f64>::new(&panels(), layout, width);
                state.write_rows(&panels(), 0, &sites);
                assert_eq!(state.get([5, 1], width - 1), number([5, 1], width - 1));

                // From the second panel, round the end of the row and into the first.
                let mut lines = zeroed_lines(width);
                state.load(4, 1, &mut lines, 0..5);
                for (i, line) in lines.iter().enumerate() {
                    assert_eq!(line.0[..5], [4, 5, 6, 0, 1].map(|x| number([x, 1], i)));
                }
                let mut row = vec![0.0; 3 * width];
                state.store(&lines, 0..3, &mut row);
                assert_eq!(row, state.row(4, 1));
            }
        }
    }
}
