//! A run that is stopped or killed at any moment resumes with nothing lost.

use std::process::Child;
use std::time::Duration;

use ndarray::Axis;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::every_step::{EveryStep, Leg};
use crate::support::{SMALL, WorkDir, hdf5_options, history, start, times_seen_by_readers};

/// The longest wait for a kill that is to land in the writing of the file that has just been seen.
const WITHIN_A_FILE: Duration = Duration::from_millis(3);
/// The longest wait for a kill that may land anywhere in the run.
const WITHIN_A_RUN: Duration = Duration::from_millis(200);

#[cfg(unix)]
fn stop_by_signal_and_resume(signal: &str, status: i32) {
    use crate::support::Outcome;

    let dir = WorkDir::with(SMALL);
    let mut child = start(dir.command("run case.toml -o out --json --set run.steps=1e9"));
    dir.wait_for("out/frames/speed_000003.png", &mut child);
    // Another thread writes it, which may be behind the one that writes frames.
    dir.wait_for("out/fields.h5", &mut child);
    assert_eq!(dir.dataset("out/fields.h5", "step")[0], 0.0);
    dir.lbm("run case.toml -o out --force").exits(2).says("another run");

    dir.send_signal(signal, child.id());
    let summary = Outcome::of_child(child).exits(status).json();
    assert_eq!(summary["status"], "interrupted");

    let end = summary["steps"].as_u64().unwrap() + 77;
    dir.lbm(&format!("run case.toml -o out --resume --set run.steps={end}")).exits(0);
    dir.lbm(&format!("run case.toml -o whole --set run.steps={end}")).exits(0);
    assert!(history(&dir, "out") == history(&dir, "whole"));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_a_checkpoint_and_meanwhile_the_folder_is_readable_but_taken() {
    stop_by_signal_and_resume("INT", 130);
    stop_by_signal_and_resume("TERM", 143);
}

/// `NINEFOLD_TEST_KILLS` sets it. 12 is the fewest that meet every combination in the tests below.
fn kill_count() -> usize {
    std::env::var("NINEFOLD_TEST_KILLS").map_or(12, |count| count.parse().unwrap())
}

fn random_delay(random: &mut TestRng, longest: Duration) -> Duration {
    Duration::from_micros(u64::from(random.next_u32()) % longest.as_micros() as u64)
}

/// Returns as soon as `condition` holds or `child` has ended. It does not sleep, since the moment may be brief.
fn spin_until(child: &mut Child, condition: impl Fn() -> bool) {
    while !condition() && child.try_wait().unwrap().is_none() {}
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn kills_lose_nothing() {
    // Two kills in three are aimed at a file in the making.
    const TARGETS: [Option<&str>; 3] = [Some("cut/.checkpoint.h5.part"), Some("cut/.fields.h5.part"), None];
    let dir = WorkDir::with(SMALL);
    // Most of this run's time goes into writing.
    let run = "run case.toml --set run.steps=901 --set output.fields_every=0.02 --set output.checkpoint_every=0.2";
    dir.lbm(&format!("{run} -o whole")).exits(0);
    let whole_history = history(&dir, "whole");
    let all_snapshots = dir.dataset("whole/fields.h5", "ux");

    let resume = format!("{run} -o cut --resume");
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for trial in 0..kill_count() {
        let target = TARGETS[trial % TARGETS.len()];
        let delay = random_delay(&mut random, if target.is_some() { WITHIN_A_FILE } else { WITHIN_A_RUN });
        let mut child = start(dir.command(&resume));
        if let Some(file) = target {
            spin_until(&mut child, || dir.has(file));
        }
        std::thread::sleep(delay);
        let count_before_kill = dir.has("cut/fields.h5").then(|| dir.dataset("cut/fields.h5", "step").len());
        kill(child);

        if let Some(count_before_kill) = count_before_kill {
            let kept = dir.dataset("cut/fields.h5", "ux");
            let count = kept.len_of(Axis(0));
            assert!(count >= count_before_kill);
            assert!(kept == all_snapshots.slice_axis(Axis(0), (..count).into()));
        }
        dir.lbm(&resume).exits(0);
        assert!(history(&dir, "cut") == whole_history, "after kill {trial}");
        dir.remove_folder("cut");
    }
}

/// The step of the checkpoint in `folder`, or 0 if there is none.
fn checkpoint_step(dir: &WorkDir, folder: &str) -> u64 {
    match hdf5_options().open(dir.path(folder).join("checkpoint.h5")) {
        Ok(file) => file.attr("step").unwrap().read_scalar().unwrap(),
        Err(_) => 0,
    }
}

#[test]
fn kills_lose_nothing_on_any_schedule() {
    const END: u64 = 240;
    // Early in the run, these leave no snapshot, one, two and many.
    const INTERVALS: [Option<u64>; 4] = [None, Some(200), Some(60), Some(6)];
    let every_step = EveryStep::until(END);
    let dir = &every_step.dir;
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut folders = Vec::new();
    for trial in 0..kill_count() {
        let folder = format!("cut_{trial}");
        let run =
            |leg: Leg| format!("run case.toml -o {folder} --resume --set output.checkpoint_every=4 {}", leg.options());
        let first = Leg { start: 0, end: END, interval: INTERVALS[trial % INTERVALS.len()] };
        // An unchanged case goes on in the same file, and a changed one in a copy. One round in three is unchanged.
        let round = trial / INTERVALS.len();
        let next_interval = if round.is_multiple_of(3) {
            first.interval
        } else {
            INTERVALS[random.next_u32() as usize % INTERVALS.len()]
        };

        let mut child = start(dir.command(&run(first)));
        let target_step = 60 + u64::from(random.next_u32() % 40);
        spin_until(&mut child, || checkpoint_step(dir, &folder) >= target_step);
        std::thread::sleep(random_delay(&mut random, WITHIN_A_FILE));
        kill(child);

        let saved_step = checkpoint_step(dir, &folder);
        if first.interval.is_some() {
            let due: Vec<u64> = (0..=saved_step).filter(|step| first.is_due(*step)).collect();
            assert!(every_step.checked_snapshots(&folder).starts_with(&due), "{first:?} at {saved_step}");
        }
        let second = Leg { start: saved_step, end: END, interval: next_interval };
        dir.lbm(&run(second)).exits(0);
        every_step.check(&folder, &[first, second]);
        folders.push(folder);
    }
    for (folder, seen) in folders.iter().zip(times_seen_by_readers(dir, &folders)) {
        let times: Vec<f64> = every_step.checked_snapshots(folder).into_iter().map(|step| step as f64).collect();
        assert_eq!(seen, [&times[..]; 4], "{folder}");
    }
}
