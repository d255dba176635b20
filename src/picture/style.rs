//! What a picture shows, and how.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::colormap::Colormap;
use super::field::PictureField;
use super::figure::Figure;
use super::format::FileFormat;
use crate::error::Error;
use crate::geometry::shape::{Bounds, plus};
use crate::grid::{Grid, Point};
use crate::physics::quantities::{SCALAR, Sign};

/// In pixels. The narrowest still leaves a plot between its margins.
const WIDTHS: RangeInclusive<usize> = 64..=16_384;
/// A longer one would have to be too small to read.
const MAX_TITLE_CHARACTERS: usize = 200;
/// This bounds the memory for drawing: one layer of so many pixels takes 512 MiB.
const MAX_PIXELS: usize = 1 << 27;
/// The most blocks that are fetched for one frame, however close its view is.
const MAX_BLOCKS: usize = 1 << 25;
/// A region moves by whole parts of a cell, of which there are this many. Its corners then add up without rounding.
const STEPS_A_CELL: f64 = 256.0;

/// What a block holds at most on its way to a frame: its samples, their sums, and the mean of each field.
const FRAME_BYTES_A_BLOCK: f64 = 80.0;
/// What is left of that once the fields are gone: the value shown, the velocity for streamlines, and whether it is solid.
const MEASURED_BYTES_A_BLOCK: f64 = 13.0;
/// The plot and the frame in four channels, the frame in three, and its PNG and GIF.
const FRAME_BYTES_A_PIXEL: f64 = 16.0;
/// Each component of the velocity, and both as a direction; or the value, and its place among the contours.
const OVERLAY_BYTES_A_PIXEL: f64 = 16.0;
/// The plot again in an SVG or a PDF, as it is and encoded.
const VECTOR_BYTES_A_PIXEL: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Animation {
    Gif,
    Mp4,
}

/// What is drawn over the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Overlay {
    None,
    Streamlines,
    Arrows,
    /// Of the field that the colours show.
    Contours,
}

/// Of the values along the colour bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Spacing {
    Linear,
    Log,
}

/// How a picture's region keeps up with a moving body.
#[derive(Clone, Copy, Debug)]
pub struct Following {
    /// Its index among the bodies that move.
    pub body: usize,
    /// In cells, from its pivot to the lower left corner of the region.
    pub offset: Point,
}

#[derive(Clone, Debug)]
pub struct Style {
    pub quantity: PictureField,
    /// The values at the two ends of the colour bar. Without them, the range follows the flow.
    pub range: Option<[f64; 2]>,
    pub colormap: Option<Colormap>,
    /// Of the whole picture, in pixels.
    pub width: Option<usize>,
    /// In lattice units.
    pub region: Option<Bounds>,
    /// The finest cells along one of the lattice's.
    pub subdivision: f64,
    pub following: Option<Following>,
    /// Whether it has one pixel a cell, and no axes, title or colour bar.
    pub bare: bool,
    /// Whether it has axes, a title and a colour bar, unless it is bare.
    pub frame: bool,
    /// In place of the names of the case and the field.
    pub title: Option<String>,
    pub overlay: Overlay,
    pub spacing: Spacing,
    /// Each frame is a PNG, from which films and the report are made, and is written in this format too.
    pub format: FileFormat,
}

/// Why a style cannot be drawn.
pub struct StyleError {
    /// The key of `[[output.image]]` that is at fault.
    pub key: &'static str,
    pub error: Error,
}

impl StyleError {
    fn new(key: &'static str, cause: impl Into<String>, help: &str) -> StyleError {
        StyleError { key, error: Error::input(cause).help(help) }
    }
}

impl Style {
    pub fn of(quantity: PictureField) -> Style {
        Style {
            quantity,
            range: None,
            colormap: None,
            width: None,
            region: None,
            subdivision: 1.0,
            following: None,
            bare: false,
            frame: true,
            title: None,
            overlay: Overlay::None,
            spacing: Spacing::Linear,
            format: FileFormat::Png,
        }
    }

    pub fn is_framed(&self) -> bool {
        self.frame && !self.bare
    }

    pub fn has_streamlines(&self) -> bool {
        self.quantity == PictureField::Streamlines || self.overlay == Overlay::Streamlines
    }

    /// Whether anything is drawn over its colours but the bodies.
    pub fn has_lines(&self) -> bool {
        self.has_streamlines() || self.overlay != Overlay::None
    }

    /// The colour map that was asked for, or else one that suits the field.
    pub fn colours(&self) -> Colormap {
        self.colormap.unwrap_or(match self.quantity.sign() {
            Sign::Either => Colormap::RdBu,
            Sign::Immaterial if self.quantity == PictureField::Stored(SCALAR) => Colormap::Inferno,
            Sign::NeverNegative | Sign::Immaterial => Colormap::Viridis,
        })
    }

    /// The part of the domain that is drawn. A bare picture has whole cells.
    pub fn view(&self, grid: Grid) -> Bounds {
        let size = grid.size();
        let region = self.region.unwrap_or(Bounds { min: [0.0; 2], max: size });
        let may_cross = |axis: usize| self.following.is_some() && grid.periodic[axis];
        let into_domain = |point: Point| {
            [0, 1].map(|axis| if may_cross(axis) { point[axis] } else { point[axis].clamp(0.0, size[axis]) })
        };
        let min = into_domain(region.min);
        let max = into_domain(region.max);
        let whole = |point: Point| point.map(|cells| self.in_whole_cells(cells, grid));
        if self.bare { Bounds { min: whole(min), max: whole(max) } } else { Bounds { min, max } }
    }

    /// Those of a bare picture along one of the lattice's cells: the finest, unless that would be too many.
    pub fn bare_pixels_per_cell(&self, grid: Grid) -> f64 {
        let [width, height] = self.region.map_or(grid.size(), Bounds::size);
        let most = (MAX_BLOCKS as f64 / (width.min(grid.size()[0]) * height.min(grid.size()[1]))).sqrt();
        most.log2().floor().exp2().max(1.0).min(self.subdivision)
    }

    fn in_whole_cells(&self, length: f64, grid: Grid) -> f64 {
        let cells = if self.bare { self.bare_pixels_per_cell(grid) } else { self.subdivision };
        (length * cells).round() / cells
    }

    /// With a region of the same size whose lower left corner is at `corner`, or as near it as the sides allow.
    /// The size is rounded to whole cells, so that every frame has the same.
    pub fn with_region_at(&self, corner: Point, grid: Grid) -> Style {
        let size = self.region.map_or(grid.size(), Bounds::size);
        let size = [0, 1].map(|axis| self.in_whole_cells(size[axis], grid).clamp(0.0, grid.size()[axis]));
        let steps = if self.bare { self.bare_pixels_per_cell(grid) } else { STEPS_A_CELL * self.subdivision };
        let min = [0, 1].map(|axis| {
            let at = (corner[axis] * steps).round() / steps;
            if grid.periodic[axis] { at } else { at.clamp(0.0, grid.size()[axis] - size[axis]) }
        });
        Style { region: Some(Bounds { min, max: plus(min, size) }), ..self.clone() }
    }

    pub fn figure(&self, grid: Grid) -> Figure {
        let view = self.view(grid);
        if self.bare {
            Figure::bare(view, self.bare_pixels_per_cell(grid))
        } else if self.frame {
            Figure::new(view, self.width)
        } else {
            Figure::frameless(view, self.width)
        }
    }

    pub fn pixels(&self, grid: Grid) -> usize {
        let [width, height] = self.figure(grid).size;
        width.saturating_mul(height)
    }

    /// The side of the blocks of cells that are averaged before drawing: at most a pixel, unless that would
    /// make too many of them.
    pub fn block_side(&self, grid: Grid) -> usize {
        if self.bare || self.subdivision > 1.0 {
            return 1;
        }
        let within_a_pixel = self.figure(grid).cells_per_pixel() as usize;
        let least_side = (grid.sites() / MAX_BLOCKS).isqrt();
        within_a_pixel.max(least_side).max(1)
    }

    /// About the most memory that one frame holds, from its fields to its file.
    pub fn frame_bytes(&self, grid: Grid) -> f64 {
        self.bytes_with(grid, FRAME_BYTES_A_BLOCK)
    }

    /// The same, once what it shows has been worked out.
    pub fn measured_frame_bytes(&self, grid: Grid) -> f64 {
        self.bytes_with(grid, MEASURED_BYTES_A_BLOCK)
    }

    fn bytes_with(&self, grid: Grid, bytes_a_block: f64) -> f64 {
        let [across, up] = grid.cells().map(|cells| cells.div_ceil(self.block_side(grid)) as f64);
        let for_lines = if self.has_lines() { OVERLAY_BYTES_A_PIXEL } else { 0.0 };
        let for_vectors = if self.format == FileFormat::Png { 0.0 } else { VECTOR_BYTES_A_PIXEL };
        // A refined flow is cut out at up to two cells a pixel each way.
        let cut_out = if self.subdivision > 1.0 { 4.0 * self.pixels(grid) as f64 } else { 0.0 };
        (across * up + cut_out) * bytes_a_block
            + self.pixels(grid) as f64 * (FRAME_BYTES_A_PIXEL + for_lines + for_vectors)
    }

    pub fn validate_range(&self) -> Result<(), StyleError> {
        let Some([low, high]) = self.range else { return Ok(()) };
        if !(low < high && (high - low).is_finite()) {
            let cause = format!("the range from {low} to {high} is empty");
            return Err(StyleError::new("range", cause, "give the lower value first, and a higher one second"));
        }
        let has_both_signs = low < 0.0 && high > 0.0 && self.quantity.sign() != Sign::NeverNegative;
        if self.spacing == Spacing::Log && low <= 0.0 && !has_both_signs {
            let cause = format!("a logarithmic scale of `{}` cannot run from {low} to {high}", self.quantity);
            let help = "give two values above zero, or one of each sign for a field that has both, or \"auto\"";
            return Err(StyleError::new("range", cause, help));
        }
        Ok(())
    }

    pub fn validate(&self, grid: Grid) -> Result<(), StyleError> {
        self.validate_range()?;
        let is_unfit =
            |title: &String| title.chars().count() > MAX_TITLE_CHARACTERS || title.contains(char::is_control);
        if self.title.as_ref().is_some_and(is_unfit) {
            let cause = format!("a title is one line of at most {MAX_TITLE_CHARACTERS} characters");
            return Err(StyleError::new(
                "title",
                cause,
                "shorten it, or put it in 'single quotes' if it has a backslash",
            ));
        }
        if let Some(width) = self.width
            && !WIDTHS.contains(&width)
        {
            let cause =
                format!("a width of {width} pixels is outside the limits of {} to {}", WIDTHS.start(), WIDTHS.end());
            return Err(StyleError::new("width", cause, "1200 suits a slide"));
        }
        if self.width.is_some() && self.bare {
            return Err(StyleError::new("width", "a bare picture has one pixel a cell", "remove `width` or `bare`"));
        }
        if !self.view(grid).size().iter().all(|cells| cells * self.subdivision >= 1.0) {
            let help = "give its lower left and then its upper right corner";
            return Err(StyleError::new("region", "the region holds no cell of the domain", help));
        }
        if !self.bare && self.pixels(grid) > MAX_PIXELS {
            let cause = format!("at this width the picture has more than {MAX_PIXELS} pixels");
            return Err(StyleError::new("width", cause, "use a smaller width, or a region"));
        }
        Ok(())
    }
}
