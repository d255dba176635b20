//! Results go to stdout and all else to stderr. A closed pipe is no reason to stop, so neither can fail.

use std::io::Write;

use serde::Serialize;

/// How a command prints its result.
#[derive(Clone, Copy)]
pub enum ResultFormat {
    Text,
    Json,
}

/// A command's result: `document` as JSON, or else what `text` makes.
pub fn result(format: ResultFormat, document: &impl Serialize, text: &dyn Fn() -> String) {
    match format {
        ResultFormat::Json => json(document),
        ResultFormat::Text => line(text()),
    }
}

pub fn json(document: &impl Serialize) {
    line(serde_json::to_string_pretty(document).unwrap_or_default());
}

fn line(mut text: String) {
    text.push('\n');
    verbatim(text.as_bytes());
}

pub fn verbatim(bytes: &[u8]) {
    let _ = std::io::stdout().lock().write_all(bytes);
}

/// A line on stderr.
pub fn message(text: &str) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

pub fn warning(text: &str) {
    message(&format!("warning: {text}"));
}
