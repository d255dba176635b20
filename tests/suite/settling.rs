//! A flow is called steady only if it is, and one that is unstable does not stay symmetric.

use ninefold::Status;

use crate::support::{Run, WorkDir, assert_near, case, changed, run};

/// A square in a stream that runs downwards.
const WAKE: &str = "
    domain = { size = [5, 11], origin = [-2.5, -8], spacing = 0.125 }
    fluid.reynolds = 100
    run.time = 130
    boundary = { top = { type = 'inlet', velocity = [0, -1] }, bottom = 'outlet', all = 'slip' }
    body = [{ shape = 'rectangle', min = [-0.5, -0.5], max = [0.5, 0.5] }]";

/// The largest force across the stream of `WAKE`, in the last tenth of the run.
fn late_side_force(found: &Run) -> f64 {
    let forces = found.series("body.cd");
    let late = &forces[forces.len() * 9 / 10..];
    late.iter().map(|force| force.abs()).fold(0.0, f64::max)
}

#[test]
fn an_unstable_wake_sheds_and_a_stable_one_does_not() {
    // Its buoyancy is a thousand times its drag.
    let shedding = run(&changed(&case(WAKE), &[("fluid.acceleration", "[0, -1000]")]));
    assert!(late_side_force(&shedding) > 0.1);
    let strouhal = shedding.summary.bodies["body"].strouhal.unwrap();
    assert!((0.15..0.22).contains(&strouhal), "{strouhal}");

    for change in [("fluid.reynolds", "25"), ("initial.disturbance", "0")] {
        let symmetric = run(&changed(&case(WAKE), &[change, ("run.time", "30")]));
        assert!(late_side_force(&symmetric) < 1e-5, "{change:?}");
    }
}

/// Most of a case: a circle in a stream that enters by the bottom and by `side`.
fn diagonal_stream(side: &str, velocity: &str, center: &str) -> String {
    format!(
        "domain = {{ size = [7, 7], spacing = 0.1 }}
        initial.velocity = {velocity}
        boundary.{side} = {{ type = 'inlet', velocity = {velocity} }}
        boundary.bottom = {{ type = 'inlet', velocity = {velocity} }}
        boundary.all = 'outlet'
        body = [{{ shape = 'circle', center = {center}, radius = 0.5 }}]"
    )
}

#[test]
fn a_wake_sheds_along_each_diagonal_and_in_a_channel_off_the_middle() {
    let rightward = diagonal_stream("left", "[0.7, 0.7]", "[2, 2]");
    let leftward = diagonal_stream("right", "[-0.7, 0.7]", "[5, 2]");
    let channel = "
        domain = { size = [12, 6], spacing = 0.1 }
        boundary = { left = { type = 'inlet', flow_rate = 4 }, right = 'outlet', all = 'wall' }
        body = [
            { shape = 'circle', center = [3, 2], radius = 0.5 },
            { name = 'roof', shape = 'rectangle', min = [0, 4], max = [12, 6] },
        ]";
    for geometry in [&rightward, &leftward, channel] {
        let found = run(&case(&format!(
            "fluid.viscosity = 0.01
            run.time = 110
            {geometry}"
        )));
        let strouhal = found.summary.bodies["body"].strouhal;
        assert!(strouhal.is_some_and(|strouhal| strouhal > 0.15), "{geometry}");
    }
}

/// Whether `auto` disturbs the start of a case with these sides and bodies.
fn is_disturbed(sides_and_bodies: &str) -> bool {
    let dir = WorkDir::with(&format!(
        "domain = {{ size = [12, 4], spacing = 0.1 }}
        fluid.viscosity = 0.01
        run.time = 1
        {sides_and_bodies}"
    ));
    dir.lbm("check case.toml").exits(0).stdout.contains("initial.disturbance = 0.01")
}

#[test]
fn a_staggered_array_and_a_towed_body_are_disturbed_and_their_uneven_likes_are_not() {
    let array = |second_y: f64| {
        format!(
            "boundary = {{ left = {{ type = 'inlet', velocity = [1, 0] }}, right = 'outlet', all = 'periodic' }}
            body = [
                {{ shape = 'circle', center = [3, 1], radius = 0.5 }},
                {{ shape = 'circle', center = [5, {second_y}], radius = 0.5 }},
            ]"
        )
    };
    assert!(is_disturbed(&array(3.0)));
    assert!(!is_disturbed(&array(2.7)));

    let towed = |top_speed: f64| {
        format!(
            "boundary.all = 'periodic'
            boundary.bottom = {{ type = 'wall', velocity = [1, 0] }}
            boundary.top = {{ type = 'wall', velocity = [{top_speed}, 0] }}
            body = [{{ shape = 'circle', center = [3, 2], radius = 0.5 }}]"
        )
    };
    assert!(is_disturbed(&towed(1.0)));
    assert!(!is_disturbed(&towed(0.5)));
}

#[test]
fn a_swing_that_is_still_growing_is_not_steady() {
    let changes = [("initial.disturbance", "2e-5"), ("run.steady", "0.02"), ("run.time", "60")];
    let found = run(&changed(&case(WAKE), &changes));
    assert_eq!(found.summary.status, Status::NotSteady);
    assert!(found.has_warning("not_settled"));
}

#[test]
fn a_jet_into_a_wider_channel_leaves_the_middle() {
    let jet = case(
        "domain = { size = [16, 3], spacing = 0.125 }
        fluid.viscosity = 0.0125
        run = { time = 900, steady = 1e-4 }
        boundary = { left = [{ type = 'inlet', from = 1, to = 2, flow_rate = 1 }], right = 'outlet', all = 'wall' }
        probe = [{ name = 'axis', at = [4, 1.5] }]",
    );
    let summary = run(&jet).summary;
    assert_eq!(summary.status, Status::Steady);
    assert!(summary.probes["axis"].uy.abs() > 0.02, "{summary:?}");
}

#[test]
fn a_steady_run_waits_for_a_change_that_the_case_prescribes() {
    let channel = case(
        "domain = { size = [0.5, 1], cells = [8, 16] }
        fluid = { viscosity = 1, acceleration = ['if(t < 20, 12, 6)', 0] }
        boundary = { top = 'wall', bottom = 'wall', all = 'periodic' }
        run = { time = 60, steady = 1e-3 }",
    );
    let summary = run(&channel).summary;
    assert_eq!(summary.status, Status::Steady);
    assert!((20.0..30.0).contains(&summary.time));
    assert_near(summary.mean_velocity[0], 0.5, 0.005);

    let pulsed =
        changed(&channel, &[("fluid.acceleration", "['if(mod(t, 20) > 19, 12, 6)', 0]"), ("run.time", "39.5")]);
    assert_eq!(run(&pulsed).summary.status, Status::NotSteady);
}

#[test]
fn a_run_shorter_than_its_reference_time_is_still_tested() {
    let slit = case(
        "domain = { size = [10, 10], cells = [40, 40] }
        fluid = { viscosity = 1, acceleration = [1e-3, 0] }
        boundary.all = 'periodic'
        body = [{ shape = 'rectangle', min = [-1, 4], max = [11, 6], invert = true }]
        run = { time = 40, steady = 1e-2 }",
    );
    assert_eq!(run(&slit).summary.status, Status::Steady);
    let barely_begun = changed(&slit, &[("run.steps", "4")]);
    assert_eq!(run(&barely_begun).summary.status, Status::NotSteady);
}

#[test]
fn a_force_that_rounding_would_change_is_warned_of() {
    let weakly_braked = case(
        "domain.cells = [6, 6]
        fluid = { tau = 0.6, acceleration = [0, -2e-8] }
        boundary.all = 'periodic'
        initial.velocity = [0, 0.08]
        run.steps = 20000",
    );
    assert_eq!(run(&weakly_braked).summary.warning_codes, ["round_off"]);

    let in_f64 = run(&changed(&weakly_braked, &[("solver.precision", "f64")]));
    let lost_speed = 0.08 - in_f64.summary.mean_velocity[1];
    assert_near(lost_speed, 4e-4, 1e-6);
    in_f64.assert_no_warnings();
}

#[test]
fn a_run_that_starts_from_another_has_the_same_method() {
    let stream = changed(&case(WAKE), &[("fluid.reynolds", "56"), ("run.time", "10")]);
    let first_run = run(&stream);
    let first_folder = format!("'{}'", first_run.folder.path().display());
    let second_run = run(&changed(&stream, &[("initial.from", &first_folder)]));

    // Only the JSON of a summary shows its collision and its reference scales.
    let first = serde_json::to_value(first_run.summary).unwrap();
    let second = serde_json::to_value(second_run.summary).unwrap();
    assert_eq!(first["collision"], "trt");
    for key in ["collision", "lattice", "reference"] {
        assert_eq!(first[key], second[key], "{key}");
    }
}
