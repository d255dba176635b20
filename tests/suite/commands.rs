//! The program as users meet it.

use std::process::Stdio;

use crate::support::{Desk, Outcome, assert_near, dataset, difference, last_velocity, table};

pub const SMALL: &str = include_str!("../data/small.toml");

#[test]
fn every_example_is_written_and_runs() {
    let desk = Desk::new();
    let listed = desk.lbm("new --json").exits(0).json();
    let mut names: Vec<String> =
        listed.as_array().unwrap().iter().map(|e| format!("{}.toml", e["name"].as_str().unwrap())).collect();
    for name in &names {
        desk.lbm(&format!("new {name}")).exits(0);
        desk.lbm(&format!("new {name}")).exits(2).says("--force");
        let summary =
            desk.lbm(&format!("run {name} --json --backend cpu --set run={{steps=30,average_from=0}}")).exits(0).json();
        assert_eq!((summary["steps"].as_u64(), summary["status"].as_str()), (Some(30), Some("finished")));
    }
    names.sort();
    let configs = concat!(env!("CARGO_MANIFEST_DIR"), "/configs");
    assert_eq!(names, desk.list(configs).into_iter().filter(|file| file.ends_with(".toml")).collect::<Vec<_>>());
}

#[test]
fn a_run_leaves_its_files_on_their_schedules() {
    let desk = Desk::with(SMALL);
    let ran = desk.lbm("run case.toml --json").exits(0).says("tau = ").says("Re = ");
    assert_eq!(ran.json(), serde_json::from_slice::<serde_json::Value>(&desk.read("out/case/summary.json")).unwrap());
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
    assert_eq!(desk.list("out/case"), files);
    assert_eq!(
        dataset(&desk.path("out/case/fields.h5"), "step").as_slice().unwrap(),
        [0.0, 100.0, 200.0, 300.0, 301.0]
    );
    assert_eq!(
        table(&desk.path("out/case/series.csv"))["step"],
        [0.0, 40.0, 80.0, 120.0, 160.0, 200.0, 240.0, 280.0, 301.0]
    );
    assert_eq!(desk.list("out/case/frames"), (0..8).map(|index| format!("speed_{index:06}.png")).collect::<Vec<_>>());
    let header = "step,time,mass,kinetic_energy,max_speed,post.fx,post.fy,post.torque,post.cd,post.cl,wake.ux,wake.uy,wake.pressure,\
        sides.left.flow_rate,sides.left.pressure,sides.right.flow_rate,sides.right.pressure\n";
    assert!(desk.text("out/case/series.csv").starts_with(header));
    let line = table(&desk.path("out/case/lines/across.csv"));
    assert_near(line["ux"][2], ran.json()["probes"]["wake"]["ux"].as_f64().unwrap(), 1e-5);
}

#[test]
fn h5py_xarray_and_vtk_read_the_fields() {
    let desk = Desk::with(SMALL);
    desk.lbm(r#"run case.toml -o out --set initial.velocity=["x/4","y/8"]"#).exits(0);
    let python =
        std::env::var("NINEFOLD_TEST_PYTHON").expect("run the tests with scripts/test, which installs the readers");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/read_fields.py");
    let seen =
        Outcome::from(desk.program(&python).args([script, "out", "1.525", "0.825"]).output().unwrap()).exits(0).json();
    let numbers = |value: &serde_json::Value| -> Vec<f64> { serde_json::from_value(value.clone()).unwrap() };
    for reader in ["h5py", "h5netcdf", "netcdf4", "vtk"] {
        assert!(difference(&numbers(&seen[reader]["times"]), &[0.0, 0.25, 0.5, 0.75, 0.7525]) < 1e-7, "{reader}");
        assert!(reader == "vtk" || seen[reader]["dims"] == serde_json::json!(["time", "y", "x"]));
        assert!(
            reader == "h5py"
                || difference(&numbers(&seen[reader]["velocity"]), &[1.525 / 4.0, 0.825 / 8.0, 0.0]) < 1e-5
        );
    }
    assert!(difference(&numbers(&seen["vtk"]["bounds"]), &[0.025, 1.975, 0.025, 0.975, 0.0, 0.0]) < 1e-6);
    assert_near(
        seen["vtk"]["last_pressure"].as_f64().unwrap(),
        dataset(&desk.path("out/fields.h5"), "pressure")[[4, 16, 30]],
        1e-6,
    );
}

#[test]
fn bad_input_names_its_key_its_place_and_the_fix_and_writes_nothing() {
    let mistakes = [
        ("viscosity =", "viscocity =", "did you mean `viscosity`"),
        ("radius = 0.15", "radius = true", "body.0.radius: expected a number"),
        ("radius = 0.15", "radius = -1", "must be positive"),
        ("viscosity = 0.02", "viscosity = nan", "finite"),
        ("viscosity = 0.02", "viscosity = 0,02", "decimal comma"),
        ("\"outlet\"", "\u{201c}outlet\u{201d}", "curly quotes"),
        ("\"outlet\"", "\"periodic\"", "left side is not"),
        ("tanh(", "tahn(", "did you mean `tanh`"),
        ("tanh(", "1/(y-y)*tanh(", "not finite"),
        ("tanh(", "30*tanh(", "limit of 0.4"),
        ("name = \"post\"", "file = \"C:\\Users\\me.png\"", "Windows path"),
        ("field = \"speed\"", "field = \"sped\"", "did you mean `speed`"),
        ("width = 300", "width = 1000000", "outside the limits"),
        ("width = 300", "range = [1, 1]", "is empty"),
        ("width = 300", "colormap = \"jet\"", "viridis"),
    ];
    for (right, wrong, words) in mistakes {
        let desk = Desk::with(&SMALL.replace(right, wrong));
        desk.lbm("run case.toml").exits(2).says(words).says("--> case.toml:").says("help: ");
        assert_eq!(desk.list("."), ["case.toml"]);
    }
    let desk = Desk::with("domain.cells = [8, 8]\nfluid.tau = 0.6\nboundary.all = \"wall\"\nrun.steps = 9");
    desk.lbm("run case.toml --set fluid.tau=0.5").exits(2).says("above 0.5").says("--set fluid.tau=0.5");
    desk.lbm("run case.toml --set domain.cells=[0,8]").exits(2).says("domain.cells.0");
    desk.lbm("run case.toml --backend gpu --layout aos --set solver.steps_per_pass=4").exits(2).says("one-step kernel");
    desk.lbm("run case.toml --set domain.cells=[900000,900000]").exits(1).says("bytes), but");
    let no_driver = desk.command("run case.toml --backend gpu").env("WGPU_BACKEND", "noop").output().unwrap();
    Outcome::from(no_driver).exits(1).says("install");
    assert_eq!(desk.list("."), ["case.toml"]);
}

#[test]
fn a_case_as_people_save_it_gives_the_same_run() {
    let desk = Desk::with(SMALL);
    let loose = SMALL
        .replace("\"wall\"", "\" Wall \"")
        .replace("[fluid]", "[Fluid]")
        .replace("[2, 1]", "[2.0,\t1.0]")
        .replace('\n', "\r\n");
    desk.write(
        "dossier é/cas 1.toml",
        format!("\u{feff}{loose}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    desk.lbm("run case.toml").exits(0);
    Outcome::from(desk.command("run").arg("dossier é/cas 1.toml").env("LC_ALL", "de_DE.UTF-8").output().unwrap())
        .exits(0);
    assert_eq!(desk.read("out/case/series.csv"), desk.read("out/cas 1/series.csv"));
}

#[test]
fn risky_cases_are_warned_of() {
    let desk = Desk::with(SMALL);
    assert_eq!(desk.lbm("check case.toml --json").exits(0).json()["warnings"], serde_json::json!([]));
    let risks = [
        ("--set fluid.viscosity=2e-4 --set solver.collision=bgk", "near 0.5"),
        ("--set fluid.viscosity=1e-5", "under-resolved"),
        ("--set fluid.viscosity=1e-5", "not a 3D one"),
        ("--set solver.lattice_velocity=0.25", "Mach"),
        ("--set body.0.radius=0.05", "under four cells"),
        ("--set body.0.center=[9,9]", "outside the domain"),
        ("--set body.0.center=[0.5,0.2]", "a gap"),
        ("--set body.1={shape='circle',center=[0.85,0.45],radius=0.15}", "a gap"),
        ("--set boundary.right=wall", "no way out"),
        ("--precision f16", "f16 keeps three digits"),
    ];
    for (change, words) in risks {
        desk.lbm(&format!("check case.toml --preview seen.png {change}")).exits(0).says("warning: ").says(words);
    }
    assert_eq!(desk.list("."), ["case.toml", "seen.png"]);
}

#[test]
fn a_flow_that_blows_up_stops_soon_and_keeps_what_it_wrote() {
    for backend in ["cpu", "gpu"] {
        let desk = Desk::with(SMALL);
        let unstable = "--set fluid.viscosity=1e-5 --set solver.collision=bgk --set solver.lattice_velocity=0.2 --set run.time=1e4";
        let ran = desk
            .lbm(&format!("run case.toml -o out --json --backend {backend} {unstable}"))
            .exits(3)
            .says("near x = ")
            .says("central");
        assert!(ran.json()["status"] == "diverged" && ran.json()["steps"].as_u64().unwrap() < 2000);
        assert!(
            table(&desk.path("out/series.csv"))
                .values()
                .flatten()
                .chain(&last_velocity(&desk.path("out")))
                .all(|value| value.is_finite())
        );
    }
}

#[test]
fn a_steady_stop_is_met_or_missed() {
    let desk = Desk::with(SMALL);
    assert_eq!(desk.lbm("run case.toml --json --set run.steady=1e-4").exits(4).json()["status"], "not_steady");
    let met =
        desk.lbm("run case.toml --json --resume --set run={steady=1e-4,time=500} --set output={}").exits(0).json();
    assert!(
        met["status"] == "steady"
            && met["time"].as_f64().unwrap() < 100.0
            && met["bodies"]["post"].get("strouhal").is_none()
    );
}

#[test]
fn force_replaces_only_a_runs_own_files() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o out").exits(0);
    ["out/notes.txt", "out/frames/mine.png", "out/lines/mine.csv"].iter().for_each(|name| desk.write(name, "mine"));
    desk.lbm("run case.toml -o out").exits(2).says("--force");
    desk.lbm("run case.toml -o out --force --set fluid.density=0").exits(2);
    assert!(desk.path("out/speed.gif").exists());
    desk.lbm("run case.toml -o out --force --set line=[] --set output={fields=false,checkpoint=false,image=[]}")
        .exits(0);
    assert_eq!(desk.list("out"), ["frames", "lines", "notes.txt", "report.html", "series.csv", "summary.json"]);
    assert_eq!([desk.list("out/frames"), desk.list("out/lines")], [["mine.png"], ["mine.csv"]]);
}

#[test]
fn names_stay_text_and_inside_the_folder() {
    let desk = Desk::with(&SMALL.replace("\"post\"", "'=<b>a,\"b'").replace("\"across\"", "'../../up'"));
    desk.lbm("run case.toml -o deep/out --set output.surface=true --set output.image.0.name=../film").exits(0);
    assert_eq!([desk.list("."), desk.list("deep")], [vec!["case.toml", "deep"], vec!["out"]]);
    assert!(table(&desk.path("deep/out/series.csv")).contains_key("'=<b>a,\"b.cd"));
    assert!(!desk.text("deep/out/report.html").contains("<b>"));
}

#[test]
fn a_run_starts_from_another_on_a_different_grid() {
    let desk = Desk::with(SMALL);
    let first = desk.lbm("run case.toml -o first --json --set run.time=5 --set output={}").exits(0).json();
    desk.lbm("run case.toml -o second --set initial.from=first --set domain.cells=[100,50] --set fluid.viscosity=0.03")
        .exits(0);
    let second = table(&desk.path("second/series.csv"));
    for value in ["ux", "pressure"] {
        assert_near(second[&format!("wake.{value}")][0], first["probes"]["wake"][value].as_f64().unwrap(), 0.03);
    }
}

#[test]
fn the_mean_is_over_the_rows_from_average_from() {
    let desk = Desk::with(SMALL);
    desk.lbm("run case.toml -o out --set run={steps=280,average_from=0.5} --set output={mean=true,fields_every=0.1,series_every=0.1}").exits(0);
    let snapshots = dataset(&desk.path("out/fields.h5"), "ux");
    let expected = snapshots.slice(ndarray::s![5.., .., ..]).mean_axis(ndarray::Axis(0)).unwrap();
    assert!(
        difference(dataset(&desk.path("out/mean.h5"), "ux").as_slice().unwrap(), expected.as_slice().unwrap()) < 1e-6
    );
}

#[test]
fn the_commands_that_describe_survive_a_closed_pipe() {
    let desk = Desk::new();
    let expected = [
        ("devices", "auto picks"),
        ("new", "cylinder"),
        ("man", "LBM CONVERGE"),
        ("completions bash", "--resume"),
        ("schema", "steps_per_pass"),
        ("run --help", "Examples"),
    ];
    for (command, words) in expected {
        desk.lbm(command).exits(0).says(words);
        let mut child = desk.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        Outcome::from(child.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn no_example_gets_a_warning_before_it_runs() {
    let desk = Desk::new();
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/configs")).unwrap().map(|entry| entry.unwrap().path())
    {
        if entry.extension().is_some_and(|extension| extension == "toml") {
            let mut check = desk.command("check --json --backend cpu");
            let found = Outcome::from(check.arg(&entry).output().unwrap()).exits(0).json();
            assert_eq!(found["warnings"], serde_json::json!([]), "{}", entry.display());
        }
    }
}
