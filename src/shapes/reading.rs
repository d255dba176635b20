//! What a reader makes of a file.

use crate::warning::{Code, Warning};

/// What was read from a file, and each reason why it may not be what the file's author meant.
#[derive(Clone, Debug)]
pub struct ShapeReading<T> {
    pub shape: T,
    pub doubts: Vec<Warning>,
}

/// A warning that a file may not mean what was read from it. The caller adds which file that is.
pub fn doubt(finding: impl Into<String>, fix: impl Into<String>) -> Warning {
    Warning::new(Code::ShapeFile, finding, fix)
}
