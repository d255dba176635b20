//! Numbers with a decimal point or a decimal comma, and with or without marks between their thousands.

/// Typographers' minus sign and dash.
const MINUS_SIGNS: [char; 2] = ['\u{2212}', '\u{2013}'];
/// These stand between thousands in some language, and never before decimals.
const THOUSANDS_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The number that `text` is with this mark, if it is one.
    pub fn read(self, text: &str) -> Option<f64> {
        let [own, other] = if self == DecimalMark::Point { ['.', ','] } else { [',', '.'] };
        let text = text.replace(MINUS_SIGNS, "-");
        let sign = if text.starts_with('-') { "-" } else { "" };
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let (whole, rest) = unsigned.split_at(unsigned.find([own, 'e', 'E']).unwrap_or(unsigned.len()));
        let groups: Vec<&str> = whole.split(|mark| mark == other || THOUSANDS_MARKS.contains(&mark)).collect();
        if !are_digits_in_thousands(&groups) || rest.contains(other) {
            return None;
        }
        let plain = format!("{sign}{}{}", groups.concat(), rest.replace(own, "."));
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The only one with which `text` is a number.
    pub fn needed_by(text: &str) -> Option<DecimalMark> {
        match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }
}

/// One group has no thousands, and may have any number of digits.
fn are_digits_in_thousands(groups: &[&str]) -> bool {
    let are_digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    match groups {
        [] | [_] => are_digits,
        [first, others @ ..] => {
            let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
            are_digits && leads && others.iter().all(|group| group.len() == 3)
        }
    }
}
