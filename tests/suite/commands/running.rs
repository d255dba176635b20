//! How `lbm run` starts and ends, and the files that it leaves.

use serde_json::{Value, json};

use crate::support::{Outcome, SMALL, WorkDir, assert_near, difference, list, number, python, repository_path};

#[test]
fn a_run_leaves_its_files_on_their_schedules() {
    let dir = WorkDir::with(SMALL);
    let summary = dir.lbm("run case.toml --json").exits(0).says("tau = ").says("Re = ").json();
    assert_eq!(summary, dir.json("out/case/summary.json"));
    let files = [
        "checkpoint.h5",
        "fields.h5",
        "fields.xdmf",
        "frames",
        "lines",
        "report.html",
        "series.csv",
        "speed.gif",
        "summary.json",
    ];
    assert_eq!(dir.list("out/case"), files);

    let snapshot_steps = dir.dataset("out/case/fields.h5", "step");
    assert_eq!(snapshot_steps.as_slice().unwrap(), [0.0, 100.0, 200.0, 300.0, 301.0]);
    let row_steps = &dir.table("out/case/series.csv")["step"];
    assert_eq!(*row_steps, [0.0, 40.0, 80.0, 120.0, 160.0, 200.0, 240.0, 280.0, 301.0]);
    let frames: Vec<String> = (0..8).map(|index| format!("speed_{index:06}.png")).collect();
    assert_eq!(dir.list("out/case/frames"), frames);

    let header = "step,time,mass,kinetic_energy,max_speed,\
        post.fx,post.fy,post.torque,post.cd,post.cl,\
        wake.ux,wake.uy,wake.pressure,\
        sides.left.flow_rate,sides.left.pressure,sides.right.flow_rate,sides.right.pressure,post.cm\n";
    assert!(dir.text("out/case/series.csv").starts_with(header));

    // The line's third point is where the probe is.
    let line = dir.table("out/case/lines/across.csv");
    assert_near(line["ux"][2], number(&summary["probes"]["wake"]["ux"]), 1e-5);
}

fn numbers(value: &Value) -> Vec<f64> {
    list(value).iter().map(number).collect()
}

#[test]
fn h5py_xarray_and_vtk_read_the_fields() {
    let dir = WorkDir::with(SMALL);
    dir.lbm(r#"run case.toml -o out --set initial.velocity=["x/4","y/8"]"#).exits(0);
    // The readers look at the centre of the cell in column 30 and row 16.
    let script = repository_path("tests/readers/read_fields.py");
    let seen = Outcome::of(python(&dir).arg(script).args(["out", "1.525", "0.825"])).exits(0).json();

    for reader in ["h5py", "h5netcdf", "netcdf4", "vtk"] {
        let times = numbers(&seen[reader]["times"]);
        assert!(difference(&times, &[0.0, 0.25, 0.5, 0.75, 0.7525]) < 1e-7, "{reader}");
    }
    for reader in ["h5py", "h5netcdf", "netcdf4"] {
        assert_eq!(seen[reader]["dims"], json!(["time", "y", "x"]), "{reader}");
    }
    for reader in ["h5netcdf", "netcdf4", "vtk"] {
        let initial_velocity = numbers(&seen[reader]["velocity"]);
        assert!(difference(&initial_velocity, &[1.525 / 4.0, 0.825 / 8.0, 0.0]) < 1e-5, "{reader}");
    }
    let bounds = numbers(&seen["vtk"]["bounds"]);
    assert!(difference(&bounds, &[0.025, 1.975, 0.025, 0.975, 0.0, 0.0]) < 1e-6);
    let last_pressure = dir.dataset("out/fields.h5", "pressure")[[4, 16, 30]];
    assert_near(number(&seen["vtk"]["last_pressure"]), last_pressure, 1e-6);
}

#[test]
fn a_flow_that_blows_up_stops_soon_and_keeps_what_it_wrote() {
    let unstable = "--set fluid.viscosity=1e-5 --set solver.collision=bgk --set solver.lattice_velocity=0.2 \
        --set run.time=1e4";
    for backend in ["cpu", "gpu"] {
        let dir = WorkDir::with(SMALL);
        let run = format!("run case.toml -o out --json --backend {backend} {unstable}");
        let summary = dir.lbm(&run).exits(3).says("near x = ").says("central").json();
        assert_eq!(summary["status"], "diverged");
        assert!(summary["steps"].as_u64().unwrap() < 2000);
        assert!(dir.table("out/series.csv").values().flatten().all(|value| value.is_finite()));
        assert!(dir.last_velocity("out").iter().all(|value| value.is_finite()));
    }
}

#[test]
fn a_steady_stop_is_met_or_missed() {
    let dir = WorkDir::with(SMALL);
    let missed = dir.lbm("run case.toml --json --set run.steady=1e-4").exits(4).json();
    assert_eq!(missed["status"], "not_steady");

    let met = dir.lbm("run case.toml --json --resume --set run={steady=1e-4,time=500} --set output={}").exits(0).json();
    assert_eq!(met["status"], "steady");
    assert!(number(&met["time"]) < 100.0);
    assert!(met["bodies"]["post"].get("strouhal").is_none());
}

#[test]
fn force_replaces_only_a_runs_own_files() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o out").exits(0);
    for name in ["out/notes.txt", "out/frames/mine.png", "out/lines/mine.csv"] {
        dir.write(name, "mine");
    }
    dir.lbm("run case.toml -o out").exits(2).says("--force");
    dir.lbm("run case.toml -o out --force --set fluid.density=0").exits(2);
    assert!(dir.has("out/speed.gif"));

    let fewer_files = "--set line=[] --set output={fields=false,checkpoint=false,image=[]}";
    dir.lbm(&format!("run case.toml -o out --force {fewer_files}")).exits(0);
    assert_eq!(dir.list("out"), ["frames", "lines", "notes.txt", "report.html", "series.csv", "summary.json"]);
    assert_eq!(dir.list("out/frames"), ["mine.png"]);
    assert_eq!(dir.list("out/lines"), ["mine.csv"]);
}

#[test]
fn a_run_starts_from_another_on_a_different_grid() {
    let dir = WorkDir::with(SMALL);
    let first = dir.lbm("run case.toml -o first --json --set run.time=5 --set output={}").exits(0).json();
    dir.lbm("run case.toml -o second --set initial.from=first --set domain.cells=[100,50] --set fluid.viscosity=0.03")
        .exits(0);
    let second = dir.table("second/series.csv");
    for field in ["ux", "pressure"] {
        let at_start = second[&format!("wake.{field}")][0];
        assert_near(at_start, number(&first["probes"]["wake"][field]), 0.03);
    }
}

#[test]
fn the_mean_is_over_the_rows_from_average_from() {
    let dir = WorkDir::with(SMALL);
    let run = "run case.toml -o out --set run={steps=280,average_from=0.5} \
        --set output={mean=true,fields_every=0.1,series_every=0.1}";
    dir.lbm(run).exits(0);
    // Each row has a snapshot, and the sixth is at t = 0.5.
    let snapshots = dir.dataset("out/fields.h5", "ux");
    let expected = snapshots.slice(ndarray::s![5.., .., ..]).mean_axis(ndarray::Axis(0)).unwrap();
    let mean = dir.dataset("out/mean.h5", "ux");
    assert!(difference(mean.as_slice().unwrap(), expected.as_slice().unwrap()) < 1e-6);
}
