//! `lbm sweep`.

use image::{GrayImage, Luma};
use ndarray::Axis;
use serde_json::{Value, json};

use super::same_run::{CURVED, ROUNDING, assert_same_run};
use crate::support::{Outcome, SMALL, WorkDir, assert_near, difference, list, number, python};

/// The folder of a variant of the sweep in `all`.
fn variant_folder(index: usize) -> String {
    format!("all/variants/{index:04}")
}

fn variant_summary(dir: &WorkDir, index: usize) -> Value {
    dir.json(&format!("{}/summary.json", variant_folder(index)))
}

/// Runs the case alone on the CPU with `options`, and compares that with a variant of the sweep in `all`.
fn assert_variant_matches(dir: &WorkDir, index: usize, options: &str) {
    let alone = dir.lbm(&format!("run case.toml -o alone --force --json --backend cpu {options}")).exits(0).json();
    assert_same_run(dir, &variant_folder(index), "alone");

    let tabulated_cd = dir.table("all/results.csv")["roller.cd"][index];
    assert_near(tabulated_cd, number(&alone["bodies"]["roller"]["cd"]), 2e-4);

    let all_ux = dir.dataset("all/dataset.h5", "ux");
    let variant_ux = all_ux.index_axis(Axis(0), index);
    let alone_ux = &dir.last_velocity("alone")[..67 * 43];
    assert!(difference(variant_ux.as_slice().unwrap(), alone_ux) < ROUNDING);
}

#[test]
fn a_variant_is_the_same_as_the_case_run_alone() {
    let check = |machine: &str, physics: &str| {
        let dir = WorkDir::with(CURVED);
        let varied = "--vary fluid.tau=0.6,0.9 --vary body.0.radius=4:6:2 --vary run.steps=90,131";
        dir.lbm(&format!("sweep case.toml -o all {machine} {physics} {varied}")).exits(0);
        assert_variant_matches(
            &dir,
            1,
            &format!("{physics} --set fluid.tau=0.6 --set body.0.radius=4 --set run.steps=131"),
        );
        assert_variant_matches(
            &dir,
            6,
            &format!("{physics} --set fluid.tau=0.9 --set body.0.radius=6 --set run.steps=90"),
        );
    };
    let periodic =
        "--set boundary.top=periodic --set boundary.bottom=periodic --set fluid.acceleration=[1e-5,'1e-5*sin(t/30)']";
    check("--backend cpu", "");
    check("--backend gpu --layout aos", periodic);
    check("--backend gpu --layout aos --set solver.kernel=staged", "");
    check("--backend gpu --set solver.kernel=tile --set solver.steps_per_pass=5", periodic);
    check("--backend gpu --set solver.kernel=march --set solver.steps_per_pass=3", "");
    check("--backend gpu --set solver.kernel=block --set solver.steps_per_pass=4", periodic);
}

/// Prints a line for each of xarray's engines.
const READ_DATASET: &str = "
import xarray
for engine in ('h5netcdf', 'netcdf4'):
    data = xarray.open_dataset('all/dataset.h5', engine=engine)
    viscosities = data.ux.coords['fluid.viscosity'].values.tolist()
    is_missing = data.ux.isnull().all(('y', 'x')).values.tolist()
    print(data.ux.dims, data.ux_series.dims, viscosities, is_missing)
";

#[test]
fn a_sweep_checks_first_marks_a_blow_up_and_resumes() {
    let dir = WorkDir::with(SMALL);
    let sweep = "sweep case.toml -o all --backend gpu --set solver.collision=bgk --set solver.lattice_velocity=0.15 \
        --set run.steps=900 --vary fluid.viscosity=0.03,1e-6,0.05";
    let with_a_bad_last_value = format!("{sweep},-1");
    dir.lbm(&with_a_bad_last_value).exits(2).says("fluid.viscosity=-1");
    assert!(!dir.has("all"));

    let found = dir.lbm(&format!("{sweep} --json")).exits(0).says("diverged").json();
    let statuses: Vec<&str> = list(&found["variants"]).iter().map(|row| row["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["finished", "diverged", "finished"]);
    assert_eq!(dir.list("all"), ["dataset.h5", "plots", "report.html", "results.csv", "sheet.png", "variants"]);

    dir.lbm(sweep).exits(2).says("--resume");
    dir.remove_file("all/variants/0002/summary.json");
    dir.lbm(&format!("{sweep} --resume")).exits(0).says("1 variants to run");

    let seen = Outcome::of(python(&dir).args(["-c", READ_DATASET])).exits(0);
    let line = "('case', 'y', 'x') ('case', 'snapshot', 'y', 'x') [0.03, 1e-06, 0.05] [False, True, False]\n";
    assert_eq!(seen.stdout, line.repeat(2));
}

fn placement_warnings(result: &Value) -> usize {
    list(&result["warning_codes"]).iter().filter(|code| *code == "placement").count()
}

/// The first two variants of the sweep whose result is `found` have their probe inside the body.
fn assert_rows_repeat_the_summaries(dir: &WorkDir, found: &Value) {
    let passed_on: Vec<&str> = list(&found["warnings"]).iter().map(|text| text.as_str().unwrap()).collect();
    for (index, row) in list(&found["variants"]).iter().enumerate() {
        let summary = variant_summary(dir, index);
        let expected_count = if index < 2 { 1 } else { 0 };
        assert_eq!(placement_warnings(row), expected_count);
        assert_eq!(placement_warnings(&summary), expected_count);
        assert_eq!(row["post.signal"], summary["bodies"]["post"]["signal"]);
        assert_eq!(row["collision"], summary["collision"]);
        for warning in list(&summary["warnings"]) {
            let warning = warning.as_str().unwrap();
            assert!(passed_on.iter().any(|text| text.ends_with(warning)), "{warning}");
        }
    }
}

/// Scripts may count columns, so those of the first release come first.
fn assert_results_keep_their_columns(dir: &WorkDir) {
    let columns = dir.table("all/results.csv");
    assert_eq!(columns["fluid.viscosity"], [0.02, 0.025, 0.02, 0.025]);
    assert_eq!(columns["viscosity"], columns["fluid.viscosity"]);

    let text = dir.text("all/results.csv");
    let lines: Vec<&str> = text.lines().collect();
    let of_the_first_release = "probe.0.at,fluid.viscosity,status,mean_velocity.ux,mean_velocity.uy,mlups,\
        post.cd,post.cl,post.fx,post.fy,post.torque,steps,time,wake.pressure,wake.ux,wake.uy,";
    assert!(lines[0].starts_with(of_the_first_release));
    assert!(lines[0].ends_with(",post.signal,viscosity,collision,warning_codes"));
    assert!(lines[1].contains("placement"));
}

/// Gives a summary one warning as the first release stored it: as text alone.
fn store_warning_as_text(dir: &WorkDir, file: &str, warning: &str) {
    let mut summary = dir.json(file);
    summary.as_object_mut().unwrap().retain(|key, _| !key.starts_with("warning"));
    summary["warnings"] = json!([warning]);
    dir.write(file, summary.to_string());
}

#[test]
fn a_sweep_passes_on_each_variants_warnings() {
    for backend in ["cpu", "gpu"] {
        let dir = WorkDir::with(SMALL);
        // The first place is the middle of the body.
        let sweep = format!(
            "sweep case.toml -o all --json --backend {backend} --set run.steps=8 --set output.image=[] \
             --vary probe.0.at=[0.5,0.4],[1,0.5] --vary fluid.viscosity=1/50,1/40"
        );
        let outcome = dir.lbm(&sweep).exits(0).says("variants 0, 1 (probe.0.at = [0.5,0.4], fluid.viscosity = 0.02;");
        assert_rows_repeat_the_summaries(&dir, &outcome.json());
        assert_results_keep_their_columns(&dir);

        let old_warning = "an old doubt: an old fix";
        store_warning_as_text(&dir, "all/variants/0003/summary.json", old_warning);
        dir.lbm(&format!("{sweep} --resume")).exits(0).says("0 variants to run").says(old_warning);
    }
}

#[test]
fn a_sweep_runs_what_its_rows_say_or_refuses() {
    let dir = WorkDir::with(SMALL);
    let sweep = |options: &str| {
        dir.lbm(&format!("sweep case.toml -o all --force --set run.steps=8 --set output.image=[] {options}"))
    };
    sweep("--vary fluid.reynolds=8,16 --vary fluid.viscosity=0.03,0.04").exits(2).says("overrides");
    assert!(!dir.has("all"));

    sweep("--vary solver.threads=1,3 --vary solver.layout=soa,aos --vary solver.steps_per_pass=2,3").exits(0);
    // The last key changes fastest.
    for index in 0..8 {
        let summary = variant_summary(&dir, index);
        assert_eq!(summary["threads"], [1, 3][index / 4]);
        assert_eq!(summary["layout"], ["soa", "aos"][index / 2 % 2]);
        assert_eq!(summary["steps_per_pass"], [2, 3][index % 2]);
    }
    sweep("--backend gpu --vary solver.threads=1,3").exits(0).says("solver.threads is varied");
}

#[test]
fn variants_that_share_pictures_each_get_their_own_body_and_sides() {
    let with_picture = SMALL.replace("[[probe]]", "[[body]]\nshape = 'image'\nfile = 'low.png'\n[[probe]]");
    let dir = WorkDir::with(&with_picture);
    // They are large enough for a variant to let go of them between its stages.
    for (name, rows) in [("low.png", 120..170), ("high.png", 30..80)] {
        let is_fluid = |x: u32, y: u32| !((280..320).contains(&x) && rows.contains(&y));
        GrayImage::from_fn(400, 200, |x, y| Luma([255 * u8::from(is_fluid(x, y))])).save(dir.path(name)).unwrap();
    }
    let varied = "--vary solver.lattice_velocity=0.05,0.04 --vary body.1.file=low.png,high.png \
        --vary body.0.angular_velocity=0,2";
    let alone = [
        (0, ""),
        (3, "--set body.1.file=high.png --set body.0.angular_velocity=2"),
        (5, "--set solver.lattice_velocity=0.04 --set body.0.angular_velocity=2"),
        (6, "--set solver.lattice_velocity=0.04 --set body.1.file=high.png"),
    ];
    for backend in ["cpu", "gpu"] {
        dir.lbm(&format!("sweep case.toml -o all --force --backend {backend} --set output.image=[] {varied}")).exits(0);
        for (index, changes) in alone {
            dir.lbm(&format!("run case.toml -o alone --force --set output.image=[] {changes}")).exits(0);
            assert_same_run(&dir, &variant_folder(index), "alone");
        }
    }
}
