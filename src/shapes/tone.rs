//! Dark and light, which tell solid from fluid in a picture or a drawing.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    Dark,
    Light,
}

impl Tone {
    /// A brightness that equals the threshold is light.
    pub fn of(brightness: f32, threshold: f32) -> Tone {
        if brightness < threshold { Tone::Dark } else { Tone::Light }
    }
}

/// How light a colour looks, on the scale of its channels: its luma by the weights of Rec. 709.
pub fn brightness(red: f32, green: f32, blue: f32) -> f32 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}
