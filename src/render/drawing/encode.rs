//! A drawing as the contents of a file.

use super::elements::Drawing;
use crate::error::{Error, Result};
use crate::output::encode_png;
use crate::picture::FileFormat;

impl Drawing {
    pub fn encode(&self, format: FileFormat) -> Result<Vec<u8>> {
        let failure =
            |cause: &dyn std::fmt::Display| Error::machine(format!("cannot make a figure's {format}: {cause}"));
        match format {
            FileFormat::Png => encode_png(&self.to_canvas().into_image()).map_err(|cause| failure(&cause)),
            FileFormat::Svg => Ok(self.svg_file().into_bytes()),
            FileFormat::Pdf => Ok(self.pdf()),
        }
    }
}
