//! Checkpoints, signals, kills and changes of schedule.

use std::process::{Child, Stdio};
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::commands::SMALL;
use crate::support::{Desk, Outcome, assert_near, dataset, difference, last_velocity, table};

/// Everything that a finished run's history consists of.
pub fn history(desk: &Desk, folder: &str) -> Vec<Vec<u8>> {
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

/// For each of `folders`, the times of the snapshots that h5py, VTK and xarray's two engines find there.
pub fn readers_see(desk: &Desk, folders: &[String]) -> Vec<Vec<Vec<f64>>> {
    let python =
        std::env::var("NINEFOLD_TEST_PYTHON").expect("run the tests with scripts/test, which installs the readers");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/read_times.py");
    let read = desk.program(&python).args(["-B", script]).args(folders).output().unwrap();
    serde_json::from_value(Outcome::from(read).exits(0).json()).unwrap()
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
fn the_mean_and_the_test_for_a_steady_flow_go_on_where_they_were() {
    let desk = Desk::with(SMALL);
    let run = "run case.toml --json --set output={mean=true,image=[],report=false} --set run.steady=1e-12 --set run.average_from=0.2";
    let whole = desk.lbm(&format!("{run} -o whole")).exits(4).json();
    desk.lbm(&format!("{run} -o parts --set run.steps=170")).exits(4);
    let parts = desk.lbm(&format!("{run} -o parts --resume")).exits(4).json();
    assert!(whole["residuals"].as_array().unwrap().len() > 1 && whole["residuals"] == parts["residuals"]);
    assert!(dataset(&desk.path("whole/mean.h5"), "ux") == dataset(&desk.path("parts/mean.h5"), "ux"));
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
    let before = dataset(&desk.path("old/fields.h5"), "ux");
    // Its curved wall and its outlet have corrected rules, so it cannot go on quite as a new run does.
    desk.lbm("run old/case.toml -o old --resume --set run.steps=301").exits(0).says("curved walls keep mass");
    let after = dataset(&desk.path("old/fields.h5"), "ux");
    assert!(after.shape()[0] == 5 && before.outer_iter().take(2).eq(after.outer_iter().take(2)));
}

#[test]
fn a_run_of_the_first_release_whose_rules_stand_goes_on_as_a_new_one_does() {
    let desk = Desk::new();
    copy_sample(&desk, "lid");
    let resumed = desk.lbm("run old/case.toml -o old --resume --json --set run.steps=96").exits(0).json();
    desk.lbm("run old/case.toml -o new --set run.steps=96").exits(0);
    assert!(difference(&last_velocity(&desk.path("old")), &last_velocity(&desk.path("new"))) < 5e-5);
    assert_eq!(resumed["warnings"], serde_json::json!([]));
}

/// Copies the folder of a run from `tests/formats/1` to `old`.
fn copy_sample(desk: &Desk, sample: &str) {
    let folder = format!("{}/tests/formats/1/{sample}", env!("CARGO_MANIFEST_DIR"));
    for subfolder in ["", "frames"] {
        for entry in std::fs::read_dir(format!("{folder}/{subfolder}")).into_iter().flatten().flatten() {
            if entry.path().is_file() {
                let name = format!("old/{subfolder}/{}", entry.file_name().to_str().unwrap());
                desk.write(&name, std::fs::read(entry.path()).unwrap());
            }
        }
    }
}

#[test]
fn fields_whose_time_axis_the_first_release_left_too_short_are_mended() {
    let remedies = [
        ("render old", 4),
        ("run old/case.toml -o old --resume", 4),
        ("run old/case.toml -o old --resume --set run.steps=300010", 5),
    ];
    let desk = Desk::new();
    let mut folders = Vec::new();
    for (remedy, _) in remedies {
        copy_sample(&desk, "short_time_axis");
        assert_eq!(dataset(&desk.path("old/fields.h5"), "time").len(), 1);
        let before = dataset(&desk.path("old/fields.h5"), "ux");
        desk.lbm(remedy).exits(0);
        let after = dataset(&desk.path("old/fields.h5"), "ux");
        assert!(before == after.slice_axis(ndarray::Axis(0), (..4).into()));
        let folder = format!("mended_{}", folders.len());
        std::fs::rename(desk.path("old"), desk.path(&folder)).unwrap();
        folders.push(folder);
    }
    for (seen, (_, count)) in readers_see(&desk, &folders).into_iter().zip(remedies) {
        assert_eq!(seen, [&[0.0, 100_000.0, 200_000.0, 300_000.0, 300_010.0][..count]; 4]);
    }
}

#[test]
fn a_folder_of_the_first_release_keeps_its_zeros_its_last_frame_and_its_files() {
    let desk = Desk::new();
    copy_sample(&desk, "span_from_zero");
    desk.write("old/speed.mp4", "theirs");
    desk.write("other.toml", desk.text("old/case.toml").replace("from = 0, ", ""));
    desk.lbm("run other.toml -o old --resume").exits(2).says("boundary.left.0.from was 0 and is now not set");
    desk.lbm("run old/case.toml -o old --resume --set output.image.0.every=36").exits(0);
    assert_eq!(desk.list("old/frames").len(), 3);
    desk.lbm("run old/case.toml -o old --force").exits(0);
    assert_eq!(desk.text("old/speed.mp4"), "theirs");
}

#[test]
fn a_zero_that_is_not_the_default_cannot_be_taken_out_or_put_in() {
    let with = |origin: &str, left: &str, body: &str| {
        format!(
            "domain = {{ size = [4, 2], cells = [16, 8], origin = {origin} }}\nfluid.viscosity = 0.1\nrun.steps = 4\n\
             reference = {{ length = 1, velocity = 1 }}\nsolver.backend = 'cpu'\noutput = {{ image = [], report = false }}\n\
             boundary = {{ all = 'wall', right = 'outlet', left = [{{ {left} type = 'inlet', velocity = [1, 0] }}] }}\n\
             body = [{{ {body} shape = 'svg', file = 'dot.svg' }}]"
        )
    };
    let changes = [
        ("[-2, -1]", "from = 0,", "", "boundary.left.0.from", 2),
        ("[-2, -1]", "to = 0.0,", "", "boundary.left.0.to", 2),
        ("[-2, -1]", "", "min = [0, 0],", "body.0.min", 2),
        ("[-2, -1]", "", "max = [0, 0],", "body.0.max", 2),
        ("[-2, -1]", "", "name = '0',", "body.0.name", 2),
        ("[-2, 0]", "from = 0,", "", "", 0),
        ("[-2, -2]", "to = 0,", "", "", 0),
        ("[0, 0]", "", "min = [0, 0], invert = false,", "", 0),
    ];
    for (origin, left, body, key, status) in changes {
        let desk = Desk::new();
        desk.write(
            "dot.svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><circle cx="4" cy="2" r="1"/></svg>"#,
        );
        desk.write("given.toml", with(origin, left, body));
        desk.write("absent.toml", with(origin, "", ""));
        for (first, second) in [("given", "absent"), ("absent", "given")] {
            desk.lbm(&format!("run {first}.toml -o {first}")).exits(0);
            desk.lbm(&format!("run {second}.toml -o {first} --resume --set run.steps=8")).exits(status).says(key);
            desk.lbm(&format!("run {first}.toml -o {first} --resume --set run.steps=12")).exits(0);
        }
    }
}

/// A case in lattice units, whose frames are quick to draw and differ at every step.
const LID: &str = "domain.cells = [24, 24]
fluid.tau = 0.8
boundary = { all = 'wall', top = { type = 'wall', velocity = ['0.03 + 0.02 * sin(t / 7)', 0] } }
solver = { backend = 'cpu', steps_per_pass = 1, threads = 1 }
output = { report = false, image = [{ field = 'speed', bare = true, range = [0, 0.04] }] }";

/// The steps between snapshots, frames and rows. Without any, there is only the last.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    every: Option<u64>,
    end: u64,
}

impl Schedule {
    /// Rows always have an interval.
    fn of_rows(self) -> Schedule {
        Schedule { every: self.every.or(Some(1000)), ..self }
    }

    fn options(self) -> String {
        let mut options = format!("--set run.steps={}", self.end);
        options += &format!(" --set output.series_every={}", self.of_rows().every.unwrap());
        if let Some(every) = self.every {
            options += &format!(" --set output.fields_every={every} --set output.image.0.every={every}");
        }
        options
    }

    fn includes(self, step: u64) -> bool {
        self.every.is_some_and(|every| step.is_multiple_of(every))
    }
}

/// The steps that have an entry after `legs`, each of which starts at the given step.
fn expected_steps(legs: &[(u64, Schedule)]) -> Vec<u64> {
    let end = legs.last().unwrap().1.end;
    let mut steps = std::collections::BTreeSet::from([end]);
    for (index, (start, schedule)) in legs.iter().enumerate() {
        let stop = legs.get(index + 1).map_or(end, |(next, _)| *next);
        steps.extend((*start..=stop).filter(|step| schedule.includes(*step)));
    }
    steps.into_iter().collect()
}

/// A run of `LID` with an entry of each kind at every step, which others are compared with.
struct EveryStep {
    desk: Desk,
    ux: ndarray::ArrayD<f64>,
    energy: Vec<f64>,
}

impl EveryStep {
    fn new(end: u64) -> EveryStep {
        let desk = Desk::with(LID);
        desk.lbm(&format!("run case.toml -o all {}", Schedule { every: Some(1), end }.options())).exits(0);
        let ux = dataset(&desk.path("all/fields.h5"), "ux");
        let energy = table(&desk.path("all/series.csv"))["kinetic_energy"].clone();
        EveryStep { desk, ux, energy }
    }

    /// Checks that `fields.h5` is whole, and gives its steps.
    fn snapshots(&self, folder: &str) -> Vec<u64> {
        let read = |name| dataset(&self.desk.path(folder).join("fields.h5"), name);
        let steps: Vec<usize> = read("step").iter().map(|step| *step as usize).collect();
        assert!(read("time") == read("step") && read("ux") == self.ux.select(ndarray::Axis(0), &steps));
        steps.into_iter().map(|step| step as u64).collect()
    }

    #[track_caller]
    fn check(&self, folder: &str, legs: &[(u64, Schedule)]) {
        let steps = expected_steps(legs);
        assert_eq!(self.snapshots(folder), steps, "{legs:?}");
        assert_eq!(self.desk.text(&format!("{folder}/fields.xdmf")).matches("<Time ").count(), steps.len());
        let frame = |folder: &str, number: u64| self.desk.read(&format!("{folder}/frames/speed_{number:06}.png"));
        assert_eq!(self.desk.list(&format!("{folder}/frames")).len(), steps.len(), "{legs:?}");
        assert!((0..).zip(&steps).all(|(number, step)| frame(folder, number) == frame("all", *step)), "{legs:?}");

        let of_rows: Vec<_> = legs.iter().map(|(start, schedule)| (*start, schedule.of_rows())).collect();
        let rows = expected_steps(&of_rows);
        let series = table(&self.desk.path(folder).join("series.csv"));
        assert_eq!(series["step"], rows.iter().map(|step| *step as f64).collect::<Vec<_>>(), "{legs:?}");
        assert_eq!(series["kinetic_energy"], rows.iter().map(|step| self.energy[*step as usize]).collect::<Vec<_>>());
    }
}

#[test]
fn a_changed_interval_gives_each_step_once_and_loses_none() {
    let all = EveryStep::new(72);
    let intervals = [None, Some(10), Some(20), Some(30)];
    for (index, (first, second)) in intervals.into_iter().flat_map(|a| intervals.map(|b| (a, b))).enumerate() {
        for ends in [[40, 40, 40], [40, 40, 60], [40, 60, 72]] {
            let folder = format!("out_{index}_{}", ends[2]);
            let mut legs: Vec<(u64, Schedule)> = Vec::new();
            for (every, end) in [first, second, first].into_iter().zip(ends) {
                let schedule = Schedule { every, end };
                legs.push((legs.last().map_or(0, |(_, before)| before.end), schedule));
                all.desk.lbm(&format!("run case.toml -o {folder} --resume {}", schedule.options())).exits(0);
                all.check(&folder, &legs);
            }
        }
    }
}

#[test]
fn what_a_user_deletes_or_damages_takes_nothing_else_with_it() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o whole").exits(0);
    desk.lbm("run case.toml -o out --set run.steps=201").exits(0);
    std::fs::remove_file(desk.path("out/frames/speed_000001.png")).unwrap();
    let without_a_row = |text: String| {
        let mut lines: Vec<&str> = text.lines().collect();
        lines.remove(2);
        lines.join("\n") + "\n"
    };
    desk.write("out/series.csv", without_a_row(desk.text("out/series.csv")));
    desk.lbm("run case.toml -o out --resume").exits(0).says("the history has a gap");
    let frames = desk.list("out/frames");
    assert_eq!(frames.len(), desk.list("whole/frames").len() - 1);
    assert!(
        frames
            .iter()
            .all(|name| desk.read(&format!("out/frames/{name}")) == desk.read(&format!("whole/frames/{name}")))
    );

    desk.lbm("run case.toml -o unsaved --set output.checkpoint=false").exits(0);
    desk.write("unsaved/summary.json", "{ \"status\": ");
    desk.lbm("run case.toml -o unsaved --resume --set run.steps=10").exits(2).says("no checkpoint.h5");
    assert!(history(&desk, "unsaved") == history(&desk, "whole"));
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
        // Another thread writes it, which may be behind the one that writes frames.
        wait_for(&desk, "out/fields.h5", &mut child);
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
fn kills() -> u64 {
    std::env::var("NINEFOLD_TEST_KILLS").map_or(12, |count| count.parse().unwrap())
}

#[test]
fn kills_lose_nothing() {
    let desk = Desk::with(SMALL);
    // Most of this run's time goes into writing.
    let run = "run case.toml --set run.steps=901 --set output.fields_every=0.02 --set output.checkpoint_every=0.2";
    desk.lbm(&format!("{run} -o whole")).exits(0);
    let (expected, snapshots) = (history(&desk, "whole"), dataset(&desk.path("whole/fields.h5"), "ux"));
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for kill in 0..kills() {
        let draw = random.next_u32();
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

/// 0 if there is none.
fn checkpoint_step(desk: &Desk, folder: &str) -> u64 {
    let path = desk.path(folder).join("checkpoint.h5");
    let file = hdf5::File::with_options().with_fapl(|access| access.file_locking(false)).open(path);
    file.map_or(0, |file| file.attr("step").unwrap().read_scalar().unwrap())
}

#[test]
fn kills_lose_nothing_on_any_schedule() {
    const END: u64 = 240;
    // Early in the run, these leave no snapshot, one, two and many.
    const INTERVALS: [Option<u64>; 4] = [None, Some(200), Some(60), Some(6)];
    let all = EveryStep::new(END);
    let desk = &all.desk;
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut folders = Vec::new();
    for kill in 0..kills() {
        let folder = format!("cut_{kill}");
        let run = |schedule: Schedule| {
            format!("run case.toml -o {folder} --resume --set output.checkpoint_every=4 {}", schedule.options())
        };
        let first = Schedule { every: INTERVALS[kill as usize % 4], end: END };
        // An unchanged case goes on in the same file, and a changed one in a copy.
        let is_changed = kill / 4 % 3 > 0;
        let second = Schedule {
            every: if is_changed { INTERVALS[random.next_u32() as usize % 4] } else { first.every },
            ..first
        };

        let mut child = start(desk.command(&run(first)));
        let aim = 60 + u64::from(random.next_u32() % 40);
        while checkpoint_step(desk, &folder) < aim && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(u64::from(random.next_u32() % 3000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let saved = checkpoint_step(desk, &folder);
        if first.every.is_some() {
            let due: Vec<u64> = (0..=saved).filter(|step| first.includes(*step)).collect();
            assert!(all.snapshots(&folder).starts_with(&due), "{first:?} at {saved}");
        }
        desk.lbm(&run(second)).exits(0);
        all.check(&folder, &[(0, first), (saved, second)]);
        folders.push(folder);
    }
    for (folder, seen) in folders.iter().zip(readers_see(desk, &folders)) {
        let times: Vec<f64> = all.snapshots(folder).into_iter().map(|step| step as f64).collect();
        assert_eq!(seen, [&times[..]; 4], "{folder}");
    }
}

#[test]
fn a_run_of_the_first_release_keeps_its_time_step_and_says_what_is_corrected() {
    let desk = Desk::new();
    copy_sample(&desk, "pulsing");
    assert!(desk.lbm("check old/case.toml --json").exits(0).json()["lattice"]["dt"].as_f64().unwrap() < 0.001);
    let before = table(&desk.path("old/series.csv"));
    for (end, is_first) in [(1.005, true), (1.2, false)] {
        let found = desk.lbm(&format!("run old/case.toml -o old --resume --json --set run.time={end}")).exits(0).json();
        assert_eq!(found["lattice"]["dt"], 0.005);
        assert_eq!(found["warning_codes"].as_array().unwrap().contains(&"resume".into()), is_first);
        if is_first {
            // One step on, the level has been neither lost nor counted twice.
            assert!(
                (found["probes"]["p"]["pressure"].as_f64().unwrap() - before["p.pressure"].last().unwrap()).abs() < 1.0
            );
        }
    }
    let after = table(&desk.path("old/series.csv"));
    assert_eq!(after["p.ux"][..8], before["p.ux"][..8]);
    assert!(after["sides.left.flow_rate"][0].is_nan() && *after["sides.left.flow_rate"].last().unwrap() > 0.4);
}

#[test]
fn a_run_resumes_once_the_run_that_it_started_from_is_gone() {
    let cavity = "domain = { size = [1, 1], cells = [16, 16] }\nfluid.reynolds = 20\nrun.steps = 96\noutput = { image = [], report = false }\n\
        boundary = { top = { type = \"wall\", velocity = [1, 0] }, all = \"wall\" }\nprobe = [{ name = \"p\", at = [0.3, 0.6] }]";
    let desk = Desk::with(cavity);
    desk.lbm("run case.toml -o first --set initial.pressure=5000").exits(0);
    let whole = desk.lbm("run case.toml -o whole --json --set initial.from=first --set run.steps=192").exits(0).json();
    desk.lbm("run case.toml -o parts --set initial.from=first").exits(0);
    std::fs::remove_dir_all(desk.path("first")).unwrap();
    let parts =
        desk.lbm("run case.toml -o parts --resume --json --set initial.from=first --set run.steps=192").exits(0).json();
    assert_eq!(parts["probes"], whole["probes"]);
    assert_near(parts["probes"]["p"]["pressure"].as_f64().unwrap(), 5000.0, 1e-3);
}
