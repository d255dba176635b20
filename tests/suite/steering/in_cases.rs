//! Parameters as names for numbers, and what is chosen for their ranges.

use ninefold::{Case, Simulation};

use crate::support::{WorkDir, assert_near, case, changed, difference, fields_after, list, run};

const NAMED: &str = "
    [parameters]
    nu = 'U * D / Re'
    U = 1.5
    D = '2/5'
    Re = 12
    n = 8
    g = 9.8

    [domain]
    size = [3, 1]
    spacing = 'D / n'

    [fluid]
    viscosity = 'nu'
    acceleration = [0, '-g']

    [boundary]
    left = { type = 'inlet', velocity = ['4*u*y*(1 - y)', 0] }
    right = 'outlet'
    all = 'wall'

    [[body]]
    shape = 'circle'
    center = [1, 0.48]
    radius = 'D / 2'

    [run]
    time = 'D / U'
";

fn literal() -> Case {
    let changes = [
        ("domain.spacing", "0.05"),
        ("fluid", "{ viscosity = 0.05, acceleration = [0, -9.8] }"),
        ("boundary.left.velocity", "['6*y*(1 - y)', 0]"),
        ("body.0.radius", "0.2"),
        ("run.time", "0.4 / 1.5"),
        ("parameters", "{}"),
        ("solver.precision", "f64"),
    ];
    changed(&case(NAMED), &changes)
}

#[test]
fn a_parameter_gives_the_flow_of_its_number_in_a_run_and_in_a_simulation() {
    let named = changed(&case(NAMED), &[("solver.precision", "f64")]);
    let expected = run(&literal());
    let found = run(&named);
    assert_eq!(found.summary.warnings, expected.summary.warnings);
    assert_eq!(found.summary.steps, expected.summary.steps);
    assert!(difference(&found.velocity(), &expected.velocity()) < 1e-12);

    let steps = expected.summary.steps;
    assert!(fields_after(&literal(), steps).relative_difference(&fields_after(&named, steps)) < 1e-12);
    let mut flow = Simulation::new(&named).unwrap();
    flow.advance(steps).unwrap();
    assert_near(flow.bodies().unwrap()["body"].cl, expected.summary.bodies["body"].cl, 1e-10);
}

#[test]
fn the_time_step_allows_for_a_range_and_coefficients_for_the_value() {
    let plain = changed(&case(NAMED), &[("fluid.viscosity", "0.05"), ("run.steps", "1")]);
    let ranged = changed(&plain, &[("parameters.u.min", "0"), ("parameters.U.max", "9")]);
    let lattice = run(&ranged).summary.lattice;
    assert!(9.0 * lattice.dt / lattice.dx <= 0.1);
    assert!(run(&plain).summary.lattice.dt > 3.0 * lattice.dt);

    // A number keeps the range, and so the time step.
    let faster = run(&changed(&ranged, &[("parameters.u", "3")])).summary;
    assert_eq!(faster.lattice.dt, lattice.dt);
    let body = &faster.bodies["body"];
    assert_near(body.fx / body.cd, 0.5 * 2.0 * 2.0 * 0.4, 1e-6);
}

#[test]
fn bad_parameters_are_refused_with_their_keys() {
    let doubling: Vec<String> = (1..40).map(|index| format!("p{index} = 'p{0} * p{0}'", index - 1)).collect();
    let doubling = format!("{{ p0 = 1, {} }}", doubling.join(", "));
    for (key, value, at_fault, cause) in [
        ("parameters.T", "1", "parameters.T", "is taken"),
        ("parameters.Ramp", "1", "parameters.Ramp", "is taken"),
        ("parameters.sin", "1", "parameters.sin", "is taken"),
        ("parameters.2a", "1", "parameters.2a", "could not use"),
        ("parameters", "{ a = 1, A = 2 }", "parameters.A", "letter case"),
        ("parameters", "3", "parameters", "a table"),
        ("parameters.U", "nan", "parameters.U", "not a finite number"),
        ("parameters.U", "2*t", "parameters.U", "does not depend on"),
        ("parameters.U", "2*nu", "parameters.nu", "in terms of each other"),
        ("parameters.U", "2*speed", "parameters.U", "unknown variable `speed`"),
        ("parameters.U", "{ value = 1, min = 0 }", "parameters.U", "both"),
        ("parameters.U", "{ value = 3, min = 0, max = 2 }", "parameters.U", "outside its range"),
        ("parameters.U", "{ min = 0, max = 2 }", "parameters.U.value", "required"),
        ("parameters.U", "{ value = 1, min = 0, max = 2 }", "fluid.viscosity", "a viscosity of 0"),
        ("parameters", &doubling, "parameters.p12", "past the limit"),
        ("body.0.angular_velocity", "x", "body.0.angular_velocity", "not on x or y"),
        ("body.0.surface_velocity", "['sqrt(x - 1)', 0]", "body.0.surface_velocity", "not finite"),
    ] {
        let Err(error) = Simulation::new(&changed(&case(NAMED), &[(key, value)])) else { panic!("{key} = {value}") };
        assert!(error.key() == Some(at_fault) && error.to_string().contains(cause), "{key} = {value}: {error}");
    }
    assert!(run(&changed(&case(NAMED), &[("parameters.Ree", "3")])).has_warning("setting"));
}

#[test]
fn sweeps_vary_parameters_and_a_resume_keeps_them() {
    let dir = WorkDir::with(NAMED);
    dir.lbm("sweep case.toml --backend cpu --vary parameters.d=0.4,0.2 --vary parameters.U=1,2 -o sweep").exits(0);
    let one = "run case.toml --backend cpu --set parameters.D=0.2 --set parameters.u=2 -o one";
    dir.lbm(one).exits(0);
    let swept = dir.table("sweep/results.csv")["body.cd"][3];
    assert_eq!(swept, dir.table("one/series.csv")["body.cd"].last().copied().unwrap());

    dir.lbm(&format!("{one} --resume --set run.time=0.2")).exits(0);
    dir.lbm(&format!("{one} --resume --set parameters.g=1")).exits(2).says("parameters.g was 9.8 and is now 1");
    dir.lbm("render one --field pressure").exits(0);
}

#[test]
fn a_study_warns_only_of_parameters_that_the_user_left_unused() {
    let dir = WorkDir::with(NAMED);
    // Its finer grids have their own cells and viscosity, and so no use for `n` and `Re`.
    let study = dir.lbm("converge case.toml --backend cpu --set parameters.Ree=3 --json").json();
    let texts = list(&study["warnings"]).iter().map(|warning| warning.to_string());
    let unused: Vec<String> = texts.filter(|text| text.contains("no key uses")).collect();
    assert!(unused.len() == 1 && unused[0].contains("`Ree`"), "{unused:?}");
}
