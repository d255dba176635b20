//! The errors for a drawing that would cost too much to read.

use crate::error::Error;
use crate::shapes::limits::MAX_POINTS;

pub fn past_limit(limit: &str) -> Error {
    Error::input(format!("it is past the limit of {limit}")).help("simplify the drawing, or export it as a PNG")
}

pub fn too_many_points() -> Error {
    past_limit(&format!("{MAX_POINTS} points along its outlines"))
}
