//! What a picture shows, and how.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::field::PictureField;
use super::layout::Figure;
use crate::error::Error;
use crate::geometry::shape::Bounds;
use crate::grid::Grid;
use crate::physics::quantities::Sign;

const WIDTHS: std::ops::RangeInclusive<usize> = 64..=16_384;
const MAX_PIXELS: usize = 1 << 27;
/// The most blocks that are fetched for one frame, however close its view is.
const MAX_BLOCKS: usize = 1 << 25;

/// All are ordered in lightness, and safe for colour-blind readers. The last three diverge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Colormap {
    Viridis,
    Magma,
    Inferno,
    Plasma,
    Cividis,
    Greys,
    RdBu,
    PuOr,
    BrBg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Animation {
    Gif,
    Mp4,
}

impl Colormap {
    /// The colour a fraction `at` of the way from the lowest value to the highest.
    pub fn colour(self, at: f64) -> [u8; 3] {
        let (gradient, at) = match self {
            Colormap::Viridis => (colorous::VIRIDIS, at),
            Colormap::Magma => (colorous::MAGMA, at),
            Colormap::Inferno => (colorous::INFERNO, at),
            Colormap::Plasma => (colorous::PLASMA, at),
            Colormap::Cividis => (colorous::CIVIDIS, at),
            Colormap::Greys => (colorous::GREYS, at),
            Colormap::RdBu => (colorous::RED_BLUE, 1.0 - at),
            Colormap::PuOr => (colorous::PURPLE_ORANGE, at),
            Colormap::BrBg => (colorous::BROWN_GREEN, at),
        };
        gradient.eval_continuous(at).into_array()
    }
}

#[derive(Clone, Debug)]
pub struct Style {
    pub quantity: PictureField,
    pub range: Option<[f64; 2]>,
    pub colormap: Option<Colormap>,
    pub width: Option<usize>,
    /// In lattice units.
    pub region: Option<Bounds>,
    pub bare: bool,
}

impl Style {
    pub fn of(quantity: PictureField) -> Style {
        Style { quantity, range: None, colormap: None, width: None, region: None, bare: false }
    }

    pub fn colours(&self) -> Colormap {
        self.colormap.unwrap_or(if self.quantity.sign() == Sign::Either { Colormap::RdBu } else { Colormap::Viridis })
    }

    /// The part of the domain that is drawn. A bare picture has whole cells.
    pub fn view(&self, grid: Grid) -> Bounds {
        let region = self.region.unwrap_or(Bounds { min: [0.0; 2], max: grid.size() });
        let inside = |corner: [f64; 2]| {
            [0, 1]
                .map(|axis| corner[axis].clamp(0.0, grid.size()[axis]))
                .map(|at| if self.bare { at.round() } else { at })
        };
        Bounds { min: inside(region.min), max: inside(region.max) }
    }

    pub fn figure(&self, grid: Grid) -> Figure {
        if self.bare { Figure::bare(self.view(grid)) } else { Figure::new(self.view(grid), self.width) }
    }

    pub fn pixels(&self, grid: Grid) -> usize {
        let figure = self.figure(grid);
        figure.size[0].saturating_mul(figure.size[1])
    }

    /// The side of the blocks of cells that are averaged before drawing: at most a pixel.
    pub fn block_side(&self, grid: Grid) -> usize {
        let cells_a_pixel = self.view(grid).size()[0] / self.figure(grid).plot.size[0] as f64;
        if self.bare { 1 } else { (cells_a_pixel as usize).max((grid.sites() / MAX_BLOCKS).isqrt()).max(1) }
    }

    /// An error comes with the name of the option at fault.
    pub fn check(&self, grid: Grid) -> Result<(), (&'static str, Error)> {
        let refuse = |key: &'static str, cause: String, help: &str| Err((key, Error::input(cause).help(help)));
        let [width, height] = self.view(grid).size();
        match (self.range, self.width) {
            (Some([low, high]), _) if !(low < high && (high - low).is_finite()) => refuse(
                "range",
                format!("the range from {low} to {high} is empty"),
                "give the lower value first, and a higher one second",
            ),
            (_, Some(width)) if !WIDTHS.contains(&width) => refuse(
                "width",
                format!("a width of {width} pixels is outside the limits of {} to {}", WIDTHS.start(), WIDTHS.end()),
                "1200 suits a slide",
            ),
            (_, Some(_)) if self.bare => {
                refuse("width", "a bare picture has one pixel a cell".to_owned(), "remove `width` or `bare`")
            }
            _ if !(width >= 1.0 && height >= 1.0) => refuse(
                "region",
                "the region holds no cell of the domain".to_owned(),
                "give its lower left and then its upper right corner",
            ),
            _ if !self.bare && self.pixels(grid) > MAX_PIXELS => refuse(
                "width",
                format!("at this width the picture has more than {MAX_PIXELS} pixels"),
                "use a smaller width, or a region",
            ),
            _ => Ok(()),
        }
    }
}
