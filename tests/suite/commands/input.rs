//! The examples, the commands that describe, and what becomes of odd, risky or bad input.

use serde_json::json;

use crate::support::{Outcome, SMALL, WorkDir, list, repository_path, start};

/// The names of the case files in `configs/`, sorted.
fn shipped_cases() -> Vec<String> {
    let entries = std::fs::read_dir(repository_path("configs")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".toml"));
    names.sort();
    names
}

#[test]
fn every_example_is_written_and_runs() {
    let dir = WorkDir::new();
    let examples = dir.lbm("new --json").exits(0).json();
    let mut files = Vec::new();
    for example in list(&examples) {
        let file = format!("{}.toml", example["name"].as_str().unwrap());
        dir.lbm(&format!("new {file}")).exits(0);
        dir.lbm(&format!("new {file}")).exits(2).says("--force");
        let run = format!("run {file} --json --backend cpu --set run={{steps=30,average_from=0}}");
        let summary = dir.lbm(&run).exits(0).json();
        assert_eq!(summary["steps"], 30);
        assert_eq!(summary["status"], "finished");
        files.push(file);
    }
    files.sort();
    assert_eq!(files, shipped_cases());
}

#[test]
fn no_example_gets_a_warning_before_it_runs() {
    let dir = WorkDir::new();
    for file in shipped_cases() {
        let path = repository_path("configs").join(&file);
        let found = Outcome::of(dir.command("check --json --backend cpu").arg(path)).exits(0).json();
        assert_eq!(found["warnings"], json!([]), "{file}");
    }
}

#[test]
fn the_commands_that_describe_survive_a_closed_pipe() {
    let dir = WorkDir::new();
    let check = |command: &str, words: &str| {
        dir.lbm(command).exits(0).says(words);
        let mut child = start(dir.command(command));
        drop(child.stdout.take());
        Outcome::of_child(child).exits(0);
    };
    check("devices", "auto picks");
    check("new", "cylinder");
    check("man", "LBM CONVERGE");
    check("completions bash", "--resume");
    check("schema", "steps_per_pass");
    check("run --help", "Examples");
}

/// A replacement that spoils the text of `SMALL`, and words that its error must have.
struct Mistake {
    right: &'static str,
    wrong: &'static str,
    error: &'static str,
}

const MISTAKES: &[Mistake] = &[
    Mistake { right: "viscosity =", wrong: "viscocity =", error: "did you mean `viscosity`" },
    Mistake { right: "radius = 0.15", wrong: "radius = true", error: "body.0.radius: expected a number" },
    Mistake { right: "radius = 0.15", wrong: "radius = -1", error: "must be positive" },
    Mistake { right: "viscosity = 0.02", wrong: "viscosity = nan", error: "finite" },
    Mistake { right: "viscosity = 0.02", wrong: "viscosity = 0,02", error: "decimal comma" },
    Mistake { right: r#""outlet""#, wrong: "\u{201c}outlet\u{201d}", error: "curly quotes" },
    Mistake { right: r#""outlet""#, wrong: r#""periodic""#, error: "left side is not" },
    Mistake { right: "tanh(", wrong: "tahn(", error: "did you mean `tanh`" },
    Mistake { right: "tanh(", wrong: "1/(y-y)*tanh(", error: "not finite" },
    Mistake { right: "tanh(", wrong: "30*tanh(", error: "limit of 0.4" },
    Mistake { right: r#"name = "post""#, wrong: r#"file = "C:\Users\me.png""#, error: "Windows path" },
    Mistake { right: r#"field = "speed""#, wrong: r#"field = "sped""#, error: "did you mean `speed`" },
    Mistake { right: "width = 300", wrong: "width = 1000000", error: "outside the limits" },
    Mistake { right: "width = 300", wrong: "range = [1, 1]", error: "is empty" },
    Mistake { right: "width = 300", wrong: r#"colormap = "jet""#, error: "viridis" },
];

#[test]
fn bad_input_names_its_key_its_place_and_the_fix_and_writes_nothing() {
    for mistake in MISTAKES {
        let dir = WorkDir::with(&SMALL.replace(mistake.right, mistake.wrong));
        dir.lbm("run case.toml").exits(2).says(mistake.error).says("--> case.toml:").says("help: ");
        assert_eq!(dir.list("."), ["case.toml"]);
    }
}

#[test]
fn options_that_are_bad_or_too_much_for_the_machine_write_nothing() {
    let dir = WorkDir::with(
        "domain.cells = [8, 8]
        fluid.tau = 0.6
        boundary.all = 'wall'
        run.steps = 9",
    );
    dir.lbm("run case.toml --set fluid.tau=0.5").exits(2).says("above 0.5").says("--set fluid.tau=0.5");
    dir.lbm("run case.toml --set domain.cells=[0,8]").exits(2).says("domain.cells.0");
    dir.lbm("run case.toml --backend gpu --layout aos --set solver.steps_per_pass=4").exits(2).says("one-step kernel");
    dir.lbm("run case.toml --set domain.cells=[900000,900000]").exits(1).says("bytes), but");
    let without_a_driver = Outcome::of(dir.command("run case.toml --backend gpu").env("WGPU_BACKEND", "noop"));
    without_a_driver.exits(1).says("install");
    assert_eq!(dir.list("."), ["case.toml"]);
}

#[test]
fn a_case_as_people_save_it_gives_the_same_run() {
    let loose = SMALL
        .replace(r#""wall""#, r#"" Wall ""#)
        .replace("[fluid]", "[Fluid]")
        .replace("[2, 1]", "[2.0,\t1.0]")
        .replace('\n', "\r\n");
    let with_byte_order_mark = format!("\u{feff}{loose}");
    let utf16: Vec<u8> = with_byte_order_mark.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let dir = WorkDir::with(SMALL);
    dir.write("dossier é/cas 1.toml", utf16);

    dir.lbm("run case.toml").exits(0);
    Outcome::of(dir.command("run").arg("dossier é/cas 1.toml").env("LC_ALL", "de_DE.UTF-8")).exits(0);
    assert_eq!(dir.read("out/case/series.csv"), dir.read("out/cas 1/series.csv"));
}

#[test]
fn risky_cases_are_warned_of() {
    let dir = WorkDir::with(SMALL);
    assert_eq!(dir.lbm("check case.toml --json").exits(0).json()["warnings"], json!([]));
    let warning =
        |options: &str| dir.lbm(&format!("check case.toml --preview seen.png {options}")).exits(0).says("warning: ");
    warning("--set fluid.viscosity=2e-4 --set solver.collision=bgk").says("near 0.5");
    warning("--set fluid.viscosity=1e-5").says("under-resolved").says("not a 3D one");
    warning("--set solver.lattice_velocity=0.25").says("Mach");
    warning("--set body.0.radius=0.05").says("under four cells");
    warning("--set body.0.center=[9,9]").says("outside the domain");
    warning("--set body.0.center=[0.5,0.2]").says("a gap");
    warning("--set body.1={shape='circle',center=[0.85,0.45],radius=0.15}").says("a gap");
    warning("--set boundary.right=wall").says("no way out");
    warning("--precision f16").says("f16 keeps three digits");
    assert_eq!(dir.list("."), ["case.toml", "seen.png"]);
}

#[test]
fn names_stay_text_and_inside_the_folder() {
    let odd_names = SMALL.replace(r#""post""#, r#"'=<b>a,"b'"#).replace(r#""across""#, "'../../up'");
    let dir = WorkDir::with(&odd_names);
    dir.lbm("run case.toml -o deep/out --set output.surface=true --set output.image.0.name=../film").exits(0);
    assert_eq!(dir.list("."), ["case.toml", "deep"]);
    assert_eq!(dir.list("deep"), ["out"]);
    assert!(dir.table("deep/out/series.csv").contains_key(r#"'=<b>a,"b.cd"#));
    assert!(!dir.text("deep/out/report.html").contains("<b>"));
}
