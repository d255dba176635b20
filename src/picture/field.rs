//! What a picture is of.

use std::fmt;

use crate::error::{Error, Result};
use crate::physics::quantities::{Dimension, FieldQuantity, FieldShape, SCALAR, Sign, UX, UY};
use crate::text::Named;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PictureField {
    Speed,
    Vorticity,
    /// Any of the fields that a run stores.
    Stored(FieldQuantity),
    /// Lines along the velocity, over the speed.
    Streamlines,
    /// The rate of flow between the lower left corner of the domain and each point.
    StreamFunction,
}

impl PictureField {
    pub fn sign(self) -> Sign {
        match self {
            PictureField::Speed | PictureField::Streamlines => Sign::NeverNegative,
            PictureField::Vorticity => Sign::Either,
            PictureField::StreamFunction => Sign::Immaterial,
            PictureField::Stored(quantity) => quantity.sign,
        }
    }

    pub fn dimension(self) -> Dimension {
        match self {
            PictureField::Speed | PictureField::Streamlines => Dimension::VELOCITY,
            PictureField::Vorticity => Dimension::FREQUENCY,
            PictureField::StreamFunction => Dimension::FLOW_RATE,
            PictureField::Stored(quantity) => quantity.dimension,
        }
    }

    /// Refuses a field that a flow with these `quantities` does not have.
    pub fn require_among(self, quantities: &[FieldQuantity]) -> Result<()> {
        match self {
            PictureField::Stored(quantity) if !quantities.contains(&quantity) => {
                let lacking = if quantity == SCALAR { "[scalar]" } else { "fluid.rheology" };
                Err(Error::input(format!("this flow has no field `{self}`, which needs {lacking}"))
                    .help("add that to the case, or draw another field"))
            }
            _ => Ok(()),
        }
    }

    /// Its value at a point where the stored fields have these. `None` if it needs the flow around the point too.
    pub fn value_from(self, stored: impl Fn(FieldQuantity) -> f64) -> Option<f64> {
        match self {
            PictureField::Stored(quantity) => Some(stored(quantity)),
            PictureField::Speed | PictureField::Streamlines => Some(stored(UX).hypot(stored(UY))),
            PictureField::Vorticity | PictureField::StreamFunction => None,
        }
    }

    /// What the colours stand for.
    pub fn coloured_by(self) -> PictureField {
        if self == PictureField::Streamlines { PictureField::Speed } else { self }
    }

    /// Whether it grows without bound at a sharp corner, so that its extremes say little of the flow.
    pub fn is_singular_at_corners(self) -> bool {
        match self {
            PictureField::Speed | PictureField::Streamlines | PictureField::StreamFunction => false,
            PictureField::Vorticity => true,
            PictureField::Stored(quantity) => quantity.shape == FieldShape::Scalar,
        }
    }
}

impl Named for PictureField {
    fn choices() -> Vec<PictureField> {
        let mut stored = FieldQuantity::ALL.to_vec();
        // Messages list scalars before the components of vectors.
        stored.sort_by_key(|quantity| quantity.shape != FieldShape::Scalar);
        let mut choices = vec![PictureField::Speed, PictureField::Vorticity];
        choices.extend(stored.into_iter().map(PictureField::Stored));
        choices.extend([PictureField::Streamlines, PictureField::StreamFunction]);
        choices
    }

    fn name(self) -> &'static str {
        match self {
            PictureField::Speed => "speed",
            PictureField::Vorticity => "vorticity",
            PictureField::Stored(quantity) => quantity.name,
            PictureField::Streamlines => "streamlines",
            PictureField::StreamFunction => "stream_function",
        }
    }
}

impl fmt::Display for PictureField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
