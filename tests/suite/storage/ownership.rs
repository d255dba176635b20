//! A run replaces only its own files.

use crate::support::{SMALL, WorkDir};

#[test]
fn a_folder_with_another_programs_file_in_the_way_is_refused_untouched() {
    let names = [
        "report.html",
        "speed.gif",
        "frames/speed_000000.png",
        "frames/speed_000042.png",
        "lines/across.csv",
        "summary.json",
        "series.csv",
        "fields.h5",
        "checkpoint.h5",
    ];
    for name in names {
        let dir = WorkDir::with(SMALL);
        dir.write(&format!("out/{name}"), "theirs");
        let before = dir.contents("out");
        for option in ["", "--force", "--resume"] {
            dir.lbm(&format!("run case.toml -o out {option}")).exits(2).says("would be replaced");
            assert!(dir.contents("out") == before, "{name} {option}");
        }
    }
}

#[test]
fn force_resume_and_render_keep_files_that_only_have_a_runs_names() {
    let without_film_or_report =
        SMALL.replace(r#"animation = "gif""#, "").replace("[output]", "[output]\nreport = false");
    let dir = WorkDir::with(&without_film_or_report);
    let theirs =
        ["report.html", "speed.gif", "speed.mp4", "mean.h5", "frames/vorticity_000000.png", "frames/speed_1.png"];
    for name in theirs {
        dir.write(&format!("out/{name}"), "theirs");
    }

    let run = |options: &str| dir.lbm(&format!("run case.toml -o out {options}"));
    // The first finds no run in the folder, and the second replaces one.
    run("--force").exits(0);
    run("--force").exits(0);
    run("--resume --set run.steps=350").exits(0);
    run("--force --set output.report=true").exits(2).says("report.html");
    run("--resume --set run.steps=400 --set output.image.0.animation=gif").exits(2).says("speed.gif");
    dir.lbm("render out").exits(2).says("report.html");

    for name in theirs {
        assert_eq!(dir.text(&format!("out/{name}")), "theirs", "{name}");
    }
    assert!(dir.has("out/summary.json"));
}

#[test]
fn a_run_is_known_by_its_fields_when_its_hidden_manifest_was_not_copied() {
    const MANIFEST: &str = "out/.ninefold-run.json";
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o out --set run.steps=101").exits(0);
    dir.write("out/speed.mp4", "theirs");

    dir.remove_file(MANIFEST);
    dir.lbm("run case.toml -o out --resume").exits(0);

    dir.remove_file(MANIFEST);
    dir.lbm("run case.toml -o out --force --set line=[] --set output={image=[],report=false,fields=false}").exits(0);
    assert_eq!(dir.list("out"), ["checkpoint.h5", "series.csv", "speed.mp4", "summary.json"]);
}
