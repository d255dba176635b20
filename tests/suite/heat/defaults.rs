//! Cases as a newcomer types them, with no key that tunes the solver.

use ninefold::Status;

use crate::support::{WorkDir, assert_near, case, changed, has_warning, number, run};

const LAYER: &str = r#"
    domain = { size = [2, 1], cells = [48, 24] }
    fluid.viscosity = 0.71
    scalar = { prandtl = 0.71, buoyancy = [0, 355], reference = 20 }
    boundary = { bottom = { type = "wall", scalar = 30 }, top = { type = "wall", scalar = 20 }, all = "periodic" }
    run = { time = 10, steady = 1e-4 }
"#;

#[test]
fn a_layer_that_is_heated_from_below_starts_to_turn() {
    let dir = WorkDir::with(LAYER);
    let summary = dir.lbm("run case.toml --backend cpu --json").exits(0).says("Ra = 5000").json();
    assert_near(number(&summary["sides"]["bottom"]["nusselt"]), 2.116, 0.015);
    assert_near(number(&summary["reference"]["rayleigh"]), 5000.0, 1e-9);
    assert_eq!(summary["reference"]["prandtl"], 0.71);
    assert_eq!(dir.list("out/case/frames"), ["scalar_000000.png", "speed_000000.png"]);
}

#[test]
fn one_that_is_heated_from_above_only_conducts() {
    let ended = run(&changed(&case(LAYER), &[("scalar.buoyancy", "[0, -355]")]));
    assert_eq!(ended.summary.status, Status::Steady);
    assert_near(ended.summary.sides["bottom"].nusselt.unwrap(), 1.0, 2e-3);
    ended.assert_no_warnings();
}

#[test]
fn a_run_is_not_steady_until_its_scalar_is() {
    let slow = [("scalar", "{ prandtl = 20, reference = 20 }"), ("run.time", "100")];
    let summary = run(&changed(&case(LAYER), &slow)).summary;
    assert_eq!(summary.status, Status::Steady);
    assert_near(summary.sides["top"].nusselt.unwrap(), -1.0, 1e-3);
}

#[test]
fn dye_at_a_cell_peclet_number_of_a_thousand_stays_within_bounds_and_is_warned_of() {
    let dir = WorkDir::with(
        r#"
        domain = { size = [4, 1], spacing = 0.03125 }
        fluid.viscosity = 0.005
        scalar.diffusivity = 3.125e-5
        boundary = { left = { type = "inlet", flow_rate = 1, scalar = "y > 0.5" }, right = "outlet", all = "wall" }
        body = [{ shape = "circle", center = [1, 0.47], radius = 0.15 }]
        run.time = 20
        "#,
    );
    let summary = dir.lbm("run case.toml --backend cpu --json").exits(0).says("overshoot is").json();
    assert!(has_warning(&summary, "resolution"));
    assert!(dir.dataset("out/case/fields.h5", "scalar").iter().all(|value| (-0.03..1.03).contains(value)));
}

#[test]
fn a_turning_surface_that_may_leak_is_warned_of() {
    let dir = WorkDir::with(include_str!("../../../validation/closed_box.toml"));
    dir.lbm("check case.toml --backend cpu --set body.0.angular_velocity=5").exits(0).says("leaks some of it");
}
