//! Only differences of pressure move a fluid, but what is reported has the level and the fluid's weight in it.

use std::f64::consts::PI;

use crate::support::*;

const FLUME: &str = "domain = { size = [0.3, 0.12], spacing = 0.005 }\nfluid = { viscosity = 4e-4, density = 900 }\nrun.time = 1.5\n\
    boundary = { right = { type = \"inlet\", velocity = [-0.2, 0] }, left = \"outlet\", all = \"wall\" }\n\
    body = [{ name = \"ball\", shape = \"circle\", center = [0.2, 0.071], radius = 0.02 },\n\
    { name = \"ramp\", shape = \"polygon\", points = [[0.0812, 0], [0.1312, 0], [0.09, 0.023]] }]\n\
    probe = [{ name = \"p\", at = [0.04, 0.1] }]\nline = [{ name = \"up\", from = [0.26, 0], to = [0.26, 0.12], points = 2 }]";

#[test]
fn a_level_and_gravity_change_no_velocity() {
    let plain = run(&case(FLUME));
    let loads = [("boundary.left.pressure", "2e5"), ("fluid.acceleration", "[0, -9.81]")];
    for backend in ["cpu", "gpu"] {
        let loaded = run(&changed(&changed(&case(FLUME), &loads), &[("solver.backend", backend)]));
        assert!(difference(&loaded.velocity(), &plain.velocity()) < 2e-5);
        let at_rest = |y: f64| 2e5 - 900.0 * 9.81 * (y - 0.06);
        let [before, after] = [&plain, &loaded].map(|run| &run.summary);
        assert_near(after.probes["p"].pressure - before.probes["p"].pressure, at_rest(0.1), 1e-7);
        assert_near(after.sides["left"].pressure.unwrap(), 2e5, 1e-5);
        let [line_before, line_after] = [&plain, &loaded].map(|run| run.table("lines/up.csv")["pressure"][0]);
        assert_near(line_after - line_before, at_rest(0.0), 1e-7);
        let gain = |body: &str| {
            [after.bodies[body].fx - before.bodies[body].fx, after.bodies[body].fy - before.bodies[body].fy]
        };
        assert_near(gain("ball")[1], 900.0 * 9.81 * PI * 0.02 * 0.02, 0.002);
        // The floor bears the ramp's base, so the fluid presses it down.
        assert_near(gain("ramp")[1], 900.0 * 9.81 * 0.05 * 0.023 / 2.0 - at_rest(0.0) * 0.05, 0.015);
        for body in ["ball", "ramp"] {
            assert!(gain(body)[0].abs() < 1e-3 * before.bodies[body].fx.abs(), "{body}: {:?}", gain(body));
        }
    }
}

#[test]
fn a_closed_box_that_is_shaken_or_pressed_has_the_same_flow() {
    let cavity = case(
        "domain = { size = [0.2, 0.2], cells = [24, 24] }\nfluid = { reynolds = 100, density = 1000 }\nrun.time = 4\n\
         boundary = { left = { type = \"wall\", velocity = [0, 0.05] }, all = \"wall\" }\nprobe = [{ name = \"p\", at = [0.15, 0.05] }]",
    );
    let loads = [("fluid.acceleration", "[\"3*cos(2*t)\", -9.81]"), ("initial.pressure", "1e5")];
    let [plain, loaded] = [run(&cavity), run(&changed(&cavity, &loads))];
    // Beside so high a level the fields are stored in f64, and the others in f32.
    assert!(difference(&plain.velocity(), &loaded.velocity()) < 1e-7);
    let gain = loaded.summary.probes["p"].pressure - plain.summary.probes["p"].pressure;
    assert_near(gain, 1e5 + 1000.0 * 0.05 * (3.0 * 8f64.cos() + 9.81), 1e-9);
}

#[test]
fn a_pipe_under_gravity_flows_unless_its_ends_bear_the_weight() {
    let pipe = case(
        "domain = { size = [1, 3], spacing = 0.0625 }\nfluid = { viscosity = 0.5, density = 2, acceleration = [0, -6] }\nrun.time = 3\n\
         boundary = { top = \"pressure\", bottom = \"outlet\", all = \"wall\" }",
    );
    for (bottom, share) in [("0", 1.0), ("27", 0.25), ("36", 0.0)] {
        let sides = run(&changed(&pipe, &[("boundary.bottom.pressure", bottom)])).summary.sides;
        assert!((sides["top"].flow_rate - share).abs() < 0.005, "{sides:?}");
        assert!((sides["bottom"].pressure.unwrap() - bottom.parse::<f64>().unwrap()).abs() < 0.05);
    }
}
