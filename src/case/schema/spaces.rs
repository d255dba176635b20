//! Makes odd spaces plain, except where they may be a part of a name.

const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// Text copied from a web page has spaces that TOML does not know, and some that have no width.
pub fn with_plain_spaces(text: &str) -> String {
    // A long list of points has megabytes, and this is far quicker than a look at each character.
    if text.is_ascii() {
        return text.to_owned();
    }
    let plain = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    text.chars().filter(|c| *c != ZERO_WIDTH_SPACE).map(plain).collect()
}

/// A string may name a file, whose odd spaces are a part of its name.
pub fn with_plain_spaces_outside_strings(text: &str) -> String {
    // No space is odd, so the strings need not be found.
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['"', '\'', '#']) {
        let (before, token) = rest.split_at(start);
        plain += &with_plain_spaces(before);
        let length = if token.starts_with('#') { comment_length(token) } else { string_length(token) };
        plain += &token[..length];
        rest = &token[length..];
    }
    plain + &with_plain_spaces(rest)
}

fn comment_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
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
        let is_escape = bytes[at] == b'\\' && quote == b'"';
        at += if is_escape { 2 } else { 1 };
    }
    bytes.len()
}
