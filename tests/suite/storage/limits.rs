//! The limits that `ulimit` sets on files and memory.

use crate::support::{SMALL, WorkDir};

#[test]
fn a_disk_that_fills_or_refuses_is_the_machines_fault() {
    let dir = WorkDir::with(SMALL);
    // It writes a row every second step, so the series is the first file to outgrow the limit.
    let run = "run case.toml -o out --set run.steps=9000 \
        --set output={fields=false,image=[],series_every=0.005,checkpoint_every=0.5}";
    dir.lbm_with_ulimit("-f 200", run).exits(1).says("series.csv").says("last good checkpoint is out/checkpoint.h5");

    dir.lbm(&format!("{run} --resume")).exits(0);
    let every_second_step: Vec<f64> = (0..=9000).step_by(2).map(f64::from).collect();
    assert_eq!(dir.table("out/series.csv")["step"], every_second_step);

    dir.lbm("run case.toml -o case.toml/out").exits(1).says("cannot write");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_is_the_machines_fault_wherever_it_strikes() {
    let dir = WorkDir::with(SMALL);
    for limit in ["-v 1500000", "-d 1500000"] {
        let too_large = dir.lbm_with_ulimit(limit, "run case.toml -o large --set domain.cells=[12000,6000]");
        too_large.exits(1).says("the grid needs");
        assert!(!dir.has("large"));
    }

    // The limit on data leaves out the libraries, so these run out in the program's own threads and buffers.
    let mut failures = 0;
    for megabytes in (4..40).step_by(3) {
        let limit = format!("-d {}", 1024 * megabytes);
        let outcome = dir.lbm_with_ulimit(&limit, "run case.toml -o out --force --threads 4");
        if outcome.status != 0 {
            outcome.exits(1).says("error: ").says("help: ");
            failures += 1;
        }
    }
    assert!(failures > 0);
}
