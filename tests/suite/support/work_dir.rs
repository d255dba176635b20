//! A temporary folder in which a test runs `lbm` and other programs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use ndarray::ArrayD;
use serde_json::Value;
use tempfile::TempDir;

use super::files::{Table, dataset, last_velocity, table};
use super::outcome::Outcome;

/// The path of the program under test.
pub const LBM: &str = env!("CARGO_BIN_EXE_lbm");

/// Short beside the time between a small run's files, so that a test acts soon after the one that it waits for.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A working directory that is deleted with this value. Its methods take names that are relative to it.
pub struct WorkDir(TempDir);

impl WorkDir {
    pub fn new() -> WorkDir {
        WorkDir(tempfile::tempdir().unwrap())
    }

    /// One that holds `text` as `case.toml`.
    pub fn with(text: &str) -> WorkDir {
        let dir = WorkDir::new();
        dir.write("case.toml", text);
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Makes the file's folders too.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn remove_file(&self, name: &str) {
        std::fs::remove_file(self.path(name)).unwrap();
    }

    pub fn remove_folder(&self, name: &str) {
        std::fs::remove_dir_all(self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn table(&self, name: &str) -> Table {
        table(&self.path(name))
    }

    pub fn dataset(&self, file: &str, name: &str) -> ArrayD<f64> {
        dataset(&self.path(file), name)
    }

    pub fn last_velocity(&self, folder: &str) -> Vec<f64> {
        last_velocity(&self.path(folder))
    }

    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// The visible names in a folder, sorted. A folder that does not exist has none.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let Ok(entries) = std::fs::read_dir(self.path(folder)) else { return Vec::new() };
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    /// The bytes of each file under `folder` by its path. Hidden ones count, but for the run's lock, which is empty.
    pub fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut contents = BTreeMap::new();
        for entry in std::fs::read_dir(self.path(folder)).unwrap() {
            let name = format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap());
            if self.path(&name).is_dir() {
                contents.extend(self.contents(&name));
            } else if !name.ends_with(".ninefold.lock") {
                let bytes = self.read(&name);
                contents.insert(name, bytes);
            }
        }
        contents
    }

    /// A command that runs here, and keeps its cache here.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    /// A command for `lbm`. The `arguments` are split at white space, and quotes stay in them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(LBM);
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs `lbm` to its end.
    pub fn lbm(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Runs `lbm` after the shell's `ulimit`, whose options are `limit`.
    #[cfg(unix)]
    pub fn lbm_with_ulimit(&self, limit: &str, arguments: &str) -> Outcome {
        let script = format!(r#"ulimit {limit}; exec "$0" "$@""#);
        Outcome::of(self.program("sh").args(["-c", &script, LBM]).args(arguments.split_whitespace()))
    }

    /// Waits until `child` has written the file `name`.
    pub fn wait_for(&self, name: &str, child: &mut Child) {
        while !self.has(name) {
            assert!(child.try_wait().unwrap().is_none(), "the run ended before it wrote {name}");
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Sends a signal, such as `INT`, to a process that the test has started.
    #[cfg(unix)]
    pub fn send_signal(&self, signal: &str, process_id: u32) {
        Outcome::of(self.program("sh").args(["-c", &format!("kill -{signal} {process_id}")])).exits(0);
    }
}

/// Starts `command`, and keeps what it prints for `Outcome::of_child`.
pub fn start(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}
