//! The bars of `lbm converge`, on flows whose answers are known.

use std::f64::consts::PI;

use crate::support::{WorkDir, has_warning, number};

/// The true value of one of the quantities that `lbm converge` reports.
struct Answer {
    quantity: &'static str,
    value: f64,
}

struct KnownFlow {
    case: String,
    answers: Vec<Answer>,
}

/// From Sangani and Acrivos (1982).
fn published_permeability(solid_fraction: f64) -> f64 {
    let file = include_str!("../../validation/published/sangani_acrivos1982_square.csv");
    let (_source, rows) = file.split_once('\n').unwrap();
    let dir = WorkDir::new();
    dir.write("published.csv", rows);
    let published = dir.table("published.csv");
    let row = published["solid_fraction"].iter().position(|fraction| *fraction == solid_fraction).unwrap();
    published["k_over_l2"][row]
}

/// Stokes flow through a square array of cylinders. `centre_y` places the cylinder among the cells.
fn array(cells: u32, solid_fraction: f64, centre_y: f64) -> KnownFlow {
    let case = format!(
        "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}
        fluid = {{ viscosity = 1, acceleration = [1, 0] }}
        boundary.all = 'periodic'
        run = {{ time = 2, steady = 1e-3 }}
        body = [{{ shape = 'circle', center = [0.5, {centre_y}], radius = 'sqrt({solid_fraction}/pi)' }}]"
    );
    let answers = vec![
        Answer { quantity: "mean_velocity.ux", value: published_permeability(solid_fraction) },
        Answer { quantity: "body.fx", value: 1.0 - solid_fraction },
    ];
    KnownFlow { case, answers }
}

/// A cylinder of radius `inner` that turns within a fixed one.
fn turning_cylinders(cells: u32, inner: f64) -> KnownFlow {
    let outer: f64 = 0.46;
    let probe_radius = 0.36;
    let probe_x = 0.5 + probe_radius;
    let case = format!(
        "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}
        fluid.viscosity = 0.1
        boundary.all = 'wall'
        run.time = 0.8
        body = [
            {{ name = 'inner', shape = 'circle', center = [0.5, 0.51], radius = {inner}, angular_velocity = 1 }},
            {{ name = 'outer', shape = 'circle', center = [0.5, 0.51], radius = {outer}, invert = true }},
        ]
        probe = [{{ name = 'p', at = [{probe_x}, 0.51] }}]"
    );
    // The speed at radius r is strength * (1 / r - r / outer²).
    let strength = (inner * outer).powi(2) / (outer * outer - inner * inner);
    let answers = vec![
        Answer { quantity: "inner.torque", value: -0.4 * PI * strength },
        Answer { quantity: "p.uy", value: strength * (1.0 / probe_radius - probe_radius / (outer * outer)) },
    ];
    KnownFlow { case, answers }
}

/// A channel at 45 degrees to the grid, which a force drives. Its `height` is measured along y.
fn slanting_channel(cells: u32, height: f64) -> KnownFlow {
    let middle = 0.31 + height / 2.0;
    let wall = [[-0.5, height - 0.49], [1.5, height + 1.51], [1.5, 2.51], [-0.5, 0.51]];
    let case = format!(
        "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}
        fluid = {{ viscosity = 1, acceleration = [1, 1] }}
        boundary.all = 'periodic'
        run = {{ time = 1, steady = 1e-2 }}
        probe = [{{ name = 'p', at = [0.3, {middle}] }}]
        body = [{{ shape = 'polygon', points = {wall:?} }}]"
    );
    let width = height / 2f64.sqrt();
    let mean_in_channel = width * width / 12.0;
    let answers = vec![
        Answer { quantity: "mean_velocity.ux", value: height * mean_in_channel },
        Answer { quantity: "p.uy", value: 1.5 * mean_in_channel },
    ];
    KnownFlow { case, answers }
}

/// A flow between walls that lie off the grid, driven by pressure, and stopped early.
fn slit(cells: u32, bottom: f64, top: f64) -> KnownFlow {
    let case = format!(
        "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}
        fluid.viscosity = 0.2
        run = {{ time = 9, steady = 0.03 }}
        boundary = {{ left = {{ type = 'pressure', pressure = 1 }}, right = 'outlet', all = 'wall' }}
        body = [{{ shape = 'rectangle', min = [0, {bottom}], max = [1, {top}], invert = true }}]"
    );
    let width = top - bottom;
    let answers = vec![
        Answer { quantity: "sides.left.flow_rate", value: width.powi(3) / 2.4 },
        Answer { quantity: "body.fx", value: width },
    ];
    KnownFlow { case, answers }
}

/// Taylor-Green vortices, which decay as exp(-2 viscosity t).
fn vortices(cells: u32) -> KnownFlow {
    let case = format!(
        "domain = {{ size = ['2*pi', '2*pi'], cells = [{cells}, {cells}] }}
        fluid.viscosity = 0.1
        boundary.all = 'periodic'
        initial = {{ velocity = ['-cos(x)*sin(y)', 'sin(x)*cos(y)'], pressure = '-(cos(2*x) + cos(2*y))/4' }}
        run.time = 2
        probe = [{{ name = 'p', at = [1, 2] }}]"
    );
    let decay = (-0.4f64).exp();
    let answers = vec![
        Answer { quantity: "p.ux", value: -1f64.cos() * 2f64.sin() * decay },
        Answer { quantity: "p.uy", value: 1f64.sin() * 2f64.cos() * decay },
    ];
    KnownFlow { case, answers }
}

/// The cavity at Re 100, with the extrema of Botella and Peyret (1998).
fn cavity(cells: u32) -> KnownFlow {
    let case = format!(
        "domain = {{ size = [1, 1], cells = [{cells}, {cells}] }}
        fluid.reynolds = 100
        run = {{ time = 40, steady = 1e-3 }}
        boundary = {{ top = {{ type = 'wall', velocity = [1, 0] }}, all = 'wall' }}
        probe = [
            {{ name = 'a', at = [0.5, 0.4581] }},
            {{ name = 'b', at = [0.237, 0.5] }},
            {{ name = 'c', at = [0.8104, 0.5] }},
        ]"
    );
    let answers = vec![
        Answer { quantity: "a.ux", value: -0.21404 },
        Answer { quantity: "b.uy", value: 0.17957 },
        Answer { quantity: "c.uy", value: -0.25380 },
    ];
    KnownFlow { case, answers }
}

fn known_flows() -> Vec<KnownFlow> {
    vec![
        array(24, 0.1, 0.5),
        array(16, 0.2, 0.47),
        array(22, 0.2, 0.5),
        array(20, 0.3, 0.52),
        array(18, 0.4, 0.5),
        array(26, 0.5, 0.49),
        array(28, 0.6, 0.5),
        turning_cylinders(20, 0.25),
        turning_cylinders(26, 0.2),
        turning_cylinders(32, 0.23),
        slanting_channel(16, 0.63),
        slanting_channel(22, 0.55),
        slanting_channel(30, 0.41),
        slit(14, 0.13, 0.82),
        slit(20, 0.21, 0.77),
        slit(24, 0.3, 0.78),
        vortices(16),
        vortices(24),
        cavity(20),
        cavity(28),
    ]
}

#[test]
fn the_bars_cover_the_known_answers_and_are_narrow() {
    let mut covered = 0;
    let mut relative_bars = Vec::new();
    for flow in known_flows() {
        let dir = WorkDir::with(&flow.case);
        let study = dir.lbm("converge case.toml --backend cpu --threads 1 --json").exits(0).json();
        for answer in flow.answers {
            let estimate = &study["quantities"][answer.quantity];
            let error = number(&estimate["extrapolated"]) - answer.value;
            let bar = number(&estimate["uncertainty"]);
            let relative_error = error / answer.value;
            let relative_bar = bar / answer.value.abs();
            println!("{}: off by {relative_error:+.2e}, bar {relative_bar:.2e} of it; {estimate}", answer.quantity);
            if error.abs() <= bar {
                covered += 1;
            }
            relative_bars.push(relative_bar);
        }
    }

    relative_bars.sort_by(f64::total_cmp);
    let count = relative_bars.len();
    let median = relative_bars[count / 2];
    println!("{covered} of {count} are covered, and the median bar is ±{median:.4}");
    assert!(count >= 40);
    assert!(20 * covered >= 19 * count, "under 95% are covered");
    assert!(median < 0.02);
}

#[test]
fn every_grids_warnings_are_passed_on() {
    // Only on the coarsest grid is this body under four cells wide.
    let dir = WorkDir::with(&array(16, 0.2, 0.47).case);
    let converge = "converge case.toml --backend cpu --json --set body.0.radius=0.1 --set run.steady=0.1";
    let study = dir.lbm(converge).exits(0).json();
    assert!(has_warning(&study, "resolution"), "{study}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_study_keeps_the_earlier_results() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let dir = WorkDir::with(&vortices(16).case);
    dir.lbm("converge case.toml --backend cpu -o study").exits(0);
    let before = dir.read("study/convergence.json");

    let mut endless = dir.command("converge case.toml --backend cpu -o study --set run.time=1e7");
    let mut child = endless.stderr(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("grid 1 of 3")));
    dir.send_signal("INT", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(dir.read("study/convergence.json"), before);
}
