//! The names of files that are called after something that the user has named.

use crate::picture::{Animation, FileFormat};

/// Characters that some system forbids in a name, and the one that marks an escape.
const ESCAPED: &str = r#"/\:*?"<>|%"#;
/// Windows takes these for devices, also with a number or an extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A user's name as one part of a path, on any system. What could not stand there is escaped as in a URL.
pub fn file_stem(name: &str) -> String {
    let has_unsafe_start = name.starts_with('.') || is_device(name);
    let mut stem = String::new();
    for (index, character) in name.chars().enumerate() {
        if character.is_control() || ESCAPED.contains(character) || (index == 0 && has_unsafe_start) {
            stem.push_str(&format!("%{:02X}", character as u32));
        } else {
            stem.push(character);
        }
    }
    stem
}

fn is_device(name: &str) -> bool {
    let without_extension = name.split('.').next().unwrap_or(name);
    let without_number = without_extension.trim_end_matches(|character: char| character.is_ascii_digit());
    DEVICES.iter().any(|device| without_number.eq_ignore_ascii_case(device))
}

pub fn film_name(picture: &str, kind: Animation) -> String {
    format!("{}.{kind}", file_stem(picture))
}

pub fn frame_name(picture: &str, number: u64, format: FileFormat) -> String {
    format!("{}_{number:06}.{format}", file_stem(picture))
}

/// The number of the frame of `picture` that is called `name`, if it is one.
pub fn frame_number(picture: &str, format: FileFormat, name: &str) -> Option<u64> {
    let (_, digits) = name.rsplit_once('.')?.0.rsplit_once('_')?;
    let number = digits.parse().ok()?;
    (frame_name(picture, number, format) == name).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(["../up", "a/b", "NUL", "Flügel 2"].map(file_stem), ["%2E.%2Fup", "a%2Fb", "%4EUL", "Flügel 2"]);
    }

    #[test]
    fn only_a_picture_s_own_frames_have_numbers() {
        assert_eq!(frame_number("a_b", FileFormat::Png, "a_b_000012.png"), Some(12));
        for other in ["a_000012.png", "a_b_c_000012.png", "a_b_12.png", "a_b_+00012.png", "a_b_000012.jpg"] {
            assert_eq!(frame_number("a_b", FileFormat::Png, other), None, "{other}");
        }
    }
}
