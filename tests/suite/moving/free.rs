//! Bodies that the fluid and their weight move.

use std::f64::consts::{PI, TAU};

use ninefold::Status;

use crate::support::{Run, assert_near, case, changed, run};

const SHEAR: &str = r#"
domain = { size = [6, 6], origin = [-3, -3], cells = [60, 60] }
fluid.viscosity = 3
boundary = { top = { type = "wall", velocity = [3, 0] }, bottom = { type = "wall", velocity = [-3, 0] }, all = "periodic" }
initial.velocity = ["y", 0]
body = [{ name = "disc", shape = "circle", center = [0, 0], radius = 0.4, free = ["x", "y", "angle"] }]
run.time = 1
"#;

#[test]
fn a_disc_in_slow_shear_turns_at_half_its_rate() {
    let disc = &run(&case(SHEAR)).summary.bodies["disc"];
    assert_near(disc.spin.unwrap(), -0.5, 0.02);
    assert!(disc.x.unwrap().abs() < 1e-3 && disc.y.unwrap().abs() < 1e-3);
}

/// So heavy that the fluid hardly counts.
const HEAVY: &str = r#"
domain = { size = [3, 3], origin = [-1.5, -1.5], cells = [36, 36] }
fluid = { viscosity = 0.02, acceleration = [0, -1] }
boundary.all = "wall"
body = [{ name = "bob", shape = "circle", center = [0, 0], radius = 0.3, density = 5000, free = ["y"], stiffness = "5000 * pi * 0.09 * 4" }]
run = { time = 14, average_from = 1 }
output.series_every = 0.05
"#;

#[test]
fn a_heavy_body_swings_on_a_spring_a_damper_or_a_pivot_as_in_a_vacuum() {
    let on_spring = &run(&case(HEAVY)).summary.bodies["bob"];
    assert_near(on_spring.frequency.unwrap(), 2.0 / TAU, 0.002);
    assert_near(on_spring.y_amplitude.unwrap(), 0.25, 0.01);

    let critical_damping = (4.0 * 5000.0 * PI * 0.09).to_string();
    let damped = run(&changed(&case(HEAVY), &[("body.0.damping", &critical_damping), ("run.time", "1.5")]));
    assert_near(damped.summary.bodies["bob"].y.unwrap(), -0.25 * (1.0 - 4.0 * (-3f64).exp()), 0.005);

    let pendulum = r#"{ name = "bob", shape = "circle", center = [0.1, 0], radius = 0.3, density = 5000, free = ["angle"], pivot = [0, 0.6] }"#;
    let on_pivot = &run(&changed(&case(HEAVY), &[("body.0", pendulum), ("run.time", "18")])).summary.bodies["bob"];
    let arm = 0.1f64.hypot(0.6);
    let swing = 0.1f64.atan2(0.6);
    let frequency = (arm / (arm * arm + 0.09 / 2.0)).sqrt() / TAU / (1.0 + swing * swing / 16.0);
    assert_near(on_pivot.frequency.unwrap(), frequency, 0.002);
    assert_near(on_pivot.angle_amplitude.unwrap(), swing.to_degrees(), 0.02);
}

const TANK: &str = r#"
domain = { size = [48, 48], cells = [48, 48] }
fluid = { viscosity = 0.02, acceleration = [0, -1e-3] }
boundary.all = "wall"
run.time = 6000
"#;

fn assert_at_rest(ended: &Run) {
    let speeds = ended.series("max_speed");
    let peak = speeds.iter().copied().fold(0.0, f64::max);
    assert!(ended.summary.status == Status::Finished && speeds[speeds.len() - 1] < 0.1 * peak, "{speeds:?}");
}

#[test]
fn a_light_thin_plate_rises_to_the_lid_and_lies_still_there() {
    let plate = r#"[{ name = "plate", shape = "polygon", points = [[10, 34], [38, 38], [38, 40], [10, 36]], density = 0.5, free = ["x", "y", "angle"] }]"#;
    let ended = run(&changed(&case(TANK), &[("body", plate)]));
    assert_at_rest(&ended);
    assert!((45.5..46.1).contains(&ended.summary.bodies["plate"].y.unwrap()));
}

#[test]
fn discs_pile_up_without_passing_the_walls_or_each_other() {
    const RADIUS: f64 = 5.0;
    let disc = |index: usize| {
        let [x, y] = [8 + 14 * (index % 3) + 2 * (index / 3), 9 + 13 * (index / 3)];
        format!(
            r#"{{ name = "d{index}", shape = "circle", center = [{x}, {y}], radius = {RADIUS}, density = 1.5, free = ["x", "y", "angle"] }}"#
        )
    };
    let discs = format!("[{}]", Vec::from_iter((0..9).map(disc)).join(", "));
    let ended = run(&changed(&case(TANK), &[("body", &discs), ("run.time", "3000")]));
    assert!(ended.summary.status == Status::Finished);
    let series = ended.table("series.csv");
    for (row, time) in series["time"].iter().enumerate() {
        let centres = Vec::from_iter((0..9).map(|disc| ["x", "y"].map(|axis| series[&format!("d{disc}.{axis}")][row])));
        for (index, [x, y]) in centres.iter().enumerate() {
            assert!([*x, 48.0 - x, *y].iter().all(|room| *room > RADIUS + 0.5), "at {time}");
            assert!(centres[..index].iter().all(|other| (x - other[0]).hypot(y - other[1]) > 2.0 * RADIUS + 0.5));
        }
    }
    assert!(ended.summary.bodies.values().all(|disc| disc.y.unwrap() < 27.0));
}
