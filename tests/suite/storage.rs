//! Disks that fill, files that are held or are another program's, and memory that runs out.

use crate::commands::SMALL;
use crate::resume::{history, readers_see};
use crate::support::{Desk, Outcome, dataset, table};

/// Each file under `folder`, with its contents. The lock, which is empty, does not count.
fn contents(desk: &Desk, folder: &str) -> Vec<(String, Vec<u8>)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(desk.path(folder)).unwrap() {
        let name = format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap());
        if desk.path(&name).is_dir() {
            found.extend(contents(desk, &name));
        } else if !name.ends_with(".ninefold.lock") {
            found.push((name.clone(), desk.read(&name)));
        }
    }
    found.sort();
    found
}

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
        let desk = Desk::with(SMALL);
        desk.write(&format!("out/{name}"), "theirs");
        let before = contents(&desk, "out");
        for option in ["", "--force", "--resume"] {
            desk.lbm(&format!("run case.toml -o out {option}")).exits(2).says("would be replaced");
            assert!(contents(&desk, "out") == before, "{name} {option}");
        }
    }
}

#[test]
fn force_resume_and_render_keep_files_that_only_have_a_runs_names() {
    let desk = Desk::with(&SMALL.replace("animation = \"gif\"", "").replace("[output]", "[output]\nreport = false"));
    let theirs =
        ["report.html", "speed.gif", "speed.mp4", "mean.h5", "frames/vorticity_000000.png", "frames/speed_1.png"];
    theirs.iter().for_each(|name| desk.write(&format!("out/{name}"), "theirs"));
    for options in ["--force", "--force", "--resume --set run.steps=350"] {
        desk.lbm(&format!("run case.toml -o out {options}")).exits(0);
    }
    desk.lbm("run case.toml -o out --force --set output.report=true").exits(2).says("report.html");
    desk.lbm("run case.toml -o out --resume --set run.steps=400 --set output.image.0.animation=gif")
        .exits(2)
        .says("speed.gif");
    desk.lbm("render out").exits(2).says("report.html");
    assert!(theirs.iter().all(|name| desk.text(&format!("out/{name}")) == "theirs"));
    assert!(desk.path("out/summary.json").exists());
}

#[test]
fn a_run_is_known_by_its_fields_when_its_hidden_manifest_was_not_copied() {
    let desk = Desk::with(SMALL);
    let lose_manifest = || std::fs::remove_file(desk.path("out/.ninefold-run.json")).unwrap();
    desk.lbm("run case.toml -o out --set run.steps=101").exits(0);
    desk.write("out/speed.mp4", "theirs");
    lose_manifest();
    desk.lbm("run case.toml -o out --resume").exits(0);
    lose_manifest();
    desk.lbm("run case.toml -o out --force --set line=[] --set output={image=[],report=false,fields=false}").exits(0);
    assert_eq!(desk.list("out"), ["checkpoint.h5", "series.csv", "speed.mp4", "summary.json"]);
}

#[cfg(unix)]
mod ffmpeg {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const RUN: &str = "run case.toml -o out --set output.image.0.animation=mp4";

    /// Runs `lbm` with an ffmpeg that fails if one of its arguments matches the shell's `pattern`.
    fn refusing(desk: &Desk, pattern: &str, arguments: &str) -> Outcome {
        let script = format!(
            "#!/bin/sh\nfor word; do case $word in {pattern}) echo refused >&2; exit 1;; esac; done\n\
             PATH=${{PATH#*:}} exec ffmpeg \"$@\"\n"
        );
        // A shell writes it: a program cannot be started while another test's fork has it open for writing.
        desk.write("bin/script", script);
        assert!(desk.program("sh").args(["-c", "cat bin/script > bin/ffmpeg"]).status().unwrap().success());
        std::fs::set_permissions(desk.path("bin/ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
        desk.command(arguments).env("PATH", path).output().unwrap().into()
    }

    #[test]
    fn a_film_that_fails_costs_no_result_and_can_be_made_later() {
        for remedy in ["render out".to_owned(), format!("{RUN} --resume")] {
            let desk = Desk::with(SMALL);
            let failed = refusing(&desk, "file:*", &format!("{RUN} --json")).exits(1).says("refused");
            let summary = || serde_json::from_slice::<serde_json::Value>(&desk.read("out/summary.json")).unwrap();
            let is_warned = || summary()["warning_codes"].as_array().unwrap().contains(&"output".into());
            assert_eq!(failed.json(), summary());
            assert!(summary()["status"] == "finished" && is_warned());
            assert!(desk.text("out/report.html").contains("speed.mp4") && !desk.path("out/speed.mp4").exists());
            desk.lbm(&remedy).exits(0);
            assert!(desk.path("out/speed.mp4").exists() && !is_warned());
        }
    }

    #[test]
    fn a_sweep_whose_films_fail_says_so_in_its_status_and_keeps_its_table() {
        let desk = Desk::with(SMALL);
        let sweep = "sweep case.toml -o out --set output.image.0.animation=mp4 --vary fluid.density=1,2";
        refusing(&desk, "file:*", sweep).exits(1).says("a film or a report is missing");
        assert_eq!(desk.text("out/results.csv").matches("finished").count(), 2);
        desk.lbm("render out/variants/0000").exits(0);
        desk.lbm("render out/variants/0001").exits(0);
        desk.lbm(&format!("{sweep} --resume")).exits(0);
    }

    #[test]
    fn a_film_is_sharp_without_any_h264_encoder() {
        let desk = Desk::with(SMALL);
        let picture = "--set output.image.0.width=1000 --set output.image.0.every=0.02";
        refusing(&desk, "libx264|libopenh264", &format!("{RUN} {picture}")).exits(0);
        let compare = "-i out/speed.mp4 -i out/frames/speed_%06d.png \
            -lavfi [1]pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,format=yuv420p[frames];[0][frames]psnr -f null -";
        let compared = desk.program("ffmpeg").args(compare.split_whitespace()).output().unwrap();
        let log = Outcome::from(compared).exits(0).says("Video: mpeg4").stderr;
        let worst: f64 = log.split(" min:").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!(worst > 42.0, "the worst frame has a PSNR of {worst} dB");
    }
}

#[cfg(target_os = "linux")]
mod failing_disk {
    use super::*;

    /// A desk with `tests/data/failing_disk.c` built.
    fn desk_with(case: &str) -> Desk {
        let desk = Desk::with(case);
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/failing_disk.c");
        let built = desk.program("cc").args(["-shared", "-fPIC", "-o", "failing_disk.so", source]).output();
        Outcome::from(built.unwrap()).exits(0);
        desk
    }

    fn failing(desk: &Desk, arguments: &str, file: &str, call: &str, after: usize) -> std::process::Command {
        let mut command = desk.command(arguments);
        command.env("LD_PRELOAD", desk.path("failing_disk.so"));
        command.env("FAILING_FILE", file).env("FAILING_CALL", call).env("FAILING_AFTER", after.to_string());
        command
    }

    fn outcome(mut command: std::process::Command) -> Outcome {
        command.output().unwrap().into()
    }

    #[test]
    fn the_old_checkpoint_outlives_any_failure_of_the_new_one() {
        let desk = desk_with(SMALL);
        desk.lbm("run case.toml -o whole").exits(0);
        desk.lbm("run case.toml -o out --set run.steps=101").exits(0);
        let good = desk.read("out/checkpoint.h5");
        let resume = "run case.toml -o out --resume";
        // The head is written again at the end, so more bytes are written than the file has.
        let writes = (0..good.len() + 8000).step_by(4001).map(|after| ("write", after));
        for (call, after) in writes.chain([("sync", 0), ("close", 0)]) {
            outcome(failing(&desk, resume, "checkpoint.h5", call, after))
                .exits(1)
                .says("cannot write out/checkpoint.h5: No space left on device")
                .says("at step 101");
            assert!(desk.read("out/checkpoint.h5") == good, "{call} {after}");
            assert!(!desk.path("out/.checkpoint.h5.part").exists());
        }
        desk.lbm(resume).exits(0);
        assert!(history(&desk, "out") == history(&desk, "whole"));
    }

    #[test]
    fn a_disk_that_fills_at_any_kind_of_file_loses_nothing() {
        let case = SMALL
            .replace("[output]", "[output]\nmean = true\nsurface = true\ncheckpoint_every = 0.3")
            .replace("steps = 301", "steps = 301\naverage_from = 0.2");
        let desk =
            desk_with(&(case + "\n[[output.image]]\nfield = 'pressure'\nevery = 1\nwidth = 200\nanimation = 'mp4'"));
        desk.lbm("run case.toml -o whole").exits(0);
        let results = |folder: &str| {
            let mean = dataset(&desk.path(folder).join("mean.h5"), "ux");
            let surface = desk.read(&format!("{folder}/surfaces/post.csv"));
            (history(&desk, folder), mean, surface, desk.list(folder))
        };
        let expected = results("whole");
        let written = contents(&desk, "whole").into_iter().map(|(name, contents)| (name, contents.len()));
        let kinds = written.filter(|(name, _)| !name.contains("frames/") || name.ends_with("speed_000004.png"));
        let mut readable = Vec::new();
        for (index, (path, bytes)) in kinds.enumerate() {
            let name = path.rsplit('/').next().unwrap();
            for (trial, after) in [0, bytes * 3 / 4].into_iter().enumerate() {
                let folder = format!("full_{index}_{trial}");
                let run = format!("run case.toml -o {folder} --resume");
                outcome(failing(&desk, &run, name, "write", after)).exits(1).says(name).says("No space left on device");
                let left = contents(&desk, &folder);
                assert!(left.iter().all(|(name, _)| !name.ends_with(".part")), "{name} {after}");
                let is_showpiece = [".gif", ".mp4", ".html"].iter().any(|end| name.ends_with(end));
                assert_eq!(desk.path(&folder).join("summary.json").exists(), is_showpiece, "{name} {after}");
                if name.starts_with("fields.") && after > 0 {
                    for name in ["fields.h5", "fields.xdmf"] {
                        desk.write(&format!("{folder}_seen/{name}"), desk.read(&format!("{folder}/{name}")));
                    }
                    readable.push(format!("{folder}_seen"));
                }
                desk.lbm(&run).exits(0);
                assert!(results(&folder) == expected, "{name} {after}");
            }
        }
        assert_eq!(readable.len(), 2);
        for times in readers_see(&desk, &readable).concat() {
            assert!(times.starts_with(&[0.0, 0.25]));
        }
    }

    #[test]
    fn a_full_disk_leaves_no_half_of_a_sweeps_dataset_and_spoils_no_fields_that_are_copied() {
        let desk = desk_with(SMALL);
        let sweep = "sweep case.toml -o swept --resume --vary fluid.viscosity=0.02,0.03 --set output.image=[]";
        for (call, after) in [("write", 0), ("write", 100_000), ("close", 0)] {
            outcome(failing(&desk, sweep, "dataset.h5", call, after)).exits(1).says("No space left on device");
            assert!(!desk.path("swept/dataset.h5").exists());
        }
        desk.lbm(sweep).exits(0);
        assert_eq!(dataset(&desk.path("swept/dataset.h5"), "ux_series").shape(), [2, 5, 20, 40]);

        desk.lbm("run case.toml -o out").exits(0);
        let good = desk.read("out/fields.h5");
        for (call, after) in [("write", 0), ("write", 50_000), ("sync", 0)] {
            let longer = "run case.toml -o out --resume --set run.steps=500";
            outcome(failing(&desk, longer, "fields.h5", call, after)).exits(1).says("last good checkpoint");
            assert!(desk.read("out/fields.h5") == good, "{call} {after}");
        }
    }

    #[test]
    fn a_reader_that_holds_the_fields_does_not_stop_the_run() {
        let desk = desk_with(SMALL);
        desk.lbm("run case.toml -o whole").exits(0);
        // The reader comes in the middle of the second snapshot, and goes again.
        let mut brief = failing(&desk, "run case.toml -o brief", "/fields.h5", "held", 3000);
        brief.env("FAILING_TIMES", "3");
        assert!(!outcome(brief).exits(0).stderr.contains("fields.newer.h5"));
        assert!(history(&desk, "brief") == history(&desk, "whole"));
        assert_eq!(desk.list("brief"), desk.list("whole"));

        // It stays through two runs.
        let first = failing(&desk, "run case.toml -o long --set run.steps=201", "/fields.h5", "held", 3000);
        outcome(first).exits(0).says("fields.newer.h5");
        outcome(failing(&desk, "run case.toml -o long --resume", "/fields.h5", "held", 0)).exits(0);
        assert_eq!(dataset(&desk.path("long/fields.h5"), "step").len(), 1);
        assert_eq!(dataset(&desk.path("long/fields.newer.h5"), "step").len(), 5);
        desk.lbm("render long").exits(0);
        assert!(history(&desk, "long") == history(&desk, "whole"));
        assert_eq!(desk.list("long"), desk.list("whole"));
    }
}

/// Runs `lbm` after the shell's `ulimit` with the given options.
#[cfg(unix)]
fn limited(desk: &Desk, limit: &str, arguments: &str) -> Outcome {
    let mut shell = desk.program("sh");
    shell.args(["-c", &format!("ulimit {limit}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_lbm")]);
    shell.args(arguments.split_whitespace()).output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_or_refuses_is_the_machines_fault() {
    let desk = Desk::with(SMALL);
    let run = "run case.toml -o out --set run.steps=9000 --set output={fields=false,image=[],series_every=0.005,checkpoint_every=0.5}";
    limited(&desk, "-f 200", run).exits(1).says("series.csv").says("last good checkpoint is out/checkpoint.h5");
    desk.lbm(&format!("{run} --resume")).exits(0);
    assert_eq!(
        table(&desk.path("out/series.csv"))["step"],
        (0..=4500).map(|row| f64::from(2 * row)).collect::<Vec<_>>()
    );
    desk.lbm("run case.toml -o case.toml/out").exits(1).says("cannot write");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_is_the_machines_fault_wherever_it_strikes() {
    let desk = Desk::with(SMALL);
    for limit in ["-v 1500000", "-d 1500000"] {
        limited(&desk, limit, "run case.toml -o large --set domain.cells=[12000,6000]").exits(1).says("the grid needs");
        assert!(!desk.path("large").exists());
    }
    // The limit on data leaves out the libraries, so these run out in the program's own threads and buffers.
    let mut failures = 0;
    for megabytes in (4..40).step_by(3) {
        let run = limited(&desk, &format!("-d {}", 1024 * megabytes), "run case.toml -o out --force --threads 4");
        if run.status != 0 {
            run.exits(1).says("error: ").says("help: ");
            failures += 1;
        }
    }
    assert!(failures > 0);
}
