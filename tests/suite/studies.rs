//! Statistics, error bars, permeability, validation and the benchmark.

use image::{GrayImage, Luma};
use serde_json::Value;

use crate::support::{WorkDir, assert_near, list, number};

#[test]
fn shedding_gets_statistics_only_once_it_has_settled() {
    let dir = WorkDir::with(include_str!("../../validation/dfg_unsteady.toml"));
    let run_until =
        |end: u32| dir.lbm(&format!("run case.toml --backend cpu --resume --json --set run={{time={end}}}"));
    let early = run_until(1).exits(0).says("not settled").json();
    assert!(early["bodies"]["cylinder"].get("strouhal").is_none());

    let late = run_until(9).exits(0).json();
    let cylinder = &late["bodies"]["cylinder"];
    assert_near(number(&cylinder["strouhal"]), 0.3018, 0.02);
    assert_near(number(&cylinder["cd_max"]), 3.227, 0.04);
    assert_near(number(&cylinder["cl_max"]), 0.987, 0.1);
}

#[track_caller]
fn assert_bar_covers_the_mean_velocity(case: &str, exact: f64) {
    let dir = WorkDir::with(case);
    let study = dir.lbm("converge case.toml --backend cpu --json --refine 1,2,4").exits(0).json();
    let estimate = &study["quantities"]["mean_velocity.ux"];
    let value = number(&estimate["extrapolated"]);
    let bar = number(&estimate["uncertainty"]);
    assert!((value - exact).abs() <= bar, "{estimate}");
    assert!(bar < 0.05 * exact, "{estimate}");
    assert_eq!(list(&estimate["values"]).len(), 3);
    assert!(dir.text("out/case-converge/mean_velocity.ux.svg").starts_with("<svg"));
}

#[test]
fn the_error_bar_covers_an_exact_value_in_either_kind_of_units() {
    let array_in_physical_units = include_str!("../../validation/array.toml").replace("[64, 64]", "[24, 24]");
    assert_bar_covers_the_mean_velocity(&array_in_physical_units, 0.040_274);

    let channel_in_lattice_units = "
        domain.cells = [4, 8]
        fluid = { tau = 0.8, acceleration = [1e-4, 0] }
        run.steps = 2000
        boundary = { top = 'wall', bottom = 'wall', all = 'periodic' }";
    // Poiseuille's mean is acceleration * width² / (12 * viscosity).
    assert_bar_covers_the_mean_velocity(channel_in_lattice_units, 1e-4 * 64.0 / 1.2);
}

/// The result of `lbm permeability` with these arguments.
fn measure(dir: &WorkDir, arguments: &str) -> Value {
    dir.lbm(&format!("permeability {arguments} --backend cpu --json")).exits(0).json()
}

#[test]
fn a_slit_has_its_permeability_along_it_and_none_across() {
    let dir = WorkDir::new();
    // 12 of the 20 rows have the label 1, which is the lighter one.
    let slit = GrayImage::from_fn(30, 20, |_, y| Luma([u8::from((5..17).contains(&y))]));
    slit.save(dir.path("slit.png")).unwrap();

    let permeability_along = |options: &str| {
        let found = measure(&dir, &format!("slit.png {options}"));
        assert_near(number(&found["tortuosity"]), 1.0, 1e-4);
        number(&found["permeability"])
    };
    // A slit's permeability is porosity * width² / 12.
    assert_near(permeability_along("--periodic"), 7.2, 0.005);
    assert_near(permeability_along("--tau 2"), 7.2, 0.005);
    assert_near(permeability_along("--pixel-size 1e-3"), 7.2e-6, 0.005);
    assert_near(permeability_along("--solid light --periodic"), 0.4 * 64.0 / 12.0, 0.01);

    let across = measure(&dir, "slit.png --direction y");
    assert_eq!(across["connected"], false);
    assert_eq!(across["permeability"], 0.0);
    assert_eq!(across["steps"], 0);
    assert_eq!(across["porosity"], 0.6);
}

#[test]
fn permeability_does_not_depend_on_tau() {
    let dir = WorkDir::new();
    let is_grain = |x: u32, y: u32| (x * 7 + y * 3) % 19 < 3 && (x + 2 * y) % 7 < 4;
    let grains = GrayImage::from_fn(41, 33, |x, y| Luma([if is_grain(x, y) { 0 } else { 253 }]));
    grains.save(dir.path("grains.png")).unwrap();

    let low_tau = measure(&dir, "grains.png --tau 0.6");
    let high_tau = measure(&dir, "grains.png --tau 2");
    assert_near(number(&low_tau["permeability"]), number(&high_tau["permeability"]), 1e-3);
}

#[test]
fn validate_prints_results_beside_their_sources() {
    let dir = WorkDir::new();
    dir.lbm("validate cavity-100 --backend cpu").exits(0).says("pass").says("Ghia");
    assert_eq!(dir.list("out/validate"), ["cavity-100.svg", "validation.json"]);
    dir.lbm("validate cavty").exits(2).says("did you mean");
}

#[test]
fn a_damaged_tuning_cache_is_ignored() {
    let dir = WorkDir::with(
        "domain.cells = [24, 24]
        fluid.tau = 0.6
        boundary.all = 'periodic'
        run.steps = 300
        output.image = []",
    );
    dir.lbm("run case.toml --backend gpu").exits(0);
    let cache = format!(".cache/ninefold/{}", dir.list(".cache/ninefold")[0]);
    let cut_short = &dir.read(&cache)[..40];
    dir.write(&cache, cut_short);

    dir.lbm("run case.toml --backend gpu --force").exits(0);
    assert!(serde_json::from_slice::<Value>(&dir.read(&cache)).is_ok());
}
