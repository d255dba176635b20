//! Checkpoints, signals, kills and full disks.

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::commands::SMALL;
use crate::support::{Desk, Outcome, dataset, difference, last_velocity, table};

/// Everything that a finished run's history consists of.
fn history(desk: &Desk, folder: &str) -> Vec<Vec<u8>> {
    let frames = desk.list(&format!("{folder}/frames")).into_iter().map(|name| format!("frames/{name}"));
    let files =
        ["series.csv", "fields.xdmf", "speed.gif", "lines/across.csv"].map(str::to_owned).into_iter().chain(frames);
    let arrays =
        ["step", "ux", "uy", "pressure", "solid"].map(|name| dataset(&desk.path(folder).join("fields.h5"), name));
    files
        .map(|name| desk.read(&format!("{folder}/{name}")))
        .chain(arrays.map(|array| array.iter().flat_map(|v| v.to_le_bytes()).collect()))
        .collect()
}

#[test]
fn a_hundred_and_one_steps_and_two_hundred_more_are_three_hundred_and_one() {
    for options in ["--backend cpu", "--backend gpu --layout aos", "--backend gpu --precision f16", "--precision f64"] {
        let (desk, options) = (Desk::with(SMALL), format!("{options} --set solver.steps_per_pass=1"));
        desk.lbm(&format!("run case.toml -o whole {options}")).exits(0);
        desk.lbm(&format!("run case.toml -o parts {options} --set run.steps=101")).exits(0);
        for _ in 0..2 {
            desk.lbm(&format!("run case.toml -o parts {options} --resume")).exits(0);
            assert!(history(&desk, "whole") == history(&desk, "parts"), "{options}");
        }
    }
}

#[test]
fn a_checkpoint_resumes_on_any_back_end_layout_and_precision() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o whole").exits(0);
    let legs = [
        "--backend gpu --set solver.steps_per_pass=5",
        "--backend reference",
        "--layout aos --precision f64",
        "--backend gpu --set solver.max_binding_bytes=9000",
    ];
    for (end, options) in [77, 150, 222, 301].into_iter().zip(legs) {
        desk.lbm(&format!("run case.toml -o parts --resume --set run.steps={end} {options}")).exits(0);
    }
    assert!(difference(&last_velocity(&desk.path("parts")), &last_velocity(&desk.path("whole"))) < 5e-5);
    assert_eq!(table(&desk.path("parts/series.csv"))["step"], table(&desk.path("whole/series.csv"))["step"]);
}

#[test]
fn what_cannot_be_resumed_is_refused_and_nothing_changes() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o out --set run.steps=101").exits(0);
    let (before, good) = (history(&desk, "out"), desk.read("out/checkpoint.h5"));
    let resume = |changes: &str| desk.lbm(&format!("run case.toml -o out --resume {changes}")).exits(2);
    resume("--set fluid.viscosity=0.03").says("fluid.viscosity was 0.02 and is now 0.03");
    resume("--set body.0.center=[0.6,0.4]").says("body.0.center");
    resume("--set boundary.top=slip").says("boundary.top.type was wall");
    resume("--set run.steps=50").says("past the case's end");
    let mut flipped = good.clone();
    flipped[good.len() * 3 / 4] ^= 1;
    for damaged in [&flipped[..], &good[..good.len() / 2], b""] {
        desk.write("out/checkpoint.h5", damaged);
        resume("").says("checkpoint.h5 is damaged");
    }
    desk.write("out/checkpoint.h5", &good);
    let file = hdf5::File::with_options()
        .with_fapl(|access| access.file_locking(false))
        .open_rw(desk.path("out/checkpoint.h5"))
        .unwrap();
    file.attr("format_version").unwrap().write_scalar(&99u32).unwrap();
    file.close().unwrap();
    resume("").says("format version 99");
    assert!(history(&desk, "out") == before);
}

#[test]
fn the_files_of_format_1_still_open_and_resume() {
    let desk = Desk::new();
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1");
    for name in ["case.toml", "fields.h5", "checkpoint.h5", "series.csv"] {
        desk.write(&format!("old/{name}"), desk.read(&format!("{samples}/{name}")));
    }
    desk.lbm("render old --field vorticity").exits(0).says("3 frames");
    desk.lbm("run old/case.toml -o started --set initial.from=.").exits(0);
    desk.lbm("run old/case.toml -o old --resume --set run.steps=301").exits(0);
    desk.lbm("run old/case.toml -o new --set run.steps=301").exits(0);
    let [old, new] = ["old", "new"].map(|run| dataset(&desk.path(run).join("fields.h5"), "ux"));
    assert!(difference(old.as_slice().unwrap(), new.as_slice().unwrap()) < 5e-5);
}

pub fn start(mut command: std::process::Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn wait_for(desk: &Desk, name: &str, child: &mut Child) {
    while !desk.path(name).exists() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended before it wrote {name}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_a_checkpoint_and_meanwhile_the_folder_is_readable_but_taken() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let desk = Desk::with(SMALL);
        let mut child = start(desk.command("run case.toml -o out --json --set run.steps=1e9"));
        wait_for(&desk, "out/frames/speed_000003.png", &mut child);
        assert_eq!(dataset(&desk.path("out/fields.h5"), "step")[0], 0.0);
        desk.lbm("run case.toml -o out --force").exits(2).says("another run");
        desk.program("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        let summary = Outcome::from(child.wait_with_output().unwrap()).exits(status).json();
        assert_eq!(summary["status"], "interrupted");
        let end = format!("--set run.steps={}", summary["steps"].as_u64().unwrap() + 77);
        desk.lbm(&format!("run case.toml -o out --resume {end}")).exits(0);
        desk.lbm(&format!("run case.toml -o whole {end}")).exits(0);
        assert!(history(&desk, "out") == history(&desk, "whole"));
    }
}

/// `NINEFOLD_TEST_KILLS` sets how many.
#[test]
fn kills_lose_nothing() {
    let kills: u64 = std::env::var("NINEFOLD_TEST_KILLS").map_or(12, |count| count.parse().unwrap());
    let desk = Desk::with(SMALL);
    // Most of this run's time goes into writing.
    let run = "run case.toml --set run.steps=901 --set output.fields_every=0.02 --set output.checkpoint_every=0.2";
    desk.lbm(&format!("{run} -o whole")).exits(0);
    let (expected, snapshots) = (history(&desk, "whole"), dataset(&desk.path("whole/fields.h5"), "ux"));
    let mut random = proptest::test_runner::TestRng::deterministic_rng(proptest::test_runner::RngAlgorithm::ChaCha);
    for kill in 0..kills {
        let draw = proptest::prelude::Rng::next_u32(&mut random);
        let mut child = start(desk.command(&format!("{run} -o cut --resume")));
        // Two kills in three are aimed at a file in the making.
        let aim = ["cut/.checkpoint.h5.part", "cut/.fields.h5.part", "."][kill as usize % 3];
        while !desk.path(aim).exists() && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(u64::from(draw) % if aim == "." { 200_000 } else { 3000 }));
        let seen = desk.path("cut/fields.h5").exists().then(|| dataset(&desk.path("cut/fields.h5"), "step").len());
        child.kill().unwrap();
        child.wait().unwrap();
        if let Some(seen) = seen {
            let kept = dataset(&desk.path("cut/fields.h5"), "ux");
            assert!(
                kept.shape()[0] >= seen && kept == snapshots.slice_axis(ndarray::Axis(0), (..kept.shape()[0]).into())
            );
        }
        desk.lbm(&format!("{run} -o cut --resume")).exits(0);
        assert!(history(&desk, "cut") == expected, "after kill {kill}");
        std::fs::remove_dir_all(desk.path("cut")).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_or_refuses_is_the_machines_fault() {
    let desk = Desk::with(SMALL);
    let run = "run case.toml -o out --set run.steps=9000 --set output={fields=false,image=[],series_every=0.005,checkpoint_every=0.5}";
    let limited = format!("ulimit -f 200; exec \"$0\" {}", run.replace("output={", "'output={") + "'");
    let full = desk.program("sh").args(["-c", &limited, env!("CARGO_BIN_EXE_lbm")]).output().unwrap();
    Outcome::from(full).exits(1).says("series.csv").says("last good checkpoint is out/checkpoint.h5");
    desk.lbm(&format!("{run} --resume")).exits(0);
    assert_eq!(
        table(&desk.path("out/series.csv"))["step"],
        (0..=4500).map(|row| f64::from(2 * row)).collect::<Vec<_>>()
    );
    desk.lbm("run case.toml -o case.toml/out").exits(1).says("cannot write");
}
