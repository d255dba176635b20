//! The fields that pictures work out from the velocity. Single precision is enough to choose a colour.

use ndarray::{Array2, Zip, s};

use crate::fields::FieldSet;
use crate::grid::Grid;

pub fn narrowed(plane: &Array2<f64>) -> Array2<f32> {
    plane.mapv(|value| value as f32)
}

pub fn speed(fields: &FieldSet) -> Array2<f32> {
    let [ux, uy] = fields.velocity();
    Zip::from(ux).and(uy).par_map_collect(|ux, uy| (ux * ux + uy * uy).sqrt() as f32)
}

/// d(uy)/dx - d(ux)/dy. `grid` is that of `fields`, and `spacing` is in the case's units.
pub fn vorticity(fields: &FieldSet, grid: Grid, spacing: f64) -> Array2<f32> {
    let [ux, uy] = fields.velocity();
    let solid = &fields.solid;
    let at_any_site = |site: [usize; 2]| {
        if solid[[site[1], site[0]]] {
            return 0.0;
        }
        let duy_dx = slope(uy, solid, grid, site, [1, 0]);
        let dux_dy = slope(ux, solid, grid, site, [0, 1]);
        ((duy_dx - dux_dy) / spacing) as f32
    };
    let mut values = Array2::zeros(solid.dim());
    Zip::indexed(values.rows_mut()).par_for_each(|y, mut row| {
        let is_inner_row = y > 0 && y + 1 < grid.ny && grid.nx > 2;
        if !is_inner_row {
            for (x, value) in row.iter_mut().enumerate() {
                *value = at_any_site([x, y]);
            }
            return;
        }
        // Nearly all sites have fluid on every side, so all are first taken to, which needs no branch.
        let inner = 1..grid.nx - 1;
        Zip::from(row.slice_mut(s![inner.clone()]))
            .and(uy.slice(s![y, ..-2]))
            .and(uy.slice(s![y, 2..]))
            .and(ux.slice(s![y - 1, inner.clone()]))
            .and(ux.slice(s![y + 1, inner.clone()]))
            .for_each(|value, left, right, below, above| {
                *value = (((right - left) / 2.0 - (above - below) / 2.0) / spacing) as f32;
            });
        let [below, own, above] = [y - 1, y, y + 1].map(|y| solid.row(y));
        let is_near_solid = |x: &usize| below[*x] | above[*x] | own[x - 1] | own[*x] | own[x + 1];
        for x in inner.filter(is_near_solid).chain([0, grid.nx - 1]) {
            row[x] = at_any_site([x, y]);
        }
    });
    values
}

/// ψ, with ux = dψ/dy and uy = -dψ/dx, which is zero at the lower left corner. It is integrated along the bottom row
/// and then up each column, by the trapezoidal rule. Solids have no velocity, so it carries on through them.
pub fn stream_function(fields: &FieldSet, spacing: f64) -> Array2<f32> {
    let [ux, uy] = fields.velocity();
    let mut values = Array2::zeros(ux.dim());
    // At the lower face of each cell of the row that is next.
    let mut at_faces = Vec::new();
    let mut at_left = 0.0;
    // The first row lies half a cell above the domain's edge.
    let second_row = uy.row(1.min(uy.nrows() - 1));
    for (first, second) in uy.row(0).iter().zip(second_row) {
        let upwards = 1.5 * first - 0.5 * second;
        at_faces.push(at_left - 0.5 * spacing * upwards);
        at_left -= spacing * upwards;
    }
    for (mut row, velocities) in values.rows_mut().into_iter().zip(ux.rows()) {
        for ((value, at_face), along) in row.iter_mut().zip(&mut at_faces).zip(velocities) {
            *value = (*at_face + 0.5 * spacing * along) as f32;
            *at_face += spacing * along;
        }
    }
    values
}

/// The change of `plane` over one `step` from `site`. It is to second order from fluid cells alone, so it
/// needs neither a wall's place nor its speed.
#[inline]
fn slope(plane: &Array2<f64>, solid: &Array2<bool>, grid: Grid, site: [usize; 2], step: [i32; 2]) -> f64 {
    let in_fluid = |steps: i32| {
        let [x, y] = grid.neighbour(site, [step[0] * steps, step[1] * steps])?;
        if solid[[y, x]] { None } else { Some(plane[[y, x]]) }
    };
    let own = plane[[site[1], site[0]]];
    match (in_fluid(-1), in_fluid(1)) {
        (Some(behind), Some(ahead)) => (ahead - behind) / 2.0,
        (None, Some(ahead)) => one_sided_slope(own, ahead, in_fluid(2)),
        (Some(behind), None) => -one_sided_slope(own, behind, in_fluid(-2)),
        (None, None) => 0.0,
    }
}

/// Towards the value one cell away, and to second order if there is one two cells away.
fn one_sided_slope(own: f64, near: f64, far: Option<f64>) -> f64 {
    match far {
        Some(far) => 2.0 * near - 1.5 * own - 0.5 * far,
        None => near - own,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::quantities::{UX, UY};

    #[test]
    fn the_stream_function_of_a_cell_of_vortices_in_an_oblique_stream_is_right() {
        let spacing = 0.05;
        let at = |cell: usize| (cell as f64 + 0.5) * spacing;
        let mut fields = FieldSet::zeros(&[UX, UY], 40, 60);
        fields[UX] = Array2::from_shape_fn((40, 60), |(y, x)| at(x).sin() * at(y).cos() + 0.5);
        fields[UY] = Array2::from_shape_fn((40, 60), |(y, x)| -at(x).cos() * at(y).sin() + 0.25);
        for ((y, x), found) in stream_function(&fields, spacing).indexed_iter() {
            let exact = at(x).sin() * at(y).sin() + 0.5 * at(y) - 0.25 * at(x);
            assert!((f64::from(*found) - exact).abs() < 1e-3);
        }
    }

    #[test]
    fn vorticity_is_right_at_walls_and_across_a_periodic_side() {
        let grid = Grid { nx: 64, ny: 12, periodic: [true, false] };
        let wave = std::f64::consts::TAU / 64.0;
        let mut fields = FieldSet::zeros(&[UX, UY], 12, 64);
        fields.solid = Array2::from_shape_fn((12, 64), |(y, _)| y < 3);
        fields[UX] = Array2::from_shape_fn((12, 64), |(y, _)| if y < 3 { 0.0 } else { (y as f64).powi(2) });
        fields[UY] = Array2::from_shape_fn((12, 64), |(y, x)| if y < 3 { 0.0 } else { (wave * x as f64).sin() });
        let found = vorticity(&fields, grid, 1.0);
        for y in 3..12 {
            for x in 0..64 {
                let exact = wave * (wave * x as f64).cos() - 2.0 * y as f64;
                assert!((f64::from(found[[y, x]]) - exact).abs() < 2e-4);
            }
        }
    }
}
