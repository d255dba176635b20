#![allow(dead_code)]

use image::RgbImage;

use super::chart::{Chart, NamedTick};
use super::painter::PictureKind;
use super::preview::PreviewMark;
use super::sheet::CaptionedPicture;
use crate::grid::Point;

// SEAM: give `Painter::new` a `render::PictureKind::{Film, Still}`, not a bool.
impl From<bool> for PictureKind {
    fn from(film: bool) -> Self {
        if film { PictureKind::Film } else { PictureKind::Still }
    }
}

// SEAM: give `preview` a slice of `render::PreviewMark { name, points }`, not of tuples.
impl From<(String, Vec<Point>)> for PreviewMark {
    fn from((name, points): (String, Vec<Point>)) -> Self {
        PreviewMark { name, points }
    }
}

// SEAM: give `contact_sheet` a slice of `render::CaptionedPicture { caption, picture }`, not of tuples.
impl From<(String, RgbImage)> for CaptionedPicture {
    fn from((caption, picture): (String, RgbImage)) -> Self {
        CaptionedPicture { caption, picture }
    }
}

impl Chart {
    // SEAM: `.logarithmic_x()` and `.logarithmic_y()`
    pub fn logarithmic(self, x: bool, y: bool) -> Chart {
        let chart = if x { self.logarithmic_x() } else { self };
        if y { chart.logarithmic_y() } else { chart }
    }

    // SEAM: `.named_x_ticks(ticks)`, with `chart::NamedTick { value, name }`
    pub fn x_ticks(self, ticks: Vec<(f64, String)>) -> Chart {
        self.named_x_ticks(ticks.into_iter().map(|(value, name)| NamedTick { value, name }).collect())
    }
}
