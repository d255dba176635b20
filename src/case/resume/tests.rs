use super::zeros::telling_zeros;
use super::{Identity, Release, differences};
use crate::case::file::Earlier;
use crate::case::{Case, Plan};

const SMALL: &str = include_str!("../../../tests/data/small.toml");

fn small(changes: &[(&str, &str)]) -> Plan {
    Case::from_toml("small", SMALL).unwrap().with(changes).unwrap().plan().unwrap()
}

/// What a resume of the small case with these `changes` would be refused for.
fn refusals(changes: &[(&str, &str)]) -> Vec<String> {
    differences(&small(&[]).full_identity(), &small(changes).full_identity())
}

/// Checkpoints store this text, so a change here keeps releases from resuming each other's runs.
#[test]
fn the_identity_has_the_form_that_checkpoints_store() {
    let stored = [
        ("body.0.center", "[0.5, 0.4]"),
        ("body.0.name", "post"),
        ("body.0.radius", "0.15"),
        ("body.0.shape", "circle"),
        ("boundary.bottom.type", "wall"),
        ("boundary.left.type", "inlet"),
        ("boundary.left.velocity", "[4*y*(1-y)*tanh(5*t), 0]"),
        ("boundary.right.type", "outlet"),
        ("boundary.top.type", "wall"),
        ("domain.cells", "[40, 20]"),
        ("domain.spacing", "0.05"),
        ("fluid.density", "1"),
        ("fluid.viscosity", "0.02"),
        ("probe.0.at", "[1, 0.5]"),
        ("probe.0.name", "wake"),
        ("reference length and velocity", "[0.3, 1]"),
        ("solver.collision", "trt"),
        ("solver.equilibrium", "incompressible"),
        ("the time step", "0.0025"),
    ];
    assert_eq!(small(&[]).identity(), Identity::from(stored.map(|(key, text)| (key.to_owned(), text.to_owned()))));
}

#[test]
fn defaults_other_spellings_and_keys_that_are_not_physics_leave_the_identity_alone() {
    let harmless = [
        ("fluid.acceleration", "[0, '0.0']"),
        ("fluid.reynolds", "15"),
        ("domain.spacing", "1/20"),
        ("initial.disturbance", "Auto"),
        ("initial.pressure", "0"),
        ("body.0.invert", "false"),
        ("body.0.radius", "0.3/2"),
        ("boundary.top", "{ type = ' WALL', velocity = [0, 0] }"),
        ("boundary.right.pressure", "0"),
        ("solver.smagorinsky", "0"),
        ("solver.precision", "f64"),
        ("line.0.points", "9"),
        ("run.time", "9"),
        ("output.fields", "false"),
    ];
    for change in harmless {
        assert_eq!(refusals(&[change]), [""; 0], "{change:?}");
    }
}

#[test]
fn a_change_of_physics_is_named_with_both_values() {
    assert_eq!(refusals(&[("solver.smagorinsky", "0.1")]), ["solver.smagorinsky was not set and is now 0.1"]);
    assert_eq!(refusals(&[("body.0.name", "Post")]), ["body.0.name was post and is now Post"]);
    assert_eq!(refusals(&[("solver.lattice_velocity", "0.1")]), ["the time step was 0.0025 and is now 0.005"]);
    assert_eq!(refusals(&[("boundary.all", "slip")]).len(), 2);
}

#[test]
fn a_file_and_a_long_value_count_by_their_checksums() {
    let case = Case::example("drawing").unwrap();
    let checksum = crc32fast::hash(include_bytes!("../../../configs/drawing.svg"));
    assert_eq!(case.plan().unwrap().identity()["body.0.file"], format!("contents with checksum {checksum:08x}"));

    let recorded = |formula: &str| small(&[("initial.pressure", formula)]).identity()["initial.pressure"].clone();
    let longest_shown = format!("{}0.01*x", "0.1*x+".repeat(19));
    assert_eq!(recorded(&longest_shown), longest_shown);
    assert!(recorded(&format!("-{longest_shown}")).starts_with("contents with checksum"));
}

#[test]
fn a_zero_that_is_not_stored_is_still_guarded_where_it_matters() {
    let undisturbed = [("initial.disturbance", "0")];
    assert_eq!(small(&undisturbed).identity(), small(&[]).identity());
    assert_eq!(refusals(&undisturbed), ["initial.disturbance was not set and is now 0"]);

    // The top starts at 0 anyway, unless the domain starts before that.
    let from_zero = ("boundary.top.from", "0");
    assert_eq!(refusals(&[from_zero]), [""; 0]);
    assert_eq!(small(&[from_zero, ("domain.origin", "[-0.5, 0]")]).full_identity()["boundary.top.from"], "0");
}

#[test]
fn an_end_or_a_corner_at_zero_counts_unless_the_domain_has_it_there() {
    let zeros = "boundary.top = [{ from = 0 }, { to = 0 }]\nbody = [{ min = [0, 0], max = [0, 0] }]".parse().unwrap();
    let guarded = |origin: &str| {
        let text = format!(
            "domain = {{ size = [2, 1], cells = [40, 20], origin = {origin} }}
            fluid.viscosity = 0.02
            reference.velocity = 1
            boundary.all = 'wall'
            run.steps = 1"
        );
        let plan = Case::from_toml("box", &text).unwrap().plan().unwrap();
        telling_zeros(&plan, &zeros).into_keys().collect::<Vec<_>>()
    };
    assert_eq!(guarded("[0, 0]"), ["body.0.max", "boundary.top.1.to"]);
    assert_eq!(guarded("[-2, -1]"), ["body.0.min", "boundary.top.0.from"]);
    assert_eq!(guarded("[-1, 0]"), ["body.0.max", "body.0.min", "boundary.top.0.from", "boundary.top.1.to"]);
}

#[test]
fn earlier_choices_are_kept_where_the_keys_alone_may_not_repeat_them() {
    let collision = |solver: &str, start_level| {
        let earlier = Earlier { case: format!("solver = {{ {solver} }}"), has_checkpoint: true, start_level };
        let case = Case::from_toml("small", SMALL).unwrap().continuing(earlier);
        case.plan().unwrap().identity()["solver.collision"].clone()
    };
    let of_first_release = "collision = 'bgk'";
    let of_later_release = "collision = 'bgk', subtract_level = true";
    assert_eq!(collision(of_first_release, None), "bgk");
    assert_eq!(collision(of_later_release, Some(0.0)), "bgk");
    assert_eq!(collision(of_later_release, None), "trt");
}

#[test]
fn a_run_of_the_first_release_may_be_said_to_have_no_disturbance() {
    let stored = small(&[]);
    let now = small(&[("initial.disturbance", "0")]);
    let earlier = |release| now.earlier_full_identity(&stored.identity(), &stored.resolved().to_string(), release);
    assert_eq!(earlier(Release::First), now.full_identity());
    assert_ne!(earlier(Release::Later), now.full_identity());
}

#[test]
fn only_keys_of_output_make_a_finished_run_write_again() {
    let earlier = small(&[]).resolved();
    for change in [("output.report", "false"), ("line.0.points", "9"), ("run.steady", "1e-3")] {
        assert!(small(&[change]).changes_outputs_of(&earlier), "{change:?}");
    }
    assert!(!small(&[("solver.threads", "1")]).changes_outputs_of(&earlier));
}

#[test]
fn a_level_of_pressure_must_stay_off_the_lattice_or_on_it() {
    let refusals = |pressure: &str, before: &str, now: &str| {
        let plan = |flag: &str| small(&[("boundary.right.pressure", pressure), ("solver.subtract_level", flag)]);
        let stored = plan(before);
        let now = plan(now);
        let earlier = now.earlier_full_identity(&stored.identity(), &stored.resolved().to_string(), Release::Later);
        differences(&earlier, &now.full_identity())
    };
    assert_eq!(refusals("20", "true", "false"), ["solver.subtract_level was true and is now false"]);
    assert_eq!(refusals("20", "false", "true"), ["solver.subtract_level was false and is now true"]);
    assert_eq!(refusals("20", "false", "false"), [""; 0]);
    assert_eq!(refusals("0", "true", "false"), [""; 0]);
}
