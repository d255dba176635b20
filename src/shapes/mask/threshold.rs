//! The level that parts a picture's pixels into solid and fluid.

use super::picture::{GreyPicture, PixelStorage};
use crate::shapes::tone::Tone;

/// Levels this low all look black, so they are the labels of a segmented scan rather than shades.
const LABELS_BELOW: f32 = 8.0 / 255.0;
/// The share of the way from dark to light, and back, within which a level is clearly of one tone.
const CLEAR_TONE: f32 = 0.2;

/// It lies halfway between the picture's dark and its light.
#[derive(Clone, Copy)]
pub struct Threshold {
    dark: f32,
    light: f32,
    solid: Tone,
    /// Whether the picture has several levels, all of them low enough to be labels.
    pub has_low_labels: bool,
}

impl Threshold {
    pub fn of(picture: &GreyPicture, solid: Tone) -> Threshold {
        let levels = &picture.levels;
        let darkest = levels.iter().copied().fold(f32::INFINITY, f32::min);
        let lightest = levels.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let has_several_levels = darkest < lightest;
        let has_low_labels = has_several_levels && lightest < LABELS_BELOW;
        // A drawing on a transparent ground has no second tone to compare with.
        let may_be_drawing = !has_low_labels && picture.storage != PixelStorage::Samples;
        let has_clear_ground = may_be_drawing && levels.iter().any(|level| level.is_nan());
        if has_several_levels && !has_clear_ground {
            Threshold { dark: darkest, light: lightest, solid, has_low_labels }
        } else {
            Threshold { dark: 0.0, light: 1.0, solid, has_low_labels }
        }
    }

    pub fn level(self) -> f32 {
        (self.dark + self.light) / 2.0
    }

    /// A transparent pixel, whose level is NaN, is never solid.
    pub fn is_solid(self, level: f32) -> bool {
        !level.is_nan() && Tone::of(level, self.level()) == self.solid
    }

    /// Whether `level` is neither clearly dark nor clearly light.
    pub fn is_undecided(self, level: f32) -> bool {
        let margin = CLEAR_TONE * (self.light - self.dark);
        self.dark + margin < level && level < self.light - margin
    }
}
