//! The texts around a picture's plot.

use super::drawing::TextFit;
use super::scene::Scene;
use super::subject::{LEVEL_DIGITS, level};
use crate::physics::quantities::Dimension;
use crate::picture::{Style, UnitLabels};
use crate::text::significant;

/// Enough to tell the frames of a long film apart.
const TIME_DIGITS: usize = 6;

/// When the flow of a frame was as it shows.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    At(f64),
    /// On average, between two times.
    MeanOver([f64; 2]),
    /// Always.
    Steady,
}

pub struct Captions {
    pub title: String,
    pub bar_name: String,
    /// What users have typed for a figure stays whole.
    pub fit: TextFit,
    pub units: UnitLabels,
}

impl Captions {
    pub fn new(scene: &Scene, style: &Style) -> Captions {
        let level = level(scene, style);
        let above_level = |name: String| {
            if level == 0.0 { name } else { format!("{name} above {}", significant(level, LEVEL_DIGITS)) }
        };
        let field = style.quantity.coloured_by();
        let mut bar_name = scene.name_of(field);
        let title = match &style.title {
            Some(title) => {
                bar_name = above_level(bar_name);
                title.clone()
            }
            None => format!("{}: {}", scene.name, above_level(scene.name_of(style.quantity))),
        };
        let units = scene.unit_labels.clone();
        let has_own_texts = style.title.is_some() || units.given().next().is_some();
        Captions {
            title,
            bar_name: units.titled(&bar_name, field.dimension()),
            fit: if has_own_texts { TextFit::Shrunk } else { TextFit::Cut },
            units,
        }
    }

    pub fn of_moment(&self, moment: Moment) -> String {
        let with_unit = |time: f64| self.units.measure(&significant(time, TIME_DIGITS), Dimension::TIME);
        match moment {
            Moment::At(time) => format!("t = {}", with_unit(time)),
            Moment::MeanOver([from, to]) => {
                format!("mean, t = {} to {}", significant(from, TIME_DIGITS), with_unit(to))
            }
            Moment::Steady => String::new(),
        }
    }
}
