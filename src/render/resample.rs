//! From cells to pixels: cubic where there are more pixels, and averaged where there are fewer.

use ndarray::{Array2, Axis, Zip};

use crate::grid::Grid;
use crate::picture::Figure;

/// For each pixel along an axis, the cells that make it and their weights.
type Taps = Vec<Vec<(usize, f32)>>;

pub struct Resampler {
    columns: Taps,
    /// From the top down.
    rows: Taps,
}

/// Catmull and Rom's cubic.
fn cubic(distance: f64) -> f64 {
    match distance.abs() {
        d if d < 1.0 => 1.0 + d * d * (1.5 * d - 2.5),
        d if d < 2.0 => 2.0 + d * (d * (2.5 - 0.5 * d) - 4.0),
        _ => 0.0,
    }
}

impl Resampler {
    /// `blocks` is the grid of the values, each of which stands for `side` cells of the figure's view.
    pub fn new(figure: &Figure, blocks: Grid, side: usize) -> Resampler {
        let taps = |axis: usize| -> Taps {
            let pixels = figure.plot.size[axis];
            let ratio = figure.view.size()[axis] / (side * pixels) as f64;
            let weight =
                |distance: f64| if ratio > 1.0 { (1.0 - distance.abs() / ratio).max(0.0) } else { cubic(distance) };
            let of_pixel = |pixel: usize| {
                let (at, reach) =
                    (figure.view.min[axis] / side as f64 + (pixel as f64 + 0.5) * ratio - 0.5, ratio.max(2.0));
                let cell = |index: i64| {
                    blocks.resolve(axis, index).unwrap_or(index.clamp(0, blocks.cells()[axis] as i64 - 1) as usize)
                };
                let near = ((at - reach).ceil() as i64..=(at + reach).floor() as i64)
                    .map(|index| (cell(index), weight(index as f64 - at)));
                let near: Vec<(usize, f64)> = near.filter(|(_, weight)| *weight != 0.0).collect();
                let total: f64 = near.iter().map(|(_, weight)| weight).sum();
                near.into_iter().map(|(cell, weight)| (cell, (weight / total) as f32)).collect()
            };
            (0..pixels).map(of_pixel).collect()
        };
        Resampler { columns: taps(0), rows: taps(1).into_iter().rev().collect() }
    }

    /// Indexed `[row, column]` with the top row first.
    pub fn apply(&self, values: &Array2<f32>) -> Array2<f32> {
        let mut pixels = Array2::zeros((self.rows.len(), self.columns.len()));
        Zip::from(pixels.axis_iter_mut(Axis(0))).and(&self.rows).par_for_each(|mut out, taps| {
            let mut line = ndarray::Array1::<f32>::zeros(values.ncols());
            taps.iter().for_each(|(row, weight)| line.scaled_add(*weight, &values.row(*row)));
            for (pixel, taps) in out.iter_mut().zip(&self.columns) {
                *pixel = taps.iter().map(|(column, weight)| weight * line[*column]).sum();
            }
        });
        pixels
    }
}
