//! Inlets, outlets and pressure sides, with the time step that is chosen for them.

use std::f64::consts::TAU;

use ninefold::Status;

use crate::support::*;

/// Half of the range of the rows from the time `from` on.
fn swing(series: &Table, values: impl Fn(usize) -> f64, from: f64) -> f64 {
    let late: Vec<f64> = (0..series["time"].len()).filter(|row| series["time"][*row] >= from).map(values).collect();
    (late.iter().copied().fold(f64::MIN, f64::max) - late.iter().copied().fold(f64::MAX, f64::min)) / 2.0
}

/// The size of pressure gradient over density and mean velocity, for a flow that swings between two walls (Womersley).
fn impedance(frequency: f64, width: f64, viscosity: f64) -> f64 {
    // 1 - tanh(z) / z, with z = (1 + i) a.
    let a = width / 2.0 * (frequency / (2.0 * viscosity)).sqrt();
    let denominator = 2.0 * a * ((2.0 * a).cosh() + (2.0 * a).cos());
    let (sinh, sin) = ((2.0 * a).sinh(), (2.0 * a).sin());
    frequency / (1.0 - (sinh + sin) / denominator).hypot((sinh - sin) / denominator)
}

/// Runs downwards, in millimetres.
const DUCT: &str = "domain = { size = [3, 24], spacing = 0.25 }\nfluid = { viscosity = 4, density = 1e-3 }\nrun.time = 2\n\
    boundary = { top = { type = \"inlet\", flow_rate = \"30 + 20*sin(4*pi*t)\" }, bottom = \"outlet\", all = \"wall\" }\n\
    probe = [{ name = \"a\", at = [1.5, 19] }, { name = \"b\", at = [1.5, 4] }]\noutput.series_every = 0.005";

#[test]
fn a_pulsing_inlet_gives_womersleys_pressure_drop() {
    let found = run(&case(DUCT));
    let series = found.table("series.csv");
    let drop = swing(&series, |row| series["a.pressure"][row] - series["b.pressure"][row], 1.5);
    assert_near(drop, 1e-3 * 15.0 * 20.0 / 3.0 * impedance(2.0 * TAU, 3.0, 4.0), 0.03);
    assert_near(swing(&series, |row| series["sides.bottom.flow_rate"][row], 1.5), 20.0, 0.02);
    assert!(swing(&series, |row| series["sides.bottom.pressure"][row], 1.5) < 0.06 * drop);
    assert_eq!(found.summary.warnings, [""; 0]);
}

#[test]
fn a_pulsing_pressure_drives_the_same_flow_against_an_outlet() {
    let driven = changed(&case(DUCT), &[("boundary.top", "{ type = \"pressure\", pressure = \"5e4 + sin(4*pi*t)\" }")]);
    let found = run(&changed(&driven, &[("boundary.bottom.pressure", "5e4")]));
    let series = found.table("series.csv");
    let exact = 3.0 / (1e-3 * 24.0 * impedance(2.0 * TAU, 3.0, 4.0));
    assert_near(swing(&series, |row| series["sides.bottom.flow_rate"][row], 1.5), exact, 0.03);
    assert_eq!(found.summary.warnings, [""; 0]);
}

#[test]
fn a_time_step_that_is_too_long_for_sound_is_warned_of() {
    let found = run(&changed(&case(DUCT), &[("solver.lattice_velocity", "0.05")]));
    assert!(found.summary.warning_codes.contains(&"compressibility".to_owned()), "{:?}", found.summary.warnings);
}

#[test]
fn a_long_drawn_channel_has_its_pressure_drop_early_on() {
    let text = "domain = { size = [400, 24], spacing = 1 }\nfluid.viscosity = 1\nrun.time = 500\n\
        boundary = { right = { type = \"inlet\", flow_rate = 0.04 }, left = \"outlet\", all = \"wall\" }\n\
        body = [{ shape = \"rectangle\", min = [0, 8], max = [400, 16], invert = true }]";
    let sides = run(&case(text)).summary.sides;
    assert_near(sides["right"].pressure.unwrap(), 12.0 * 0.04 * 400.0 / 512.0, 0.02);
    assert_near(sides["left"].flow_rate, -0.04, 0.02);
}

#[test]
fn a_narrow_gap_shortens_the_time_step() {
    let text = "domain = { size = [1.2, 2], spacing = 0.025 }\nfluid.viscosity = 0.06\nrun.time = 0.6\nreference.length = 1\n\
        boundary = { bottom = { type = \"inlet\", velocity = [0, 1] }, top = \"outlet\", all = \"slip\" }\n\
        body = [{ shape = \"rectangle\", min = [0, 0.6], max = [0.3, 0.7] }, { shape = \"rectangle\", min = [0.425, 0.6], max = [1.2, 0.7] }]";
    let found = run(&case(text));
    let peak = *found.table("series.csv")["max_speed"].last().unwrap();
    assert_eq!(found.summary.status, Status::Finished);
    assert!(peak > 9.6 && peak * found.summary.lattice.dt / 0.025 < 0.11, "{peak}");
}

#[test]
fn an_inlet_delivers_its_flow_however_its_ends_fall() {
    let base = case(
        "domain = { cells = [22, 30] }\nfluid.tau = 0.9\nrun.steps = 4000\nsolver.precision = \"f64\"\n\
         boundary = { bottom = { type = \"inlet\", velocity = [0, 0.002], name = \"in\" }, top = \"outlet\", all = \"wall\" }\n\
         line = [{ name = \"across\", from = [0, 17.3], to = [22, 19] }]",
    );
    let channel = |points: &str| format!("[{{ shape = \"polygon\", points = {points}, invert = true }}]");
    let variants = [
        ("body", channel("[[4.3, 0], [15.9, 0], [15.9, 30], [4.3, 30]]"), 11.6 * 0.002),
        ("body", channel("[[0.6, -2], [21.3, -2], [15.3, 4], [15.3, 31], [6.6, 31], [6.6, 4]]"), 16.7 * 0.002),
        ("body", "[{ shape = \"circle\", center = [9.2, 0], radius = 3.15 }]".to_owned(), 15.7 * 0.002),
        (
            "boundary.bottom",
            "[{ type = \"inlet\", name = \"in\", from = 6.4, to = 13.7, velocity = [\"1e-4*x\", 0.002] }]".to_owned(),
            7.3 * 0.002,
        ),
        (
            "boundary.bottom",
            "[{ type = \"inlet\", name = \"in\", to = 5.5, flow_rate = 0.01 }, \
            { type = \"inlet\", name = \"in\", from = 12.2, flow_rate = 0.02, profile = \"uniform\" }]"
                .to_owned(),
            0.03,
        ),
    ];
    for (key, value, asked) in variants {
        let summary = run(&changed(&base, &[(key, &value)])).summary;
        assert_near(summary.sides["in"].flow_rate, asked, 1e-4);
        assert_near(summary.sides["top"].flow_rate, -asked, 2e-4);
        assert_near(summary.lines["across"].flow_rate, -asked, 0.02);
        let drop = summary.sides["in"].pressure.unwrap();
        assert!(summary.sides["top"].pressure.unwrap().abs() < 0.005 * drop, "{value}: {:?}", summary.sides);
        assert!(!summary.warning_codes.contains(&"sealed".to_owned()));
    }
}

#[test]
fn an_outlet_in_a_wall_holds_its_pressure() {
    let text = "domain.cells = [40, 30]\nfluid.tau = 0.8\nrun.steps = 8000\n\
        boundary = { left = { type = \"inlet\", flow_rate = 0.05 }, top = [{ type = \"outlet\", from = 20, to = 30 }], all = \"wall\" }";
    let sides = run(&case(text)).summary.sides;
    let held = run(&changed(&case(text), &[("boundary.top.0.type", "pressure")])).summary.sides;
    let [drop, held_drop] =
        [&sides, &held].map(|sides| sides["left"].pressure.unwrap() - sides["top_0"].pressure.unwrap());
    assert_near(drop, held_drop, 0.05);
    // The pressure at the port's lips is singular, so its mean is right only to first order.
    assert!(sides["top_0"].pressure.unwrap().abs() < 0.15 * drop, "{sides:?}");
    assert_near(sides["top_0"].flow_rate, -0.05, 1e-3);
}

#[test]
fn two_outlets_share_a_flow_as_two_pressure_sides_do() {
    let with_exits = |kind: &str| {
        let text = format!(
            "domain = {{ size = [5, 6], spacing = 0.125 }}\nfluid.viscosity = 0.05\nrun.time = 25\n\
             boundary = {{ left = {{ type = \"inlet\", flow_rate = \"tanh(t/2)\" }}, right = \"wall\", all = \"{kind}\" }}\n\
             body = [{{ shape = \"polygon\", invert = true, points = [[0, 1.5], [3, 1.5], [3, 0], [4, 0], [4, 6], [3, 6], [3, 2.5], [0, 2.5]] }}]"
        );
        run(&case(&text)).summary.sides
    };
    let [outlets, held] = ["outlet", "pressure"].map(with_exits);
    assert_near(outlets["top"].flow_rate + outlets["bottom"].flow_rate, -1.0, 1e-3);
    assert_near(outlets["top"].flow_rate, held["top"].flow_rate, 0.02);
}

#[test]
fn a_drawn_junction_is_steady_long_before_its_reference_time() {
    let text = "domain = { size = [60, 48], spacing = 1 }\nfluid.viscosity = 1\nrun = { time = 1500, steady = 1e-4 }\n\
        boundary = { right = { type = \"inlet\", velocity = [-1e-3, 0] }, all = \"outlet\" }\n\
        body = [{ shape = \"polygon\", invert = true, points = [[60, 20], [60, 28], [18, 28], [18, 48], [10, 48], [10, 0], [18, 0], [18, 20]] }]";
    let summary = run(&case(text)).summary;
    assert_eq!((summary.status, &summary.warnings[..]), (Status::Steady, &[][..]));
    assert_near(summary.sides["top"].flow_rate, -4e-3, 1e-3);
}

#[test]
fn a_stream_between_three_outlets_is_soon_uniform() {
    let text = "domain = { size = [6, 9], spacing = 0.2 }\nfluid.viscosity = 0.08\nrun.time = 12\n\
        boundary = { top = { type = \"inlet\", velocity = [0, -2] }, all = \"outlet\" }\nprobe = [{ name = \"p\", at = [3, 1.5] }]";
    assert_near(run(&case(text)).summary.probes["p"].uy, -2.0, 0.01);
    let gusts = changed(&case(text), &[("boundary.top.velocity", "[0, \"-2 - 0.6*sin(2*t)\"]")]);
    let sides = run(&gusts).summary.sides;
    assert!(["left", "right", "bottom"].iter().all(|side| sides[*side].pressure.unwrap().abs() < 0.1), "{sides:?}");
}

#[test]
fn an_inlet_can_draw_fluid_in_through_an_outlet_or_a_pressure_side() {
    for (kind, reynolds) in [("outlet", 80), ("pressure", 80), ("pressure", 400)] {
        let text = format!(
            "domain = {{ size = [1, 2.5], cells = [16, 40] }}\nfluid.reynolds = {reynolds}\nrun.time = 60\n\
             boundary = {{ top = {{ type = \"inlet\", velocity = [0, \"tanh(t)\"] }}, bottom = \"{kind}\", all = \"wall\" }}"
        );
        let found = run(&case(&text));
        assert_near(found.summary.sides["bottom"].flow_rate, 1.0, 0.005);
        assert!(found.table("series.csv")["max_speed"].iter().all(|speed| *speed < 1.55), "{kind} at {reynolds}");
    }
}

#[test]
fn a_side_that_is_buried_or_cut_off_is_warned_of() {
    let desk = Desk::with(
        "domain.cells = [40, 20]\nfluid.omega = 1.25\nrun.steps = 10\n\
         boundary = { left = { type = \"inlet\", velocity = [0.01, 0] }, right = \"outlet\", all = \"wall\" }",
    );
    let clean = desk.lbm("check case.toml --json").exits(0).json();
    assert_eq!((clean["lattice"]["tau"].as_f64(), clean["warning_codes"].to_string()), (Some(0.8), "[]".to_owned()));
    for [from, to] in [[-1, 3], [35, 40], [17, 22]] {
        let wall = format!("check case.toml --json --set body.0={{shape='rectangle',min=[{from},0],max=[{to},20]}}");
        assert_eq!(desk.lbm(&wall).exits(0).json()["warning_codes"][0], "sealed");
    }
}
