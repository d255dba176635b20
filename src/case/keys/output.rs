//! `[output]`, `[[probe]]` and `[[line]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::marks::Holds;
use super::values::Word;
use crate::grid::Point;
use crate::picture::{Animation, Colormap, PictureField};

// Each limit is far above what a case needs, and bounds the work that a mistaken one can cause.
const MAX_PICTURES: usize = 64;
const MAX_LINE_POINTS: u64 = 100_000;

#[derive(Deserialize, JsonSchema)]
pub struct OutputKeys {
    /// Whether to write fields.h5.
    #[schemars(extend("default" = true))]
    pub fields: bool,
    /// Time between snapshots.
    #[schemars(extend("holds" = Holds::Positive))]
    pub fields_every: Option<f64>,
    /// Time between rows of series.csv.
    #[schemars(extend("holds" = Holds::Positive))]
    pub series_every: Option<f64>,
    /// Whether to write checkpoint.h5.
    #[schemars(extend("default" = true))]
    pub checkpoint: bool,
    /// Time between checkpoints.
    #[schemars(extend("holds" = Holds::Positive))]
    pub checkpoint_every: Option<f64>,
    /// Whether to write mean.h5, the fields averaged from run.average_from on.
    #[schemars(extend("default" = false))]
    pub mean: bool,
    /// Whether to write pressure and shear along each body.
    #[schemars(extend("default" = false))]
    pub surface: bool,
    /// Whether to write report.html.
    #[schemars(extend("default" = true))]
    pub report: bool,
    /// Pictures.
    #[schemars(length(max = MAX_PICTURES))]
    pub image: Option<Vec<ImageKeys>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ImageKeys {
    /// What is drawn.
    #[schemars(extend("default" = "speed"))]
    pub field: Word<PictureField>,
    /// Names its files, in place of the field.
    #[schemars(extend("holds" = Holds::Name))]
    pub name: Option<String>,
    /// Time between frames.
    #[schemars(extend("holds" = Holds::Positive))]
    pub every: Option<f64>,
    /// The values at the ends of the colour bar.
    #[schemars(extend("auto" = true, "expected" = "the lowest and the highest value, like [-1, 1]"))]
    pub range: Option<[f64; 2]>,
    /// The colours.
    #[schemars(extend("auto" = true))]
    pub colormap: Option<Word<Colormap>>,
    // The picture's style has the real limits.
    /// In pixels.
    #[schemars(range(max = u32::MAX))]
    pub width: Option<usize>,
    /// The lower left and upper right corners of the part that is drawn.
    #[schemars(extend("expected" = "two corners, like [[0, 0], [1, 1]]"))]
    pub region: Option<[Point; 2]>,
    /// Also join the frames into a film.
    pub animation: Option<Word<Animation>>,
    /// One pixel a cell, and no legend.
    #[schemars(extend("default" = false))]
    pub bare: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct ProbeKeys {
    /// Names its columns.
    #[schemars(extend("holds" = Holds::Name))]
    pub name: String,
    /// Where it is.
    pub at: Point,
}

#[derive(Deserialize, JsonSchema)]
pub struct LineKeys {
    /// Names its file.
    #[schemars(extend("holds" = Holds::Name))]
    pub name: String,
    /// One end.
    pub from: Point,
    /// The other end.
    pub to: Point,
    /// How many points, both ends included.
    #[schemars(range(max = MAX_LINE_POINTS))]
    pub points: Option<usize>,
}
