//! A flow is called steady only if it is, and one that is unstable does not stay symmetric.

use ninefold::Status;

use crate::support::*;

/// A square in a stream that runs downwards.
const WAKE: &str = "domain = { size = [5, 11], origin = [-2.5, -8], spacing = 0.125 }\nfluid.reynolds = 100\nrun.time = 130\n\
    boundary = { top = { type = \"inlet\", velocity = [0, -1] }, bottom = \"outlet\", all = \"slip\" }\n\
    body = [{ shape = \"rectangle\", min = [-0.5, -0.5], max = [0.5, 0.5] }]";

fn late_side_force(found: &Run) -> f64 {
    let forces = &found.table("series.csv")["body.cd"];
    forces[forces.len() * 9 / 10..].iter().fold(0.0, |peak, force| force.abs().max(peak))
}

#[test]
fn an_unstable_wake_sheds_and_a_stable_one_does_not() {
    // Its buoyancy is a thousand times its drag.
    let shedding = run(&changed(&case(WAKE), &[("fluid.acceleration", "[0, -1000]")]));
    assert!(
        late_side_force(&shedding) > 0.1
            && shedding.summary.bodies["body"].strouhal.is_some_and(|number| (0.15..0.22).contains(&number))
    );
    for change in [("fluid.reynolds", "25"), ("initial.disturbance", "0")] {
        assert!(late_side_force(&run(&changed(&case(WAKE), &[change, ("run.time", "30")]))) < 1e-5);
    }
}

#[test]
fn a_wake_sheds_along_each_diagonal_and_in_a_channel_off_the_middle() {
    let diagonal = |side: &str, velocity: &str, center: &str| {
        format!(
            "domain = {{ size = [7, 7], spacing = 0.1 }}\ninitial.velocity = {velocity}\n\
            boundary.{side} = {{ type = \"inlet\", velocity = {velocity} }}\n\
            boundary.bottom = {{ type = \"inlet\", velocity = {velocity} }}\nboundary.all = \"outlet\"\n\
            body = [{{ shape = \"circle\", center = {center}, radius = 0.5 }}]"
        )
    };
    let channel = "domain = { size = [12, 6], spacing = 0.1 }\n\
        boundary = { left = { type = \"inlet\", flow_rate = 4 }, right = \"outlet\", all = \"wall\" }\n\
        body = [{ shape = \"circle\", center = [3, 2], radius = 0.5 }, \
        { name = \"roof\", shape = \"rectangle\", min = [0, 4], max = [12, 6] }]";
    let rightward = diagonal("left", "[0.7, 0.7]", "[2, 2]");
    let leftward = diagonal("right", "[-0.7, 0.7]", "[5, 2]");
    for text in [&rightward, &leftward, channel] {
        let found = run(&case(&format!("fluid.viscosity = 0.01\nrun.time = 110\n{text}")));
        assert!(found.summary.bodies["body"].strouhal.is_some_and(|number| number > 0.15), "{text}");
    }
}

#[test]
fn a_staggered_array_and_a_towed_body_are_disturbed_and_their_uneven_likes_are_not() {
    let array = |y: f64| {
        format!(
            "boundary = {{ left = {{ type = \"inlet\", velocity = [1, 0] }}, right = \"outlet\", all = \"periodic\" }}\n\
            body = [{{ shape = \"circle\", center = [3, 1], radius = 0.5 }}, \
            {{ shape = \"circle\", center = [5, {y}], radius = 0.5 }}]"
        )
    };
    let towed = |top: f64| {
        format!(
            "boundary = {{ all = \"periodic\", bottom = {{ type = \"wall\", velocity = [1, 0] }}, \
            top = {{ type = \"wall\", velocity = [{top}, 0] }} }}\n\
            body = [{{ shape = \"circle\", center = [3, 2], radius = 0.5 }}]"
        )
    };
    let is_disturbed = |text: String| {
        let rest = "domain = { size = [12, 4], spacing = 0.1 }\nfluid.viscosity = 0.01\nrun.time = 1";
        let printed = Desk::with(&format!("{rest}\n{text}")).lbm("check case.toml").exits(0).stdout;
        printed.contains("initial.disturbance = 0.01")
    };
    assert!(is_disturbed(array(3.0)) && !is_disturbed(array(2.7)));
    assert!(is_disturbed(towed(1.0)) && !is_disturbed(towed(0.5)));
}

#[test]
fn a_swing_that_is_still_growing_is_not_steady() {
    let changes = [("initial.disturbance", "2e-5"), ("run.steady", "0.02"), ("run.time", "60")];
    let found = run(&changed(&case(WAKE), &changes));
    assert_eq!(found.summary.status, Status::NotSteady);
    assert!(found.summary.warning_codes.contains(&"not_settled".to_owned()));
}

#[test]
fn a_jet_into_a_wider_channel_leaves_the_middle() {
    let text = "domain = { size = [16, 3], spacing = 0.125 }\nfluid.viscosity = 0.0125\nrun = { time = 900, steady = 1e-4 }\n\
        boundary = { left = [{ type = \"inlet\", from = 1, to = 2, flow_rate = 1 }], right = \"outlet\", all = \"wall\" }\n\
        probe = [{ name = \"axis\", at = [4, 1.5] }]";
    let summary = run(&case(text)).summary;
    assert!(summary.status == Status::Steady && summary.probes["axis"].uy.abs() > 0.02, "{summary:?}");
}

#[test]
fn a_steady_run_waits_for_a_change_that_the_case_prescribes() {
    let film = case(
        "domain = { size = [0.5, 1], cells = [8, 16] }\nfluid = { viscosity = 1, acceleration = [\"if(t < 20, 12, 6)\", 0] }\n\
         boundary = { top = \"wall\", bottom = \"wall\", all = \"periodic\" }\nrun = { time = 60, steady = 1e-3 }",
    );
    let summary = run(&film).summary;
    assert!(summary.status == Status::Steady && (20.0..30.0).contains(&summary.time));
    assert_near(summary.mean_velocity[0], 0.5, 0.005);
    let pulsed =
        run(&changed(&film, &[("fluid.acceleration", "[\"if(mod(t, 20) > 19, 12, 6)\", 0]"), ("run.time", "39.5")]));
    assert_eq!(pulsed.summary.status, Status::NotSteady);
}

#[test]
fn a_run_shorter_than_its_reference_time_is_still_tested() {
    let slit = case(
        "domain = { size = [10, 10], cells = [40, 40] }\nfluid = { viscosity = 1, acceleration = [1e-3, 0] }\nboundary.all = \"periodic\"\n\
         body = [{ shape = \"rectangle\", min = [-1, 4], max = [11, 6], invert = true }]\nrun = { time = 40, steady = 1e-2 }",
    );
    assert_eq!(run(&slit).summary.status, Status::Steady);
    let summary = run(&changed(&slit, &[("run.steps", "4")])).summary;
    assert_eq!(summary.status, Status::NotSteady);
}

#[test]
fn a_force_that_rounding_would_change_is_warned_of() {
    let drift = case(
        "domain.cells = [6, 6]\nfluid = { tau = 0.6, acceleration = [0, -2e-8] }\nboundary.all = \"periodic\"\n\
         initial.velocity = [0, 0.08]\nrun.steps = 20000",
    );
    assert_eq!(run(&drift).summary.warning_codes, ["round_off"]);
    let exact = run(&changed(&drift, &[("solver.precision", "f64")])).summary;
    assert_near(0.08 - exact.mean_velocity[1], 4e-4, 1e-6);
    assert_eq!(exact.warnings, [""; 0]);
}

#[test]
fn a_run_that_starts_from_another_has_the_same_method() {
    let stream = changed(&case(WAKE), &[("fluid.reynolds", "56"), ("run.time", "10")]);
    let first = run(&stream);
    let second = run(&changed(&stream, &[("initial.from", &format!("'{}'", first.folder.path().display()))]));
    let [first, second] = [first, second].map(|run| serde_json::to_value(run.summary).unwrap());
    assert_eq!(first["collision"], "trt");
    assert!(["collision", "lattice", "reference"].iter().all(|key| first[key] == second[key]));
}
