//! What differs between systems: launchers, limits and outside programs.

use crate::commands::SMALL;
use crate::support::{Desk, Outcome};

const SHORT_RUN: &str = "run case.toml --force --json --set run.steps=8 --set output.image=[]";

fn run_with(desk: &Desk, variables: &[(&str, &str)], arguments: &str) -> Outcome {
    desk.command(&format!("{SHORT_RUN} {arguments}")).envs(variables.iter().copied()).output().unwrap().into()
}

/// These are MPICH's variables. Open MPI does not know them, and a build without MPI can use none.
#[test]
fn a_launcher_that_cannot_be_served_fails_every_task() {
    let desk = Desk::with(SMALL);
    let (status, words) = if cfg!(feature = "mpi") { (1, "3 tasks, but MPI sees 1") } else { (2, "--features mpi") };
    for rank in ["0", "2"] {
        run_with(&desk, &[("PMI_RANK", rank), ("PMI_SIZE", "3")], "").exits(status).says(words).says("NINEFOLD_NO_MPI");
    }
    assert!(!desk.path("out").exists());
    let alone = run_with(&desk, &[("PMI_RANK", "2"), ("PMI_SIZE", "3"), ("NINEFOLD_NO_MPI", "1")], "");
    assert_eq!(alone.exits(0).json()["ranks"], 1);
}

#[test]
fn a_gpu_that_the_job_was_not_given_is_warned_of() {
    let desk = Desk::with(SMALL);
    let elsewhere = [("CUDA_VISIBLE_DEVICES", "GPU-00000000-1111-2222-3333-444444444444")];
    let is_warned = |arguments: &str| {
        let summary = run_with(&desk, &elsewhere, arguments).exits(0).json();
        summary["warning_codes"].as_array().unwrap().iter().any(|code| code == "machine")
    };
    assert!(is_warned("--backend gpu --device 0"));
    assert!(!is_warned("--backend cpu"));
}

#[cfg(unix)]
#[test]
fn a_gpu_sweep_lives_within_a_limit_on_open_files() {
    // A snapshot at step 0 has every variant open its fields at once.
    const TINY: &str = "domain = { cells = [8, 8] }
        fluid = { tau = 0.8 }
        boundary = { all = 'periodic' }
        initial = { velocity = [0.01, 0] }
        run = { steps = 2 }
        output = { fields_every = 1 }";
    // The first limit can be raised, and the second cannot.
    for limit in ["-S -n 256", "-n 256"] {
        let desk = Desk::with(TINY);
        let script =
            format!("ulimit {limit}; exec \"$0\" sweep case.toml --json --backend gpu --vary fluid.density=1:140:1");
        let output = desk.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_lbm")]).output().unwrap();
        assert_eq!(Outcome::from(output).exits(0).json()["statuses"]["finished"], 140);
    }
}
