//! From cells to pixels: cubic where there are more pixels, and averaged where there are fewer.

use ndarray::{Array1, Array2, Axis, Zip};

use crate::grid::Grid;
use crate::picture::Figure;

/// In cells. The cubic is zero from here on.
const CUBIC_REACH: f64 = 2.0;

/// What one cell along an axis adds to a pixel.
struct CellWeight {
    cell: usize,
    weight: f32,
}

pub struct Resampler {
    /// The weights of each column of pixels.
    columns: Vec<Vec<CellWeight>>,
    /// Those of each row, from the top down.
    rows: Vec<Vec<CellWeight>>,
}

impl Resampler {
    /// `blocks` is the grid of the values, each of which stands for `side` cells of the figure's view.
    pub fn new(figure: &Figure, blocks: Grid, side: usize) -> Resampler {
        let columns = weights_along(0, figure, blocks, side);
        let mut rows = weights_along(1, figure, blocks, side);
        rows.reverse();
        Resampler { columns, rows }
    }

    /// Indexed `[row, column]` with the top row first.
    pub fn apply(&self, values: &Array2<f32>) -> Array2<f32> {
        let mut pixels = Array2::zeros((self.rows.len(), self.columns.len()));
        Zip::from(pixels.axis_iter_mut(Axis(0))).and(&self.rows).par_for_each(|mut pixel_row, row_weights| {
            let mut blended_row = Array1::<f32>::zeros(values.ncols());
            for part in row_weights {
                blended_row.scaled_add(part.weight, &values.row(part.cell));
            }
            for (pixel, column_weights) in pixel_row.iter_mut().zip(&self.columns) {
                *pixel = column_weights.iter().map(|part| part.weight * blended_row[part.cell]).sum();
            }
        });
        pixels
    }
}

/// The weights of each pixel along `axis`, from the low end of the view.
fn weights_along(axis: usize, figure: &Figure, blocks: Grid, side: usize) -> Vec<Vec<CellWeight>> {
    let pixels = figure.plot.size[axis];
    let pixel_size = figure.view.size()[axis] / (side * pixels) as f64;
    let view_start = figure.view.min[axis] / side as f64;
    let mut weights = Vec::with_capacity(pixels);
    for pixel in 0..pixels {
        let centre = view_start + (pixel as f64 + 0.5) * pixel_size - 0.5;
        weights.push(weights_of_pixel(axis, blocks, centre, pixel_size));
    }
    weights
}

/// They add up to 1. `centre` is in blocks from the centre of the first, and `pixel_size` is in blocks too.
fn weights_of_pixel(axis: usize, blocks: Grid, centre: f64, pixel_size: f64) -> Vec<CellWeight> {
    let reach = pixel_size.max(CUBIC_REACH);
    let indices = (centre - reach).ceil() as i64..=(centre + reach).floor() as i64;
    let weight_of = |index: i64| filter(index as f64 - centre, pixel_size);
    let total: f64 = indices.clone().map(weight_of).sum();

    let last = blocks.cells()[axis] as i64 - 1;
    let mut weights = Vec::new();
    for index in indices {
        let weight = weight_of(index);
        if weight != 0.0 {
            // Beyond a side that is not periodic, the nearest value goes on.
            let cell = blocks.resolve(axis, index).unwrap_or(index.clamp(0, last) as usize);
            weights.push(CellWeight { cell, weight: (weight / total) as f32 });
        }
    }
    weights
}

/// A triangle that reaches the next pixel if pixels are larger than blocks, and otherwise the cubic.
fn filter(distance: f64, pixel_size: f64) -> f64 {
    if pixel_size > 1.0 { (1.0 - distance.abs() / pixel_size).max(0.0) } else { cubic(distance) }
}

/// Catmull and Rom's cubic.
fn cubic(distance: f64) -> f64 {
    let d = distance.abs();
    if d < 1.0 {
        1.0 + d * d * (1.5 * d - 2.5)
    } else if d < CUBIC_REACH {
        2.0 + d * (d * (2.5 - 0.5 * d) - 4.0)
    } else {
        0.0
    }
}
