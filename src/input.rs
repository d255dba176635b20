//! Reads the files that users bring, in the encodings that their editors save.

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::bytes;

/// The whole of a file that may be at most `limit` bytes long.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let shown = path.display().to_string();
    let too_large = || {
        Error::input(format!("{shown} is larger than the limit of {}", bytes(limit as f64))).help("use a smaller file")
    };
    let unreadable = |cause: std::io::Error| {
        let help = if shown.contains(char::is_control) || (cfg!(not(windows)) && shown.contains('\\')) {
            "this looks like a Windows path, whose backslashes are escapes in double quotes: write it with forward slashes"
        } else {
            "check the name, and the folder that it is relative to"
        };
        Error::input(format!("cannot read {}: {cause}", shown.replace(char::is_control, "\u{fffd}"))).help(help)
    };
    let file = std::fs::File::open(path).map_err(unreadable)?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    // A pipe or a device does not know its length.
    let mut contents = Vec::new();
    file.take(limit + 1).read_to_end(&mut contents).map_err(unreadable)?;
    if contents.len() as u64 > limit { Err(too_large()) } else { Ok(contents) }
}

/// Text from UTF-8, UTF-16 or Windows-1252, with or without a BOM, and with `\n` for every line end.
pub fn decode(contents: &[u8]) -> String {
    let zeros = |parity: usize| contents.iter().take(64).skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let encoding = match encoding_rs::Encoding::for_bom(contents) {
        Some((encoding, _)) => encoding,
        None if zeros(1) > zeros(0) + 1 => encoding_rs::UTF_16LE,
        None if zeros(0) > zeros(1) + 1 => encoding_rs::UTF_16BE,
        None if std::str::from_utf8(contents).is_ok() => encoding_rs::UTF_8,
        None => encoding_rs::WINDOWS_1252,
    };
    let text = encoding.decode(contents).0;
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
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
