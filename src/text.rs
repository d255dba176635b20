//! Numbers and names as messages show them.

use strum::VariantArray;

use crate::error::{Error, Result};

/// Jaro and Winkler's similarity, from 0 to 1, above which a word is taken for a misspelling of another.
const NEAR_LIKENESS: f64 = 0.75;

/// `value` to `digits` significant digits, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded = rounded(value, digits);
    if rounded == 0.0 {
        "0".to_owned()
    } else if (1e-4..1e7).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

/// The number nearest to `value` that has at most `digits` significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// `value` to the four digits that a message needs.
pub fn short(value: f64) -> String {
    significant(value, 4)
}

/// A result to `digits` digits, or to more where it is as large as an absolute pressure, whose last digits matter.
pub fn result(value: f64, digits: usize) -> String {
    let is_large = (1e3..1e7).contains(&value.abs());
    significant(value, if is_large { digits + 3 } else { digits })
}

/// A size in the largest binary unit that it fills.
pub fn bytes(count: f64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = ((count.max(1.0).log2() / 10.0) as usize).min(UNITS.len() - 1);
    format!("{} {}", significant(count / 1024f64.powi(power as i32), 3), UNITS[power])
}

/// Advice for a `word` that is none of `known`: the nearest of them, or else the list.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    let word = word.to_lowercase();
    let list = known.join(", ");
    let nearest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&word, name), name))
        .filter(|(likeness, _)| *likeness > NEAR_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((_, name)) => format!("did you mean `{name}`? The choices are: {list}"),
        None => format!("the choices are: {list}"),
    }
}

/// A closed set of words that a case or a flag chooses from. An enum gets it from strum's two derives.
pub trait Named: Copy {
    /// In the order in which messages list them.
    fn choices() -> Vec<Self>;

    fn name(self) -> &'static str;

    fn names() -> Vec<&'static str> {
        Self::choices().into_iter().map(Self::name).collect()
    }

    /// The choice that `word` names, whatever its letter case and the spaces around it.
    fn named(word: &str) -> Option<Self> {
        Self::choices().into_iter().find(|choice| choice.name().eq_ignore_ascii_case(word.trim()))
    }

    /// The same for the value of an `argument`, which must be one of the choices.
    fn from_argument(argument: &str, word: &str) -> Result<Self> {
        let unknown = || Error::at(argument, format!("unknown value `{word}`")).help(suggestion(word, &Self::names()));
        Self::named(word).ok_or_else(unknown)
    }
}

impl<T: Copy + VariantArray + Into<&'static str>> Named for T {
    fn choices() -> Vec<T> {
        T::VARIANTS.to_vec()
    }

    fn name(self) -> &'static str {
        self.into()
    }
}

/// A `share` of 1 as 100%, to two digits.
pub fn percent(share: f64) -> String {
    format!("{}%", short(rounded(100.0 * share, 2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        assert_eq!(short(0.1 + 0.2), "0.3");
        assert_eq!(short(-1.23456e-7), "-1.235e-7");
        assert_eq!(bytes(3.5 * 1024.0 * 1024.0), "3.5 MiB");
    }

    #[test]
    fn only_a_near_word_is_suggested() {
        assert!(suggestion("viscocity", &["density", "viscosity"]).starts_with("did you mean `viscosity`"));
        assert!(!suggestion("qqq", &["density", "viscosity"]).contains("did you mean"));
    }
}
