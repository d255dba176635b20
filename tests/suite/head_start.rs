//! `lbm converge` starts a steady grid from the coarser ones, and finds what a start from rest does.

use serde_json::Value;

use crate::support::{SMALL, WorkDir, list, number};

/// Closed, so that nothing but its mass settles its pressure, which is kept on the lattice.
const CAVITY: &str = "
    domain = { size = [1, 1], cells = [16, 16] }
    fluid.viscosity = 0.05
    reference = { length = 1, velocity = 1 }
    boundary = { top = { type = 'wall', velocity = [1, 0] }, all = 'wall' }
    initial.pressure = 0.5
    probe = [{ name = 'wake', at = [0.4, 0.6] }]
    run = { time = 60, steady = 1e-6 }
    solver = { lattice_velocity = 0.05, collision = 'trt', subtract_level = false }";

const IN_F64: &str = "--backend cpu --threads 1 --precision f64 --json";

fn converge(dir: &WorkDir, changes: &str) -> Value {
    dir.lbm(&format!("converge case.toml {IN_F64} --refine 1,1.5,2 {changes}")).json()
}

fn starts(study: &Value) -> Vec<&str> {
    list(&study["grids"]).iter().map(|grid| grid["start"].as_str().unwrap()).collect()
}

/// Checks the finest grid of the study against a run of its own, and gives the share of that run's steps that it took.
#[track_caller]
fn assert_same_as_from_rest(case: &str, changes: &str) -> f64 {
    let dir = WorkDir::with(case);
    let study = converge(&dir, changes);
    assert_eq!(starts(&study), ["case", "coarser", "coarser"]);
    let finest = &study["grids"][2];
    assert_eq!(finest["status"], "steady");

    let cells = format!("[{},{}]", finest["lattice"]["nx"], finest["lattice"]["ny"]);
    let on_the_finest =
        format!("--set domain.cells={cells} --set solver.lattice_velocity=0.025 --set output={{image=[]}}");
    let from_rest = dir.lbm(&format!("run case.toml {IN_F64} {changes} {on_the_finest}")).exits(0).json();
    for quantity in ["ux", "uy", "pressure"] {
        let found = number(&study["quantities"][format!("wake.{quantity}")]["values"][2]);
        let expected = number(&from_rest["probes"]["wake"][quantity]);
        assert!((found - expected).abs() < 1e-5, "{quantity}: {found} and {expected}");
    }
    number(&finest["steps"]) / number(&from_rest["steps"])
}

#[test]
fn a_closed_flow_keeps_its_pressure_and_settles_sooner() {
    let share_of_steps = assert_same_as_from_rest(CAVITY, "");
    assert!(share_of_steps < 0.8, "{share_of_steps}");
}

#[test]
fn a_body_behind_a_ramped_inlet_under_a_high_pressure_gets_the_same_flow() {
    let changes = "--set run={time=200,steady=1e-6} --set boundary.right={type='outlet',pressure=1000} \
        --set solver.collision=trt --set solver.equilibrium=incompressible --set fluid.viscosity=0.05";
    assert_same_as_from_rest(SMALL, changes);
}

#[test]
fn a_grid_has_its_own_start_unless_the_one_before_was_steady_whatever_the_way_there() {
    let dir = WorkDir::with(CAVITY);
    let too_short = "--set run.time=1";
    let with_no_test = "--set run={time=1}";
    let with_only_inlets = "--set run.steady=1e-2 --set boundary.left={type='inlet',velocity=[0.1,0]} \
        --set boundary.right={type='inlet',velocity=[0.1,0]} --set solver.equilibrium=incompressible";
    for changes in [too_short, with_no_test, with_only_inlets] {
        let study = converge(&dir, changes);
        assert_eq!(starts(&study), ["case"; 3], "{changes}");
        assert_eq!(study["grids"][0]["status"] == "steady", changes == with_only_inlets, "{changes}");
    }
}
