//! Flows on the unit square whose velocity is known everywhere.

use std::f64::consts::TAU;

use ninefold::Case;

use super::velocity_error::velocity_error;
use crate::support::{case, changed, fields_after};

/// The periodic unit square. It has no grid yet.
pub fn unit_square() -> Case {
    case(
        "domain.size = [1, 1]
        fluid.viscosity = 0.1
        reference = { length = 1, velocity = 1 }
        run.time = 1
        boundary.all = 'periodic'",
    )
}

fn channel() -> Case {
    changed(&unit_square(), &[("boundary.top", "wall"), ("boundary.bottom", "wall")])
}

fn parabola(_x: f64, y: f64) -> [f64; 2] {
    [4.0 * y * (1.0 - y), 0.0]
}

/// The errors of the velocity on a grid, and on one with twice the cells along a side.
struct Errors {
    coarse: f64,
    fine: f64,
}

impl Errors {
    /// At the time `end`, in f64, with `coarse_cells` along a side of the first grid.
    fn measure(case: &Case, coarse_cells: u32, end: f64, exact: impl Fn(f64, f64) -> [f64; 2]) -> Errors {
        let error_with = |cells: f64| {
            // The time step shrinks with the square of the cell, so tau is the same on both grids.
            let lattice_velocity = 0.8 / cells;
            let changes = [
                ("domain.cells", &*format!("[{cells}, {cells}]")),
                ("solver.lattice_velocity", &lattice_velocity.to_string()),
                ("solver.precision", "f64"),
            ];
            let steps = (end * cells / lattice_velocity).round() as u64;
            let fields = fields_after(&changed(case, &changes), steps);
            velocity_error(&fields, 1.0 / cells, &exact)
        };
        let cells = f64::from(coarse_cells);
        Errors { coarse: error_with(cells), fine: error_with(2.0 * cells) }
    }

    #[track_caller]
    fn assert_second_order(self) {
        let Errors { coarse, fine } = self;
        let order = (coarse / fine).log2();
        println!("errors {coarse:.2e} and {fine:.2e}: order {order:.2}");
        assert!(order >= 1.8 && fine < 0.01, "{coarse:e} and {fine:e}");
    }
}

#[test]
fn poiseuille_flow_is_exact_with_trt_and_second_order_with_the_others() {
    let forced = changed(&channel(), &[("fluid.acceleration", "[0.8, 0]")]);
    let with_trt = Errors::measure(&forced, 8, 30.0, parabola);
    assert!(with_trt.coarse < 1e-10 && with_trt.fine < 1e-10);
    for collision in ["bgk", "central"] {
        let other = changed(&forced, &[("solver.collision", collision)]);
        Errors::measure(&other, 8, 30.0, parabola).assert_second_order();
    }
}

#[test]
fn poiseuille_flow_between_open_sides() {
    let errors_between = |left: &str, right: &str| {
        let open = changed(&channel(), &[("boundary.left", left), ("boundary.right", right)]);
        Errors::measure(&open, 32, 15.0, parabola)
    };
    let high_pressure = "{ type = 'pressure', pressure = 0.8 }";
    let inlet = "{ type = 'inlet', velocity = ['4*y*(1-y)', 0] }";
    errors_between(high_pressure, "pressure").assert_second_order();
    errors_between(inlet, "pressure").assert_second_order();
    errors_between(inlet, "outlet").assert_second_order();
}

#[test]
fn couette_flow_is_exact_and_so_is_half_a_channel_under_a_slip_side() {
    let couette = changed(&channel(), &[("boundary.top", "{ type = 'wall', velocity = [1, 0] }")]);
    assert!(Errors::measure(&couette, 8, 30.0, |_, y| [y, 0.0]).fine < 1e-10);
    let film = changed(&couette, &[("boundary.top", "slip"), ("fluid.acceleration", "[0.2, 0]")]);
    assert!(Errors::measure(&film, 8, 120.0, |_, y| [y * (2.0 - y), 0.0]).fine < 1e-10);
}

#[test]
fn taylor_green_vortices_decay_at_second_order() {
    let viscosity = 0.06;
    let end = 0.5;
    let decay = (-2.0 * viscosity * TAU * TAU * end).exp();
    let exact =
        |x: f64, y: f64| [-(TAU * x).cos() * (TAU * y).sin() * decay, (TAU * x).sin() * (TAU * y).cos() * decay];
    let errors_with = |collision: &str, equilibrium: &str| {
        let changes = [
            ("initial.velocity", "['-cos(2*pi*x)*sin(2*pi*y)', 'sin(2*pi*x)*cos(2*pi*y)']"),
            ("initial.pressure", "'-(cos(4*pi*x) + cos(4*pi*y))/4'"),
            ("fluid.viscosity", &viscosity.to_string()),
            ("solver.collision", collision),
            ("solver.equilibrium", equilibrium),
        ];
        Errors::measure(&changed(&unit_square(), &changes), 32, end, exact)
    };
    errors_with("trt", "incompressible").assert_second_order();
    errors_with("bgk", "compressible").assert_second_order();
    errors_with("central", "compressible").assert_second_order();
}

#[test]
fn a_force_in_space_and_time_is_second_order() {
    // This force sustains ux = sin(2 pi y - 3 t).
    let changes = [
        ("fluid.acceleration", "['0.4*pi^2*sin(2*pi*y - 3*t) - 3*cos(2*pi*y - 3*t)', 0]"),
        ("initial.velocity", "['sin(2*pi*y)', 0]"),
    ];
    let wave = changed(&unit_square(), &changes);
    Errors::measure(&wave, 16, 1.0, |_, y| [(TAU * y - 3.0).sin(), 0.0]).assert_second_order();
}
