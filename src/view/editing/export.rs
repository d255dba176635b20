//! The case as it now stands, as a file to download.

use std::io::{Cursor, Write};

use image::{Rgb, RgbImage};
use ndarray::Array2;
use toml::toml;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::document::{BODIES, Document};
use crate::case::{CellArrays, HeldFiles, PortableCase};
use crate::error::{Error, Result};
use crate::output::{encode_png, file_stem};

const HEADING: &str =
    "# Saved from `lbm view`. A run starts at t = 0 with all that was drawn, and without painted dye.\n";
const WITHOUT_ARRAYS: &str = "# The flow had its start from a program's arrays, which a case cannot hold.\n";

pub struct Download {
    pub media_type: &'static str,
    pub contents: Vec<u8>,
}

fn picture_of(solid: &Array2<bool>) -> Result<Vec<u8>> {
    let (rows, columns) = solid.dim();
    let pixel = |x: u32, y: u32| Rgb([if solid[[rows - 1 - y as usize, x as usize]] { 0 } else { u8::MAX }; 3]);
    encode_png(&RgbImage::from_fn(columns as u32, rows as u32, pixel))
        .map_err(|cause| Error::machine(cause.to_string()))
}

fn zipped(files: &HeldFiles) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(contents)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// TOML, or a ZIP archive of that and the files that it names.
pub fn export(document: &Document) -> Result<Download> {
    let mut document = document.clone();
    let CellArrays { solid, velocity, pressure } = document.case.arrays.clone();
    if let Some(solid) = solid {
        let file = document.case.hold("solid.png", picture_of(&solid)?.into());
        document.add(BODIES, CellArrays::BODY.to_owned(), toml! { shape = "image" file = file });
    }
    let caveat = if velocity.is_some() || pressure.is_some() { WITHOUT_ARRAYS } else { "" };

    let PortableCase { table, mut files } = document.case.portable();
    let text = format!("{HEADING}{caveat}\n{table}").into_bytes();
    if files.is_empty() {
        return Ok(Download { media_type: "application/toml", contents: text });
    }
    files.insert(format!("{}.toml", file_stem(document.case.name())), text.into());
    let contents = zipped(&files).map_err(|cause| Error::machine(format!("cannot pack the case: {cause}")))?;
    Ok(Download { media_type: "application/zip", contents })
}
