//! Files that are whole or absent, whenever the program is killed.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::system;
use crate::error::{Error, Result};

/// How long a rename waits for a program that has the old file open, as a virus scanner briefly does.
const PATIENCE: Duration = Duration::from_secs(2);

/// A file that is being written beside its final name. Dropping it unpublished deletes it.
pub struct Draft {
    pub path: PathBuf,
    pub target: PathBuf,
}

impl Draft {
    pub fn of(target: &Path) -> Draft {
        let name = format!(".{}.part", target.file_name().unwrap_or_default().to_string_lossy());
        Draft { path: target.with_file_name(name), target: target.to_owned() }
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::writing(&self.target, cause)
    }

    pub fn create(&self) -> Result<File> {
        File::create(&self.path).map_err(|cause| self.failure(cause))
    }

    pub fn write(&self, contents: &[u8]) -> Result<()> {
        let mut file = self.create()?;
        file.write_all(contents).map_err(|cause| self.failure(cause))?;
        system::close(file).map_err(|cause| self.failure(cause))
    }

    pub fn publish(self) -> Result<()> {
        let start = Instant::now();
        loop {
            match std::fs::rename(&self.path, &self.target) {
                Err(cause) if system::is_held(&cause) && start.elapsed() < PATIENCE => {
                    std::thread::sleep(PATIENCE / 40)
                }
                outcome => return outcome.map_err(|cause| self.failure(cause)),
            }
        }
    }

    /// `file` is what `create` gave.
    pub fn close_and_publish(self, file: File) -> Result<()> {
        system::close(file).map_err(|cause| self.failure(cause))?;
        self.publish()
    }

    /// Publishes it so that a power cut leaves the old file or the new one.
    pub fn publish_durably(self, file: File) -> Result<()> {
        file.sync_all().map_err(|cause| self.failure(cause))?;
        let target = self.target.clone();
        self.close_and_publish(file)?;
        sync_folder_of(&target);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // There is nothing to delete once it has been published.
        let _ = std::fs::remove_file(&self.path);
    }
}

/// Makes a rename outlast a power cut, on the systems that can sync a folder.
pub fn sync_folder_of(path: &Path) {
    if let Some(Ok(folder)) = path.parent().map(File::open) {
        let _ = folder.sync_all();
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))
}

pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    let draft = Draft::of(path);
    draft.write(contents.as_ref())?;
    draft.publish()
}

pub fn write_png(path: &Path, picture: &image::RgbImage) -> Result<()> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    let encoded = encoder.write_image(picture, picture.width(), picture.height(), image::ExtendedColorType::Rgb8);
    encoded.map_err(|cause| Error::writing(path, cause))?;
    write_whole(path, bytes)
}

/// A user's name as one part of a path, on any system.
pub fn file_stem(name: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let base = name.split('.').next().unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    let is_device = DEVICES.iter().any(|device| base.eq_ignore_ascii_case(device));
    let escape = |(index, c): (usize, char)| match c.is_control()
        || r#"/\:*?"<>|%"#.contains(c)
        || (index == 0 && (is_device || c == '.'))
    {
        true => format!("%{:02X}", c as u32),
        false => c.to_string(),
    };
    name.chars().enumerate().map(escape).collect()
}

#[derive(Clone, Debug)]
pub enum Cell {
    Number(f64),
    Text(String),
}

impl Cell {
    /// Numbers read back exactly, and no text is taken by a spreadsheet for a formula.
    fn written(&self) -> String {
        match self {
            Cell::Number(value) if *value == 0.0 => "0".to_owned(),
            Cell::Number(value) if (1e-4..1e16).contains(&value.abs()) => value.to_string(),
            Cell::Number(value) => format!("{value:e}"),
            Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Cell::Text(text) => text.clone(),
        }
    }
}

pub fn csv_row(cells: impl IntoIterator<Item = Cell>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(cells.into_iter().map(|cell| cell.written()));
    writer.into_inner().unwrap_or_default()
}

pub fn write_csv<R: IntoIterator<Item = Cell>>(
    path: &Path,
    header: &[impl ToString],
    rows: impl IntoIterator<Item = R>,
) -> Result<()> {
    let mut contents = csv_row(header.iter().map(|name| Cell::Text(name.to_string())));
    rows.into_iter().for_each(|row| contents.extend(csv_row(row)));
    write_whole(path, contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(["../up", "a/b", "NUL", "Flügel 2"].map(file_stem), ["%2E.%2Fup", "a%2Fb", "%4EUL", "Flügel 2"]);
        let row = csv_row([Cell::Text("=SUM(A1,\"x\")".into()), Cell::Number(-1.5e-9)]);
        assert_eq!(String::from_utf8(row).unwrap(), "\"'=SUM(A1,\"\"x\"\")\",-1.5e-9\n");
    }
}
