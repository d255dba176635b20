//! Parameters and the viscosity, changed while a flow runs.

use ninefold::{Case, ErrorKind, Simulation};

use crate::support::{Changes, assert_near, case, changed, difference, fields_after};

/// A channel with a post, whose time step is 0.002 whatever drives it.
fn channel() -> Case {
    case(
        "domain = { size = [3, 1], cells = [60, 20] }
        fluid.viscosity = 0.05
        reference = { length = 0.4, velocity = 1 }
        boundary = { left = { type = 'inlet', flow_rate = 0.5 }, right = 'outlet', all = 'wall' }
        body = { shape = 'circle', center = [1, 0.48], radius = 0.2 }
        probe = { name = 'wake', at = [1.6, 0.55] }
        solver = { lattice_velocity = 0.04, precision = 'f64' }
        run.time = 1",
    )
}

/// Each place for a parameter `a`, which starts at 0. In `{a}` it changes a profile's shape too.
const USES: &[Changes] = &[
    &[("boundary.left.flow_rate", "0.5 + 0.3*{a}")],
    &[("boundary.left", "{ type = 'inlet', velocity = ['exp(-(y - 0.5 - 0.2*{a})^2 * 20) * min(5*t, 1)', 0] }")],
    &[("boundary.left", "{ type = 'pressure', pressure = '0.5*{a}' }"), ("boundary.right", "pressure")],
    &[("boundary.right.pressure", "1000 + 30*{a}")],
    &[("boundary.top.velocity", "['{a}', 0]")],
    &[("fluid.acceleration", "['0.2*{a}*sin(6*y)', '-9*{a}']")],
    &[("fluid.acceleration", "['0.3*tanh(x - t - {a})', 0]")],
    &[("body.0.angular_velocity", "3*{a}")],
    &[("body.0.surface_velocity", "['{a}*(x - 1)', 'if(y > 0.6, {a}, 0)']")],
];

fn with_use(changes: Changes, a: &str) -> Case {
    let mut case = channel();
    for (key, value) in changes {
        case.set(key, &value.replace("{a}", a)).unwrap();
    }
    if a == "a" { changed(&case, &[("parameters.a", "0")]) } else { case }
}

/// All that can be read of a flow.
fn readings(flow: &mut Simulation) -> Vec<f64> {
    let fields = flow.fields().unwrap();
    let mut values: Vec<f64> = [fields.ux, fields.uy, fields.pressure].iter().flatten().copied().collect();
    values.extend(flow.bodies().unwrap().values().flat_map(|body| [body.fx, body.fy, body.torque]));
    values.extend(flow.probes().unwrap().values().flat_map(|probe| [probe.ux, probe.pressure]));
    values.extend(flow.sides().unwrap().values().flat_map(|side| [side.flow_rate, side.pressure.unwrap()]));
    values
}

/// A ramp, which a jump cuts short.
fn steer(flow: &mut Simulation) {
    flow.advance(50).unwrap();
    flow.ramp("a", 1.0, 0.4).unwrap();
    flow.advance(101).unwrap();
    flow.set("A", 0.2).unwrap();
    flow.advance(30).unwrap();
}

#[test]
fn steering_gives_the_flow_of_the_same_history_written_in_t() {
    for changes in USES {
        let mut steered = Simulation::new(&with_use(changes, "a")).unwrap();
        steer(&mut steered);
        let history = "if(t > 0.3021, 0.2, max(t - 0.1, 0) / 0.4)";
        let mut written = Simulation::new(&with_use(changes, history)).unwrap();
        written.advance(181).unwrap();
        let error = difference(&readings(&mut steered), &readings(&mut written));
        assert!(error < 1e-10, "{changes:?}: {error}");
    }
}

#[test]
fn what_is_set_before_the_first_step_holds_from_the_start() {
    let initial: Changes = &[("initial.velocity", "['{a}*y', 0]")];
    for changes in USES.iter().chain([&initial]) {
        let mut steered = Simulation::new(&with_use(changes, "a")).unwrap();
        steered.set("a", 0.7).unwrap();
        steered.advance(40).unwrap();
        let literal = fields_after(&with_use(changes, "0.7"), 40);
        let error = literal.relative_difference(&steered.fields().unwrap());
        assert!(error < 1e-10, "{changes:?}: {error}");
    }
}

/// With a force whose plane a parameter shapes, and jets.
fn busy_channel() -> Case {
    let changes = [
        ("parameters.a", "{ value = 0, min = 0, max = 1 }"),
        ("boundary.left.flow_rate", "0.5 + 0.3*a"),
        ("fluid.acceleration", "['exp(-9*(y - a)^2)', 'a']"),
        ("body.0.surface_velocity", "['a*(x - 1)', 'if(y > 0.6, a, 0)']"),
    ];
    changed(&channel(), &changes)
}

const SOLVERS: &[Changes] = &[
    &[("solver.backend", "reference")],
    &[("solver.backend", "cpu"), ("solver.layout", "aos")],
    &[("solver.backend", "cpu"), ("solver.steps_per_pass", "5")],
    &[("solver.backend", "gpu"), ("solver.kernel", "site")],
    &[("solver.backend", "gpu"), ("solver.kernel", "block"), ("solver.steps_per_pass", "3")],
    &[("solver.backend", "gpu"), ("solver.kernel", "site"), ("solver.memory", "low")],
];

#[test]
fn every_back_end_follows_the_same_ramps_and_repeats_them_from_a_saved_state() {
    let mut expected = None;
    for solver in SOLVERS {
        let mut flow = Simulation::new(&changed(&busy_channel(), solver)).unwrap();
        flow.advance(7).unwrap();
        flow.ramp("viscosity", 0.1, 0.5).unwrap();
        flow.advance(10).unwrap();
        flow.set("a", 0.1).unwrap();
        let state = flow.save().unwrap();
        let when_saved = readings(&mut flow);
        steer(&mut flow);
        let first = readings(&mut flow);
        let error = difference(&first, expected.get_or_insert_with(|| first.clone()));
        assert!(error < 1e-11, "{solver:?}: {error}");

        flow.restore(&state).unwrap();
        assert_eq!(flow.step(), 17);
        assert!(readings(&mut flow) == when_saved, "{solver:?}");
        steer(&mut flow);
        assert!(readings(&mut flow) == first, "{solver:?}");
    }
}

#[test]
fn a_wave_decays_with_the_integral_of_a_viscosity_that_changes() {
    let wave = case(
        "parameters.Re = { value = 100, min = 10, max = 100 }
        domain = { size = ['2*pi', '2*pi'], cells = [64, 64] }
        fluid.reynolds = 'Re'
        reference = { length = 1, velocity = 1 }
        boundary.all = 'periodic'
        initial.velocity = ['sin(y)', 0]
        run.time = 1",
    );
    let mut flow = Simulation::new(&wave).unwrap();
    let start = flow.fields().unwrap().ux[[16, 0]];
    flow.advance(500).unwrap();
    let stage = flow.time();
    flow.ramp("viscosity", 0.09, stage).unwrap();
    flow.advance(500).unwrap();
    flow.set("Re", 20.0).unwrap();
    flow.advance(500).unwrap();
    assert_near(flow.parameters()["viscosity"], 0.05, 1e-12);
    let integral = stage * (0.01 + (0.01 + 0.09) / 2.0 + 0.05);
    assert_near((start / flow.fields().unwrap().ux[[16, 0]]).ln(), integral, 0.005);
}

#[test]
fn a_value_that_cannot_be_set_is_refused_and_changes_nothing() {
    let changes = [
        ("parameters", "{ rate = 0.5, lid = { value = 0, min = -1, max = 1 }, size = 0.2, twice = '2*rate' }"),
        ("boundary.left.flow_rate", "twice / 2"),
        ("boundary.top.velocity", "['lid + 0*size', 0]"),
        ("body.0.radius", "size"),
    ];
    let mut flow = Simulation::new(&changed(&channel(), &changes)).unwrap();
    let before = flow.parameters();
    for (name, value, cause) in [
        ("rote", 1.0, "did you mean `rate`"),
        ("rate", 50.0, "above the limit of 0.4"),
        ("rate", f64::NAN, "not a finite number"),
        ("lid", 1.1, "outside its range"),
        ("size", 0.1, "body.0.radius"),
        ("twice", 1.0, "in terms of others"),
        ("viscosity", 0.0, "tau"),
    ] {
        let error = flow.set(name, value).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
    assert!(flow.ramp("lid", 1.0, -1.0).unwrap_err().to_string().contains("ramp"));
    assert_eq!(flow.parameters(), before);

    let other = Simulation::new(&channel()).unwrap().save().unwrap();
    assert!(flow.restore(&other).unwrap_err().to_string().contains("another case"));
}

#[test]
fn a_flow_that_has_blown_up_says_where_and_can_be_restored() {
    for backend in ["cpu", "gpu"] {
        let changes = [("parameters.g", "0"), ("fluid.acceleration", "['g*y', 0]"), ("solver.backend", backend)];
        let mut flow = Simulation::new(&changed(&channel(), &changes)).unwrap();
        let state = flow.save().unwrap();
        flow.advance(20).unwrap();
        let healthy = readings(&mut flow);

        flow.set("g", 1e5).unwrap();
        flow.advance(300).unwrap();
        assert!(flow.divergence().unwrap().unwrap().contains("near x ="));
        assert!(flow.bodies().is_err());

        flow.restore(&state).unwrap();
        flow.advance(20).unwrap();
        assert!(readings(&mut flow) == healthy, "{backend}");
    }
}
