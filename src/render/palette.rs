//! The colours of a GIF.

use super::colours::{Colour, INK, PAPER, SOLID};
use crate::picture::{Overlay, PictureField, Style};

/// For the smooth edges of text.
const GREYS: usize = 24;
/// For the smooth edges of streamlines and outlines: some colours of the map, each in a few blends.
const EDGE_COLOURS: usize = 10;
const BLENDS_PER_EDGE_COLOUR: usize = 4;
/// The colour map gets all of a GIF's 256 that these and the colour of solids leave.
const MAP_COLOURS: usize = 256 - GREYS - EDGE_COLOURS * BLENDS_PER_EDGE_COLOUR - 1;

impl Style {
    /// Of what is drawn over its colours.
    pub(super) fn line_colour(&self) -> Colour {
        if self.colours().is_pale() { INK } else { PAPER }
    }

    /// 256 colours that cover a frame.
    pub fn palette(&self) -> Vec<Colour> {
        let colormap = self.colours();
        let line_colour = match self.overlay {
            Overlay::None if self.quantity == PictureField::Streamlines => PAPER,
            Overlay::None => INK,
            Overlay::Streamlines | Overlay::Arrows | Overlay::Contours => self.line_colour(),
        };

        let mut palette: Vec<Colour> = evenly_spaced(MAP_COLOURS).map(|at| colormap.colour(at)).collect();
        palette.extend(evenly_spaced(GREYS).map(|share| mixed(INK, PAPER, share)));
        for at in evenly_spaced(EDGE_COLOURS) {
            for blend in 1..=BLENDS_PER_EDGE_COLOUR {
                let share = blend as f64 / (BLENDS_PER_EDGE_COLOUR + 1) as f64;
                palette.push(mixed(colormap.colour(at), line_colour, share));
            }
        }
        palette.push(SOLID);
        palette
    }
}

/// `count` numbers, of which the first is 0 and the last is 1.
pub fn evenly_spaced(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| index as f64 / (count - 1) as f64)
}

/// The colour a `share` of the way from `from` to `to`.
fn mixed(from: Colour, to: Colour, share: f64) -> Colour {
    std::array::from_fn(|channel| {
        let start = f64::from(from[channel]);
        (start + share * (f64::from(to[channel]) - start)) as u8
    })
}
