//! Sweeps, and runs over several processes.

use serde_json::Value;

use crate::commands::SMALL;
use crate::support::{Desk, Outcome, dataset, difference, last_velocity, table};

const CURVED: &str = include_str!("../data/agreement.toml");

fn assert_same_run(desk: &Desk, found: &str, expected: &str) {
    assert!(difference(&last_velocity(&desk.path(found)), &last_velocity(&desk.path(expected))) < 5e-5, "{found}");
    let [ours, theirs] = [found, expected].map(|run| table(&desk.path(run).join("series.csv")));
    let is_load = |name: &str| [".fx", ".fy", ".torque"].iter().any(|end| name.ends_with(end));
    let loads = |table: &crate::support::Table| -> Vec<f64> {
        table.iter().filter(|(name, _)| is_load(name)).flat_map(|(_, column)| column.clone()).collect()
    };
    assert!(difference(&loads(&ours), &loads(&theirs)) < 5e-5, "{found}");
    for name in ["step", "mass", "kinetic_energy", "wake.ux"] {
        assert!(difference(&ours[name], &theirs[name]) < 5e-5, "{name} of {found}");
    }
}

#[test]
fn a_variant_is_the_same_as_the_case_run_alone() {
    let periodic =
        "--set boundary.top=periodic --set boundary.bottom=periodic --set fluid.acceleration=[1e-5,'1e-5*sin(t/30)']";
    let machines = [
        ("--backend cpu", ""),
        ("--backend gpu --layout aos", periodic),
        ("--backend gpu --set solver.kernel=tile --set solver.steps_per_pass=5", periodic),
        ("--backend gpu --set solver.kernel=march --set solver.steps_per_pass=3", ""),
    ];
    for (machine, changes) in machines {
        let desk = Desk::with(CURVED);
        desk.lbm(&format!("sweep case.toml -o all {machine} {changes} --vary fluid.tau=0.6,0.9 --vary body.0.radius=4:6:2 --vary run.steps=90,131")).exits(0);
        for (index, own) in [
            (1, "fluid.tau=0.6 --set body.0.radius=4 --set run.steps=131"),
            (6, "fluid.tau=0.9 --set body.0.radius=6 --set run.steps=90"),
        ] {
            let alone = desk
                .lbm(&format!("run case.toml -o alone --force --json --backend cpu {changes} --set {own}"))
                .exits(0)
                .json();
            assert_same_run(&desk, &format!("all/variants/{index:04}"), "alone");
            crate::support::assert_near(
                table(&desk.path("all/results.csv"))["roller.cd"][index],
                alone["bodies"]["roller"]["cd"].as_f64().unwrap(),
                2e-4,
            );
            let stacked = dataset(&desk.path("all/dataset.h5"), "ux");
            assert!(
                difference(
                    stacked.index_axis(ndarray::Axis(0), index).as_slice().unwrap(),
                    &last_velocity(&desk.path("alone"))[..67 * 43]
                ) < 5e-5
            );
        }
    }
}

#[test]
fn a_sweep_checks_first_marks_a_blow_up_and_resumes() {
    let desk = Desk::with(SMALL);
    let sweep = "sweep case.toml -o all --backend gpu --set solver.collision=bgk --set solver.lattice_velocity=0.15 --set run.steps=900 --vary fluid.viscosity=0.03,1e-6,0.05";
    desk.lbm(&format!("{sweep},-1")).exits(2).says("fluid.viscosity=-1");
    assert!(!desk.path("all").exists());
    let found = desk.lbm(&format!("{sweep} --json")).exits(0).says("diverged").json();
    assert_eq!(
        [0, 1, 2].map(|index| found["variants"][index]["status"].as_str().unwrap()),
        ["finished", "diverged", "finished"]
    );
    assert_eq!(desk.list("all"), ["dataset.h5", "plots", "results.csv", "sheet.png", "variants"]);
    desk.lbm(sweep).exits(2).says("--resume");
    std::fs::remove_file(desk.path("all/variants/0002/summary.json")).unwrap();
    desk.lbm(&format!("{sweep} --resume")).exits(0).says("1 variants to run");

    let script = "import xarray\nfor engine in ('h5netcdf', 'netcdf4'):\n d = xarray.open_dataset('all/dataset.h5', engine=engine)\n \
        print(d.ux.dims, d.ux_series.dims, d.ux.coords['fluid.viscosity'].values.tolist(), d.ux.isnull().all(('y', 'x')).values.tolist())";
    let seen = Outcome::from(
        desk.program(&std::env::var("NINEFOLD_TEST_PYTHON").unwrap()).args(["-c", script]).output().unwrap(),
    )
    .exits(0);
    assert_eq!(
        seen.stdout,
        "('case', 'y', 'x') ('case', 'snapshot', 'y', 'x') [0.03, 1e-06, 0.05] [False, True, False]\n".repeat(2)
    );
}

#[test]
fn a_sweep_passes_on_each_variants_warnings() {
    for backend in ["cpu", "gpu"] {
        let desk = Desk::with(SMALL);
        // The first place is the middle of the body.
        let sweep = format!(
            "sweep case.toml -o all --json --backend {backend} --set run.steps=8 --set output.image=[] \
             --vary probe.0.at=[0.5,0.4],[1,0.5] --vary fluid.viscosity=1/50,1/40"
        );
        let found =
            desk.lbm(&sweep).exits(0).says("variants 0, 1 (probe.0.at = [0.5,0.4], fluid.viscosity = 0.02;").json();
        for (index, row) in found["variants"].as_array().unwrap().iter().enumerate() {
            let summary: Value =
                serde_json::from_slice(&desk.read(&format!("all/variants/{index:04}/summary.json"))).unwrap();
            let is_buried =
                |codes: &Value| codes.as_array().unwrap().iter().filter(|code| *code == "placement").count();
            assert_eq!([&row["warning_codes"], &summary["warning_codes"]].map(is_buried), [usize::from(index < 2); 2]);
            assert_eq!(row["post.signal"], summary["bodies"]["post"]["signal"]);
            assert_eq!(row["collision"], summary["collision"]);
            for text in summary["warnings"].as_array().unwrap() {
                let mut passed_on = found["warnings"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
                assert!(passed_on.any(|own| own.ends_with(text.as_str().unwrap())), "{text}");
            }
        }
        let columns = table(&desk.path("all/results.csv"));
        assert_eq!([&columns["fluid.viscosity"], &columns["viscosity"]], [&[0.02, 0.025, 0.02, 0.025]; 2]);
        let text = desk.text("all/results.csv");
        let [header, first_row] = [0, 1].map(|line| text.lines().nth(line).unwrap());
        let released = "probe.0.at,fluid.viscosity,status,mean_velocity.ux,mean_velocity.uy,mlups,post.cd,post.cl,post.fx,\
            post.fy,post.torque,steps,time,wake.pressure,wake.ux,wake.uy,";
        assert!(header.starts_with(released) && header.ends_with(",post.signal,viscosity,collision,warning_codes"));
        assert!(first_row.contains("placement"));

        // As the first release stored it.
        let name = "all/variants/0003/summary.json";
        let mut stored: serde_json::Map<String, Value> = serde_json::from_slice(&desk.read(name)).unwrap();
        stored.retain(|key, _| !key.starts_with("warning"));
        stored.insert("warnings".into(), ["an old doubt: an old fix"].into());
        desk.write(name, Value::from(stored).to_string());
        desk.lbm(&format!("{sweep} --resume")).exits(0).says("0 variants to run").says("an old doubt: an old fix");
    }
}

#[test]
fn a_sweep_runs_what_its_rows_say_or_refuses() {
    let desk = Desk::with(SMALL);
    let sweep = "sweep case.toml -o all --force --set run.steps=8 --set output.image=[]";
    desk.lbm(&format!("{sweep} --vary fluid.reynolds=8,16 --vary fluid.viscosity=0.03,0.04"))
        .exits(2)
        .says("overrides");
    assert!(!desk.path("all").exists());

    desk.lbm(&format!(
        "{sweep} --vary solver.threads=1,3 --vary solver.layout=soa,aos --vary solver.steps_per_pass=2,3"
    ))
    .exits(0);
    for index in 0..8 {
        let summary: Value =
            serde_json::from_slice(&desk.read(&format!("all/variants/{index:04}/summary.json"))).unwrap();
        assert_eq!(summary["threads"], [1, 3][index / 4]);
        assert_eq!(summary["layout"], ["soa", "aos"][index / 2 % 2]);
        assert_eq!(summary["steps_per_pass"], [2, 3][index % 2]);
    }
    desk.lbm(&format!("{sweep} --backend gpu --vary solver.threads=1,3")).exits(0).says("solver.threads is varied");
}

#[cfg(feature = "mpi")]
mod ranks {
    use super::*;
    use crate::resume::{start, wait_for};

    fn command(desk: &Desk, ranks: u32, arguments: &str) -> std::process::Command {
        let mut command = desk.program("mpirun");
        command.args([
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "--timeout",
            "120",
            "-n",
            &ranks.to_string(),
        ]);
        command
            .env("OMPI_MCA_mpi_yield_when_idle", "1")
            .arg(env!("CARGO_BIN_EXE_lbm"))
            .args(arguments.split_whitespace());
        command
    }

    fn mpirun(desk: &Desk, ranks: u32, arguments: &str) -> Outcome {
        command(desk, ranks, arguments).output().unwrap().into()
    }

    #[test]
    fn any_number_of_ranks_gives_one_processes_answer() {
        let periodic = "--set boundary.top=periodic --set boundary.bottom=periodic --set fluid.acceleration=['1e-5*tanh(y/9-t/50)',0] --set initial.velocity=['y/900',0]";
        for changes in ["", periodic] {
            let desk = Desk::with(CURVED);
            desk.lbm(&format!("run case.toml -o one --backend cpu {changes}")).exits(0);
            let gpu = "gpu --set solver.steps_per_pass=4 --set solver.max_binding_bytes=40000";
            for (ranks, backend) in
                [(2, "cpu"), (3, gpu), (5, "cpu --set solver.steps_per_pass=6"), (2, "gpu --layout aos")]
            {
                let summary = mpirun(
                    &desk,
                    ranks,
                    &format!("run case.toml -o many --force --json --backend {backend} {changes}"),
                )
                .exits(0)
                .json();
                assert_eq!(summary["ranks"], ranks);
                assert_same_run(&desk, "many", "one");
                let [ours, theirs] = ["many", "one"]
                    .map(|run| image::open(desk.path(run).join("frames/speed_000000.png")).unwrap().into_rgb8());
                assert!(ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 4));
            }
        }
    }

    #[test]
    fn a_checkpoint_resumes_on_other_ranks_and_a_sweep_is_shared_out() {
        let desk = Desk::with(SMALL);
        desk.lbm("run case.toml -o one").exits(0);
        mpirun(&desk, 3, "run case.toml -o many --set run.steps=101").exits(0);
        mpirun(&desk, 2, "run case.toml -o many --resume").exits(0);
        assert_same_run(&desk, "many", "one");
        mpirun(&desk, 2, "sweep case.toml -o all --vary fluid.viscosity=0.03,0.02,0.04").exits(0).says("3 of 3");
        assert_same_run(&desk, "all/variants/0001", "one");
    }

    #[test]
    fn a_failure_ends_every_rank_with_one_message() {
        let desk = Desk::with(SMALL);
        let failures = [
            ("run case.toml --set fluid.viscosity=0", 2, "must be positive"),
            ("run case.toml --set solver.steps_per_pass=8", 2, "too few for 3 ranks"),
            ("sweep case.toml --vary fluid.viscosity=1,0", 2, "must be positive"),
            ("run case.toml -o case.toml/out", 1, "cannot write"),
            (
                "run case.toml --set fluid.viscosity=1e-5 --set solver.collision=bgk --set solver.lattice_velocity=0.2 --set run.time=1e4",
                3,
                "diverged between",
            ),
        ];
        for (arguments, status, words) in failures {
            assert_eq!(mpirun(&desk, 3, arguments).exits(status).stderr.matches(words).count(), 1, "{arguments}");
        }
    }

    /// Two ranks, each with arguments of its own.
    fn pair(desk: &Desk, first: &str, second: &str) -> std::process::Command {
        let mut command = command(desk, 1, first);
        command.args([":", "-n", "1", env!("CARGO_BIN_EXE_lbm")]).args(second.split_whitespace());
        command
    }

    #[test]
    fn ranks_with_other_work_or_other_files_are_refused() {
        let desk = Desk::with(SMALL);
        let shaped = SMALL.replace("[[probe]]", "[[body]]\nshape = 'svg'\nfile = 'shape.svg'\n[[probe]]");
        for (node, x) in [("a", 30), ("b", 32)] {
            let drawing = format!(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 40 20'><circle cx='{x}' cy='10' r='3'/></svg>"
            );
            desk.write(&format!("{node}/shape.svg"), drawing);
            desk.write(&format!("{node}/case.toml"), &shaped);
            desk.lbm(&format!("run case.toml -o {node}/start --set run.steps={x} --set output.image=[]")).exits(0);
        }
        let sweep = "sweep case.toml --vary fluid.density=1,2";
        let mismatches = [
            ("run case.toml", "run case.toml --set fluid.viscosity=0.03", "fluid.viscosity is 0.02 on rank 0"),
            ("run a/case.toml", "run b/case.toml", "body.1.file is"),
            ("run case.toml --set initial.from=a/start", "run case.toml --set initial.from=b/start", "initial.from is"),
            ("run case.toml", "check case.toml", "the command is"),
            (sweep, "sweep case.toml --vary fluid.density=1,3", "the checksum of the variants"),
            (sweep, "sweep absent.toml --vary fluid.density=1,2", "rank 1: cannot read absent.toml"),
            ("sweep absent.toml --vary fluid.density=1,2", sweep, "cannot read absent.toml"),
        ];
        for (first, second, words) in mismatches {
            let outcome = Outcome::from(pair(&desk, first, second).output().unwrap()).exits(2);
            assert_eq!(outcome.stderr.matches(words).count(), 1, "{}", outcome.stderr);
            assert!(!desk.path("out").exists());
        }
    }

    #[test]
    fn a_rank_that_fails_in_a_sweep_stops_the_others() {
        let desk = Desk::with(SMALL);
        desk.write("all/variants/0001", "a file, where the second rank needs a folder");
        let sweep = "sweep case.toml -o all --resume --set output={image=[]} --vary run.steps=1e12,8";
        mpirun(&desk, 2, sweep).exits(1).says("rank 1: cannot write");
    }

    #[test]
    fn each_task_can_run_a_case_of_its_own() {
        let desk = Desk::with(SMALL);
        let mut launcher = pair(&desk, "run case.toml -o a --set run.steps=8", "run case.toml -o b --set run.steps=9");
        Outcome::from(launcher.env("NINEFOLD_NO_MPI", "1").output().unwrap()).exits(0);
        for (folder, steps) in [("a", 8), ("b", 9)] {
            let summary: Value = serde_json::from_slice(&desk.read(&format!("{folder}/summary.json"))).unwrap();
            assert_eq!([&summary["steps"], &summary["ranks"]], [steps, 1]);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_signal_to_any_rank_leaves_a_checkpoint() {
        let desk = Desk::with(SMALL);
        let mut launcher = start(command(&desk, 2, "run case.toml -o out --set run.steps=1e9"));
        wait_for(&desk, "out/frames/speed_000002.png", &mut launcher);
        let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", launcher.id())).unwrap();
        desk.program("sh")
            .args(["-c", &format!("kill -TERM {}", children.split_whitespace().last().unwrap())])
            .status()
            .unwrap();
        Outcome::from(launcher.wait_with_output().unwrap()).exits(143).says("interrupted");
        assert!(desk.path("out/checkpoint.h5").exists());
    }
}
