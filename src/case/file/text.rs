//! A case's text: its syntax errors, and the place of each key in it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use toml::de::{DeTable, DeValue};

use super::typos::likely_typo;
use crate::case::schema::with_plain_spaces_outside_strings;
use crate::error::{Error, Result};

/// It leaves room for a polygon with the most points that one may have.
pub const MAX_BYTES: u64 = 8 << 20;
/// Commas, brackets and the like. The parser's memory grows with their number.
const MAX_PUNCTUATION: usize = 800_000;
/// A longer line is not worth showing.
const MAX_SHOWN_LINE: usize = 400;
/// A longer case is not worth parsing again to find a line.
const MAX_SEARCHED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct CaseText {
    /// What messages call it.
    label: String,
    text: String,
}

impl CaseText {
    pub fn new(label: String, text: &str) -> CaseText {
        let without_byte_order_mark = text.trim_start_matches('\u{feff}');
        CaseText { label, text: with_plain_spaces_outside_strings(without_byte_order_mark) }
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
        self.text.parse().map_err(|error| self.syntax_error(&error))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        const GENERAL_FIX: &str = "a line is `key = value` or `[table]`, and words and expressions go in \"quotes\"";
        let span = error.span().unwrap_or(0..0);
        let typo = likely_typo(self.line_from(self.line_start(span.start)));
        let cause = typo.map_or(error.message(), |typo| typo.cause);
        Error::input(format!("{} is not valid TOML: {cause}", self.label))
            .with_place(self.show(span))
            .help(typo.map_or(GENERAL_FIX, |typo| typo.fix))
    }

    /// Where the line that holds the byte `at` starts.
    fn line_start(&self, at: usize) -> usize {
        let before = &self.text.as_bytes()[..at.min(self.text.len())];
        before.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1)
    }

    fn line_from(&self, start: usize) -> &str {
        self.text[start..].lines().next().unwrap_or("")
    }

    /// The line on which `span` starts, with the span underlined.
    fn show(&self, span: Range<usize>) -> String {
        let start = self.line_start(span.start);
        let line = self.line_from(start);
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
        match self.span_of(key) {
            Some(span) => self.show(span),
            None => format!(" --> {}", self.label),
        }
    }

    fn span_of(&self, key: &str) -> Option<Range<usize>> {
        if self.text.len() > MAX_SEARCHED_BYTES {
            return None;
        }
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let mut holder = &root;
        let mut span = None;
        for part in key.split('.') {
            // A lone `[body]` is read as the first of a list.
            if holder.is_table() && part == "0" {
                continue;
            }
            let Some(child) = child_of(holder, part) else { break };
            span = Some(child.span);
            holder = child.value;
        }
        span
    }
}

struct WrittenValue<'a> {
    value: &'a DeValue<'a>,
    /// With its key, if it has one.
    span: Range<usize>,
}

fn child_of<'a>(holder: &'a DeValue<'a>, part: &str) -> Option<WrittenValue<'a>> {
    match holder {
        DeValue::Table(table) => {
            let (name, child) =
                table.iter().find(|(name, _)| name.get_ref().trim().eq_ignore_ascii_case(part.trim()))?;
            let end = child.span().end.max(name.span().end);
            Some(WrittenValue { value: child.get_ref(), span: name.span().start..end })
        }
        DeValue::Array(items) => {
            let item = items.get(part.parse::<usize>().ok()?)?;
            Some(WrittenValue { value: item.get_ref(), span: item.span() })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_spaces_stay_only_within_strings() {
        let text = "a~=~'x~\\'~# it's\nb~=~[\"\\\"~#\",~\"\"]\nc~=~\"\"\"~\"~\"\"\"\"~\nd~=~1\u{200b}2~";
        for space in ["\u{a0}", "\u{202f}", "\u{2009}", "\u{3000}"] {
            let table = CaseText::new(String::new(), &text.replace('~', space)).parse().unwrap();
            let strings =
                [&table["a"], &table["b"][0], &table["c"]].map(|value| value.as_str().unwrap().replace(space, "~"));
            assert_eq!(strings, ["x~\\", "\"~#", "~\"~\""]);
            assert_eq!(table["d"].as_integer(), Some(12));
        }
    }
}
