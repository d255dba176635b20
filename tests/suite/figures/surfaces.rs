//! The charts of surfaces, the points of separation, and the moment.

use super::readers::assert_svg_has;
use crate::support::{WorkDir, assert_near, list, number};

const STREAM: &str = "
    domain = { size = [8, 5], origin = [-2.5, -2.5], spacing = 0.0625 }
    fluid.reynolds = 40
    boundary = { left = { type = 'inlet', velocity = [1, 0] }, right = 'outlet', all = 'slip' }
    initial.velocity = [1, 0]
    run.time = 15
    solver = { backend = 'cpu', lattice_velocity = 0.1 }
    output = { surface = true, image = [] }
    [[body]]
    name = 'it'";

#[test]
fn the_flow_leaves_a_cylinder_where_it_is_known_to() {
    let dir =
        WorkDir::with(&format!("{STREAM}\nshape = 'circle'\ncenter = [0, 0]\nradius = 0.5\nangular_velocity = 0"));
    let summary = dir.lbm("run case.toml -o out --json").exits(0).json();
    let from_rear = |point: &serde_json::Value| number(&point[1]).atan2(number(&point[0])).to_degrees().abs();
    let mut angles: Vec<f64> = list(&summary["bodies"]["it"]["separation"]).iter().map(from_rear).collect();
    angles.sort_by(f64::total_cmp);
    // Dennis and Chang (1970) have 53.8° without walls. The other two are the points of stagnation.
    assert_eq!(angles.len(), 4, "{angles:?}");
    for (found, expected) in angles.iter().zip([0.0, 53.8, 53.8, 180.0]) {
        assert!((found - expected).abs() < 4.0, "{angles:?}");
    }
    assert_svg_has(&dir, "out/surfaces/it.svg", &["Cp", "Cf", "90°", "separation or attachment"]);

    let turning =
        dir.lbm("run case.toml -o turning --json --set body.0.angular_velocity=1 --set run.time=1").exits(0).json();
    let body = &turning["bodies"]["it"];
    assert!(number(&body["cm"]) < 0.0, "the fluid brakes it");
    assert_near(number(&body["cm"]), 2.0 * number(&body["torque"]), 1e-12);
}

#[test]
fn an_airfoil_s_moment_is_that_of_its_surface_about_the_quarter_chord() {
    let shape = "shape = 'airfoil'\nnaca = '6520'\nchord = 2\nleading_edge = [0, 0]\nangle_of_attack = 12";
    let dir = WorkDir::with(&format!("{STREAM}\n{shape}"));
    let summary = dir.lbm("run case.toml -o out --json --set run.time=8 --set domain.spacing=0.04").exits(0).json();

    let surface = dir.table("out/surfaces/it.csv");
    let [x, y, nx, ny, cp, cf] = ["x", "y", "nx", "ny", "cp", "cf"].map(|name| &surface[name]);
    let (sin, cos) = 12f64.to_radians().sin_cos();
    let mut nose_up = 0.0;
    for at in 0..x.len() {
        let [before, after] = [(at + x.len() - 1) % x.len(), (at + 1) % x.len()];
        let length = [before, after].map(|other| (x[other] - x[at]).hypot(y[other] - y[at]) / 2.0);
        let stress = [-cp[at] * nx[at] - cf[at] * ny[at], -cp[at] * ny[at] + cf[at] * nx[at]];
        nose_up += ((y[at] + 0.5 * sin) * stress[0] - (x[at] - 0.5 * cos) * stress[1]) * (length[0] + length[1]);
    }
    let cm = number(&summary["bodies"]["it"]["cm"]);
    assert!(cm < -0.02 && (cm - nose_up / 4.0).abs() < 0.01, "{cm} against {}", nose_up / 4.0);
    assert!(dir.text("out/series.csv").lines().next().unwrap().ends_with(",sides.right.pressure,it.cm"));
    assert_svg_has(&dir, "out/surfaces/it.svg", &["x/c", "upper face", "lower face"]);
}
