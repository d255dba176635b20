//! A case's text: its syntax errors, and the place of each key in it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};

pub const MAX_BYTES: u64 = 8 << 20;
/// Commas, brackets and the like. The parser's memory grows with their number.
const MAX_PUNCTUATION: usize = 800_000;
/// A longer line is not worth showing, and a longer case is not worth parsing again to find the line.
const MAX_SHOWN_LINE: usize = 400;
const MAX_SEARCHED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it.
    pub label: String,
    pub text: String,
}

impl Source {
    pub fn new(label: String, text: &str) -> Source {
        Source { label, text: with_plain_spaces_outside_strings(text.trim_start_matches('\u{feff}')) }
    }

    pub fn parse(&self) -> Result<toml::Table> {
        let punctuation = self.text.bytes().filter(|byte| b",=[]{}\n".contains(byte)).count();
        if self.text.len() as u64 > MAX_BYTES || punctuation > MAX_PUNCTUATION {
            return Err(Error::input(format!(
                "{} is past the limit of 8 MiB and {MAX_PUNCTUATION} commas, brackets, keys and lines",
                self.label
            ))
            .help("use fewer polygon points and bodies, or give the shapes as a picture"));
        }
        self.text.parse().map_err(|error: toml::de::Error| {
            let span = error.span().unwrap_or(0..0);
            let (cause, help) = likely_cause(self.line_around(span.start).1).unwrap_or((
                error.message(),
                "a line is `key = value` or `[table]`, and words and expressions go in \"quotes\"",
            ));
            Error::input(format!("{} is not valid TOML: {cause}", self.label)).with_place(self.show(span)).help(help)
        })
    }

    /// The line that holds the byte `at`, and where it starts.
    fn line_around(&self, at: usize) -> (usize, &str) {
        let at = at.min(self.text.len());
        let start = self.text.as_bytes()[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        (start, self.text[start..].lines().next().unwrap_or(""))
    }

    fn show(&self, span: Range<usize>) -> String {
        let (start, line) = self.line_around(span.start);
        let number = 1 + self.text[..start].matches('\n').count();
        let within = (span.start - start).min(line.len())..span.end.saturating_sub(start).min(line.len());
        if line.len() > MAX_SHOWN_LINE || line.get(within.clone()).is_none() {
            return format!(" --> {}:{number}", self.label);
        }
        let snippet =
            Snippet::source(line).line_start(number).path(&self.label).annotation(AnnotationKind::Primary.span(within));
        Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
    }

    /// The line of the dotted `key`, or of the nearest table around it.
    pub fn place(&self, key: &str) -> String {
        let parsed = (self.text.len() <= MAX_SEARCHED_BYTES).then(|| DeTable::parse(&self.text).ok()).flatten();
        let root = parsed.map(|table| DeValue::Table(table.into_inner()));
        let (mut value, mut span) = (root.as_ref(), None);
        for part in key.split('.') {
            let child = match value {
                // A lone `[body]` is read as the first of a list.
                Some(DeValue::Table(_)) if part == "0" => continue,
                Some(DeValue::Table(table)) => {
                    let found = table.iter().find(|(name, _)| name.get_ref().trim().eq_ignore_ascii_case(part.trim()));
                    found.map(|(name, child)| (name.span().start..child.span().end.max(name.span().end), child))
                }
                Some(DeValue::Array(items)) => {
                    part.parse().ok().and_then(|index: usize| items.get(index)).map(|item| (item.span(), item))
                }
                _ => None,
            };
            span = child.as_ref().map(|(span, _)| span.clone()).or(span);
            value = child.map(|(_, child)| child.get_ref());
        }
        span.map_or_else(|| format!(" --> {}", self.label), |span| self.show(span))
    }
}

/// Text copied from a web page has spaces that TOML does not know, and some that have no width.
pub fn with_plain_spaces(text: &str) -> String {
    let plain = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    text.chars().filter(|c| *c != '\u{200b}').map(plain).collect()
}

/// A string may name a file, whose odd spaces are a part of its name.
fn with_plain_spaces_outside_strings(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['"', '\'', '#']) {
        let (before, token) = rest.split_at(start);
        plain += &with_plain_spaces(before);
        let length =
            if token.starts_with('#') { token.find('\n').unwrap_or(token.len()) } else { string_length(token) };
        plain += &token[..length];
        rest = &token[length..];
    }
    plain + &with_plain_spaces(rest)
}

/// The bytes of the TOML string that `text` starts with, its quotes included.
fn string_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let quote = bytes[0];
    let is_multiline = bytes.starts_with(&[quote; 3]);
    let delimiter = &bytes[..if is_multiline { 3 } else { 1 }];
    let mut at = delimiter.len();
    while at < bytes.len() {
        // The last characters of a multi-line string may be quotes themselves.
        if bytes[at..].starts_with(delimiter) && !(is_multiline && bytes.get(at + 3) == Some(&quote)) {
            return at + delimiter.len();
        }
        at += if bytes[at] == b'\\' && quote == b'"' { 2 } else { 1 };
    }
    bytes.len()
}

/// The mistakes that word processors, locales and Windows cause, with their fixes.
fn likely_cause(line: &str) -> Option<(&'static str, &'static str)> {
    let line = line.split(" #").next().unwrap_or(line);
    let after_key = line.split_once('=').map_or("", |(_, value)| value.trim());
    let has_decimal_comma =
        |text: &str| text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    let has_bare_point = |w: &[u8]| w[1] == b'.' && w[0].is_ascii_digit() != w[2].is_ascii_digit();
    if line.contains(['\u{201c}', '\u{201d}', '\u{201e}', '\u{2018}', '\u{2019}', '\u{ab}', '\u{bb}']) {
        Some((
            "this line has curly quotes",
            "replace them with straight quotes (\"), and edit cases in a plain text editor",
        ))
    } else if line.contains(['\u{2212}', '\u{2013}']) {
        Some(("this line has a typographic dash", "write the minus sign as a plain hyphen (-)"))
    } else if after_key.contains('\\') {
        Some((
            "a backslash in double quotes starts an escape",
            "write a Windows path with forward slashes, or in 'single quotes'",
        ))
    } else if !after_key.contains('"') && has_decimal_comma(after_key) && !after_key.contains('.') {
        Some(("this number has a decimal comma", "write it with a point, as in 0.5"))
    } else if !after_key.contains('"') && format!(" {after_key} ").as_bytes().windows(3).any(has_bare_point) {
        Some(("a number needs digits on both sides of its point", "write 0.5 and 1.0, not .5 and 1."))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_spaces_stay_only_within_strings() {
        let text = "a~=~'x~\\'~# it's\nb~=~[\"\\\"~#\",~\"\"]\nc~=~\"\"\"~\"~\"\"\"\"~\nd~=~1\u{200b}2~";
        for space in ["\u{a0}", "\u{202f}", "\u{2009}", "\u{3000}"] {
            let table = Source::new(String::new(), &text.replace('~', space)).parse().unwrap();
            let strings =
                [&table["a"], &table["b"][0], &table["c"]].map(|value| value.as_str().unwrap().replace(space, "~"));
            assert_eq!(strings, ["x~\\", "\"~#", "~\"~\""]);
            assert_eq!(table["d"].as_integer(), Some(12));
        }
    }
}
