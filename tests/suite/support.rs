use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use ninefold::{Case, Fields, Simulation, Summary};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

pub type Changes<'a> = &'a [(&'a str, &'a str)];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, max_shrink_iters: 16, ..Config::default() }
}

pub fn changed(case: &Case, changes: Changes) -> Case {
    let mut case = case.clone();
    for (key, value) in changes {
        case.set(key, value).unwrap();
    }
    case
}

/// On the CPU, unless it says otherwise.
pub fn case(text: &str) -> Case {
    changed(&Case::from_toml("case", text).unwrap(), &[("solver.backend", "cpu")])
}

pub fn fields_after(case: &Case, steps: u64) -> Fields {
    let mut simulation = Simulation::new(case).unwrap();
    simulation.advance(steps).unwrap();
    simulation.fields().unwrap()
}

/// A run's folder.
pub struct Run {
    pub folder: TempDir,
    pub summary: Summary,
}

pub fn run(case: &Case) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let case = changed(case, &[("output.image", "[]"), ("output.report", "false"), ("output.checkpoint", "false")]);
    Run { summary: ninefold::run(&case, folder.path()).unwrap(), folder }
}

impl Run {
    pub fn table(&self, name: &str) -> Table {
        table(&self.folder.path().join(name))
    }

    pub fn velocity(&self) -> Vec<f64> {
        last_velocity(self.folder.path())
    }
}

/// The columns of a CSV file. What is no number is NaN.
pub type Table = BTreeMap<String, Vec<f64>>;

pub fn table(path: &Path) -> Table {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let names = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let column = |index: usize| rows.iter().map(|row| row[index].parse().unwrap_or(f64::NAN)).collect();
    names.iter().enumerate().map(|(index, name)| (name.to_owned(), column(index))).collect()
}

pub fn dataset(path: &Path, name: &str) -> ndarray::ArrayD<f64> {
    let file = hdf5::File::with_options().with_fapl(|access| access.file_locking(false)).open(path).unwrap();
    file.dataset(name).unwrap().read_dyn().unwrap()
}

/// ux and then uy of the last snapshot.
pub fn last_velocity(folder: &Path) -> Vec<f64> {
    let last = |name| dataset(&folder.join("fields.h5"), name).outer_iter().next_back().unwrap().to_owned();
    ["ux", "uy"].into_iter().flat_map(last).collect()
}

/// The L2 norm of the difference, over that of `expected`.
pub fn difference(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let squares: f64 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (squares / expected.iter().map(|b| b * b).sum::<f64>().max(1e-300)).sqrt()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, fraction: f64) {
    assert!((found / expected - 1.0).abs() <= fraction, "{found} is not within {fraction} of {expected}");
}

/// An empty working directory for the program.
pub struct Desk(pub TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Outcome { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Outcome {
        assert!(
            self.stderr.contains(words) || self.stdout.contains(words),
            "no `{words}` in: {}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    /// With `text` as case.toml.
    pub fn with(text: &str) -> Desk {
        let desk = Desk::new();
        desk.write("case.toml", text);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The visible names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_lbm"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn lbm(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }
}
