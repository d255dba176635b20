//! The forces on bodies, and what thin ones hold back.

use std::f64::consts::{PI, TAU};

use ninefold::{BodySummary, Case};

use super::profiles::unit_square;
use crate::support::{assert_near, case, changed, difference, fields_after, run};

/// The results of the body that has the default name.
fn body_of(case: &Case) -> BodySummary {
    run(case).summary.bodies["body"].clone()
}

#[test]
fn the_torque_and_the_shear_between_turning_cylinders() {
    let bodies = "[
        { name = 'inner', shape = 'circle', center = [0.5, 0.5], radius = 0.2, angular_velocity = 5 },
        { name = 'outer', shape = 'circle', center = [0.5, 0.5], radius = 0.45, invert = true },
    ]";
    let changes = [
        ("body", bodies),
        ("domain.cells", "[64, 64]"),
        ("fluid.density", "3"),
        ("run.time", "2"),
        ("output.surface", "true"),
    ];
    let found = run(&changed(&unit_square(), &changes));

    let dynamic_viscosity = 3.0 * 0.1;
    let angular_velocity = 5.0;
    let inner_squared = 0.2 * 0.2;
    let outer_squared = 0.45 * 0.45;
    let torque = 4.0 * PI * dynamic_viscosity * angular_velocity * inner_squared * outer_squared
        / (outer_squared - inner_squared);
    assert_near(found.summary.bodies["inner"].torque, -torque, 0.005);
    assert_near(found.summary.bodies["outer"].torque, torque, 0.005);
    for shear in &found.table("surfaces/inner.csv")["shear"] {
        assert_near(*shear, -torque / (TAU * inner_squared), 0.08);
    }
    let mass = found.series("mass");
    assert_near(mass[mass.len() - 1], mass[0], 1e-6);
}

#[test]
fn a_body_across_a_periodic_corner_bears_the_whole_force() {
    let run_with_circle_at = |center: &str| {
        let circle = format!("[{{ shape = 'circle', radius = 0.25, center = {center} }}]");
        let changes =
            [("domain.cells", "[32, 32]"), ("fluid.acceleration", "[1, 0.5]"), ("run.time", "8"), ("body", &circle)];
        run(&changed(&unit_square(), &changes))
    };
    let in_the_middle = run_with_circle_at("[0.5, 0.5]");
    let at_the_corner = run_with_circle_at("[0, 1]");
    let fluid_mass = in_the_middle.series("mass")[0];
    let middle = &in_the_middle.summary.bodies["body"];
    let corner = &at_the_corner.summary.bodies["body"];
    assert_near(middle.fx, fluid_mass, 1e-3);
    assert!(difference(&[middle.fx, middle.fy, middle.torque], &[corner.fx, corner.fy, corner.torque]) < 1e-5);
}

#[test]
fn a_symmetric_body_has_no_lift_and_half_of_it_has_half_the_drag() {
    let stream = case(
        "domain = { size = [6, 3], origin = [-2, -1.5], spacing = 0.1 }
        fluid.viscosity = 0.1
        run.time = 6
        solver.precision = 'f64'
        reference.length = 1
        boundary = { left = { type = 'inlet', velocity = [1, 0] }, right = 'outlet', all = 'slip' }",
    );
    let shapes = [
        "shape = 'circle', center = [0, 0], radius = 0.5",
        "shape = 'rectangle', min = [-0.35, -0.45], max = [0.45, 0.45]",
        "shape = 'rectangle', min = [-0.4, -0.4], max = [0.4, 0.4], angle = 45",
        "shape = 'airfoil', naca = '0018', chord = 2, leading_edge = [-0.5, 0]",
    ];
    for shape in shapes {
        let whole_domain = changed(&stream, &[("body", &format!("[{{ {shape} }}]"))]);
        let upper_half = changed(&whole_domain, &[("domain.size", "[6, 1.5]"), ("domain.origin", "[-2, 0]")]);
        let whole = body_of(&whole_domain);
        let half = body_of(&upper_half);
        assert!(whole.cl.abs() < 1e-10 * whole.cd, "{shape}: {whole:?}");
        assert_near(2.0 * half.cd, whole.cd, 2e-3);
    }
}

#[test]
fn a_plate_thinner_than_a_cell_holds_the_fluid_back() {
    let divided_cavity = case(
        "domain.cells = [40, 32]
        fluid.tau = 0.7
        run.steps = 1
        boundary = { all = 'wall', top = { type = 'wall', velocity = [0.1, 0] } }
        body = [{ shape = 'polygon', points = [[-1, 9.1], [41, 22.3], [41, 22.31], [-1, 9.11]] }]",
    );
    let fields = fields_after(&divided_cavity, 2000);
    assert!(fields.ux[[28, 20]].abs() > 1e-3);
    for ((y, x), pressure) in fields.pressure.indexed_iter() {
        let is_under_the_plate = y as f64 <= 8.5 + x as f64 * 0.314;
        if is_under_the_plate {
            assert_eq!(*pressure, 0.0, "at {x}, {y}");
        }
    }
}

#[test]
fn a_probe_beside_a_thin_plate_reads_its_own_side() {
    let two_chambers = case(
        "domain.cells = [16, 6]
        fluid.tau = 0.8
        run.steps = 50
        boundary = { left = 'wall', right = 'wall', all = 'periodic' }
        initial.pressure = 'if(x < 7.3, 2e-3, -1e-3)'
        body = [{ shape = 'rectangle', min = [7.29, -1], max = [7.31, 7] }]
        probe = [
            { name = 'near', at = [7.25, 2.2] },
            { name = 'on', at = [7.29, 3] },
            { name = 'beyond', at = [7.31, 3] },
        ]",
    );
    let probes = run(&two_chambers).summary.probes;
    assert_near(probes["near"].pressure, 2e-3, 1e-3);
    assert_near(probes["on"].pressure, 2e-3, 1e-3);
    assert_near(probes["beyond"].pressure, -1e-3, 1e-3);
}

/// The largest lift on a circle with `cells` across it, over several places among the cells: any one may be lucky.
fn largest_false_lift(cells: f64) -> f64 {
    let spacing = 1.0 / cells;
    let mut largest: f64 = 0.0;
    for offset in [0.12, 0.22, 0.32, 0.42] {
        let x = offset / cells;
        let upward_stream = case(&format!(
            "domain = {{ size = [3, 6], origin = [-1.5, -2], spacing = {spacing} }}
            fluid.reynolds = 30
            run.time = 14
            initial.velocity = [0, 1]
            boundary = {{ bottom = {{ type = 'inlet', velocity = [0, 1] }}, top = 'outlet', all = 'periodic' }}
            body = [{{ shape = 'circle', center = [{x}, 0], radius = 0.5 }}]"
        ));
        // In a stream along y, cd is the lift.
        largest = largest.max(body_of(&upward_stream).cd.abs());
    }
    largest
}

#[test]
fn a_circle_off_the_grid_has_next_to_no_lift() {
    let coarse = largest_false_lift(8.0);
    let fine = largest_false_lift(16.0);
    println!("lift {coarse:.4} and {fine:.4}");
    assert!(fine < 0.025 && fine < coarse / 2.0, "{coarse} and {fine}");
}

/// The results of one flow at Re 10, given with these scales and then made dimensionless again.
fn dimensionless_results(length: f64, speed: f64, density: f64) -> Vec<f64> {
    let size = [2.0 * length, length];
    let center = [1.7 * length, 0.4 * length];
    let radius = 0.2 * length;
    let probe_place = [1.2 * length, 0.5 * length];
    let channel = case(&format!(
        "domain = {{ size = {size:?}, origin = [{length}, 0], cells = [48, 24] }}
        fluid = {{ reynolds = 10, density = {density} }}
        run.steps = 400
        solver.lattice_velocity = 0.04
        boundary.left = {{ type = 'inlet', velocity = ['{speed}*x/{length}', 0] }}
        boundary.right = 'pressure'
        boundary.all = 'wall'
        body = [{{ shape = 'circle', center = {center:?}, radius = {radius} }}]
        probe = [{{ name = 'p', at = {probe_place:?} }}]"
    ));
    let summary = run(&channel).summary;
    let body = &summary.bodies["body"];
    let probe = summary.probes["p"];
    let pressure = density * speed * speed;
    vec![
        summary.time * speed / length,
        body.cd,
        body.fy / (pressure * length),
        body.torque / (pressure * length * length),
        probe.ux / speed,
        probe.pressure / pressure,
    ]
}

#[test]
fn results_come_back_in_the_units_of_the_case() {
    let of_water = dimensionless_results(0.003, 70.0, 998.0);
    let of_unit_scales = dimensionless_results(1.0, 1.0, 1.0);
    assert!(difference(&of_water, &of_unit_scales) < 1e-6);
}
