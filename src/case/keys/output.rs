//! `[units]`, `[output]`, `[[probe]]` and `[[line]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::marks::Holds;
use super::values::Word;
use crate::grid::Point;
use crate::picture::{Animation, Colormap, FileFormat, Overlay, PictureField, Spacing};

// Each limit is far above what a case needs, and bounds the work that a mistaken one can cause.
const MAX_PICTURES: usize = 64;
const MAX_LINE_POINTS: u64 = 100_000;

#[derive(Deserialize, JsonSchema)]
pub struct UnitKeys {
    /// What lengths are in, such as "mm".
    #[schemars(extend("holds" = Holds::Name))]
    pub length: Option<String>,
    /// What times are in, such as "s".
    #[schemars(extend("holds" = Holds::Name))]
    pub time: Option<String>,
    /// What masses are in, such as "kg".
    #[schemars(extend("holds" = Holds::Name))]
    pub mass: Option<String>,
    /// What the scalar is in, such as "K".
    #[schemars(extend("holds" = Holds::Name))]
    pub scalar: Option<String>,
}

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
    /// Of the charts of lines, surfaces and sweeps.
    #[schemars(extend("default" = "svg"))]
    pub chart_format: Word<FileFormat>,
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
    /// The name of a body that the view moves with.
    #[schemars(extend("holds" = Holds::Name))]
    pub follow: Option<String>,
    /// Also join the frames into a film.
    pub animation: Option<Word<Animation>>,
    /// One pixel a cell, and no legend.
    #[schemars(extend("default" = false))]
    pub bare: bool,
    /// Whether it has axes, a title and a colour bar.
    #[schemars(extend("default" = true))]
    pub frame: bool,
    /// In place of the names of the case and the field.
    pub title: Option<String>,
    /// What is drawn over the colours.
    #[schemars(extend("default" = "none"))]
    pub overlay: Word<Overlay>,
    /// Of the colour bar.
    #[schemars(extend("default" = "linear"))]
    pub scale: Word<Spacing>,
    /// An SVG or a PDF is written beside each frame's PNG.
    #[schemars(extend("default" = "png"))]
    pub format: Word<FileFormat>,
    /// Whether it shows the mean flow, from run.average_from on.
    #[schemars(extend("default" = false))]
    pub mean: bool,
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
    /// Time between the profiles of its history.
    #[schemars(extend("holds" = Holds::Positive))]
    pub every: Option<f64>,
    /// Of its chart, in place of output.chart_format.
    pub format: Option<Word<FileFormat>>,
    /// A CSV of measured or published points, whose header names x, y or distance, and fields.
    #[schemars(extend("holds" = Holds::File))]
    pub compare: Option<String>,
}
