//! Inlets, outlets and pressure sides, with the time step that is chosen for them.

use std::f64::consts::TAU;

use ninefold::{Case, Status, Summary};
use serde_json::json;

use crate::support::{Run, WorkDir, assert_near, case, changed, run};

/// A pulsing flow that runs downwards, in millimetres.
const DUCT: &str = "
    domain = { size = [3, 24], spacing = 0.25 }
    fluid = { viscosity = 4, density = 1e-3 }
    run.time = 2
    boundary = { top = { type = 'inlet', flow_rate = '30 + 20*sin(4*pi*t)' }, bottom = 'outlet', all = 'wall' }
    probe = [{ name = 'a', at = [1.5, 19] }, { name = 'b', at = [1.5, 4] }]
    output.series_every = 0.005";
const DUCT_WIDTH: f64 = 3.0;
const DUCT_LENGTH: f64 = 24.0;
const DUCT_DENSITY: f64 = 1e-3;
const DUCT_VISCOSITY: f64 = 4.0;
const DUCT_ANGULAR_FREQUENCY: f64 = 2.0 * TAU;
/// When the last period of the duct's run starts.
const LAST_PERIOD: f64 = 1.5;

/// Half of the range of `values` over the last period of the duct's run. It has one for each row of the series.
fn amplitude(found: &Run, values: &[f64]) -> f64 {
    let first_row = found.series("time").partition_point(|time| *time < LAST_PERIOD);
    let highest = values[first_row..].iter().copied().fold(f64::MIN, f64::max);
    let lowest = values[first_row..].iter().copied().fold(f64::MAX, f64::min);
    (highest - lowest) / 2.0
}

/// The amplitude of the duct's pressure gradient over that of its flow rate (Womersley).
///
/// It is density * frequency / (width |1 - tanh(z) / z|), with z = (1 + i) a.
fn duct_impedance() -> f64 {
    let a = DUCT_WIDTH / 2.0 * (DUCT_ANGULAR_FREQUENCY / (2.0 * DUCT_VISCOSITY)).sqrt();
    let denominator = 2.0 * a * ((2.0 * a).cosh() + (2.0 * a).cos());
    let real = 1.0 - ((2.0 * a).sinh() + (2.0 * a).sin()) / denominator;
    let imaginary = ((2.0 * a).sinh() - (2.0 * a).sin()) / denominator;
    DUCT_DENSITY * DUCT_ANGULAR_FREQUENCY / (DUCT_WIDTH * real.hypot(imaginary))
}

#[test]
fn a_pulsing_inlet_gives_womersleys_pressure_drop() {
    let found = run(&case(DUCT));
    let upstream = found.series("a.pressure");
    let downstream = found.series("b.pressure");
    let drops: Vec<f64> = upstream.iter().zip(downstream).map(|(a, b)| a - b).collect();
    let drop = amplitude(&found, &drops);

    let distance_between_probes = 15.0;
    let inflow_amplitude = 20.0;
    assert_near(drop, distance_between_probes * inflow_amplitude * duct_impedance(), 0.03);
    assert_near(amplitude(&found, &found.series("sides.bottom.flow_rate")), inflow_amplitude, 0.02);
    assert!(amplitude(&found, &found.series("sides.bottom.pressure")) < 0.06 * drop);
    found.assert_no_warnings();
}

#[test]
fn a_pulsing_pressure_drives_the_same_flow_against_an_outlet() {
    let changes = [
        ("boundary.top", "{ type = 'pressure', pressure = '5e4 + sin(4*pi*t)' }"),
        ("boundary.bottom.pressure", "5e4"),
    ];
    let found = run(&changed(&case(DUCT), &changes));
    let exact = 1.0 / (DUCT_LENGTH * duct_impedance());
    assert_near(amplitude(&found, &found.series("sides.bottom.flow_rate")), exact, 0.03);
    found.assert_no_warnings();
}

#[test]
fn a_time_step_that_is_too_long_for_sound_is_warned_of() {
    let found = run(&changed(&case(DUCT), &[("solver.lattice_velocity", "0.05")]));
    assert!(found.has_warning("compressibility"), "{:?}", found.summary.warnings);
}

#[test]
fn a_long_drawn_channel_has_its_pressure_drop_early_on() {
    let channel = case(
        "domain = { size = [400, 24], spacing = 1 }
        fluid.viscosity = 1
        run.time = 500
        boundary = { right = { type = 'inlet', flow_rate = 0.04 }, left = 'outlet', all = 'wall' }
        body = [{ shape = 'rectangle', min = [0, 8], max = [400, 16], invert = true }]",
    );
    let sides = run(&channel).summary.sides;
    // Poiseuille's drop is 12 * viscosity * flow rate * length / width³.
    assert_near(sides["right"].pressure.unwrap(), 12.0 * 0.04 * 400.0 / 512.0, 0.02);
    assert_near(sides["left"].flow_rate, -0.04, 0.02);
}

#[test]
fn a_narrow_gap_shortens_the_time_step() {
    let orifice = case(
        "domain = { size = [1.2, 2], spacing = 0.025 }
        fluid.viscosity = 0.06
        run.time = 0.6
        reference.length = 1
        boundary = { bottom = { type = 'inlet', velocity = [0, 1] }, top = 'outlet', all = 'slip' }
        body = [
            { shape = 'rectangle', min = [0, 0.6], max = [0.3, 0.7] },
            { shape = 'rectangle', min = [0.425, 0.6], max = [1.2, 0.7] },
        ]",
    );
    let found = run(&orifice);
    assert_eq!(found.summary.status, Status::Finished);
    let peak_speed = *found.series("max_speed").last().unwrap();
    let cells_a_step = peak_speed * found.summary.lattice.dt / 0.025;
    assert!(peak_speed > 9.6 && cells_a_step < 0.11, "{peak_speed}");
}

/// Asserts that `flow_rate` enters by the inlet `in`, crosses the line `across`, and leaves by the top.
#[track_caller]
fn assert_delivers(case: &Case, flow_rate: f64) {
    let found = run(case);
    let sides = &found.summary.sides;
    assert_near(sides["in"].flow_rate, flow_rate, 1e-4);
    assert_near(sides["top"].flow_rate, -flow_rate, 2e-4);
    assert_near(found.summary.lines["across"].flow_rate, -flow_rate, 0.02);
    let drop = sides["in"].pressure.unwrap();
    assert!(sides["top"].pressure.unwrap().abs() < 0.005 * drop, "{sides:?}");
    assert!(!found.has_warning("sealed"));
}

#[test]
fn an_inlet_delivers_its_flow_however_its_ends_fall() {
    let base = case(
        "domain = { cells = [22, 30] }
        fluid.tau = 0.9
        run.steps = 4000
        solver.precision = 'f64'
        boundary = { bottom = { type = 'inlet', velocity = [0, 0.002], name = 'in' }, top = 'outlet', all = 'wall' }
        line = [{ name = 'across', from = [0, 17.3], to = [22, 19] }]",
    );
    let speed = 0.002;
    let with_body = |body: &str| changed(&base, &[("body", &format!("[{{ {body} }}]"))]);
    let with_inlets = |spans: &str| changed(&base, &[("boundary.bottom", spans)]);

    let straight = "shape = 'polygon', invert = true, points = [[4.3, 0], [15.9, 0], [15.9, 30], [4.3, 30]]";
    assert_delivers(&with_body(straight), 11.6 * speed);

    let funnel = "shape = 'polygon', invert = true, \
        points = [[0.6, -2], [21.3, -2], [15.3, 4], [15.3, 31], [6.6, 31], [6.6, 4]]";
    assert_delivers(&with_body(funnel), 16.7 * speed);

    let circle_on_the_inlet = "shape = 'circle', center = [9.2, 0], radius = 3.15";
    assert_delivers(&with_body(circle_on_the_inlet), 15.7 * speed);

    let slanting_jet = "[{ type = 'inlet', name = 'in', from = 6.4, to = 13.7, velocity = ['1e-4*x', 0.002] }]";
    assert_delivers(&with_inlets(slanting_jet), 7.3 * speed);

    let two_flow_rates = "[
        { type = 'inlet', name = 'in', to = 5.5, flow_rate = 0.01 },
        { type = 'inlet', name = 'in', from = 12.2, flow_rate = 0.02, profile = 'uniform' },
    ]";
    assert_delivers(&with_inlets(two_flow_rates), 0.03);
}

#[test]
fn an_outlet_in_a_wall_holds_its_pressure() {
    let tank = case(
        "domain.cells = [40, 30]
        fluid.tau = 0.8
        run.steps = 8000
        boundary.left = { type = 'inlet', flow_rate = 0.05 }
        boundary.top = [{ type = 'outlet', from = 20, to = 30 }]
        boundary.all = 'wall'",
    );
    let with_outlet = run(&tank).summary;
    let with_pressure = run(&changed(&tank, &[("boundary.top.0.type", "pressure")])).summary;
    let drop = |summary: &Summary| summary.sides["left"].pressure.unwrap() - summary.sides["top_0"].pressure.unwrap();
    assert_near(drop(&with_outlet), drop(&with_pressure), 0.05);

    // The pressure at the port's lips is singular, so its mean is right only to first order.
    let port = with_outlet.sides["top_0"];
    assert!(port.pressure.unwrap().abs() < 0.15 * drop(&with_outlet), "{:?}", with_outlet.sides);
    assert_near(port.flow_rate, -0.05, 1e-3);
}

#[test]
fn two_outlets_share_a_flow_as_two_pressure_sides_do() {
    let junction = case(
        "domain = { size = [5, 6], spacing = 0.125 }
        fluid.viscosity = 0.05
        run.time = 25
        boundary = { left = { type = 'inlet', flow_rate = 'tanh(t/2)' }, right = 'wall', all = 'outlet' }
        [[body]]
        shape = 'polygon'
        invert = true
        points = [[0, 1.5], [3, 1.5], [3, 0], [4, 0], [4, 6], [3, 6], [3, 2.5], [0, 2.5]]",
    );
    let outlets = run(&junction).summary.sides;
    let pressure_sides = run(&changed(&junction, &[("boundary.all", "pressure")])).summary.sides;
    assert_near(outlets["top"].flow_rate + outlets["bottom"].flow_rate, -1.0, 1e-3);
    assert_near(outlets["top"].flow_rate, pressure_sides["top"].flow_rate, 0.02);
}

#[test]
fn a_drawn_junction_is_steady_long_before_its_reference_time() {
    let junction = case(
        "domain = { size = [60, 48], spacing = 1 }
        fluid.viscosity = 1
        run = { time = 1500, steady = 1e-4 }
        boundary = { right = { type = 'inlet', velocity = [-1e-3, 0] }, all = 'outlet' }
        [[body]]
        shape = 'polygon'
        invert = true
        points = [[60, 20], [60, 28], [18, 28], [18, 48], [10, 48], [10, 0], [18, 0], [18, 20]]",
    );
    let found = run(&junction);
    assert_eq!(found.summary.status, Status::Steady);
    found.assert_no_warnings();
    assert_near(found.summary.sides["top"].flow_rate, -4e-3, 1e-3);
}

#[test]
fn a_stream_between_three_outlets_is_soon_uniform() {
    let stream = case(
        "domain = { size = [6, 9], spacing = 0.2 }
        fluid.viscosity = 0.08
        run.time = 12
        boundary = { top = { type = 'inlet', velocity = [0, -2] }, all = 'outlet' }
        probe = [{ name = 'p', at = [3, 1.5] }]",
    );
    assert_near(run(&stream).summary.probes["p"].uy, -2.0, 0.01);

    let gusts = changed(&stream, &[("boundary.top.velocity", "[0, '-2 - 0.6*sin(2*t)']")]);
    let sides = run(&gusts).summary.sides;
    for side in ["left", "right", "bottom"] {
        assert!(sides[side].pressure.unwrap().abs() < 0.1, "{sides:?}");
    }
}

#[test]
fn an_inlet_can_draw_fluid_in_through_an_outlet_or_a_pressure_side() {
    let check = |side_type: &str, reynolds: u32| {
        let found = run(&case(&format!(
            "domain = {{ size = [1, 2.5], cells = [16, 40] }}
            fluid.reynolds = {reynolds}
            run.time = 60
            boundary.top = {{ type = 'inlet', velocity = [0, 'tanh(t)'] }}
            boundary.bottom = '{side_type}'
            boundary.all = 'wall'"
        )));
        assert_near(found.summary.sides["bottom"].flow_rate, 1.0, 0.005);
        assert!(found.series("max_speed").iter().all(|speed| *speed < 1.55), "{side_type} at {reynolds}");
    };
    check("outlet", 80);
    check("pressure", 80);
    check("pressure", 400);
}

#[test]
fn a_side_that_is_buried_or_cut_off_is_warned_of() {
    let dir = WorkDir::with(
        "domain.cells = [40, 20]
        fluid.omega = 1.25
        run.steps = 10
        boundary = { left = { type = 'inlet', velocity = [0.01, 0] }, right = 'outlet', all = 'wall' }",
    );
    let open = dir.lbm("check case.toml --json").exits(0).json();
    assert_eq!(open["lattice"]["tau"], 0.8);
    assert_eq!(open["warning_codes"], json!([]));

    // The wall covers the inlet, covers the outlet, or stands between them.
    for [from, to] in [[-1, 3], [35, 40], [17, 22]] {
        let wall = format!("--set body.0={{shape='rectangle',min=[{from},0],max=[{to},20]}}");
        let blocked = dir.lbm(&format!("check case.toml --json {wall}")).exits(0).json();
        assert_eq!(blocked["warning_codes"][0], "sealed");
    }
}
