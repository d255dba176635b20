//! Surfaces that blow, suck, slide and turn.

use std::f64::consts::{PI, TAU};

use ninefold::{Case, Simulation};

use crate::support::{assert_near, case, changed, difference, fields_after, run};

/// The inner cylinder blows and slides, and the outer one sucks the same flow.
fn porous_annulus(cells: usize) -> Case {
    case(&format!(
        "parameters = {{ inner = 0.2, outer = 0.45, source = 0.2 }}
        domain = {{ origin = [-0.5, -0.503], size = [1, 1], cells = [{cells}, {cells}] }}
        fluid.viscosity = 0.1
        boundary.all = 'wall'
        run.time = 1.5
        output.surface = true
        solver.precision = 'f64'
        [[body]]
        name = 'inner'
        shape = 'circle'
        center = [0, 0]
        radius = 'inner'
        surface_velocity = ['source * x / inner^2 - y / inner', 'source * y / inner^2 + x / inner']
        [[body]]
        name = 'outer'
        shape = 'circle'
        center = [0, 0]
        radius = 'outer'
        invert = true
        surface_velocity = ['source * x / outer^2', 'source * y / outer^2']"
    ))
}

/// There the swirl is a r³ + b / r, with 3 = 1 + source / viscosity, and it is 1 and 0 on the two cylinders.
const SWIRL_A: f64 = 0.2 / (0.2 * 0.2 * 0.2 * 0.2 - 0.45 * 0.45 * 0.45 * 0.45);
const SWIRL_B: f64 = -SWIRL_A * 0.45 * 0.45 * 0.45 * 0.45;

fn error_in_annulus(cells: usize) -> f64 {
    let mut flow = Simulation::new(&porous_annulus(cells)).unwrap();
    while flow.time() < 1.5 {
        flow.advance(200).unwrap();
    }
    let fields = flow.fields().unwrap();
    let mut found = Vec::new();
    let mut exact = Vec::new();
    for ((row, column), _) in fields.solid.indexed_iter().filter(|(_, is_solid)| !**is_solid) {
        let x = (column as f64 + 0.5) / cells as f64 - 0.5;
        let y = (row as f64 + 0.5) / cells as f64 - 0.503;
        let r = x.hypot(y);
        let outward = 0.2 / r;
        let swirl = SWIRL_A * r.powi(3) + SWIRL_B / r;
        found.extend([fields.ux[[row, column]], fields.uy[[row, column]]]);
        exact.extend([(outward * x - swirl * y) / r, (outward * y + swirl * x) / r]);
    }
    difference(&found, &exact)
}

#[test]
fn a_flow_through_porous_cylinders_converges_to_the_exact_one() {
    let [coarse, fine] = [40, 80].map(error_in_annulus);
    // Curved walls keep mass site by site, which leaves an error of first order in the sites beside them.
    assert!(fine < 5e-3 && (coarse / fine).log2() > 1.4, "{coarse} and {fine}");
}

#[test]
fn the_torque_has_the_swirl_that_is_blown_out_and_the_shear_has_none() {
    let found = run(&porous_annulus(80));
    found.assert_no_warnings();
    // The viscosity times r d(swirl / r) / dr, on the inner cylinder.
    let shear = 0.1 * (2.0 * SWIRL_A * 0.2 * 0.2 - 2.0 * SWIRL_B / (0.2 * 0.2));
    let blown_out = TAU * 0.2 * 0.2;
    let torque = shear * TAU * 0.2 * 0.2 - blown_out;
    assert_near(found.summary.bodies["inner"].torque, torque, 0.005);
    assert_near(found.summary.bodies["outer"].torque, -torque, 0.005);
    for along_surface in &found.table("surfaces/inner.csv")["shear"] {
        assert_near(*along_surface, shear, 0.08);
    }
}

#[test]
fn a_belt_over_a_sucking_floor_has_an_exponential_profile() {
    let belts = case(
        "domain = { size = [0.2, 1.2], spacing = 0.025 }
        fluid.viscosity = 0.1
        boundary = { left = 'periodic', right = 'periodic', all = 'wall' }
        body = [
            { shape = 'rectangle', min = [-1, -1], max = [1, 0.093], surface_velocity = [0, -0.4] },
            { shape = 'rectangle', min = [-1, 1.093], max = [1, 2], surface_velocity = [1, -0.4] },
        ]
        run.time = 12",
    );
    let steps = run(&belts).summary.steps;
    let fields = fields_after(&belts, steps);
    for row in (0..48).filter(|row| !fields.solid[[*row, 0]]) {
        let height = (row as f64 + 0.5) * 0.025 - 0.093;
        let exact = (1.0 - (-4.0 * height).exp()) / (1.0 - (-4.0_f64).exp());
        assert!((fields.ux[[row, 3]] - exact).abs() < 3e-3, "{row}: {} for {exact}", fields.ux[[row, 3]]);
        assert_near(fields.uy[[row, 3]], -0.4, 1e-3);
    }
}

/// The flow of a jet `cells` wide on a circle 20 across, over that which is prescribed.
fn delivered_share(cells: f64, degrees: i32) -> f64 {
    let angle = cells / 10.0;
    let off_axis = format!("(mod(atan2(y, x) - {degrees} * pi / 180 + pi, 2 * pi) - pi)");
    let profile = format!("if(abs({off_axis}) < {angle} / 2, cos(pi * {off_axis} / {angle}), 0)");
    let found = run(&case(&format!(
        "domain = {{ origin = [-2.013, -2.02], size = [4, 4], spacing = 0.1 }}
        fluid.viscosity = 0.2
        boundary = {{ right = 'pressure', all = 'wall' }}
        run.time = 40
        [body]
        shape = 'circle'
        center = [0, 0]
        radius = 1
        surface_velocity = ['x * {profile}', 'y * {profile}']"
    )));
    found.assert_no_warnings();
    -found.summary.sides["right"].flow_rate / (angle * 2.0 / PI)
}

#[test]
fn a_narrow_jet_delivers_its_flow_at_any_angle() {
    for cells in [1.8, 4.0] {
        let shares: Vec<f64> = (0..90).step_by(7).map(|degrees| delivered_share(cells, degrees)).collect();
        let error = difference(&shares, &vec![1.0; shares.len()]);
        println!("{cells} cells: {error:.4} rms, of {shares:.3?}");
        assert!(error < 0.01);
    }
}

#[test]
fn a_drum_that_speeds_up_bears_the_inertia_of_its_fluid() {
    let drum = case(
        "domain = { origin = [-0.5, -0.5], size = [1, 1], cells = [48, 48] }
        fluid.viscosity = 0.2
        reference.velocity = 0.5
        boundary.all = 'wall'
        body = { shape = 'circle', center = [0, 0], radius = 0.4, invert = true, angular_velocity = '1.5 * t' }
        run.time = 0.8",
    );
    assert_near(run(&drum).summary.bodies["body"].torque, -1.5 * PI * 0.4_f64.powi(4) / 2.0, 0.01);
}

#[test]
fn blowing_into_a_closed_box_gets_a_warning() {
    let source = changed(&porous_annulus(40), &[("body.1.surface_velocity", "[0, 0]"), ("run.time", "0.01")]);
    assert!(run(&source).has_warning("sealed"));
}
