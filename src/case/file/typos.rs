//! The mistakes in a case's syntax that word processors, locales and Windows cause.

#[derive(Clone, Copy)]
pub struct Typo {
    pub cause: &'static str,
    pub fix: &'static str,
}

const CURLY_QUOTES: [char; 7] = ['\u{201c}', '\u{201d}', '\u{201e}', '\u{2018}', '\u{2019}', '\u{ab}', '\u{bb}'];
const TYPOGRAPHIC_DASHES: [char; 2] = ['\u{2212}', '\u{2013}'];

/// What is probably wrong with a `line` that is not valid TOML.
pub fn likely_typo(line: &str) -> Option<Typo> {
    let line = line.split(" #").next().unwrap_or(line);
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let is_quoted = value.contains('"');
    if line.contains(CURLY_QUOTES) {
        Some(Typo {
            cause: "this line has curly quotes",
            fix: "replace them with straight quotes (\"), and edit cases in a plain text editor",
        })
    } else if line.contains(TYPOGRAPHIC_DASHES) {
        Some(Typo { cause: "this line has a typographic dash", fix: "write the minus sign as a plain hyphen (-)" })
    } else if value.contains('\\') {
        Some(Typo {
            cause: "a backslash in double quotes starts an escape",
            fix: "write a Windows path with forward slashes, or in 'single quotes'",
        })
    } else if !is_quoted && has_decimal_comma(value) {
        Some(Typo { cause: "this number has a decimal comma", fix: "write it with a point, as in 0.5" })
    } else if !is_quoted && has_bare_point(value) {
        Some(Typo {
            cause: "a number needs digits on both sides of its point",
            fix: "write 0.5 and 1.0, not .5 and 1.",
        })
    } else {
        None
    }
}

fn has_decimal_comma(value: &str) -> bool {
    let is_comma_in_digits = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    !value.contains('.') && value.as_bytes().windows(3).any(is_comma_in_digits)
}

/// Whether a point has a digit on only one of its sides.
fn has_bare_point(value: &str) -> bool {
    let is_bare_point = |three: &[u8]| three[1] == b'.' && three[0].is_ascii_digit() != three[2].is_ascii_digit();
    format!(" {value} ").as_bytes().windows(3).any(is_bare_point)
}
