//! The colour maps that a picture can have.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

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

impl Colormap {
    /// The colour a fraction `at` of the way from the lowest value to the highest.
    pub fn colour(self, at: f64) -> [u8; 3] {
        let colour = match self {
            Colormap::Viridis => colorous::VIRIDIS.eval_continuous(at),
            Colormap::Magma => colorous::MAGMA.eval_continuous(at),
            Colormap::Inferno => colorous::INFERNO.eval_continuous(at),
            Colormap::Plasma => colorous::PLASMA.eval_continuous(at),
            Colormap::Cividis => colorous::CIVIDIS.eval_continuous(at),
            Colormap::Greys => colorous::GREYS.eval_continuous(at),
            // Reversed, so that red is high.
            Colormap::RdBu => colorous::RED_BLUE.eval_continuous(1.0 - at),
            Colormap::PuOr => colorous::PURPLE_ORANGE.eval_continuous(at),
            Colormap::BrBg => colorous::BROWN_GREEN.eval_continuous(at),
        };
        colour.into_array()
    }

    /// Whether it is pale at the low end or in the middle, so that only dark lines show on it.
    pub fn is_pale(self) -> bool {
        matches!(self, Colormap::Greys | Colormap::RdBu | Colormap::PuOr | Colormap::BrBg)
    }
}
