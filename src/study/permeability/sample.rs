//! From a picture to the cells that the flow is computed on.

use std::path::Path;
use std::str::FromStr;

use ndarray::{Array2, s};

use crate::error::{Error, Result};
use crate::shapes::{ShapeReading, Tone, mask};
use crate::warning::Warning;

/// Which pixels are solid.
#[derive(Clone)]
pub enum SolidPixels {
    OfTone(Tone),
    Labelled(Vec<i64>),
}

/// In pixels from the top left, as picture editors count. The right and the bottom edge are those after the last pixel.
#[derive(Clone, Copy)]
pub struct Crop {
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
}

impl FromStr for Crop {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Crop, &'static str> {
        let numbers: Option<Vec<usize>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[left, top, right, bottom]) if left < right && top < bottom => Ok(Crop { left, top, right, bottom }),
            _ => Err("give the top left corner and then the bottom right one, in whole pixels, as in 0,0,200,100"),
        }
    }
}

/// How each picture becomes a sample.
#[derive(Clone)]
pub struct Preparation {
    pub solid: SolidPixels,
    pub crop: Option<Crop>,
    /// The cells along the side of a pixel.
    pub refinement: usize,
}

pub struct Sample {
    /// What messages call it.
    pub name: String,
    /// Indexed `[y, x]` with row 0 lowest.
    pub solid: Array2<bool>,
    pub preparation: Preparation,
    /// Why the picture may not mean what was read from it.
    pub doubts: Vec<Warning>,
}

impl Preparation {
    /// The whole picture, with one cell a pixel.
    pub fn plain(solid: Tone) -> Preparation {
        Preparation { solid: SolidPixels::OfTone(solid), crop: None, refinement: 1 }
    }

    /// The part of `pixels` that is kept, with its cells.
    fn cells(&self, pixels: Array2<bool>) -> Result<Array2<bool>> {
        let (height, width) = pixels.dim();
        let Crop { left, top, right, bottom } =
            self.crop.unwrap_or(Crop { left: 0, top: 0, right: width, bottom: height });
        if right > width || bottom > height {
            return Err(Error::input(format!(
                "--crop reaches to {right},{bottom}, beyond its {width} x {height} pixels"
            ))
            .help("count from the top left, where 0,0 is"));
        }
        let kept = pixels.slice(s![height - bottom..height - top, left..right]);
        let factor = self.refinement;
        let cells = kept.len() as f64 * (factor as f64).powi(2);
        if cells > mask::MAX_PIXELS as f64 {
            return Err(Error::input(format!(
                "--refine {factor} gives it {cells} cells; the limit is {}",
                mask::MAX_PIXELS
            ))
            .help("refine it less, or crop it"));
        }
        Ok(Array2::from_shape_fn((kept.nrows() * factor, kept.ncols() * factor), |(y, x)| {
            kept[[y / factor, x / factor]]
        }))
    }
}

impl Sample {
    pub fn read(path: &Path, preparation: &Preparation) -> Result<Sample> {
        let name = path.display().to_string();
        let bytes = crate::input::read(path, mask::MAX_BYTES)?;
        let decoded = match &preparation.solid {
            SolidPixels::OfTone(tone) => mask::decode(&bytes, *tone),
            SolidPixels::Labelled(labels) => mask::decode_labels(&bytes, labels),
        };
        let ShapeReading { shape, doubts } = decoded.map_err(|error| error.about(&name))?;
        let solid = preparation.cells(shape).map_err(|error| error.about(&name))?;
        Ok(Sample { name, solid, preparation: preparation.clone(), doubts })
    }

    /// Of the cells that are true in `solid`, which is indexed `[y, x]` with row 0 lowest.
    pub fn of_cells(solid: Array2<bool>) -> Result<Sample> {
        if solid.is_empty() {
            return Err(Error::input("the array has no cells").help("give one of at least a row and a column"));
        }
        Ok(Sample {
            name: "the array".to_owned(),
            solid,
            preparation: Preparation::plain(Tone::Dark),
            doubts: Vec::new(),
        })
    }

    pub fn has_solid(&self) -> bool {
        self.solid.iter().any(|is_solid| *is_solid)
    }

    /// The column and the row of the picture that a cell lies in, from its top left.
    pub fn pixel_of(&self, [x, y]: [usize; 2]) -> [usize; 2] {
        let Preparation { crop, refinement, .. } = self.preparation;
        let [left, top] = crop.map_or([0; 2], |crop| [crop.left, crop.top]);
        [left + x / refinement, top + (self.solid.nrows() - 1 - y) / refinement]
    }
}
