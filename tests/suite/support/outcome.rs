//! How a program ended, and what it printed.

use std::process::{Child, Command, Output};

use serde_json::Value;

pub struct Outcome {
    /// The exit status, or -1 if a signal killed the program.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    /// A panic fails the test, whatever else it expects.
    fn from(output: Output) -> Outcome {
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        Outcome { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Outcome {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Outcome {
        command.output().unwrap().into()
    }

    /// Waits for a program that is running.
    pub fn of_child(child: Child) -> Outcome {
        child.wait_with_output().unwrap().into()
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `words` were printed, on either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Outcome {
        let is_said = self.stderr.contains(words) || self.stdout.contains(words);
        assert!(is_said, "no `{words}` in: {}{}", self.stdout, self.stderr);
        self
    }

    /// What `--json` printed.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

/// Whether the `warning_codes` of a command's result hold `code`.
#[track_caller]
pub fn has_warning(result: &Value, code: &str) -> bool {
    list(&result["warning_codes"]).iter().any(|found| found == code)
}
