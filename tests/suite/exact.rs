//! Exact solutions, conservation and symmetry. All back ends share the links, so only these can find a fault in them.

use std::f64::consts::{PI, TAU};

use ninefold::{Case, Fields, Simulation, Status};

use crate::support::{Changes, assert_near, case, changed, difference, fields_after, run};

/// The error of the velocity against `exact` at the centres of the fluid cells.
fn error(fields: &Fields, dx: f64, exact: impl Fn(f64, f64) -> [f64; 2]) -> f64 {
    let fluid = || fields.solid.indexed_iter().filter(|(_, solid)| !**solid).map(|(cell, _)| cell);
    let found: Vec<f64> = fluid().flat_map(|cell| [fields.ux[cell], fields.uy[cell]]).collect();
    difference(
        &found,
        &fluid().flat_map(|(y, x)| exact((x as f64 + 0.5) * dx, (y as f64 + 0.5) * dx)).collect::<Vec<_>>(),
    )
}

/// The errors at time `end` on a unit square of `cells` and of twice as many, with tau held.
fn errors(case: &Case, cells: usize, end: f64, exact: impl Fn(f64, f64) -> [f64; 2]) -> [f64; 2] {
    [cells, 2 * cells].map(|n| {
        let (speed, n) = (0.8 / n as f64, n as f64);
        let changes = [
            ("domain.cells", &*format!("[{n}, {n}]")),
            ("solver.lattice_velocity", &speed.to_string()),
            ("solver.precision", "f64"),
        ];
        error(&fields_after(&changed(case, &changes), (end * n / speed).round() as u64), 1.0 / n, &exact)
    })
}

#[track_caller]
fn assert_second_order([coarse, fine]: [f64; 2]) {
    println!("errors {coarse:.2e} and {fine:.2e}: order {:.2}", (coarse / fine).log2());
    assert!((coarse / fine).log2() >= 1.8 && fine < 0.01, "{coarse:e} and {fine:e}");
}

const SQUARE: &str = "domain.size = [1, 1]\nfluid.viscosity = 0.1\nreference = { length = 1, velocity = 1 }\nrun.time = 1\nboundary.all = \"periodic\"";
const WALLS: Changes = &[("boundary.top", "wall"), ("boundary.bottom", "wall")];

fn parabola(_: f64, y: f64) -> [f64; 2] {
    [4.0 * y * (1.0 - y), 0.0]
}

#[test]
fn poiseuille_flow_is_exact_with_trt_and_second_order_with_the_others() {
    let forced = changed(&changed(&case(SQUARE), WALLS), &[("fluid.acceleration", "[0.8, 0]")]);
    assert!(errors(&forced, 8, 30.0, parabola).iter().all(|error| *error < 1e-10));
    for collision in ["bgk", "central"] {
        assert_second_order(errors(&changed(&forced, &[("solver.collision", collision)]), 8, 30.0, parabola));
    }
}

#[test]
fn poiseuille_flow_between_open_sides() {
    let (inlet, high) =
        (r#"{ type = "inlet", velocity = ["4*y*(1-y)", 0] }"#, r#"{ type = "pressure", pressure = 0.8 }"#);
    for (left, right) in [(high, "pressure"), (inlet, "pressure"), (inlet, "outlet")] {
        let open = changed(&changed(&case(SQUARE), WALLS), &[("boundary.left", left), ("boundary.right", right)]);
        assert_second_order(errors(&open, 32, 15.0, parabola));
    }
}

#[test]
fn couette_flow_is_exact_and_so_is_half_a_channel_under_a_slip_side() {
    let couette =
        changed(&changed(&case(SQUARE), WALLS), &[("boundary.top", r#"{ type = "wall", velocity = [1, 0] }"#)]);
    assert!(errors(&couette, 8, 30.0, |_, y| [y, 0.0])[1] < 1e-10);
    let film = changed(&couette, &[("boundary.top", "slip"), ("fluid.acceleration", "[0.2, 0]")]);
    assert!(errors(&film, 8, 120.0, |_, y| [y * (2.0 - y), 0.0])[1] < 1e-10);
}

#[test]
fn taylor_green_vortices_decay_at_second_order() {
    let start = r#"{ velocity = ["-cos(2*pi*x)*sin(2*pi*y)", "sin(2*pi*x)*cos(2*pi*y)"], pressure = "-(cos(4*pi*x) + cos(4*pi*y))/4" }"#;
    let decay = (-2.0 * 0.06 * TAU * TAU * 0.5).exp();
    for (collision, equilibrium) in [("trt", "incompressible"), ("bgk", "compressible"), ("central", "compressible")] {
        let vortices = changed(
            &case(SQUARE),
            &[
                ("initial", start),
                ("fluid.viscosity", "0.06"),
                ("solver.collision", collision),
                ("solver.equilibrium", equilibrium),
            ],
        );
        assert_second_order(errors(&vortices, 32, 0.5, |x, y| {
            [-(TAU * x).cos() * (TAU * y).sin() * decay, (TAU * x).sin() * (TAU * y).cos() * decay]
        }));
    }
}

#[test]
fn a_force_in_space_and_time_is_second_order() {
    // The force that sustains ux = sin(2 pi y - 3 t).
    let changes = [
        ("fluid.acceleration", r#"["0.4*pi^2*sin(2*pi*y - 3*t) - 3*cos(2*pi*y - 3*t)", 0]"#),
        ("initial.velocity", r#"["sin(2*pi*y)", 0]"#),
    ];
    assert_second_order(errors(&changed(&case(SQUARE), &changes), 16, 1.0, |_, y| [(TAU * y - 3.0).sin(), 0.0]));
}

#[test]
fn the_torque_and_the_shear_between_turning_cylinders() {
    let bodies = r#"[{ name = "inner", shape = "circle", center = [0.5, 0.5], radius = 0.2, angular_velocity = 5 },
        { name = "outer", shape = "circle", center = [0.5, 0.5], radius = 0.45, invert = true }]"#;
    let changes = [
        ("body", bodies),
        ("domain.cells", "[64, 64]"),
        ("fluid.density", "3"),
        ("run.time", "2"),
        ("output.surface", "true"),
    ];
    let found = run(&changed(&case(SQUARE), &changes));
    let torque = 4.0 * PI * 0.3 * 5.0 * (0.2f64 * 0.45).powi(2) / (0.45f64.powi(2) - 0.04);
    assert_near(found.summary.bodies["inner"].torque, -torque, 0.005);
    assert_near(found.summary.bodies["outer"].torque, torque, 0.005);
    found.table("surfaces/inner.csv")["shear"]
        .iter()
        .for_each(|shear| assert_near(*shear, -torque / (TAU * 0.04), 0.08));
    let mass = &found.table("series.csv")["mass"];
    assert_near(mass[mass.len() - 1], mass[0], 1e-6);
}

#[test]
fn a_body_across_a_periodic_corner_bears_the_whole_force() {
    let array =
        changed(&case(SQUARE), &[("domain.cells", "[32, 32]"), ("fluid.acceleration", "[1, 0.5]"), ("run.time", "8")]);
    let [middle, corner] = ["[0.5, 0.5]", "[0, 1]"].map(|at| {
        run(&changed(&array, &[("body", &format!("[{{ shape = \"circle\", radius = 0.25, center = {at} }}]"))]))
    });
    let ([a, b], fluid) =
        ([&middle, &corner].map(|run| &run.summary.bodies["body"]), middle.table("series.csv")["mass"][0]);
    assert_near(a.fx, fluid, 1e-3);
    assert!(difference(&[a.fx, a.fy, a.torque], &[b.fx, b.fy, b.torque]) < 1e-5);
}

#[test]
fn a_box_with_any_lid_keeps_its_mass() {
    let box_with = |lid: &str| {
        case(&format!(
            "domain.cells = [37, 31]\nfluid.tau = 0.6\nrun.steps = 10000\nboundary = {{ all = \"wall\", top = {{ type = \"wall\", velocity = [{lid}, 0] }} }}"
        ))
    };
    let step = r#"[{ shape = "rectangle", min = [-1, 20], max = [6, 32] }]"#;
    let cases = [
        box_with("0.1"),
        changed(&box_with("0.1"), &[("solver.backend", "gpu"), ("solver.equilibrium", "compressible")]),
        changed(
            &box_with("\"0.002*x*cos(t/900)\""),
            &[("boundary.left", "slip"), ("boundary.right", r#"{ type = "wall", velocity = [0, -0.05] }"#)],
        ),
        changed(&box_with("0.1"), &[("body", step), ("solver.collision", "central")]),
    ];
    for case in cases {
        let mass = &run(&case).table("series.csv")["mass"];
        println!("drift {:.1e}", mass[mass.len() - 1] / mass[0] - 1.0);
        assert_near(mass[mass.len() - 1], mass[0], 1e-6);
    }
}

#[test]
fn a_symmetric_body_has_no_lift_and_half_of_it_has_half_the_drag() {
    let stream = case(
        "domain = { size = [6, 3], origin = [-2, -1.5], spacing = 0.1 }\nfluid.viscosity = 0.1\nrun.time = 6\nsolver.precision = \"f64\"\nreference.length = 1\n\
        boundary = { left = { type = \"inlet\", velocity = [1, 0] }, right = \"outlet\", all = \"slip\" }",
    );
    let shapes = [
        r#"shape = "circle", center = [0, 0], radius = 0.5"#,
        r#"shape = "rectangle", min = [-0.35, -0.45], max = [0.45, 0.45]"#,
        r#"shape = "rectangle", min = [-0.4, -0.4], max = [0.4, 0.4], angle = 45"#,
        r#"shape = "airfoil", naca = "0018", chord = 2, leading_edge = [-0.5, 0]"#,
    ];
    for shape in shapes {
        let whole = changed(&stream, &[("body", &format!("[{{ {shape} }}]"))]);
        let half = changed(&whole, &[("domain.size", "[6, 1.5]"), ("domain.origin", "[-2, 0]")]);
        let [whole, half] = [whole, half].map(|case| run(&case).summary.bodies["body"].clone());
        assert!(whole.cl.abs() < 1e-10 * whole.cd, "{shape}: {whole:?}");
        assert_near(2.0 * half.cd, whole.cd, 2e-3);
    }
}

#[test]
fn a_plate_thinner_than_a_cell_holds_the_fluid_back() {
    let plate = r#"[{ shape = "polygon", points = [[-1, 9.1], [41, 22.3], [41, 22.31], [-1, 9.11]] }]"#;
    let text = "domain.cells = [40, 32]\nfluid.tau = 0.7\nrun.steps = 1\nboundary = { all = \"wall\", top = { type = \"wall\", velocity = [0.1, 0] } }";
    let fields = fields_after(&changed(&case(text), &[("body", plate)]), 2000);
    assert!(fields.ux[[28, 20]].abs() > 1e-3);
    assert!(
        fields.pressure.indexed_iter().all(|((y, x), pressure)| y as f64 > 8.5 + x as f64 * 0.314 || *pressure == 0.0)
    );
}

#[test]
fn a_probe_beside_a_thin_plate_reads_its_own_side() {
    let text = "domain.cells = [16, 6]\nfluid.tau = 0.8\nrun.steps = 50\nboundary = { left = \"wall\", right = \"wall\", all = \"periodic\" }\n\
        initial.pressure = \"if(x < 7.3, 2e-3, -1e-3)\"\nbody = [{ shape = \"rectangle\", min = [7.29, -1], max = [7.31, 7] }]\n\
        probe = [{ name = \"near\", at = [7.25, 2.2] }, { name = \"on\", at = [7.29, 3] }, { name = \"beyond\", at = [7.31, 3] }]";
    let probes = run(&case(text)).summary.probes;
    for (name, exact) in [("near", 2e-3), ("on", 2e-3), ("beyond", -1e-3)] {
        assert_near(probes[name].pressure, exact, 1e-3);
    }
}

#[test]
fn a_circle_off_the_grid_has_next_to_no_lift() {
    // The largest over several places among the cells, since any one may be lucky.
    let [coarse, fine] = [8.0, 16.0].map(|cells: f64| {
        let lift = |offset: f64| {
            let text = format!(
                "domain = {{ size = [3, 6], origin = [-1.5, -2], spacing = {} }}\nfluid.reynolds = 30\nrun.time = 14\ninitial.velocity = [0, 1]\n\
                 boundary = {{ bottom = {{ type = \"inlet\", velocity = [0, 1] }}, top = \"outlet\", all = \"periodic\" }}\n\
                 body = [{{ shape = \"circle\", center = [{}, 0], radius = 0.5 }}]",
                1.0 / cells,
                offset / cells
            );
            run(&case(&text)).summary.bodies["body"].cd.abs()
        };
        [0.12, 0.22, 0.32, 0.42].map(lift).into_iter().fold(0.0, f64::max)
    });
    println!("lift {coarse:.4} and {fine:.4}");
    assert!(fine < 0.025 && fine < coarse / 2.0, "{coarse} and {fine}");
}

#[test]
fn the_cavity_at_re_100_matches_ghia() {
    let found = run(&changed(
        &Case::example("cavity").unwrap(),
        &[("domain.cells", "[48, 48]"), ("fluid.reynolds", "100"), ("solver.backend", "cpu")],
    ));
    assert_eq!(found.summary.status, Status::Steady);
    let profile = &found.table("lines/vertical.csv")["ux"];
    let table = include_str!("../../validation/published/ghia1982_u.csv").lines().filter(|line| line.starts_with("0."));
    for row in table.map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>()) {
        assert!((profile[(row[0] * 128.0).round() as usize] - row[1]).abs() < 0.02, "at y = {}", row[0]);
    }
}

#[test]
fn the_dfg_cylinder_has_its_drag_at_20_cells() {
    let found = run(&case(include_str!("../../validation/dfg.toml"))).summary;
    println!("cd {}", found.bodies["cylinder"].cd);
    assert_near(found.bodies["cylinder"].cd, 5.579_535, 0.01);
    assert_near(found.probes["front"].pressure - found.probes["back"].pressure, 0.117_52, 0.03);
}

#[test]
fn results_come_back_in_the_units_of_the_case() {
    let in_units = |length: f64, speed: f64, density: f64| {
        let text = format!(
            "domain = {{ size = [{}, {length}], origin = [{length}, 0], cells = [48, 24] }}\nfluid = {{ reynolds = 10, density = {density} }}\nrun.steps = 400\n\
             solver.lattice_velocity = 0.04\nboundary = {{ left = {{ type = \"inlet\", velocity = [\"{speed}*x/{length}\", 0] }}, right = \"pressure\", all = \"wall\" }}\n\
             body = [{{ shape = \"circle\", center = [{}, {}], radius = {} }}]\nprobe = [{{ name = \"p\", at = [{}, {}] }}]",
            2.0 * length,
            1.7 * length,
            0.4 * length,
            0.2 * length,
            1.2 * length,
            0.5 * length
        );
        let (found, pressure) = (run(&case(&text)).summary, density * speed * speed);
        let (body, probe) = (&found.bodies["body"], found.probes["p"]);
        [
            found.time * speed / length,
            body.cd,
            body.fy / (pressure * length),
            body.torque / (pressure * length * length),
            probe.ux / speed,
            probe.pressure / pressure,
        ]
    };
    assert!(difference(&in_units(0.003, 70.0, 998.0), &in_units(1.0, 1.0, 1.0)) < 1e-6);
}

#[test]
fn a_sound_pulse_leaves_through_an_outlet() {
    let text = "domain.cells = [400, 4]\nfluid.tau = 0.51\nrun.steps = 1\nboundary = { left = \"wall\", right = \"outlet\", all = \"periodic\" }\n\
        initial = { pressure = \"1e-4*exp(-((x-300)/15)^2)\", velocity = [\"sqrt(3)*1e-4*exp(-((x-300)/15)^2)\", 0] }";
    let echo = |right: &str| {
        fields_after(&changed(&case(text), &[("boundary.right", right)]), 350)
            .pressure
            .fold(0.0, |peak: f64, p| peak.max(p.abs()))
            / 1e-4
    };
    println!("echo {:.4}", echo("outlet"));
    assert!(echo("outlet") < 0.05 && echo("pressure") > 0.9);
}

#[test]
fn a_vortex_leaves_and_the_mean_pressure_holds() {
    let text = "domain.cells = [120, 80]\nfluid.tau = 0.502\nrun.steps = 1\n\
        boundary = { left = { type = \"inlet\", velocity = [0.05, 0] }, right = { type = \"outlet\", pressure = 1e-3 }, all = \"periodic\" }\n\
        initial.velocity = [\"0.05 - 0.012*(y-40)*exp(-((x-60)^2+(y-40)^2)/100)\", \"0.012*(x-60)*exp(-((x-60)^2+(y-40)^2)/100)\"]";
    let mut simulation = Simulation::new(&case(text)).unwrap();
    simulation.advance(30_000).unwrap();
    let fields = simulation.fields().unwrap();
    assert!(error(&fields, 1.0, |_, _| [0.05, 0.0]) < 0.005);
    assert_near(fields.pressure.mean().unwrap(), 1e-3, 0.01);
}

#[test]
fn only_the_central_collision_survives_the_shear_layer() {
    let coarse =
        changed(&Case::example("shear_layer").unwrap(), &[("domain.cells", "[128, 128]"), ("solver.backend", "cpu")]);
    let energy = &run(&coarse).table("series.csv")["kinetic_energy"];
    println!("kept {:.4}", energy[energy.len() - 1] / energy[0]);
    assert!((0.97..1.0).contains(&(energy[energy.len() - 1] / energy[0])));
    for collision in ["bgk", "trt"] {
        assert_eq!(run(&changed(&coarse, &[("solver.collision", collision)])).summary.status, Status::Diverged);
    }
}
