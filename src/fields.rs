//! Velocity and pressure over the whole grid.

use ndarray::Array2;

use crate::grid::Grid;

/// The flow at one moment, in the case's units. Arrays are indexed `[y, x]` with row 0 at the
/// lowest y, and are zero inside solids.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fields {
    /// Velocity to the right.
    pub ux: Array2<f64>,
    /// Velocity upwards.
    pub uy: Array2<f64>,
    /// On the scale of the pressures in the case, with the weight of the fluid.
    pub pressure: Array2<f64>,
    /// Whether a cell's centre is inside a body.
    pub solid: Array2<bool>,
}

/// Excess density, ux and uy at one site, in lattice units.
pub(crate) type Moments = [f64; 3];

impl Fields {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Fields {
        let zeros = || Array2::zeros((rows, columns));
        Fields { ux: zeros(), uy: zeros(), pressure: zeros(), solid: Array2::from_elem((rows, columns), false) }
    }

    /// ux, uy and pressure.
    pub(crate) fn planes(&self) -> [&Array2<f64>; 3] {
        [&self.ux, &self.uy, &self.pressure]
    }

    pub(crate) fn planes_mut(&mut self) -> [&mut Array2<f64>; 3] {
        [&mut self.ux, &mut self.uy, &mut self.pressure]
    }

    /// Copies `band` over the rows from `first_row` on.
    pub(crate) fn assign_rows(&mut self, first_row: usize, band: &Fields) {
        let rows = ndarray::s![first_row..first_row + band.ux.nrows(), ..];
        self.planes_mut().into_iter().zip(band.planes()).for_each(|(own, given)| own.slice_mut(rows).assign(given));
        self.solid.slice_mut(rows).assign(&band.solid);
    }

    /// The L2 norm of the difference in velocity from `other`, over the norm of this velocity.
    pub fn relative_difference(&self, other: &Fields) -> f64 {
        let (mut difference, mut size) = (0.0, 0.0);
        for (own, theirs) in [(&self.ux, &other.ux), (&self.uy, &other.uy)] {
            for (a, b) in own.iter().zip(theirs) {
                difference += (a - b) * (a - b);
                size += a * a;
            }
        }
        if difference == 0.0 { 0.0 } else { (difference / size).sqrt() }
    }
}

/// ux, uy, pressure and the number of fluid sites, summed over square blocks of sites.
pub(crate) struct BlockSums {
    grid: Grid,
    side: usize,
    pub sums: Array2<[f64; 4]>,
}

impl BlockSums {
    pub fn new(grid: Grid, side: usize) -> BlockSums {
        let shape = (grid.ny.div_ceil(side), grid.nx.div_ceil(side));
        BlockSums { grid, side, sums: Array2::from_elem(shape, [0.0; 4]) }
    }

    pub fn add_rows(&mut self, first_row: usize, band: &Fields) {
        for ((y, x), _) in band.solid.indexed_iter().filter(|(_, solid)| !**solid) {
            let sum = &mut self.sums[[(first_row + y) / self.side, x / self.side]];
            *sum = [sum[0] + band.ux[[y, x]], sum[1] + band.uy[[y, x]], sum[2] + band.pressure[[y, x]], sum[3] + 1.0];
        }
    }

    /// The mean over each block's fluid. A block that is mostly solid is solid.
    pub fn means(&self) -> Fields {
        let mut fields = Fields::zeros(self.sums.nrows(), self.sums.ncols());
        let cells = |block: usize, count: usize| self.side.min(count - block * self.side);
        ndarray::Zip::indexed(&self.sums)
            .and(&mut fields.ux)
            .and(&mut fields.uy)
            .and(&mut fields.pressure)
            .and(&mut fields.solid)
            .par_for_each(|(y, x), sum, ux, uy, pressure, solid| {
                *solid = 2.0 * sum[3] < (cells(x, self.grid.nx) * cells(y, self.grid.ny)) as f64;
                if !*solid {
                    (*ux, *uy, *pressure) = (sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]);
                }
            });
        fields
    }
}
