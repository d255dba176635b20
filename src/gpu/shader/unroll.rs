//! Writes out each loop that is marked `// unrolled`.
//!
//! An array that is indexed by a loop's variable may be put in memory instead of registers, which makes the marching
//! kernel thirty times slower.

use std::collections::BTreeMap;
use std::ops::Range;

/// The constants that a loop's bounds may name.
pub type ShaderSizes = BTreeMap<String, usize>;

struct MarkedLoop<'a> {
    variable: &'a str,
    values: Range<usize>,
}

impl MarkedLoop<'_> {
    /// Reads `for (var i = 1u; i < END; i++) { // unrolled`.
    fn parse<'a>(line: &'a str, sizes: &ShaderSizes) -> Option<MarkedLoop<'a>> {
        let words: Vec<&str> = line.strip_suffix("// unrolled")?.split_whitespace().collect();
        let ["for", "(var", variable, "=", first, _, "<", end, ..] = words[..] else { return None };
        Some(MarkedLoop { variable, values: bound(first, sizes)?..bound(end, sizes)? })
    }
}

/// Reads `NAME;` or `4u;`.
fn bound(word: &str, sizes: &ShaderSizes) -> Option<usize> {
    let word = word.strip_suffix(';')?;
    match sizes.get(word) {
        Some(size) => Some(*size),
        None => word.strip_suffix('u')?.parse().ok(),
    }
}

/// A loop of more than `most_turns` is left as it is. A loop ends at the brace that is indented as its first line.
pub fn unroll(lines: &[&str], sizes: &ShaderSizes, most_turns: usize) -> String {
    let mut text = String::new();
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next += 1;
        let marked = MarkedLoop::parse(line, sizes).filter(|marked| marked.values.len() <= most_turns);
        let Some(MarkedLoop { variable, values }) = marked else {
            text.extend([line, "\n"]);
            continue;
        };
        let indent = line.len() - line.trim_start().len();
        let closing = " ".repeat(indent) + "}";
        let length = lines[next..].iter().take_while(|line| **line != closing).count();
        let body = unroll(&lines[next..next + length], sizes, most_turns);
        for value in values {
            text += &format!("{{ const {variable} = {value}u;\n{body}}}\n");
        }
        next += length + 1;
    }
    text
}
