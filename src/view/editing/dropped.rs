//! Files that are dropped on the page. They stay in memory, and their names never become paths.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use toml::toml;

use super::document::{BODIES, Document};
use super::drawing::{snapped, snapped_point};
use crate::case::{Case, HeldFiles, Plan};
use crate::error::{Error, Result};
use crate::geometry::shape::Bounds;
use crate::grid::Point;

/// Of one drop.
const MOST_FILES: usize = 64;
/// Of the part of a file's name that names its body.
const MOST_NAME_CHARACTERS: usize = 16;
/// In the sides of the square that a drawing would fill. An airfoil is slender, and needs the cells.
const CHORD: f64 = 1.5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DroppedFile {
    name: String,
    base64: String,
}

impl DroppedFile {
    fn contents(&self) -> Result<Arc<[u8]>> {
        let decoded = BASE64_STANDARD.decode(&self.base64).map_err(|cause| Error::input(cause.to_string()));
        decoded.map(Arc::from).map_err(|error| error.about(&self.name).help("drop it again"))
    }

    fn extension(&self) -> String {
        Path::new(&self.name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn stem(&self) -> String {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
        stem.chars()
            .take(MOST_NAME_CHARACTERS)
            .map(|letter| if letter.is_alphanumeric() { letter } else { '_' })
            .collect()
    }
}

fn require_few(files: &[DroppedFile]) -> Result<()> {
    if files.len() <= MOST_FILES {
        return Ok(());
    }
    Err(Error::input(format!("these are {} files; the limit is {MOST_FILES}", files.len())).help("drop fewer"))
}

/// The one case among `files`, which can name only the others.
pub fn dropped_case(files: &[DroppedFile]) -> Result<Case> {
    require_few(files)?;
    let [case] = Vec::from_iter(files.iter().filter(|file| file.extension() == "toml"))[..] else {
        return Err(
            Error::input("a drop can hold only one case").help("drop one .toml file, with the files that it names")
        );
    };
    let held = files.iter().map(|file| Ok((file.name.clone(), file.contents()?))).collect::<Result<HeldFiles>>()?;
    Case::sealed(&case.stem(), &crate::input::decode(&held[&case.name]), &held)
}

impl Document {
    pub(super) fn add_files(&mut self, files: &[DroppedFile], at: Point, size: f64, plan: &Plan) -> Result<()> {
        require_few(files)?;
        for (index, dropped) in files.iter().enumerate() {
            // Several stand in a row.
            let [x, y] = [at[0] + index as f64 * 2.0 * size, at[1]];
            let square = Bounds::of([[x, y]]).grown(size / 2.0);
            let [min, max] = [square.min, square.max].map(|corner| snapped_point(corner, plan));
            let file = self.case.hold(&dropped.name, dropped.contents()?);
            let keys = match dropped.extension().as_str() {
                "svg" => toml! { shape = "svg" file = file strokes = true fit = "contain" min = min max = max },
                "png" | "jpg" | "jpeg" | "tif" | "tiff" | "bmp" => {
                    toml! { shape = "image" file = file fit = "contain" min = min max = max }
                }
                "dat" | "txt" | "csv" => {
                    let chord = snapped(CHORD * size, plan);
                    let nose = snapped_point([x - chord / 2.0, y], plan);
                    toml! { shape = "airfoil" file = file chord = chord leading_edge = nose }
                }
                _ => {
                    return Err(Error::input(format!("{} is no kind of file that holds a shape", dropped.name)).help(
                        "drop a drawing (.svg), an airfoil (.dat, .txt, .csv), a picture (.png, .jpg, .tif, .bmp) or a \
                         case (.toml)",
                    ));
                }
            };
            self.add(BODIES, self.free_name(&dropped.stem()), keys);
        }
        self.keep_scales(plan)
    }
}
