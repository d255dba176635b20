//! The number that a picture colours each cell by.

use ndarray::{Array2, Zip};

use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::lattice::C;
use crate::physics::quantities::{UX, UY};
use crate::picture::PictureField;

/// Cubic interpolation reaches this many cells into a solid.
const BLEED: usize = 2;

/// `grid` is that of `fields`, and `spacing` is in the case's units.
pub fn scalar(quantity: PictureField, fields: &FieldSet, grid: Grid, spacing: f64) -> Array2<f32> {
    let plain = |plane: &Array2<f64>| plane.mapv(|value| value as f32);
    match quantity {
        PictureField::Stored(quantity) => plain(&fields[quantity]),
        PictureField::Speed | PictureField::Streamlines => {
            Zip::from(&fields[UX]).and(&fields[UY]).par_map_collect(|ux, uy| (ux * ux + uy * uy).sqrt() as f32)
        }
        PictureField::Vorticity => Zip::indexed(&fields.solid).par_map_collect(|(y, x), solid| {
            let slope = |plane: &Array2<f64>, step: [i32; 2]| slope(plane, &fields.solid, grid, [x, y], step);
            if *solid { 0.0 } else { ((slope(&fields[UY], [1, 0]) - slope(&fields[UX], [0, 1])) / spacing) as f32 }
        }),
    }
}

/// To second order from fluid cells alone, so it needs neither a wall's place nor its speed.
#[inline]
fn slope(plane: &Array2<f64>, solid: &Array2<bool>, grid: Grid, site: [usize; 2], step: [i32; 2]) -> f64 {
    let at = |count: i32| {
        grid.neighbour(site, step.map(|part| part * count))
            .filter(|[x, y]| !solid[[*y, *x]])
            .map(|[x, y]| plane[[y, x]])
    };
    let own = plane[[site[1], site[0]]];
    let one_sided = |near: f64, far: Option<f64>| far.map_or(near - own, |far| 2.0 * near - 1.5 * own - 0.5 * far);
    match (at(-1), at(1)) {
        (Some(behind), Some(ahead)) => (ahead - behind) / 2.0,
        (None, Some(ahead)) => one_sided(ahead, at(2)),
        (Some(behind), None) => -one_sided(behind, at(-2)),
        (None, None) => 0.0,
    }
}

/// Continues the fluid's values a little way into solids, so that their zeros leave no fringe.
pub struct Bleed(Vec<([usize; 2], Vec<[usize; 2]>)>);

impl Bleed {
    pub fn new(solid: &Array2<bool>, grid: Grid) -> Bleed {
        let (mut unknown, mut cells) = (solid.clone(), Vec::new());
        for _ in 0..BLEED {
            let known_around = |y: usize, x: usize| -> Vec<[usize; 2]> {
                C.iter()
                    .filter_map(|c| grid.neighbour([x, y], *c))
                    .map(|[x, y]| [y, x])
                    .filter(|cell| !unknown[*cell])
                    .collect()
            };
            let rim =
                unknown.indexed_iter().filter(|(_, unknown)| **unknown).map(|((y, x), _)| ([y, x], known_around(y, x)));
            let rim: Vec<_> = rim.filter(|(_, around)| !around.is_empty()).collect();
            rim.iter().for_each(|(cell, _)| unknown[*cell] = false);
            cells.extend(rim);
        }
        Bleed(cells)
    }

    pub fn apply(&self, values: &mut Array2<f32>) {
        for (cell, around) in &self.0 {
            values[*cell] = around.iter().map(|other| values[*other]).sum::<f32>() / around.len() as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vorticity_is_right_at_walls_and_across_a_periodic_side() {
        let grid = Grid { nx: 64, ny: 12, periodic: [true, false] };
        let wave = std::f64::consts::TAU / 64.0;
        let mut fields = FieldSet::zeros(&[UX, UY], 12, 64);
        fields.solid = Array2::from_shape_fn((12, 64), |(y, _)| y < 3);
        fields[UX] = Array2::from_shape_fn((12, 64), |(y, _)| if y < 3 { 0.0 } else { (y as f64).powi(2) });
        fields[UY] = Array2::from_shape_fn((12, 64), |(y, x)| if y < 3 { 0.0 } else { (wave * x as f64).sin() });
        for ((y, x), found) in
            scalar(PictureField::Vorticity, &fields, grid, 1.0).indexed_iter().filter(|((y, _), _)| *y >= 3)
        {
            assert!((f64::from(*found) - (wave * (wave * x as f64).cos() - 2.0 * y as f64)).abs() < 2e-4);
        }
    }
}
