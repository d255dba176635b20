//! Compares a flow with a formula.

use ninefold::Fields;

use crate::support::difference;

/// The relative L2 error of the velocity against `exact(x, y)`, at the centres of the fluid cells of side `dx`.
pub fn velocity_error(fields: &Fields, dx: f64, exact: impl Fn(f64, f64) -> [f64; 2]) -> f64 {
    let mut found = Vec::new();
    let mut expected = Vec::new();
    for ((y, x), is_solid) in fields.solid.indexed_iter() {
        if !is_solid {
            found.extend([fields.ux[[y, x]], fields.uy[[y, x]]]);
            expected.extend(exact((x as f64 + 0.5) * dx, (y as f64 + 0.5) * dx));
        }
    }
    difference(&found, &expected)
}
