//! The values that `--vary` lists.

use crate::case::key_parts;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::output::Cell;
use crate::text::significant;

/// Every variant's plan is held in memory, so a slip in a range must be refused before they are made.
pub const MAX_VARIANTS: usize = 20_000;
/// The share of a step that is put down to rounding, so that `0:0.3:0.1` reaches 0.3 and `-0.3:0.1:0.1` meets 0.
const STEP_ROUNDING: f64 = 1e-9;
/// The values of a range are rounded to this many digits, so that 0.1 + 0.2 is written as 0.3.
const RANGE_DIGITS: usize = 12;
/// The ends of the keys that hold words, however much those look like numbers: a body called `pi`, or a NACA "0012".
const ENDS_OF_WORD_KEYS: [&str; 7] = [".name", ".file", ".compare", ".title", ".naca", "solver.device", "initial.from"];

pub fn too_many() -> Error {
    Error::input(format!("a sweep has at most {MAX_VARIANTS} variants")).help("use fewer values, or several sweeps")
}

fn unclear(item: &str) -> Error {
    Error::input(format!("`{item}` in --vary is no value and no range"))
        .help("write A,B,C, or FIRST:LAST:STEP as in 0:10:2.5")
}

/// At least one TOML value, with each `FIRST:LAST:STEP` written out.
pub fn parse(list: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for item in items(list) {
        if item.is_empty() {
            return Err(unclear(item));
        }
        let numbers: Option<Vec<f64>> = item.split(':').map(|part| part.trim().parse().ok()).collect();
        match numbers.as_deref() {
            None | Some([_]) => values.push(item.to_owned()),
            Some(&[first, last, step]) => values.extend(range(item, first, last, step)?),
            Some(_) => return Err(unclear(item)),
        }
    }
    Ok(values)
}

/// `list` cut at the commas that are outside brackets and quotes.
fn items(list: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut open_brackets = 0;
    let mut open_quote = None;
    for (position, character) in list.char_indices() {
        if let Some(quote) = open_quote {
            if character == quote {
                open_quote = None;
            }
            continue;
        }
        match character {
            '"' | '\'' => open_quote = Some(character),
            '[' | '{' | '(' => open_brackets += 1,
            ']' | '}' | ')' => open_brackets -= 1,
            ',' if open_brackets == 0 => {
                items.push(list[start..position].trim());
                start = position + 1;
            }
            _ => {}
        }
    }
    items.push(list[start..].trim());
    items
}

/// The values of the range that `item` gives, with both of its ends.
fn range(item: &str, first: f64, last: f64, step: f64) -> Result<Vec<String>> {
    let steps = (last - first) / step;
    if !steps.is_finite() || steps < 0.0 {
        return Err(unclear(item));
    }
    let whole_steps = (steps + STEP_ROUNDING) as usize;
    if whole_steps >= MAX_VARIANTS {
        return Err(too_many());
    }
    let mut values = Vec::new();
    for i in 0..=whole_steps {
        let value = first + i as f64 * step;
        let is_zero = value.abs() < STEP_ROUNDING * step.abs();
        values.push(significant(if is_zero { 0.0 } else { value }, RANGE_DIGITS));
    }
    Ok(values)
}

/// One of the values of `key`, as the table holds it. A constant such as `0.1/40` is a number.
pub fn cell(key: &str, text: &str) -> Cell {
    let unquoted = text.trim_matches(['"', '\'']);
    let number = match text.replace('_', "").parse() {
        Ok(number) => Some(number),
        Err(_) if holds_words(key) => None,
        Err(_) => constant_value(unquoted),
    };
    match number {
        Some(number) if number.is_finite() => Cell::Number(number),
        _ => Cell::Text(unquoted.to_owned()),
    }
}

pub fn holds_words(key: &str) -> bool {
    let key = key_parts(key).join(".");
    ENDS_OF_WORD_KEYS.iter().any(|end| key.ends_with(end))
}

fn constant_value(expression: &str) -> Option<f64> {
    match Expr::parse(expression) {
        Ok(Expr::Number(number)) => Some(number),
        _ => None,
    }
}

/// A value as labels and messages show it.
pub fn shown(value: &Cell) -> String {
    match value {
        Cell::Number(number) => significant(*number, 6),
        Cell::Text(text) => text.clone(),
    }
}

/// Such as `fluid.reynolds = 100`.
pub fn assignment(key: &str, value: &Cell) -> String {
    format!("{key} = {}", shown(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_mix() {
        assert_eq!(
            parse("-0.3:0.1:0.1, trt,[1, 2],min(y, 1)").unwrap(),
            ["-0.3", "-0.2", "-0.1", "0", "0.1", "trt", "[1, 2]", "min(y, 1)"]
        );
        assert!(["1:2", "1:2:0", "2:1:1", "1,,2", "0:1e9:1"].iter().all(|text| parse(text).is_err()));
    }

    #[test]
    fn constants_are_numbers_and_words_stay_words() {
        for (text, expected) in [("1/8", 0.125), ("\"2^-2\"", 0.25), ("1_000", 1000.0), ("sqrt(9)", 3.0)] {
            assert!(matches!(cell("fluid.density", text), Cell::Number(number) if number == expected), "{text}");
        }
        let words = [("body.0.naca", "'0012'"), ("body.0.name", "pi"), ("initial.pressure", "x/2"), ("a.b", "trt")];
        for (key, text) in words {
            assert!(matches!(cell(key, text), Cell::Text(_)), "{text}");
        }
    }
}
