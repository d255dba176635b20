//! The values that `--vary` lists.

use crate::case::key_parts;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::output::Cell;
use crate::text::significant;

pub const MAX_VARIANTS: usize = 20_000;

pub fn too_many() -> Error {
    Error::input(format!("a sweep has at most {MAX_VARIANTS} variants")).help("use fewer values, or several sweeps")
}

/// `text` cut at the commas that are outside brackets and quotes.
fn items(text: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0i32, None);
    let separates = |c: char| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|open| *open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '{' | '(') => depth += 1,
            (None, ']' | '}' | ')') => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && quote.is_none()
    };
    text.split(separates).map(str::trim).collect()
}

/// TOML values, with each `FIRST:LAST:STEP` written out.
pub fn parse(text: &str) -> Result<Vec<String>> {
    let unclear = |item: &str| {
        Error::input(format!("`{item}` in --vary is no value and no range"))
            .help("write A,B,C, or FIRST:LAST:STEP as in 0:10:2.5")
    };
    let mut values = Vec::new();
    for item in items(text) {
        match item.split(':').map(|part| part.trim().parse().ok()).collect::<Option<Vec<f64>>>().as_deref() {
            _ if item.is_empty() => return Err(unclear(item)),
            None | Some([_]) => values.push(item.to_owned()),
            Some(&[first, last, step]) if (0.0..f64::INFINITY).contains(&((last - first) / step)) => {
                let count = ((last - first) / step + 1e-9) as usize;
                if count >= MAX_VARIANTS {
                    return Err(too_many());
                }
                let exact = |value: f64| if value.abs() < 1e-9 * step.abs() { 0.0 } else { value };
                values.extend((0..=count).map(|k| significant(exact(first + k as f64 * step), 12)));
            }
            Some(_) => return Err(unclear(item)),
        }
    }
    Ok(values)
}

/// One of the values of `key`, as the table shows it.
pub fn cell(key: &str, text: &str) -> Cell {
    // These hold words, however much those look like numbers: a body called `pi`, or a NACA "0012".
    const ENDS_OF_WORD_KEYS: [&str; 5] = [".name", ".file", ".naca", "solver.device", "initial.from"];
    let key = key_parts(key).join(".");
    let holds_words = ENDS_OF_WORD_KEYS.iter().any(|end| key.ends_with(end));
    let unquoted = text.trim_matches(['"', '\'']);
    let constant = || match Expr::parse(unquoted) {
        Ok(Expr::Number(number)) if !holds_words => Some(number),
        _ => None,
    };
    let number = text.replace('_', "").parse().ok().or_else(constant).filter(|number| number.is_finite());
    number.map_or_else(|| Cell::Text(unquoted.to_owned()), Cell::Number)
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
