//! Statistics, error bars, permeability, validation and the benchmark.

use image::{GrayImage, Luma};

use crate::support::{Desk, assert_near};

#[test]
fn shedding_gets_statistics_only_once_it_has_settled() {
    let desk = Desk::with(include_str!("../../validation/dfg_unsteady.toml"));
    let run =
        |end: u32| desk.lbm(&format!("run case.toml --backend cpu --resume --json --set run={{time={end}}}")).exits(0);
    assert!(run(1).says("not settled").json()["bodies"]["cylinder"].get("strouhal").is_none());
    let body = &run(9).json()["bodies"]["cylinder"];
    for (name, expected, fraction) in [("strouhal", 0.3018, 0.02), ("cd_max", 3.227, 0.04), ("cl_max", 0.987, 0.1)] {
        assert_near(body[name].as_f64().unwrap(), expected, fraction);
    }
}

#[test]
fn the_error_bar_covers_an_exact_value_in_either_kind_of_units() {
    let physical = include_str!("../../validation/array.toml").replace("[64, 64]", "[24, 24]");
    let lattice = "domain.cells = [4, 8]\nfluid = { tau = 0.8, acceleration = [1e-4, 0] }\nrun.steps = 2000\n\
        boundary = { top = \"wall\", bottom = \"wall\", all = \"periodic\" }";
    for (case, exact) in [(physical.as_str(), 0.040_274), (lattice, 1e-4 * 64.0 / 1.2)] {
        let desk = Desk::with(case);
        let found = &desk.lbm("converge case.toml --backend cpu --json --refine 1,2,4").exits(0).json()["quantities"]["mean_velocity.ux"];
        let [value, bar] = ["extrapolated", "uncertainty"].map(|key| found[key].as_f64().unwrap());
        assert!(
            (value - exact).abs() <= bar && bar < 0.05 * exact && found["values"].as_array().unwrap().len() == 3,
            "{found}"
        );
        assert!(desk.text("out/case-converge/mean_velocity.ux.svg").starts_with("<svg"));
    }
}

#[test]
fn a_slit_has_its_permeability_along_it_and_none_across() {
    let desk = Desk::new();
    GrayImage::from_fn(30, 20, |_, y| Luma([u8::from((5..17).contains(&y))])).save(desk.path("slit.png")).unwrap();
    let measure =
        |options: &str| desk.lbm(&format!("permeability slit.png --backend cpu --json {options}")).exits(0).json();
    for (options, exact) in [
        ("--periodic", 7.2),
        ("--tau 2", 7.2),
        ("--pixel-size 1e-3", 7.2e-6),
        ("--solid light --periodic", 0.4 * 64.0 / 12.0),
    ] {
        let found = measure(options);
        assert_near(
            found["permeability"].as_f64().unwrap(),
            exact,
            if options.contains("light") { 0.01 } else { 0.005 },
        );
        assert_near(found["tortuosity"].as_f64().unwrap(), 1.0, 1e-4);
    }
    let across = measure("--direction y");
    assert!(
        across["connected"] == false
            && across["permeability"] == 0.0
            && across["steps"] == 0
            && across["porosity"] == 0.6
    );
}

#[test]
fn permeability_does_not_depend_on_tau() {
    let desk = Desk::new();
    let is_grain = |x: u32, y: u32| (x * 7 + y * 3) % 19 < 3 && (x + 2 * y) % 7 < 4;
    GrayImage::from_fn(41, 33, |x, y| Luma([if is_grain(x, y) { 0 } else { 253 }]))
        .save(desk.path("grains.png"))
        .unwrap();
    let [low, high] = ["0.6", "2"].map(|tau| {
        desk.lbm(&format!("permeability grains.png --backend cpu --json --tau {tau}")).exits(0).json()["permeability"]
            .as_f64()
            .unwrap()
    });
    assert_near(low, high, 1e-3);
}

#[test]
fn validate_prints_results_beside_their_sources() {
    let desk = Desk::new();
    desk.lbm("validate cavity-100 --backend cpu").exits(0).says("pass").says("Ghia");
    assert_eq!(desk.list("out/validate"), ["cavity-100.svg", "validation.json"]);
    desk.lbm("validate cavty").exits(2).says("did you mean");
}

#[test]
fn bench_gives_a_table_and_charts() {
    let desk = Desk::new();
    let rows = desk.lbm("bench --backend gpu --size 32 --study size --json").exits(0).json()["rows"].clone();
    let series: Vec<&str> = rows.as_array().unwrap().iter().map(|row| row["series"].as_str().unwrap()).collect();
    assert_eq!(series, ["plain copy", "AoS", "SoA", "multi-step", "CPU"]);
    assert_eq!(desk.list("out/bench"), ["bench.json", "size.svg"]);
}

#[test]
fn a_damaged_tuning_cache_is_ignored() {
    let desk = Desk::with(
        "domain.cells = [24, 24]\nfluid.tau = 0.6\nboundary.all = \"periodic\"\nrun.steps = 300\noutput.image = []",
    );
    desk.lbm("run case.toml --backend gpu").exits(0);
    let cache = format!(".cache/ninefold/{}", desk.list(".cache/ninefold")[0]);
    desk.write(&cache, &desk.read(&cache)[..40]);
    desk.lbm("run case.toml --backend gpu --force").exits(0);
    assert!(serde_json::from_slice::<serde_json::Value>(&desk.read(&cache)).is_ok());
}
