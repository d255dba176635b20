//! `tests/data/failing_disk.c` is loaded into the program, and makes a chosen call on a chosen file fail.

use std::collections::BTreeMap;
use std::process::Command;

use ndarray::ArrayD;

use crate::support::{Outcome, SMALL, WorkDir, history, repository_path, times_seen_by_readers};

const DISK_IS_FULL: &str = "No space left on device";

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// The disk fills once this many bytes of the file are written.
    WriteAfter(usize),
    Sync,
    Close,
    /// Another program holds the file, as on Windows, once this many bytes of it are written.
    HeldAfter(usize),
}

/// A folder with `case` as `case.toml`, and with the library built.
fn dir_with_library(case: &str) -> WorkDir {
    let dir = WorkDir::with(case);
    let source = repository_path("tests/data/failing_disk.c");
    Outcome::of(dir.program("cc").args(["-shared", "-fPIC", "-o", "failing_disk.so"]).arg(source)).exits(0);
    dir
}

/// A command for `lbm` in which the file whose path contains `file` has the `fault`.
fn command_with_fault(dir: &WorkDir, arguments: &str, file: &str, fault: Fault) -> Command {
    let (call, after_bytes) = match fault {
        Fault::WriteAfter(bytes) => ("write", bytes),
        Fault::Sync => ("sync", 0),
        Fault::Close => ("close", 0),
        Fault::HeldAfter(bytes) => ("held", bytes),
    };
    let mut command = dir.command(arguments);
    command.env("LD_PRELOAD", dir.path("failing_disk.so"));
    command.env("FAILING_FILE", file).env("FAILING_CALL", call).env("FAILING_AFTER", after_bytes.to_string());
    command
}

fn lbm_with_fault(dir: &WorkDir, arguments: &str, file: &str, fault: Fault) -> Outcome {
    Outcome::of(&mut command_with_fault(dir, arguments, file, fault))
}

#[test]
fn the_old_checkpoint_outlives_any_failure_of_the_new_one() {
    let dir = dir_with_library(SMALL);
    dir.lbm("run case.toml -o whole").exits(0);
    dir.lbm("run case.toml -o out --set run.steps=101").exits(0);
    let good = dir.read("out/checkpoint.h5");

    // The head is written again at the end, so more bytes are written than the file has.
    let mut faults: Vec<Fault> = (0..good.len() + 8000).step_by(4001).map(Fault::WriteAfter).collect();
    faults.extend([Fault::Sync, Fault::Close]);
    let resume = "run case.toml -o out --resume";
    for fault in faults {
        lbm_with_fault(&dir, resume, "checkpoint.h5", fault)
            .exits(1)
            .says("cannot write out/checkpoint.h5: No space left on device")
            .says("at step 101");
        assert!(dir.read("out/checkpoint.h5") == good, "{fault:?}");
        assert!(!dir.has("out/.checkpoint.h5.part"));
    }
    dir.lbm(resume).exits(0);
    assert!(history(&dir, "out") == history(&dir, "whole"));
}

/// `SMALL` with a mean, a surface, an MP4 and checkpoints on the way.
fn case_with_every_kind_of_file() -> String {
    let case = SMALL
        .replace("[output]", "[output]\nmean = true\nsurface = true\ncheckpoint_every = 0.3")
        .replace("steps = 301", "steps = 301\naverage_from = 0.2");
    let second_picture = "
        [[output.image]]
        field = 'pressure'
        every = 1
        width = 200
        animation = 'mp4'";
    case + second_picture
}

/// What a finished run of that case has left.
#[derive(PartialEq)]
struct AllOutput {
    history: BTreeMap<String, Vec<u8>>,
    mean: ArrayD<f64>,
    surface: Vec<u8>,
    names: Vec<String>,
}

impl AllOutput {
    fn read(dir: &WorkDir, folder: &str) -> AllOutput {
        AllOutput {
            history: history(dir, folder),
            mean: dir.dataset(&format!("{folder}/mean.h5"), "ux"),
            surface: dir.read(&format!("{folder}/surfaces/post.csv")),
            names: dir.list(folder),
        }
    }
}

/// Runs the case into `folder` until the disk fills at a byte of `file`, and checks what is left.
fn fill_disk_at(dir: &WorkDir, folder: &str, file: &str, byte: usize) {
    let run = format!("run case.toml -o {folder} --resume");
    lbm_with_fault(dir, &run, file, Fault::WriteAfter(byte)).exits(1).says(file).says(DISK_IS_FULL);
    assert!(dir.contents(folder).keys().all(|name| !name.ends_with(".part")), "{file} at {byte}");
    let follows_the_summary = [".gif", ".mp4", ".html", ".svg"].iter().any(|extension| file.ends_with(extension));
    assert_eq!(dir.has(&format!("{folder}/summary.json")), follows_the_summary, "{file} at {byte}");
}

/// Copies the fields of the run in `folder` as they are now, and gives the copy's folder.
fn copy_fields(dir: &WorkDir, folder: &str) -> String {
    let copy = format!("{folder}_copy");
    for name in ["fields.h5", "fields.xdmf"] {
        dir.write(&format!("{copy}/{name}"), dir.read(&format!("{folder}/{name}")));
    }
    copy
}

#[test]
fn a_disk_that_fills_at_any_kind_of_file_loses_nothing() {
    let dir = dir_with_library(&case_with_every_kind_of_file());
    dir.lbm("run case.toml -o whole").exits(0);
    let expected = AllOutput::read(&dir, "whole");
    let mut files = dir.contents("whole");
    // One frame stands for all.
    files.retain(|path, _| !path.contains("frames/") || path.ends_with("speed_000004.png"));

    let mut unfinished_fields = Vec::new();
    for (index, (path, contents)) in files.iter().enumerate() {
        let file = path.rsplit('/').next().unwrap();
        for (trial, byte) in [0, contents.len() * 3 / 4].into_iter().enumerate() {
            let folder = format!("full_{index}_{trial}");
            fill_disk_at(&dir, &folder, file, byte);
            if file.starts_with("fields.") && byte > 0 {
                unfinished_fields.push(copy_fields(&dir, &folder));
            }
            dir.lbm(&format!("run case.toml -o {folder} --resume")).exits(0);
            assert!(AllOutput::read(&dir, &folder) == expected, "{file} at {byte}");
        }
    }
    assert_eq!(unfinished_fields.len(), 2);
    for times in times_seen_by_readers(&dir, &unfinished_fields).concat() {
        assert!(times.starts_with(&[0.0, 0.25]));
    }
}

#[test]
fn a_full_disk_leaves_no_half_of_a_sweeps_dataset() {
    let dir = dir_with_library(SMALL);
    let sweep = "sweep case.toml -o swept --resume --vary fluid.viscosity=0.02,0.03 --set output.image=[]";
    for fault in [Fault::WriteAfter(0), Fault::WriteAfter(100_000), Fault::Close] {
        lbm_with_fault(&dir, sweep, "dataset.h5", fault).exits(1).says(DISK_IS_FULL);
        assert!(!dir.has("swept/dataset.h5"));
    }
    dir.lbm(sweep).exits(0);
    assert_eq!(dir.dataset("swept/dataset.h5", "ux_series").shape(), [2, 5, 20, 40]);
}

#[test]
fn a_full_disk_spoils_no_fields_that_are_copied() {
    let dir = dir_with_library(SMALL);
    dir.lbm("run case.toml -o out").exits(0);
    let good = dir.read("out/fields.h5");
    // A later end needs room for more snapshots, and so a new file.
    let longer = "run case.toml -o out --resume --set run.steps=500";
    for fault in [Fault::WriteAfter(0), Fault::WriteAfter(50_000), Fault::Sync] {
        lbm_with_fault(&dir, longer, "fields.h5", fault).exits(1).says("last good checkpoint");
        assert!(dir.read("out/fields.h5") == good, "{fault:?}");
    }
}

#[test]
fn a_reader_that_holds_the_fields_does_not_stop_the_run() {
    let dir = dir_with_library(SMALL);
    dir.lbm("run case.toml -o whole").exits(0);
    let assert_complete = |folder: &str| {
        assert!(history(&dir, folder) == history(&dir, "whole"), "{folder}");
        assert_eq!(dir.list(folder), dir.list("whole"));
    };
    let in_the_second_snapshot = Fault::HeldAfter(3000);

    // The reader comes, and goes again.
    let mut brief = command_with_fault(&dir, "run case.toml -o brief", "/fields.h5", in_the_second_snapshot);
    let outcome = Outcome::of(brief.env("FAILING_TIMES", "3")).exits(0);
    assert!(!outcome.stderr.contains("fields.newer.h5"));
    assert_complete("brief");

    // It stays through two runs.
    let first_leg = "run case.toml -o long --set run.steps=201";
    lbm_with_fault(&dir, first_leg, "/fields.h5", in_the_second_snapshot).exits(0).says("fields.newer.h5");
    lbm_with_fault(&dir, "run case.toml -o long --resume", "/fields.h5", Fault::HeldAfter(0)).exits(0);
    assert_eq!(dir.dataset("long/fields.h5", "step").len(), 1);
    assert_eq!(dir.dataset("long/fields.newer.h5", "step").len(), 5);
    dir.lbm("render long").exits(0);
    assert_complete("long");
}
