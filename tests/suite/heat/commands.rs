//! A case with a scalar goes through every command.

use crate::support::{HEATED, WorkDir, difference, number};

fn last_scalar(dir: &WorkDir, folder: &str) -> Vec<f64> {
    let snapshots = dir.dataset(&format!("{folder}/fields.h5"), "scalar");
    snapshots.outer_iter().last().unwrap().iter().copied().collect()
}

#[test]
fn a_resumed_run_is_the_same_bit_for_bit() {
    let thinning = "--set fluid.rheology={model='power_law',index=0.8} --set fluid.viscosity=0.01 \
        --set body.3={shape='circle',center=[32,35],radius=3}";
    for options in ["--backend cpu", "--backend gpu --precision f16", &format!("--backend cpu {thinning}")] {
        let dir = WorkDir::with(HEATED);
        let run = format!("run case.toml {options} --set solver.steps_per_pass=1 --set output.image=[]");
        dir.lbm(&format!("{run} -o whole")).exits(0);
        dir.lbm(&format!("{run} -o parts --set run.steps=129")).exits(0);
        dir.lbm(&format!("{run} -o parts --resume")).exits(0);
        assert!(dir.read("whole/series.csv") == dir.read("parts/series.csv"), "{options}");
        assert_eq!(last_scalar(&dir, "whole"), last_scalar(&dir, "parts"), "{options}");
        dir.lbm(&format!("{run} -o parts --resume --set scalar.diffusivity=0.02")).exits(2).says("scalar.diffusivity");
    }
}

#[test]
fn a_run_starts_from_the_scalar_of_another() {
    let dir = WorkDir::with(HEATED);
    dir.lbm("run case.toml -o first --backend cpu").exits(0);
    dir.lbm("run case.toml -o second --backend cpu --set initial.from=first --set run.steps=1").exits(0);
    assert!(difference(&last_scalar(&dir, "second"), &last_scalar(&dir, "first")) < 0.02);
}

#[test]
fn every_output_has_the_scalar() {
    let dir = WorkDir::with(HEATED);
    let outputs = "--set output.mean=true --set run.average_from=100 --set output.surface=true";
    dir.lbm(&format!("run case.toml -o out --backend cpu --set scalar.label=<b>θ {outputs}")).exits(0);
    assert_eq!(dir.dataset("out/mean.h5", "scalar").shape(), [1, 43, 67]);
    assert!(dir.table("out/lines/exit.csv")["scalar"].iter().all(|value| (0.05..1.0).contains(value)));
    assert!(dir.table("out/surfaces/plate.csv")["scalar_flux"].iter().any(|flux| (flux / 2e-3 - 1.0).abs() < 0.01));
    assert!(dir.table("out/series.csv").contains_key("roller.nusselt"));
    assert!(!dir.text("out/report.html").contains("<b>θ"));
    dir.lbm("render out --field scalar").exits(0);
    dir.lbm("render out --field viscosity").exits(2).says("needs fluid.rheology");
}

const CAVITY: &str = include_str!("../../../validation/heated_cavity.toml");
const COARSE: &str = "--set parameters.rayleigh=1e3 --set domain.cells=[12,12] --backend cpu";

#[test]
fn a_sweep_lists_the_nusselt_numbers() {
    let dir = WorkDir::with(CAVITY);
    dir.lbm(&format!("sweep case.toml -o all {COARSE} --vary boundary.left.scalar=0.5,2.5")).exits(0);
    let text = dir.text("all/results.csv");
    assert!(text.lines().next().unwrap().contains("sides.left.nusselt"), "{text}");
}

#[test]
fn the_error_bar_of_a_nusselt_number_holds_the_published_one() {
    let dir = WorkDir::with(CAVITY);
    let study = dir.lbm(&format!("converge case.toml --json {COARSE}")).exits(0).json();
    let nusselt = &study["quantities"]["sides.left.nusselt"];
    assert!(number(&nusselt["uncertainty"]) < 0.01);
    assert!((number(&nusselt["extrapolated"]) - 1.1178).abs() <= number(&nusselt["uncertainty"]), "{nusselt}");
}
