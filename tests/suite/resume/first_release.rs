//! The folders in `tests/formats`, which earlier builds wrote, still open and resume.

use std::path::Path;

use ndarray::Axis;
use serde_json::json;

use crate::support::{WorkDir, difference, has_warning, number, repository_path, times_seen_by_readers};

/// Copies the files of the folder `source`, but not its folders, into `target`.
fn copy_files(source: &Path, dir: &WorkDir, target: &str) {
    for entry in std::fs::read_dir(source).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            let name = path.file_name().unwrap().to_str().unwrap();
            dir.write(&format!("{target}/{name}"), std::fs::read(&path).unwrap());
        }
    }
}

/// Copies the folder of a run from `tests/formats/1` to `old`.
fn copy_sample(dir: &WorkDir, sample: &str) {
    let folder = repository_path("tests/formats/1").join(sample);
    copy_files(&folder, dir, "old");
    if folder.join("frames").exists() {
        copy_files(&folder.join("frames"), dir, "old/frames");
    }
}

#[test]
fn the_files_of_format_1_still_open_and_resume() {
    let dir = WorkDir::new();
    copy_files(&repository_path("tests/formats/1"), &dir, "old");
    dir.lbm("render old --field vorticity").exits(0).says("3 frames");
    dir.lbm("run old/case.toml -o started --set initial.from=.").exits(0);

    let before = dir.dataset("old/fields.h5", "ux");
    // Its curved wall and its outlet have corrected rules, so it cannot go on quite as a new run does.
    dir.lbm("run old/case.toml -o old --resume --set run.steps=301").exits(0).says("curved walls keep mass");
    let after = dir.dataset("old/fields.h5", "ux");
    assert_eq!(after.len_of(Axis(0)), 5);
    assert!(before.outer_iter().take(2).eq(after.outer_iter().take(2)));
}

#[test]
fn the_files_of_format_2_still_open_and_resume() {
    let dir = WorkDir::new();
    copy_files(&repository_path("tests/formats/2"), &dir, "old");
    dir.lbm("render old --field vorticity --follow disc").exits(0).says("3 frames");
    dir.lbm("run old/case.toml -o started --set initial={from='.'}").exits(0);

    dir.lbm("run old/case.toml -o old --resume --set run.steps=90").exits(0);
    dir.lbm("run old/case.toml -o new --set run.steps=90").exits(0);
    for name in ["ux", "solid", "pose"] {
        let [old, new] = ["old", "new"].map(|run| Vec::from_iter(dir.dataset(&format!("{run}/fields.h5"), name)));
        assert!(difference(&old, &new) < 5e-5, "{name}");
    }
}

#[test]
fn a_run_of_the_first_release_whose_rules_stand_goes_on_as_a_new_one_does() {
    let dir = WorkDir::new();
    copy_sample(&dir, "lid");
    let resumed = dir.lbm("run old/case.toml -o old --resume --json --set run.steps=96").exits(0).json();
    dir.lbm("run old/case.toml -o new --set run.steps=96").exits(0);
    assert!(difference(&dir.last_velocity("old"), &dir.last_velocity("new")) < 5e-5);
    assert_eq!(resumed["warnings"], json!([]));
}

#[test]
fn a_run_of_the_first_release_keeps_its_time_step_and_says_what_is_corrected() {
    let dir = WorkDir::new();
    copy_sample(&dir, "pulsing");
    let as_a_new_run = dir.lbm("check old/case.toml --json").exits(0).json();
    assert!(number(&as_a_new_run["lattice"]["dt"]) < 0.001);
    let before = dir.table("old/series.csv");
    let resume = "run old/case.toml -o old --resume --json";

    let one_step_on = dir.lbm(&format!("{resume} --set run.time=1.005")).exits(0).json();
    assert_eq!(one_step_on["lattice"]["dt"], 0.005);
    assert!(has_warning(&one_step_on, "resume"));
    // The level has been neither lost nor counted twice.
    let jump = number(&one_step_on["probes"]["p"]["pressure"]) - before["p.pressure"].last().unwrap();
    assert!(jump.abs() < 1.0);

    let later = dir.lbm(&format!("{resume} --set run.time=1.2")).exits(0).json();
    assert_eq!(later["lattice"]["dt"], 0.005);
    assert!(!has_warning(&later, "resume"));

    let after = dir.table("old/series.csv");
    assert_eq!(after["p.ux"][..8], before["p.ux"][..8]);
    // That release did not record the sides.
    let flow_rates = &after["sides.left.flow_rate"];
    assert!(flow_rates[0].is_nan());
    assert!(*flow_rates.last().unwrap() > 0.4);
}

/// A command that writes `fields.h5` again, and the number of snapshots that it leaves.
struct Remedy {
    command: &'static str,
    snapshots: usize,
}

#[test]
fn fields_whose_time_axis_the_first_release_left_too_short_are_mended() {
    const TIMES: [f64; 5] = [0.0, 100_000.0, 200_000.0, 300_000.0, 300_010.0];
    let remedies = [
        Remedy { command: "render old", snapshots: 4 },
        Remedy { command: "run old/case.toml -o old --resume", snapshots: 4 },
        Remedy { command: "run old/case.toml -o old --resume --set run.steps=300010", snapshots: 5 },
    ];
    let dir = WorkDir::new();
    let mut folders = Vec::new();
    for (index, remedy) in remedies.iter().enumerate() {
        copy_sample(&dir, "short_time_axis");
        assert_eq!(dir.dataset("old/fields.h5", "time").len(), 1);
        let before = dir.dataset("old/fields.h5", "ux");
        dir.lbm(remedy.command).exits(0);
        let after = dir.dataset("old/fields.h5", "ux");
        assert!(before == after.slice_axis(Axis(0), (..4).into()));

        let folder = format!("mended_{index}");
        std::fs::rename(dir.path("old"), dir.path(&folder)).unwrap();
        folders.push(folder);
    }
    for (seen, remedy) in times_seen_by_readers(&dir, &folders).into_iter().zip(remedies) {
        assert_eq!(seen, [&TIMES[..remedy.snapshots]; 4]);
    }
}

#[test]
fn a_folder_of_the_first_release_keeps_its_zeros_its_last_frame_and_its_files() {
    let dir = WorkDir::new();
    copy_sample(&dir, "span_from_zero");
    dir.write("old/speed.mp4", "theirs");

    dir.write("other.toml", dir.text("old/case.toml").replace("from = 0, ", ""));
    dir.lbm("run other.toml -o old --resume").exits(2).says("boundary.left.0.from was 0 and is now not set");

    dir.lbm("run old/case.toml -o old --resume --set output.image.0.every=36").exits(0);
    assert_eq!(dir.list("old/frames").len(), 3);

    dir.lbm("run old/case.toml -o old --force").exits(0);
    assert_eq!(dir.text("old/speed.mp4"), "theirs");
}

#[test]
fn a_run_with_a_scalar_and_a_rheology_goes_on_as_a_new_one_does() {
    let dir = WorkDir::new();
    copy_sample(&dir, "heated");
    dir.lbm("run old/case.toml -o old --resume --set run.steps=96").exits(0);
    dir.lbm("run old/case.toml -o new --set run.steps=96").exits(0);
    for name in ["ux", "scalar", "viscosity"] {
        let last = |folder: &str| {
            let snapshots = dir.dataset(&format!("{folder}/fields.h5"), name);
            Vec::from_iter(snapshots.outer_iter().next_back().unwrap().iter().copied())
        };
        assert!(difference(&last("old"), &last("new")) < 5e-5, "{name}");
    }
}
