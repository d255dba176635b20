//! Exact solutions and balances.

use std::f64::consts::PI;

use ninefold::Status;

use crate::support::{Changes, WorkDir, assert_near, case, changed, run};

/// Fluid at rest between a wall at 0 and one at 1.
const SLAB: &str = r#"
    domain = { size = [1, 0.125], spacing = 0.03125 }
    fluid.viscosity = 1
    scalar.diffusivity = 1
    boundary = { left = { type = "wall", scalar = 0 }, right = { type = "wall", scalar = 1 }, all = "periodic" }
    reference.length = 1
    probe = [{ name = "middle", at = [0.5, 0.06] }, { name = "inside", at = [0.75, 0.06] }]
    run.time = 4
"#;

fn right_half(keys: &str) -> String {
    format!(r#"[{{ shape = "rectangle", min = [0.5, -1], max = [2, 1], {keys} }}]"#)
}

#[test]
fn the_quick_benchmarks_pass() {
    let names = "gaussian curved-walls closed-box heated-channel brinkman hele-shaw power-law carreau rayleigh-benard";
    WorkDir::new().lbm(&format!("validate {names} --backend cpu")).exits(0);
}

#[test]
fn two_layers_conduct_as_resistances_in_series() {
    for conductivity in [0.25, 20.0] {
        let body = right_half(&format!("conductivity = {conductivity}, capacity = 0.5"));
        let summary = run(&changed(&case(SLAB), &[("body", &body)])).summary;
        let flux = 1.0 / (0.5 + 0.5 / conductivity);
        assert_near(summary.sides["right"].nusselt.unwrap(), flux, 1e-3);
        assert_near(summary.sides["left"].nusselt.unwrap(), -flux, 1e-3);
        assert_near(summary.bodies["body"].scalar_flow.unwrap(), flux * 0.125, 1e-3);
        assert_near(summary.bodies["body"].scalar_mean.unwrap(), flux / 2.0, 1e-3);
        assert_near(summary.probes["inside"].scalar.unwrap(), 1.0 - flux / 4.0 / conductivity, 1e-3);
    }
}

#[test]
fn a_solid_cools_at_the_rate_of_its_conductivity_over_its_capacity() {
    // With the fluid's diffusivity, twice its conductivity and twice its capacity, it leaves a sine as it is.
    let body = right_half("conductivity = 2, capacity = 2");
    let changes =
        [("body", &*body), ("boundary.right.scalar", "0"), ("scalar.initial", "sin(pi*x)"), ("run.time", "0.1")];
    let middle = run(&changed(&case(SLAB), &changes)).summary.probes["middle"].scalar.unwrap();
    assert_near(middle, (-PI * PI * 0.1).exp(), 0.005);
}

#[test]
fn a_source_makes_a_parabola_and_leaves_through_the_walls() {
    let summary = run(&changed(&case(SLAB), &[("boundary.right.scalar", "0"), ("scalar.source", "8")])).summary;
    assert_near(summary.probes["middle"].scalar.unwrap(), 1.0, 2e-3);
    assert_near(summary.sides["left"].scalar_flow.unwrap(), -0.5, 1e-4);
    assert_eq!(summary.sides["left"].nusselt, None);
}

const CHANNEL: &str = r#"
    domain = { size = [4, 1], spacing = 0.05 }
    fluid.viscosity = 0.05
    scalar = { diffusivity = 0.02, reference = 300 }
    boundary = { left = { type = "inlet", flow_rate = 1 }, right = "outlet", all = "wall" }
    line = [{ name = "exit", from = [3.5, 0], to = [3.5, 1] }]
    run = { time = 200, steady = 1e-5 }
"#;

#[test]
fn what_a_curved_body_gives_is_what_the_stream_carries_out() {
    let body = r#"[{ shape = "circle", center = [1.2, 0.47], radius = 0.2, scalar_flux = 0.5 }]"#;
    let summary = run(&changed(&case(CHANNEL), &[("body", body)])).summary;
    let given = 0.5 * 2.0 * PI * 0.2;
    assert_near(summary.bodies["body"].scalar_flow.unwrap(), given, 1e-3);
    assert_near(summary.lines["exit"].scalar_bulk.unwrap() - 300.0, given, 0.01);
    let through_ends = summary.sides["left"].scalar_flow.unwrap() + summary.sides["right"].scalar_flow.unwrap();
    assert_near(through_ends, -given, 0.01);
}

#[test]
fn two_streams_mix_as_the_series_for_a_plug_flow_says() {
    let inlet = r#"{ type = "inlet", velocity = [1, 0], scalar = "y > 0.5" }"#;
    let changes = [("boundary.left", inlet), ("boundary.all", "slip"), ("scalar.reference", "0")];
    let line = run(&changed(&case(CHANNEL), &changes)).summary.lines["exit"];
    // The mode with n half waves decays at the smaller root of D r² + r = D (n pi)².
    let left_of = |n: f64| (-3.5 * ((1.0 + (0.04 * n * PI).powi(2)).sqrt() - 1.0) / 0.04).exp();
    let variance_left: f64 = [1.0, 3.0, 5.0].map(|n: f64| 8.0 * (left_of(n) / (n * PI)).powi(2)).iter().sum();
    assert_near(line.mixing.unwrap(), 1.0 - variance_left.sqrt(), 0.01);
    assert_near(line.scalar_bulk.unwrap(), 0.5, 1e-3);
}

#[test]
fn a_porous_plug_of_any_strength_has_the_drop_and_the_force_of_darcys_law() {
    let stream = r#"
        domain = { size = [2, 0.2], spacing = 0.05 }
        fluid.viscosity = 0.1
        boundary = { left = { type = "inlet", velocity = [1, 0] }, right = "pressure", all = "slip" }
        probe = [{ name = "before", at = [0.3, 0.1] }]
        run = { time = 100, steady = 1e-5 }
    "#;
    for permeability in [0.1, 1e-3, 1e-5] {
        let plug =
            format!(r#"[{{ shape = "rectangle", min = [0.5, -1], max = [1.5, 1], permeability = {permeability} }}]"#);
        let summary = run(&changed(&case(stream), &[("body", &plug)])).summary;
        assert_near(summary.probes["before"].pressure, 0.1 / permeability, 0.005);
        assert_near(summary.bodies["body"].fx, 0.2 * 0.1 / permeability, 0.005);
    }
}

#[test]
fn slow_conduction_does_not_stall_in_f32() {
    let slow = [
        ("domain", "{ cells = [96, 1] }"),
        ("fluid.viscosity", "0.1"),
        ("scalar.diffusivity", "0.004"),
        ("reference.length", "96"),
        ("probe", "[]"),
        ("run.steps", "2500000"),
    ];
    let summary = run(&changed(&case(SLAB), &slow)).summary;
    assert_near(summary.sides["right"].nusselt.unwrap(), 1.0, 1e-3);
}

const CYLINDER: &str = r#"
    domain = { size = [6, 3], spacing = 0.0625 }
    fluid.viscosity = 0.05
    reference.length = 1
    boundary = { left = { type = "inlet", velocity = [1, 0] }, right = "outlet", all = "slip" }
    body = [{ shape = "circle", center = [2.5, 1.5], radius = 0.5 }]
    run = { time = 50, steady = 1e-3 }
"#;

#[test]
fn a_dense_porous_cylinder_has_the_drag_of_a_solid_one() {
    let drag = |changes: Changes| run(&changed(&case(CYLINDER), changes)).summary.bodies["body"].cd;
    assert_near(drag(&[("body.0.permeability", "1e-10")]), drag(&[]), 0.04);
}

#[test]
fn a_chip_that_is_far_thinner_than_a_cell_has_the_potential_flow() {
    let thin = [("fluid.depth", "0.008"), ("probe", r#"[{ name = "beside", at = [2.5, 2.5] }]"#)];
    let summary = run(&changed(&case(CYLINDER), &thin)).summary;
    // That round a row of dipoles, 3 apart, whose strength keeps the flow off the circle.
    let k = PI / 3.0;
    let strength = (0.5 * k).powi(2) / (1.0 - (0.5 * k).powi(2) / 3.0);
    assert_near(summary.probes["beside"].ux, 1.0 + strength / k.sin().powi(2), 0.015);
}

#[test]
fn a_body_with_next_to_no_capacity_is_stable_and_any_overshoot_is_warned_of() {
    let foam = [
        ("scalar.prandtl", "0.7"),
        ("boundary.left.scalar", "1"),
        ("body.0.conductivity", "0.04"),
        ("body.0.capacity", "3e-4"),
        ("run", "{ steps = 3000 }"),
    ];
    let ended = run(&changed(&case(CYLINDER), &foam));
    assert_eq!(ended.summary.status, Status::Finished);
    let is_within_bounds = ended.snapshots("scalar").iter().all(|value| (-0.02..1.02).contains(value));
    assert!(is_within_bounds || ended.has_warning("resolution"));
}

#[test]
fn a_metal_that_warms_too_slowly_for_f32_is_warned_of_and_is_not_steady() {
    let metal = [
        ("scalar.prandtl", "0.7"),
        ("boundary.left.scalar", "1"),
        ("body.0.conductivity", "100"),
        ("body.0.capacity", "1e5"),
        ("run.time", "20"),
    ];
    let ended = run(&changed(&case(CYLINDER), &metal));
    assert_eq!(ended.summary.status, Status::NotSteady);
    assert!(ended.has_warning("round_off"));
}
