//! Steps a flow without writing files, and compares its fields with an exact solution: Taylor-Green vortices.
//!
//! ```sh
//! cargo run --release --example step_a_flow
//! ```

use std::f64::consts::TAU;

use ninefold::{Case, Fields, Simulation};

/// Along each side of the example's square, which is 2 pi wide.
const CELLS: usize = 64;
const VISCOSITY: f64 = 0.05;

/// The error to allow on this grid, where the peak speed starts at 1.
const TOLERANCE: f64 = 0.001;

/// The vortices keep their shape, and decay as exp(-2 viscosity t).
fn exact_velocity(x: f64, y: f64, time: f64) -> [f64; 2] {
    let amplitude = (-2.0 * VISCOSITY * time).exp();
    [-amplitude * x.cos() * y.sin(), amplitude * x.sin() * y.cos()]
}

/// The largest error of the velocity in any cell.
fn largest_error(fields: &Fields, time: f64) -> f64 {
    let centre_of = |cell: usize| (cell as f64 + 0.5) * TAU / CELLS as f64;
    let mut largest: f64 = 0.0;
    for row in 0..CELLS {
        for column in 0..CELLS {
            let exact = exact_velocity(centre_of(column), centre_of(row), time);
            let error_x = fields.ux[[row, column]] - exact[0];
            let error_y = fields.uy[[row, column]] - exact[1];
            let error = error_x.hypot(error_y);
            // A `Simulation` does not test for divergence, and `max` would pass over a NaN.
            assert!(error.is_finite(), "the flow has blown up");
            largest = largest.max(error);
        }
    }
    largest
}

pub fn main() -> ninefold::Result<()> {
    let mut case = Case::example("taylor_green")?;
    case.set("domain.cells", &format!("[{CELLS}, {CELLS}]"))?;
    case.set("fluid.viscosity", &VISCOSITY.to_string())?;

    let mut flow = Simulation::new(&case)?;
    println!("step   time  largest error");
    for _ in 0..5 {
        flow.advance(400)?;
        let error = largest_error(&flow.fields()?, flow.time());
        println!("{:4}  {:5.2}  {error:.1e}", flow.step(), flow.time());
        assert!(error < TOLERANCE);
    }
    Ok(())
}
