//! Each expected value is worked out by hand from the rules in `docs/cases.md` and `docs/method.md`.

use super::ThroughFlow;
use crate::case::prescribed::Prescription;
use crate::case::schema::read_case;
use crate::case::{Case, Plan};
use crate::grid::Side;
use crate::physics::{Collision, Equilibrium};
use crate::warning::Code;

/// A closed box of 4 by 2, in which nothing moves.
const BOX: &str = r#"
    domain = { size = [4, 2], spacing = 0.1 }
    fluid = { viscosity = 0.02 }
    boundary = { all = "wall" }
    run = { steps = 10 }
"#;

/// Keys with their values.
type Changes<'a> = &'a [(&'a str, &'a str)];

const LID: (&str, &str) = ("boundary.top.velocity", "[2, 0]");
const INLET: (&str, &str) = ("boundary.left", "{ type = 'inlet', flow_rate = 4 }");
const OUTLET: (&str, &str) = ("boundary.right", "outlet");
const LATTICE_UNITS: (&str, &str) = ("domain", "{ cells = [40, 20] }");
const CHANNEL: (&str, &str) = ("boundary", "{ left = 'periodic', right = 'periodic', all = 'wall' }");

fn case(changes: Changes) -> Case {
    Case::from_toml("box", BOX).unwrap().with(changes).unwrap()
}

fn plan(changes: Changes) -> Plan {
    case(changes).plan().unwrap()
}

fn refused_key(changes: Changes) -> String {
    case(changes).plan().err().expect("the case should be refused").key().unwrap().to_owned()
}

/// At a reference velocity of 3.
fn through(changes: Changes) -> ThroughFlow {
    let case = case(changes);
    let given = Prescription::read(&case, &read_case(case.table(), &Default::default()).unwrap()).unwrap();
    ThroughFlow::new(&case, &given.drivers(), &given.boundaries, 3.0)
}

#[track_caller]
fn assert_near(found: f64, exact: f64) {
    assert!((found / exact - 1.0).abs() < 1e-9, "{found} is not {exact}");
}

#[track_caller]
fn assert_noted(plan: &Plan, words: &str) {
    assert!(plan.notes.iter().any(|note| note.contains(words)), "{:?}", plan.notes);
}

#[test]
fn the_length_is_the_first_bodys_or_between_the_walls_or_the_shorter_side() {
    let length = |changes: Changes| plan(changes).scales.length;
    let walls_left_and_right = ("boundary", "{ left = 'wall', right = 'wall', all = 'slip' }");
    let tall = ("domain.size", "[2, 4]");
    let circle = ("body", "{ shape = 'circle', center = [1, 1], radius = 0.3 }");
    assert_eq!(length(&[]), 2.0);
    assert_eq!(length(&[tall]), 2.0);
    assert_eq!(length(&[walls_left_and_right]), 4.0);
    assert_eq!(length(&[CHANNEL, tall]), 4.0);
    assert_eq!(length(&[circle]), 0.6);
    assert_eq!(length(&[("body", "{ shape = 'rectangle', min = [1, 0.5], max = [2, 1.2] }")]), 0.7);
    assert_eq!(length(&[circle, ("reference.length", "7")]), 7.0);
}

#[test]
fn the_velocity_is_the_first_prescribed_speed_that_is_not_minor() {
    // A flow rate of 4 over a height of 2, as a parabola.
    let fed = plan(&[INLET, OUTLET, ("boundary.top.velocity", "[2.5, 0]")]).scales;
    assert_near(fed.velocity, 2.0);
    assert_near(fed.prescribed_speed, 3.0);
    assert_eq!(plan(&[INLET, OUTLET, ("boundary.top.velocity", "[21, 0]")]).scales.velocity, 21.0);

    let turning = ("body", "{ shape = 'circle', center = [1, 1], radius = 0.5, angular_velocity = -3 }");
    let moving_start = ("initial.velocity", "[3, 4]");
    assert_eq!(plan(&[LID, turning, moving_start]).scales.velocity, 2.0);
    assert_eq!(plan(&[turning, moving_start]).scales.velocity, 1.5);
    assert_eq!(plan(&[turning, moving_start]).scales.peak_speed, 5.0);
    assert_eq!(plan(&[moving_start]).scales.velocity, 5.0);
}

#[test]
fn without_a_prescribed_speed_the_velocity_is_estimated() {
    // Poiseuille's peak, g h² / (8 viscosity) = 0.3 * 4 / 0.16.
    let forced = plan(&[CHANNEL, ("fluid.acceleration", "[0.3, 0]")]).scales;
    assert_eq!([forced.velocity, forced.peak_speed, forced.prescribed_speed], [7.5, 7.5, 0.0]);
    // A drop of 2.4 over a length of 4, at a density of 2, is the same push.
    let pressed = [("boundary.left", "{ type = 'pressure', pressure = 2.4 }"), OUTLET, ("fluid.density", "2")];
    assert_eq!(plan(&pressed).scales.velocity, 7.5);
    // In a closed box it is a free fall, sqrt(2 * 0.5 * 4).
    assert_eq!(plan(&[("fluid.acceleration", "['if(y > 1, 0.5, -0.5)', 0]")]).scales.velocity, 2.0);
    // sqrt(18 / 2).
    assert_eq!(plan(&[("initial.pressure", "if(x > 2, 18, -18)"), ("fluid.density", "2")]).scales.velocity, 3.0);
    assert_eq!(plan(&[]).scales.velocity, 0.02 / 2.0);
    // 1e-3 * 400 / 0.16 is too fast for lattice units.
    assert_eq!(plan(&[LATTICE_UNITS, CHANNEL, ("fluid.acceleration", "[1e-3, 0]")]).scales.velocity, 0.1);
}

#[test]
fn the_velocity_must_be_given_where_nothing_can_stand_for_it() {
    let growing = ("boundary.top.velocity", "['1e-3 * t', 0]");
    assert_eq!(refused_key(&[growing]), "reference.velocity");
    assert_eq!(plan(&[growing, ("reference.velocity", "1")]).scales.velocity, 1.0);
    assert_eq!(plan(&[growing, LATTICE_UNITS]).units.dt, 1.0);
    assert_eq!(refused_key(&[("fluid.reynolds", "10")]), "reference.velocity");
}

#[test]
fn each_way_to_give_the_viscosity_gives_it() {
    let scales = plan(&[LID, ("fluid.reynolds", "50"), ("reference.length", "3")]).scales;
    assert_near(scales.viscosity, 0.12);
    assert_near(scales.reynolds(), 50.0);
    assert_near(plan(&[LATTICE_UNITS, ("fluid.tau", "0.8")]).scales.viscosity, 0.1);
    assert_near(plan(&[LATTICE_UNITS, ("fluid.omega", "1.25")]).scales.viscosity, 0.1);
    assert_eq!(refused_key(&[LATTICE_UNITS, ("fluid.tau", "0.5")]), "fluid.tau");
    assert_eq!(refused_key(&[LATTICE_UNITS, ("fluid.omega", "2")]), "fluid.omega");
    assert_eq!(refused_key(&[("fluid.tau", "0.8")]), "fluid.tau");
    assert_eq!(refused_key(&[("fluid.omega", "1.25")]), "fluid.omega");
}

#[test]
fn the_reference_time_is_that_of_advection_or_of_diffusion() {
    let length = ("reference.length", "3");
    assert_near(plan(&[LID, length]).scales.time(), 1.5);
    assert_near(plan(&[LID, length, ("fluid.viscosity", "18")]).scales.time(), 0.5);
}

#[test]
fn the_time_step_is_the_longest_that_the_speeds_and_tau_allow() {
    // 0.05 * 0.1 / 2.
    let usual = plan(&[LID]);
    assert_eq!(usual.units.dt, 0.0025);
    assert_noted(&usual, "solver.lattice_velocity = 0.05: it keeps the Mach number low");
    assert_near(usual.physics.flow().tau, 0.5 + 3.0 * 0.02 * 0.0025 / 0.01);
    // 0.1 * 0.1 / 2.
    let peaked = plan(&[LID, ("reference.velocity", "0.5")]);
    assert_eq!(peaked.units.dt, 0.005);
    assert_noted(&peaked, "= 0.025: it keeps the Mach number of the peak speed low");
    // 0.1² / (6 * 3) = 0.00056.
    let viscous = plan(&[LID, ("fluid.viscosity", "3")]);
    assert_eq!(viscous.units.dt, 0.0005);
    assert_noted(&viscous, "keeps tau at or below 1");
    // Where two limits agree, the first gives the reason.
    assert_noted(&plan(&[LID, ("reference.velocity", "1")]), "= 0.05: it keeps the Mach number low");
}

#[test]
fn a_given_lattice_velocity_sets_the_time_step() {
    assert_eq!(plan(&[LID, ("solver.lattice_velocity", "0.4")]).units.dt, 0.02);
    assert_eq!(refused_key(&[LID, ("solver.lattice_velocity", "0.41")]), "solver.lattice_velocity");
    let slow_lid = ("boundary.top.velocity", "[0.04, 0]");
    assert_eq!(plan(&[LATTICE_UNITS, slow_lid, ("solver.lattice_velocity", "0.04")]).units.dt, 1.0);
    assert_eq!(refused_key(&[LATTICE_UNITS, slow_lid, ("solver.lattice_velocity", "0.03")]), "solver.lattice_velocity");
}

#[test]
fn sound_shortens_the_time_step() {
    let unit_velocity = ("reference.velocity", "1");
    // A drop of 18 is 2% of c² at c = 30, and so at dt = 0.1 / (30 √3) = 0.0019.
    let pressed = plan(&[("boundary.left", "{ type = 'pressure', pressure = 18 }"), OUTLET, unit_velocity]);
    assert_eq!(pressed.units.dt, 0.00125);
    assert_noted(&pressed, "keeps the pressure drop small");
    // ω L / c = 10 * 4 / c is 0.4 at c = 100, and so at dt = 0.00058.
    let shaken = plan(&[("boundary.top.velocity", "['sin(10*t)', 0]"), unit_velocity]);
    assert_eq!(shaken.units.dt, 0.0005);
    assert_noted(&shaken, "lets sound cross the domain");
    // It is 0.16 at c = 250, and so at dt = 0.00023.
    let swinging = plan(&[INLET, OUTLET, ("boundary.left.flow_rate", "0.1 * sin(10*t)"), unit_velocity]);
    assert_eq!(swinging.units.dt, 0.0002);
    assert_noted(&swinging, "lets sound cross the flow");
}

#[test]
fn sound_shortens_the_time_step_only_so_far_and_then_warns() {
    // 0.005 / 128 = 3.9e-5.
    let shaken = plan(&[("boundary.top.velocity", "['sin(2000*t)', 0]"), ("reference.velocity", "1")]);
    assert_eq!(shaken.units.dt, 2.5e-5);
    assert!(shaken.warnings.iter().any(|warning| warning.code == Code::Compressibility));
}

#[test]
fn the_collision_is_central_past_a_cell_reynolds_number_of_8() {
    let model = |changes: Changes| plan(changes).physics.flow();
    // 2 * 0.1 / 0.02 = 10.
    assert_eq!(model(&[LID]).collision, Collision::Central);
    assert_eq!(model(&[LID]).equilibrium, Equilibrium::Compressible);
    assert_eq!(model(&[LID, ("solver.equilibrium", "incompressible")]).collision, Collision::Trt);
    let finer = [LID, ("fluid.viscosity", "0.026")];
    assert_eq!(model(&finer).collision, Collision::Trt);
    assert_eq!(model(&finer).equilibrium, Equilibrium::Incompressible);
}

#[test]
fn a_narrow_passage_raises_the_peak_speed() {
    let straight = through(&[INLET, OUTLET]);
    assert_near(straight.peak_rate, 4.0);
    assert_eq!(straight.driving_side, Some(Side::Left));
    assert_eq!(straight.frequency, None);
    // 1.5 * 4 / 2.
    assert_near(straight.passage_speed(0.1), 3.0);
    // It counts from 2.25 times what is prescribed.
    assert_eq!(straight.peak_speed(1.4, 0.1), 1.4);
    assert_near(straight.peak_speed(1.3, 0.1), 3.0);

    let narrowed = plan(&[INLET, OUTLET, ("body", "{ shape = 'rectangle', min = [1.5, 0.5], max = [2.5, 3] }")]);
    assert_near(narrowed.scales.peak_speed, 1.5 * 4.0 / 0.5);
}

#[test]
fn an_inlet_that_mainly_draws_fluid_out_is_suction() {
    let with_rate = |rate: &str| through(&[INLET, OUTLET, ("boundary.left.flow_rate", rate)]);
    let drawn = with_rate("-4");
    assert!(drawn.is_suction());
    assert_near(drawn.peak_speed(2.0, 0.1), 3.0);
    assert_near(with_rate("if(t < 1, 3, -7)").peak_rate, -7.0);
    assert_near(with_rate("if(t < 1, 3, -5.5)").peak_rate, 5.5);
    // A rate without a bound counts as the reference velocity over the inlet's width.
    assert_near(with_rate("t").peak_rate, 3.0 * 2.0);
    assert!(with_rate("0").inflow.is_none() && !with_rate("0").is_suction());
}

#[test]
fn the_strongest_inlet_or_the_furthest_pressure_drives_the_flow() {
    let fed_twice = through(&[INLET, OUTLET, ("boundary.top", "{ type = 'inlet', flow_rate = 5 }")]);
    assert_eq!(fed_twice.driving_side, Some(Side::Top));
    assert_near(fed_twice.peak_rate, 9.0);

    // Where no side holds a pressure, the inlet that sends fluid in is the entry.
    let pumped = through(&[INLET, ("boundary.right", "{ type = 'inlet', flow_rate = -5 }")]);
    assert_eq!(pumped.driving_side, Some(Side::Left));
    assert!(pumped.passage.is_some());

    let low = ("boundary.left", "{ type = 'pressure', pressure = 3 }");
    let pressed = through(&[low, OUTLET, ("boundary.top", "{ type = 'pressure', pressure = 8 }")]);
    assert_eq!(pressed.driving_side, Some(Side::Top));
    assert_eq!(pressed.pressure_range, 8.0);
}

#[test]
fn an_inlet_behind_a_wall_is_a_dead_end() {
    let wall = ("body", "{ shape = 'rectangle', min = [1, -1], max = [2, 3] }");
    assert_eq!(through(&[INLET, OUTLET, wall]).dead_ends, ["boundary.left"]);
    assert!(through(&[INLET, OUTLET]).dead_ends.is_empty());
}

/// The figure of the warning that has `words`, at a given lattice velocity.
fn warned_figure(changes: Changes, lattice_velocity: &str, words: &str) -> Option<f64> {
    let plan = plan(&[changes, &[("solver.lattice_velocity", lattice_velocity)]].concat());
    plan.warnings.iter().find(|warning| warning.finding.contains(words))?.figure
}

#[test]
fn a_given_time_step_is_warned_of_once_the_passage_is_too_fast_or_the_drop_too_large() {
    // A peak of 3 is 1.5 times the reference velocity.
    let speed = |lattice_velocity| warned_figure(&[INLET, OUTLET], lattice_velocity, "narrowest passage");
    assert_eq!(speed("0.13"), None);
    assert_near(speed("0.14").unwrap(), 0.21 * 3f64.sqrt());

    // 18 / c² is 54 times the square of the lattice velocity.
    let pressed = [("boundary.left", "{ type = 'pressure', pressure = 18 }"), OUTLET, ("reference.velocity", "1")];
    let drop = |lattice_velocity| warned_figure(&pressed, lattice_velocity, "pressure drop will change");
    assert_eq!(drop("0.04"), None);
    assert_near(drop("0.05").unwrap(), 0.135);
    // The drop is 2% at a lattice velocity of 0.0192.
    let warnings = plan(&[&pressed[..], &[("solver.lattice_velocity", "0.05")]].concat()).warnings;
    assert!(warnings.iter().any(|warning| warning.fix.ends_with("by a factor of 2.6")), "{warnings:?}");
}

#[test]
fn pressure_that_spreads_slowly_is_warned_of_only_in_a_run_that_is_too_short_for_it() {
    let spreading_time = |end| {
        let long_channel = [("domain.size", "[40, 1]"), INLET, OUTLET, ("boundary.left.flow_rate", "0.01")];
        warned_figure(&[&long_channel[..], &[("run.time", end)]].concat(), "0.01", "to spread along")
    };
    // (4 / π²) 12 viscosity (L / H)² / c², where c² = 1 / 3 at a time step of 0.1.
    let exact = 4.0 / std::f64::consts::PI.powi(2) * 12.0 * 0.02 * 1600.0 * 3.0;
    let found = spreading_time("1500").unwrap();
    assert!((found / exact - 1.0).abs() < 0.1, "{found} is not {exact}");
    assert_eq!(spreading_time("2200"), None);
}
