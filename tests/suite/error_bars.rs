//! The bars of `lbm converge`, on flows whose answers are known.

use std::f64::consts::PI;

use crate::support::*;

struct Known {
    case: String,
    values: Vec<(&'static str, f64)>,
}

/// Stokes flow through a square array, with the permeabilities of Sangani and Acrivos (1982).
fn arrays() -> Vec<Known> {
    let desk = Desk::new();
    let (_source, rows) =
        include_str!("../../validation/published/sangani_acrivos1982_square.csv").split_once('\n').unwrap();
    desk.write("published.csv", rows);
    let published = table(&desk.path("published.csv"));
    let grids = [
        (0.1, 24, 0.5),
        (0.2, 16, 0.47),
        (0.2, 22, 0.5),
        (0.3, 20, 0.52),
        (0.4, 18, 0.5),
        (0.5, 26, 0.49),
        (0.6, 28, 0.5),
    ];
    let array = |(fraction, cells, centre): (f64, u32, f64)| Known {
        case: format!(
            "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}\nfluid = {{ viscosity = 1, acceleration = [1, 0] }}\n\
             boundary.all = \"periodic\"\nrun = {{ time = 2, steady = 1e-3 }}\n\
             body = [{{ shape = \"circle\", center = [0.5, {centre}], radius = \"sqrt({fraction}/pi)\" }}]"
        ),
        values: vec![
            (
                "mean_velocity.ux",
                published["k_over_l2"][published["solid_fraction"].iter().position(|row| *row == fraction).unwrap()],
            ),
            ("body.fx", 1.0 - fraction),
        ],
    };
    grids.map(array).into()
}

fn turning_cylinders(cells: u32, inner: f64) -> Known {
    let (outer, at) = (0.46f64, 0.36);
    let strength = (inner * outer).powi(2) / (outer * outer - inner * inner);
    Known {
        case: format!(
            "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}\nfluid.viscosity = 0.1\nboundary.all = \"wall\"\nrun.time = 0.8\n\
             body = [{{ name = \"inner\", shape = \"circle\", center = [0.5, 0.51], radius = {inner}, angular_velocity = 1 }},\n\
             {{ name = \"outer\", shape = \"circle\", center = [0.5, 0.51], radius = {outer}, invert = true }}]\n\
             probe = [{{ name = \"p\", at = [{}, 0.51] }}]",
            0.5 + at
        ),
        values: vec![("inner.torque", -0.4 * PI * strength), ("p.uy", strength * (1.0 / at - at / (outer * outer)))],
    }
}

/// A channel across the grid, which a force drives.
fn slanting_channel(cells: u32, gap: f64) -> Known {
    let width = gap / 2f64.sqrt();
    let mean = width * width / 12.0;
    Known {
        case: format!(
            "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}\nfluid = {{ viscosity = 1, acceleration = [1, 1] }}\n\
             boundary.all = \"periodic\"\nrun = {{ time = 1, steady = 1e-2 }}\nprobe = [{{ name = \"p\", at = [0.3, {}] }}]\n\
             body = [{{ shape = \"polygon\", points = [[-0.5, {}], [1.5, {}], [1.5, 2.51], [-0.5, 0.51]] }}]",
            0.31 + gap / 2.0,
            gap - 0.49,
            gap + 1.51
        ),
        values: vec![("mean_velocity.ux", gap * mean), ("p.uy", 1.5 * mean)],
    }
}

/// Between walls that lie off the grid, driven by pressure, and stopped early.
fn slit(cells: u32, walls: [f64; 2]) -> Known {
    let width = walls[1] - walls[0];
    Known {
        case: format!(
            "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}\nfluid.viscosity = 0.2\nrun = {{ time = 9, steady = 0.03 }}\n\
             boundary = {{ left = {{ type = \"pressure\", pressure = 1 }}, right = \"outlet\", all = \"wall\" }}\n\
             body = [{{ shape = \"rectangle\", min = [0, {}], max = [1, {}], invert = true }}]",
            walls[0], walls[1]
        ),
        values: vec![("sides.left.flow_rate", width.powi(3) / 2.4), ("body.fx", width)],
    }
}

fn vortices(cells: u32) -> Known {
    let decay = (-0.4f64).exp();
    Known {
        case: format!(
            "domain = {{ size = [\"2*pi\", \"2*pi\"], cells = [{cells}, {cells}] }}\nfluid.viscosity = 0.1\nboundary.all = \"periodic\"\n\
             initial = {{ velocity = [\"-cos(x)*sin(y)\", \"sin(x)*cos(y)\"], pressure = \"-(cos(2*x) + cos(2*y))/4\" }}\n\
             run.time = 2\nprobe = [{{ name = \"p\", at = [1, 2] }}]"
        ),
        values: vec![("p.ux", -1f64.cos() * 2f64.sin() * decay), ("p.uy", 1f64.sin() * 2f64.cos() * decay)],
    }
}

/// At Re 100, with the extrema of Botella and Peyret (1998).
fn cavity(cells: u32) -> Known {
    Known {
        case: format!(
            "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}\nfluid.reynolds = 100\nrun = {{ time = 40, steady = 1e-3 }}\n\
             boundary = {{ top = {{ type = \"wall\", velocity = [1, 0] }}, all = \"wall\" }}\n\
             probe = [{{ name = \"a\", at = [0.5, 0.4581] }}, {{ name = \"b\", at = [0.237, 0.5] }}, {{ name = \"c\", at = [0.8104, 0.5] }}]"
        ),
        values: vec![("a.ux", -0.21404), ("b.uy", 0.17957), ("c.uy", -0.25380)],
    }
}

#[test]
fn the_bars_cover_the_known_answers_and_are_narrow() {
    let mut flows = arrays();
    flows.extend([(20, 0.25), (26, 0.2), (32, 0.23)].map(|(cells, inner)| turning_cylinders(cells, inner)));
    flows.extend([(16, 0.63), (22, 0.55), (30, 0.41)].map(|(cells, gap)| slanting_channel(cells, gap)));
    flows.extend([(14, [0.13, 0.82]), (20, [0.21, 0.77]), (24, [0.3, 0.78])].map(|(cells, walls)| slit(cells, walls)));
    flows.extend([16, 24].map(vortices));
    flows.extend([20, 28].map(cavity));
    let (mut covered, mut widths) = (0, Vec::new());
    for Known { case, values } in flows {
        let found = Desk::with(&case).lbm("converge case.toml --backend cpu --threads 1 --json").exits(0).json();
        for (name, exact) in values {
            let [value, bar] =
                ["extrapolated", "uncertainty"].map(|key| found["quantities"][name][key].as_f64().unwrap());
            println!(
                "{name}: off by {:+.2e}, bar {:.2e} of it; {}",
                value / exact - 1.0,
                bar / exact.abs(),
                found["quantities"][name]
            );
            covered += usize::from((value - exact).abs() <= bar);
            widths.push(bar / exact.abs());
        }
    }
    widths.sort_by(f64::total_cmp);
    let median = widths[widths.len() / 2];
    println!("{covered} of {} are covered, and the median bar is ±{median:.4}", widths.len());
    assert!(widths.len() >= 40 && 20 * covered >= 19 * widths.len() && median < 0.02);
}

#[test]
fn every_grids_warnings_are_passed_on() {
    let desk = Desk::with(&arrays()[1].case);
    let found = desk
        .lbm("converge case.toml --backend cpu --json --set body.0.radius=0.1 --set run.steady=0.1")
        .exits(0)
        .json();
    assert!(found["warning_codes"].as_array().unwrap().contains(&"resolution".into()), "{found}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_study_keeps_the_earlier_results() {
    use std::io::{BufRead, BufReader};

    let desk = Desk::with(&vortices(16).case);
    desk.lbm("converge case.toml --backend cpu -o study").exits(0);
    let before = desk.read("study/convergence.json");
    let mut command = desk.command("converge case.toml --backend cpu -o study --set run.time=1e7");
    let mut child = command.stderr(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("grid 1 of 3")));
    assert!(desk.program("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.read("study/convergence.json"), before);
}
