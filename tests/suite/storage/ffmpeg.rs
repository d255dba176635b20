//! An ffmpeg that fails, or lacks an encoder.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Outcome, SMALL, WorkDir, has_warning};

const RUN_WITH_FILM: &str = "run case.toml -o out --set output.image.0.animation=mp4";

/// Matches the argument that names the film's file.
const ANY_FILM: &str = "file:*";

/// Runs `lbm` with an ffmpeg that fails if one of its arguments matches the shell's `pattern`.
fn lbm_with_ffmpeg_refusing(dir: &WorkDir, pattern: &str, arguments: &str) -> Outcome {
    // It finds the real ffmpeg by dropping its own folder from the head of the PATH.
    let script = format!(
        r#"#!/bin/sh
        for word; do
            case $word in {pattern}) echo refused >&2; exit 1;; esac
        done
        PATH=${{PATH#*:}} exec ffmpeg "$@"
        "#
    );
    // A shell writes it: a program cannot be started while another test's fork has it open for writing.
    dir.write("bin/script", script);
    Outcome::of(dir.program("sh").args(["-c", "cat bin/script > bin/ffmpeg"])).exits(0);
    std::fs::set_permissions(dir.path("bin/ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();

    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    Outcome::of(dir.command(arguments).env("PATH", path))
}

#[test]
fn a_film_that_fails_costs_no_result_and_can_be_made_later() {
    for remedy in ["render out", &format!("{RUN_WITH_FILM} --resume")] {
        let dir = WorkDir::with(SMALL);
        let failed = lbm_with_ffmpeg_refusing(&dir, ANY_FILM, &format!("{RUN_WITH_FILM} --json"));
        let summary = failed.exits(1).says("refused").json();
        assert_eq!(summary, dir.json("out/summary.json"));
        assert_eq!(summary["status"], "finished");
        assert!(has_warning(&summary, "output"));
        assert!(dir.text("out/report.html").contains("speed.mp4"));
        assert!(!dir.has("out/speed.mp4"));

        dir.lbm(remedy).exits(0);
        assert!(dir.has("out/speed.mp4"));
        assert!(!has_warning(&dir.json("out/summary.json"), "output"));
    }
}

#[test]
fn a_sweep_whose_films_fail_says_so_in_its_status_and_keeps_its_table() {
    let dir = WorkDir::with(SMALL);
    let sweep = "sweep case.toml -o out --set output.image.0.animation=mp4 --vary fluid.density=1,2";
    lbm_with_ffmpeg_refusing(&dir, ANY_FILM, sweep).exits(1).says("a film or a report is missing");
    assert_eq!(dir.text("out/results.csv").matches("finished").count(), 2);
    dir.lbm("render out/variants/0000").exits(0);
    dir.lbm("render out/variants/0001").exits(0);
    dir.lbm(&format!("{sweep} --resume")).exits(0);
}

#[test]
fn a_film_is_sharp_without_any_h264_encoder() {
    let dir = WorkDir::with(SMALL);
    let run = format!("{RUN_WITH_FILM} --set output.image.0.width=1000 --set output.image.0.every=0.02");
    lbm_with_ffmpeg_refusing(&dir, "libx264|libopenh264", &run).exits(0);

    let compare_with_frames = "-i out/speed.mp4 -i out/frames/speed_%06d.png \
        -lavfi [1]pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,format=yuv420p[frames];[0][frames]psnr -f null -";
    let compared = Outcome::of(dir.program("ffmpeg").args(compare_with_frames.split_whitespace()));
    let log = compared.exits(0).says("Video: mpeg4").stderr;
    let after_min = log.split(" min:").nth(1).unwrap();
    let worst: f64 = after_min.split(' ').next().unwrap().parse().unwrap();
    assert!(worst > 42.0, "the worst frame has a PSNR of {worst} dB");
}
