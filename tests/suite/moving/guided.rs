//! Bodies on a prescribed path, against exact solutions.

use std::f64::consts::PI;

use crate::support::{assert_near, case, changed, run};

const CIRCLES: &str = r#"
domain = { size = [2.2, 2.2], origin = [-1.1, -1.1], cells = [44, 44] }
fluid.viscosity = 0.2
boundary.all = "wall"
body = [
    { name = "inner", shape = "circle", center = [0, 0], radius = 0.5, rotation = "t * 180/pi" },
    { name = "outer", shape = "circle", center = [0, 0], radius = 1, invert = true },
]
run.time = 2
"#;

#[test]
fn a_circle_that_turns_in_another_has_the_torque_and_the_shear_of_couette() {
    let circles = changed(&case(CIRCLES), &[("output.surface", "true")]);
    let inner_turns = run(&circles);
    let exact = 4.0 * PI * 0.2 * 0.25 / 0.75;
    let inner = &inner_turns.summary.bodies["inner"];
    assert_near(inner.torque, -exact, 0.01);
    assert_near(inner.power.unwrap(), exact, 0.01);
    assert_near(inner.angle.unwrap(), 2f64.to_degrees(), 1e-6);
    assert_eq!(inner_turns.summary.bodies["outer"].angle, None);
    let shear = &inner_turns.table("surfaces/inner.csv")["shear"];
    assert_near(shear.iter().sum::<f64>() / shear.len() as f64, -exact / (2.0 * PI * 0.25), 0.03);

    let outer_turns = run(&changed(&circles, &[("body.0.rotation", "0"), ("body.1.rotation", "t * 180/pi")]));
    assert_near(outer_turns.summary.bodies["inner"].torque, exact, 0.01);
}

/// It moves by 2, and ends where the box repeats.
const PISTON: &str = r#"
domain = { size = [3, 0.5], cells = [60, 10] }
fluid.viscosity = 0.05
scalar = { diffusivity = 0.002, initial = "if(x > 1 && x < 2, 1, 0)" }
boundary = { top = "slip", bottom = "slip", all = "periodic" }
body = [{ shape = "polygon", points = [[0.99, -1], [1, -1], [1, 2], [0.99, 2]], displacement = ["t^2/8", 0] }]
reference.velocity = 1
run.time = 4
"#;

#[test]
fn a_plate_that_is_thinner_than_a_cell_lets_neither_fluid_nor_dye_through() {
    let ended = run(&case(PISTON));
    assert_near(ended.summary.mean_velocity[0], 1.0, 0.01);
    let totals = ended.series("scalar_total");
    // One column of cells holds 5% of it.
    assert_near(totals[totals.len() - 1], totals[0], 0.01);
    let dye = ended.snapshots("scalar");
    let [ahead, behind] = [dye[5 * 60], dye[5 * 60 + 59]];
    assert!(ahead > 0.98 && behind.abs() < 0.01, "{ahead} and {behind}");
}

#[test]
fn a_body_that_the_stream_carries_disturbs_nothing() {
    let carried = case(include_str!("../../../validation/carried_body.toml"));
    let ended = run(&changed(&carried, &[("domain.spacing", "0.05"), ("run.time", "2")]));
    for column in ["foil.cd", "foil.cl"] {
        assert!(ended.series(column).iter().all(|value| value.abs() < 1e-4), "{column}");
    }
    assert!(ended.series("max_speed").iter().all(|speed| (speed - 1.0).abs() < 1e-5));
}

const HOT_ROD: &str = r#"
domain = { size = [3, 2], cells = [48, 32] }
fluid.viscosity = 0.05
scalar = { diffusivity = 0.05, initial = "exp(-8 * max(sqrt((x-1)^2 + (y-1)^2) - 0.4, 0))" }
boundary.all = "wall"
body = [{ name = "rod", shape = "circle", center = [1, 1], radius = 0.4, scalar = 1, displacement = ["(1 - cos(pi*t/2))/2", 0] }]
run.time = 12
output.series_every = 0.02
"#;

#[test]
fn a_hot_body_that_moves_reports_the_heat_that_the_fluid_gains_and_its_own_swing() {
    let ended = run(&case(HOT_ROD));
    let [time, flow, total] = ["time", "rod.scalar_flow", "scalar_total"].map(|name| ended.series(name));
    let given: f64 = (1..time.len()).map(|row| (time[row] - time[row - 1]) * (flow[row] + flow[row - 1]) / 2.0).sum();
    assert_near(given, total[total.len() - 1] - total[0], 0.02);

    let averaged = run(&changed(&case(HOT_ROD), &[("run.average_from", "2.5")]));
    let rod = &averaged.summary.bodies["rod"];
    assert_near(rod.x_amplitude.unwrap(), 0.5, 1e-3);
    assert_near(rod.frequency.unwrap(), 0.25, 1e-3);
}
