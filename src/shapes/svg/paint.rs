//! How light and how opaque a fill or a stroke is.

use usvg::{Color, Stop};

use crate::shapes::tone::brightness;

pub const BLACK: f32 = 0.0;
pub const MID_GREY: f32 = 0.5;
pub const WHITE: f32 = 1.0;
/// Paints that differ by less in brightness look alike.
pub const ALIKE: f32 = 0.05;
/// Paint that is less opaque shows mostly what lies under it.
const MIN_OPACITY: f32 = 0.5;

/// Brightness and opacity run from 0 to 1. A gradient spans a range of brightness.
#[derive(Clone, Copy)]
pub struct Paint {
    pub darkest: f32,
    pub lightest: f32,
    /// Where it is least.
    pub opacity: f32,
}

impl Paint {
    /// A pattern counts as plain black.
    pub fn of(paint: &usvg::Paint, opacity: f32) -> Paint {
        match paint {
            usvg::Paint::Color(colour) => Paint::plain(*colour, opacity),
            usvg::Paint::LinearGradient(gradient) => Paint::gradient(gradient.stops(), opacity),
            usvg::Paint::RadialGradient(gradient) => Paint::gradient(gradient.stops(), opacity),
            usvg::Paint::Pattern(_) => Paint::plain(Color::black(), opacity),
        }
    }

    fn plain(colour: Color, opacity: f32) -> Paint {
        let share = |channel: u8| f32::from(channel) / 255.0;
        let level = brightness(share(colour.red), share(colour.green), share(colour.blue));
        Paint { darkest: level, lightest: level, opacity }
    }

    fn gradient(stops: &[Stop], opacity: f32) -> Paint {
        let paints = stops.iter().map(|stop| Paint::plain(stop.color(), opacity * stop.opacity().get()));
        paints.reduce(Paint::spanning).unwrap_or(Paint::plain(Color::black(), opacity))
    }

    fn spanning(self, other: Paint) -> Paint {
        Paint {
            darkest: self.darkest.min(other.darkest),
            lightest: self.lightest.max(other.lightest),
            opacity: self.opacity.min(other.opacity),
        }
    }

    /// The middle of its range.
    pub fn brightness(self) -> f32 {
        (self.darkest + self.lightest) / 2.0
    }

    /// More than half transparent, at least in places.
    pub fn is_faint(self) -> bool {
        self.opacity < MIN_OPACITY
    }
}
