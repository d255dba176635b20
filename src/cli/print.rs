//! Results go to stdout and all else to stderr. A closed pipe is no reason to stop, so neither can fail.

use std::io::Write;

use serde::Serialize;

pub fn out(text: impl AsRef<[u8]>) {
    let _ = std::io::stdout().lock().write_all(text.as_ref());
}

pub fn err(text: &str) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

pub fn warnings<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    warnings.into_iter().for_each(|warning| err(&format!("warning: {warning}")));
}

/// A result as JSON, or else as the text that `plain` makes.
pub fn result(json: bool, value: &impl Serialize, plain: impl FnOnce() -> String) {
    out(if json { serde_json::to_string_pretty(value).unwrap_or_default() } else { plain() } + "\n");
}

/// Rows in columns, two spaces apart.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn headed<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    table([header.map(str::to_owned)].into_iter().chain(rows))
}
