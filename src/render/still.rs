//! One picture of fields that are at hand.

use image::RgbImage;

use super::captions::Moment;
use super::painter::Painter;
use super::ranging::PictureKind;
use super::scene::Scene;
use super::subject::Subject;
use crate::fields::{BlockSums, FieldSet};
use crate::nest::BASE;
use crate::picture::Style;

/// A figure of the whole `sets` of each block, with the bodies where `scene` has them.
pub fn still(scene: &Scene, style: &Style, mut sets: Vec<FieldSet>, time: f64) -> RgbImage {
    let mut blocks = BlockSums::new(&sets[BASE].quantities(), scene.grid, style.block_side(scene.grid));
    blocks.add_rows(0, &sets[BASE]);
    sets[BASE] = blocks.means();
    let subject = Subject::new(scene, style, &[], sets);
    let painter = Painter::new(scene, style, &subject, PictureKind::Still);
    painter.still(subject, Moment::At(time)).image
}
