//! What differs between systems: launchers, limits and outside programs.

use crate::support::{Outcome, SMALL, WorkDir, has_warning};

const SHORT_RUN: &str = "run case.toml --force --json --set run.steps=8 --set output.image=[]";

/// These are MPICH's variables. Open MPI does not know them, and a build without MPI can use none.
#[test]
fn a_launcher_that_cannot_be_served_fails_every_task() {
    let dir = WorkDir::with(SMALL);
    let task = |rank: &str| {
        let mut command = dir.command(SHORT_RUN);
        command.env("PMI_RANK", rank).env("PMI_SIZE", "3");
        command
    };
    for rank in ["0", "2"] {
        let refused = Outcome::of(&mut task(rank)).says("NINEFOLD_NO_MPI");
        if cfg!(feature = "mpi") {
            refused.exits(1).says("3 tasks, but MPI sees 1");
        } else {
            refused.exits(2).says("--features mpi");
        }
    }
    assert!(!dir.has("out"));

    let alone = Outcome::of(task("2").env("NINEFOLD_NO_MPI", "1")).exits(0).json();
    assert_eq!(alone["ranks"], 1);
}

#[test]
fn a_gpu_that_the_job_was_not_given_is_warned_of() {
    let dir = WorkDir::with(SMALL);
    let is_warned = |options: &str| {
        let mut command = dir.command(&format!("{SHORT_RUN} {options}"));
        command.env("CUDA_VISIBLE_DEVICES", "GPU-00000000-1111-2222-3333-444444444444");
        let summary = Outcome::of(&mut command).exits(0).json();
        has_warning(&summary, "machine")
    };
    assert!(is_warned("--backend gpu --device 0"));
    assert!(!is_warned("--backend cpu"));
}

#[cfg(unix)]
#[test]
fn a_gpu_sweep_lives_within_a_limit_on_open_files() {
    // A snapshot at step 0 has every variant open its fields at once.
    const TINY: &str = "
        domain = { cells = [8, 8] }
        fluid = { tau = 0.8 }
        boundary = { all = 'periodic' }
        initial = { velocity = [0.01, 0] }
        run = { steps = 2 }
        output = { fields_every = 1 }";
    let sweep = "sweep case.toml --json --backend gpu --vary fluid.density=1:140:1";
    // The first limit can be raised, and the second cannot.
    for limit in ["-S -n 256", "-n 256"] {
        let found = WorkDir::with(TINY).lbm_with_ulimit(limit, sweep).exits(0).json();
        assert_eq!(found["statuses"]["finished"], 140);
    }
}
