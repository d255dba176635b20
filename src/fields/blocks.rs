//! Fields averaged over square blocks of sites, for pictures that have fewer pixels than the grid has cells.

use std::ops::Range;

use ndarray::{Array1, Array2, Array3, ArrayView1, ArrayViewMut1, Axis, Zip, s};

use super::set::{Field, FieldSet};
use crate::grid::Grid;
use crate::physics::Moments;
use crate::physics::quantities::{FieldQuantity, SCALAR};
use crate::units::Units;

/// The moments of one block, as a device has summed them over its fluid.
#[derive(Clone, Copy, Default)]
pub struct SummedMoments {
    pub sum: Moments,
    pub fluid_sites: f64,
    /// The scalar is summed over these, which include solids that conduct.
    pub scalar_sites: f64,
}

pub struct BlockSums {
    quantities: Vec<FieldQuantity>,
    grid: Grid,
    /// The sites along a block's edge.
    side: usize,
    /// Indexed `[row of blocks, entry, column of blocks]`. A block's entries are the sum of each quantity
    /// over its sites, the number of fluid sites, and the number with a scalar if there is one. So the sums of parts of
    /// a grid can be added.
    pub sums: Array3<f64>,
}

impl BlockSums {
    pub fn new(quantities: &[FieldQuantity], grid: Grid, side: usize) -> BlockSums {
        let counts = 1 + usize::from(quantities.contains(&SCALAR));
        let shape = (grid.ny.div_ceil(side), quantities.len() + counts, grid.nx.div_ceil(side));
        BlockSums { quantities: quantities.to_vec(), grid, side, sums: Array3::zeros(shape) }
    }

    /// Adds a `band` of whole rows, which has this sum's quantities.
    pub fn add_rows(&mut self, first_row: usize, band: &FieldSet) {
        let side = self.side;
        let count_entry = self.quantities.len();
        let rows = first_row..first_row + band.solid.nrows();
        let block_rows = rows.start / side..rows.end.div_ceil(side);
        let ones = Array1::ones(band.solid.ncols());
        let without_scalar = self.quantities.contains(&SCALAR).then(|| band.without_value(SCALAR));
        let mut sums = self.sums.slice_mut(s![block_rows.clone(), .., ..]);
        Zip::indexed(sums.outer_iter_mut()).par_for_each(|index, mut entries| {
            let bottom = (block_rows.start + index) * side;
            for y in bottom.max(rows.start) - first_row..(bottom + side).min(rows.end) - first_row {
                let solid = band.solid.row(y);
                for (sums, field) in entries.rows_mut().into_iter().zip(&band.fields) {
                    let left_out = without_scalar.as_ref().filter(|_| field.quantity == SCALAR);
                    add_over_fluid(sums, left_out.map_or(solid, |mask| mask.row(y)), side, field.values.row(y));
                }
                if let Some(mask) = &without_scalar {
                    add_over_fluid(entries.row_mut(count_entry + 1), mask.row(y), side, ones.view());
                }
                add_over_fluid(entries.row_mut(count_entry), solid, side, ones.view());
            }
        });
    }

    /// Adds what `row` gives for each of `block_rows`, counted from the first of them.
    pub fn add_moments(
        &mut self,
        block_rows: Range<usize>,
        units: Units,
        row: impl Fn(usize) -> Vec<SummedMoments> + Sync,
    ) {
        let quantities = &self.quantities;
        let mut sums = self.sums.slice_mut(s![block_rows, .., ..]);
        Zip::indexed(sums.outer_iter_mut()).par_for_each(|y, mut entries| {
            let blocks = row(y);
            let means: Vec<Moments> = blocks.iter().map(|block| block.mean()).collect();
            for (mut sums, quantity) in entries.rows_mut().into_iter().zip(quantities) {
                for ((sum, block), mean) in sums.iter_mut().zip(&blocks).zip(&means) {
                    let sites = if *quantity == SCALAR { block.scalar_sites } else { block.fluid_sites };
                    *sum += quantity.value(*mean, units) * sites;
                }
            }
            if quantities.contains(&SCALAR) {
                for (count, block) in entries.row_mut(quantities.len() + 1).iter_mut().zip(&blocks) {
                    *count += block.scalar_sites;
                }
            }
            for (count, block) in entries.row_mut(quantities.len()).iter_mut().zip(&blocks) {
                *count += block.fluid_sites;
            }
        });
    }

    /// The mean over each block's fluid. A block that is mostly solid is solid.
    pub fn means(&self) -> FieldSet {
        let fluid_sites = self.sums.index_axis(Axis(1), self.quantities.len());
        let mut solid = Array2::from_elem(fluid_sites.dim(), false);
        Zip::indexed(solid.rows_mut()).and(fluid_sites.rows()).par_for_each(|y, solid, fluid_sites| {
            Zip::indexed(solid).and(fluid_sites).for_each(|x, is_solid, fluid| {
                *is_solid = 2.0 * fluid < self.sites_in([x, y]) as f64;
            });
        });
        let mut fields = Vec::new();
        for (quantity, sums) in self.quantities.iter().zip(self.sums.axis_iter(Axis(1))) {
            if *quantity == SCALAR {
                let sites = self.sums.index_axis(Axis(1), self.quantities.len() + 1);
                let values = Zip::indexed(sums).and(sites).par_map_collect(|(y, x), sum, sites| {
                    if 2.0 * sites < self.sites_in([x, y]) as f64 { 0.0 } else { sum / sites }
                });
                fields.push(Field { quantity: SCALAR, values });
                continue;
            }
            let mut values = Array2::zeros(solid.dim());
            // Row by row, since only a row of the sums lies in one piece.
            let rows = Zip::from(values.rows_mut()).and(sums.rows()).and(fluid_sites.rows()).and(solid.rows());
            rows.par_for_each(|values, sums, fluid_sites, solid| {
                Zip::from(values).and(sums).and(fluid_sites).and(solid).for_each(|value, sum, fluid, is_solid| {
                    *value = if *is_solid { 0.0 } else { sum / fluid };
                });
            });
            fields.push(Field { quantity: *quantity, values });
        }
        FieldSet { fields, solid }
    }

    /// Blocks at the top and at the right may be cut short.
    fn sites_in(&self, [x, y]: [usize; 2]) -> usize {
        let width = self.side.min(self.grid.nx - x * self.side);
        let height = self.side.min(self.grid.ny - y * self.side);
        width * height
    }
}

impl SummedMoments {
    fn mean(self) -> Moments {
        let mut mean = Moments::default();
        mean.add_weighted(1.0 / self.fluid_sites.max(1.0), self.sum);
        Moments { scalar: self.sum.scalar / self.scalar_sites.max(1.0), ..mean }
    }
}

/// Adds the value of each fluid site of one row to the sum of its block.
fn add_over_fluid(mut sums: ArrayViewMut1<f64>, solid: ArrayView1<bool>, side: usize, values: ArrayView1<f64>) {
    // Most pictures have a block for each site, and a loop of its own for those can use vectors.
    if side == 1 {
        Zip::from(sums).and(solid).and(values).for_each(|sum, is_solid, value| {
            *sum += if *is_solid { 0.0 } else { *value };
        });
        return;
    }
    for (block, sum) in sums.iter_mut().enumerate() {
        let first = block * side;
        for x in first..solid.len().min(first + side) {
            if !solid[x] {
                *sum += values[x];
            }
        }
    }
}
