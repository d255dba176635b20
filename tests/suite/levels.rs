//! Only differences of pressure move a fluid, but what is reported has the level and the fluid's weight in it.

use std::f64::consts::PI;

use crate::support::{Run, assert_near, case, changed, difference, run};

const FLUME: &str = "
    domain = { size = [0.3, 0.12], spacing = 0.005 }
    fluid = { viscosity = 4e-4, density = 900 }
    run.time = 1.5
    boundary = { right = { type = 'inlet', velocity = [-0.2, 0] }, left = 'outlet', all = 'wall' }
    body = [
        { name = 'ball', shape = 'circle', center = [0.2, 0.071], radius = 0.02 },
        { name = 'ramp', shape = 'polygon', points = [[0.0812, 0], [0.1312, 0], [0.09, 0.023]] },
    ]
    probe = [{ name = 'p', at = [0.04, 0.1] }]
    line = [{ name = 'up', from = [0.26, 0], to = [0.26, 0.12], points = 2 }]";

/// The weight of a unit volume of the flume's fluid.
const SPECIFIC_WEIGHT: f64 = 900.0 * 9.81;

/// The hydrostatic pressure in the flume, whose outlet holds 2e5 at half of its height.
fn pressure_at_rest(y: f64) -> f64 {
    2e5 - SPECIFIC_WEIGHT * (y - 0.06)
}

#[test]
fn a_level_and_gravity_change_no_velocity() {
    let plain = run(&case(FLUME));
    for backend in ["cpu", "gpu"] {
        let changes =
            [("boundary.left.pressure", "2e5"), ("fluid.acceleration", "[0, -9.81]"), ("solver.backend", backend)];
        let loaded = run(&changed(&case(FLUME), &changes));
        assert!(difference(&loaded.velocity(), &plain.velocity()) < 2e-5);
        assert_pressures_gain_the_hydrostatic(&plain, &loaded);
        assert_forces_gain_the_hydrostatic(&plain, &loaded);
    }
}

fn assert_pressures_gain_the_hydrostatic(plain: &Run, loaded: &Run) {
    let at_the_probe = |run: &Run| run.summary.probes["p"].pressure;
    let at_the_floor = |run: &Run| run.table("lines/up.csv")["pressure"][0];
    assert_near(at_the_probe(loaded) - at_the_probe(plain), pressure_at_rest(0.1), 1e-7);
    assert_near(at_the_floor(loaded) - at_the_floor(plain), pressure_at_rest(0.0), 1e-7);
    assert_near(loaded.summary.sides["left"].pressure.unwrap(), 2e5, 1e-5);
}

fn assert_forces_gain_the_hydrostatic(plain: &Run, loaded: &Run) {
    let before = &plain.summary.bodies;
    let after = &loaded.summary.bodies;
    let ball_area = PI * 0.02 * 0.02;
    assert_near(after["ball"].fy - before["ball"].fy, SPECIFIC_WEIGHT * ball_area, 0.002);

    // The floor bears the ramp's base, so the fluid presses it down.
    let ramp_base = 0.05;
    let ramp_area = ramp_base * 0.023 / 2.0;
    let ramp_gain = SPECIFIC_WEIGHT * ramp_area - pressure_at_rest(0.0) * ramp_base;
    assert_near(after["ramp"].fy - before["ramp"].fy, ramp_gain, 0.015);

    for body in ["ball", "ramp"] {
        let drag_gain = after[body].fx - before[body].fx;
        assert!(drag_gain.abs() < 1e-3 * before[body].fx.abs(), "{body}: {drag_gain}");
    }
}

#[test]
fn a_closed_box_that_is_shaken_or_pressed_has_the_same_flow() {
    let cavity = case(
        "domain = { size = [0.2, 0.2], cells = [24, 24] }
        fluid = { reynolds = 100, density = 1000 }
        run.time = 4
        boundary = { left = { type = 'wall', velocity = [0, 0.05] }, all = 'wall' }
        probe = [{ name = 'p', at = [0.15, 0.05] }]",
    );
    let plain = run(&cavity);
    let loaded =
        run(&changed(&cavity, &[("fluid.acceleration", "['3*cos(2*t)', -9.81]"), ("initial.pressure", "1e5")]));
    // Beside so high a level the fields are stored in f64, and the others in f32.
    assert!(difference(&plain.velocity(), &loaded.velocity()) < 1e-7);

    // The probe lies 0.05 to the right of the middle and 0.05 below it, and is read at t = 4.
    let hydrostatic = 1e5 + 1000.0 * 0.05 * (3.0 * 8f64.cos() + 9.81);
    let gain = loaded.summary.probes["p"].pressure - plain.summary.probes["p"].pressure;
    assert_near(gain, hydrostatic, 1e-9);
}

#[test]
fn a_pipe_under_gravity_flows_unless_its_ends_bear_the_weight() {
    let pipe = case(
        "domain = { size = [1, 3], spacing = 0.0625 }
        fluid = { viscosity = 0.5, density = 2, acceleration = [0, -6] }
        run.time = 3
        boundary = { top = 'pressure', bottom = 'outlet', all = 'wall' }",
    );
    let weight_of_the_column = 36.0;
    for bottom_pressure in [0.0, 27.0, 36.0_f64] {
        let sides = run(&changed(&pipe, &[("boundary.bottom.pressure", &bottom_pressure.to_string())])).summary.sides;
        // With nothing to bear its weight, the flow rate is 1.
        let flow_rate = 1.0 - bottom_pressure / weight_of_the_column;
        assert!((sides["top"].flow_rate - flow_rate).abs() < 0.005, "{sides:?}");
        assert!((sides["bottom"].pressure.unwrap() - bottom_pressure).abs() < 0.05);
    }
}
