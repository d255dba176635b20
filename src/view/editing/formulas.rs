//! Shifts and scales a value of a case. An expression stays one, so that its parameters go on working.

use toml::Value;

use crate::text::rounded;

/// It drops the binary dust of a sum, and nothing that was typed.
const DIGITS: usize = 12;

/// `factor * (formula) + offset`
struct Scaled<'a> {
    factor: f64,
    formula: &'a str,
    offset: f64,
}

fn is_balanced(text: &str) -> bool {
    let depth_after = |depth: usize, letter: char| match letter {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    text.chars().try_fold(0, depth_after) == Some(0)
}

impl<'a> Scaled<'a> {
    /// It undoes `written`, so that many edits do not nest.
    fn read(text: &'a str) -> Scaled<'a> {
        let as_written = || {
            let (factor, rest) = text.split_once(" * (")?;
            let (formula, offset) = rest.rsplit_once(") + ").filter(|(formula, _)| is_balanced(formula))?;
            Some(Scaled { factor: factor.parse().ok()?, formula, offset: offset.parse().ok()? })
        };
        as_written().unwrap_or(Scaled { factor: 1.0, formula: text, offset: 0.0 })
    }

    fn written(&self) -> String {
        match [self.factor, self.offset].map(|number| rounded(number, DIGITS)) {
            [1.0, 0.0] => self.formula.to_owned(),
            [factor, offset] => format!("{factor} * ({}) + {offset}", self.formula),
        }
    }
}

/// Makes `value` into `factor * value + offset`.
pub fn transform(value: &mut Value, factor: f64, offset: f64) {
    *value = match &*value {
        Value::Integer(number) => rounded(factor * *number as f64 + offset, DIGITS).into(),
        Value::Float(number) => rounded(factor * number + offset, DIGITS).into(),
        Value::String(text) => {
            let before = Scaled::read(text);
            Scaled { factor: factor * before.factor, offset: factor * before.offset + offset, ..before }
                .written()
                .into()
        }
        _ => return,
    };
}

/// The names in an expression, or in those of a list.
pub fn names_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => {
            let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            words.filter(|word| word.starts_with(char::is_alphabetic)).collect()
        }
        Value::Array(items) => items.iter().flat_map(names_in).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transformed(text: &str, steps: &[[f64; 2]]) -> Value {
        let mut value = text.into();
        for [factor, offset] in steps {
            transform(&mut value, *factor, *offset);
        }
        value
    }

    #[test]
    fn edits_fold_into_one_factor_and_one_offset() {
        assert_eq!(transformed("size", &[[1.25, 0.0], [0.8, 0.0]].repeat(100)), "size".into());
        assert_eq!(transformed("a + b", &[[1.0, 0.5], [2.0, -3.0]]), "2 * (a + b) + -2".into());
    }

    #[test]
    fn a_formula_that_only_looks_folded_stays_whole() {
        assert_eq!(transformed("2 * (a) + (b) + 1", &[[3.0, 0.0]]), "3 * (2 * (a) + (b) + 1) + 0".into());
    }
}
