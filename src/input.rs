//! Reads the files that users bring, in the encodings that their editors save.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::text::bytes;

/// The bytes that are searched for the zeros of UTF-16. Every second byte of Latin text is one, so a few tell.
const SAMPLED_BYTES: usize = 64;
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Ctrl-Z, with which DOS programs end a text file.
const DOS_END_OF_FILE: char = '\u{1a}';

/// The whole of a file that may be at most `limit` bytes long.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large(path, limit));
    }
    // A pipe or a device does not know its length.
    let mut contents = Vec::new();
    file.take(limit + 1).read_to_end(&mut contents).map_err(|cause| unreadable(path, &cause))?;
    if contents.len() as u64 > limit {
        return Err(too_large(path, limit));
    }
    Ok(contents)
}

pub fn too_large(path: &Path, limit: u64) -> Error {
    let cause = format!("{} is larger than the limit of {}", path.display(), bytes(limit as f64));
    Error::input(cause).help("use a smaller file")
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let name = path.display().to_string();
    // In TOML's double quotes, the `\t` of "data\test.png" has become a tab.
    let has_escapes = name.contains(char::is_control);
    let has_foreign_separators = cfg!(not(windows)) && name.contains('\\');
    let fix = if has_escapes || has_foreign_separators {
        "this looks like a Windows path, whose backslashes are escapes in double quotes: write it with forward slashes"
    } else {
        "check the name, and the folder that it is relative to"
    };
    let printable_name = name.replace(char::is_control, "\u{fffd}");
    Error::input(format!("cannot read {printable_name}: {cause}")).help(fix)
}

/// Text from UTF-8, UTF-16 or Windows-1252, with or without a BOM, and with `\n` for every line end.
pub fn decode(contents: &[u8]) -> String {
    let (text, _, _) = encoding_of(contents).decode(contents);
    let text = text.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(['\0', DOS_END_OF_FILE]);
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn encoding_of(contents: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(contents) {
        return encoding;
    }
    let even_zeros = zeros_in_every_second_byte(contents, 0);
    let odd_zeros = zeros_in_every_second_byte(contents, 1);
    if odd_zeros > even_zeros + 1 {
        UTF_16LE
    } else if even_zeros > odd_zeros + 1 {
        UTF_16BE
    } else if std::str::from_utf8(contents).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

fn zeros_in_every_second_byte(contents: &[u8], first: usize) -> usize {
    let sampled = contents.iter().take(SAMPLED_BYTES).skip(first).step_by(2);
    sampled.filter(|byte| **byte == 0).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_the_same() {
        let wide =
            |to_bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
        let saved = [
            "\u{feff}café\r\nb".as_bytes().to_vec(),
            b"caf\xe9\rb".to_vec(),
            wide(u16::to_le_bytes, "\u{feff}café\r\nb"),
            wide(u16::to_le_bytes, "café\nb"),
            wide(u16::to_be_bytes, "café\nb"),
        ];
        for contents in saved {
            assert_eq!(decode(&contents), "café\nb");
        }
    }
}
