//! Named numbers in expressions, and the moments at which expressions are evaluated.

use serde::{Deserialize, Serialize};

use super::course::Course;

/// With more ranges than this, their corners would be too many to look at.
const MOST_COMBINED: usize = 6;
/// Each range is also looked at alone, at the ends of this many equal parts, since a peak may lie within it.
const RANGE_PARTS: u32 = 4;

/// A number that may change while a flow runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its place among the case's.
    pub index: usize,
    /// The one that the case gives.
    pub value: f64,
    /// The lowest and the highest value that the plan allows for.
    pub range: [f64; 2],
}

/// A time, and what the parameters do about then.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    pub t: f64,
    /// By index. Without any, every parameter has the case's value.
    pub courses: &'a [Course],
}

impl From<f64> for Moment<'_> {
    fn from(t: f64) -> Self {
        Moment { t, courses: &[] }
    }
}

impl Parameter {
    pub fn has_range(self) -> bool {
        self.range[0] < self.range[1]
    }

    /// With a range that is sure to hold other values than its own.
    pub fn widened(self) -> Parameter {
        let margin = self.value.abs().max(1.0);
        Parameter { range: [self.range[0] - margin, self.range[1] + margin], ..self }
    }
}

/// Values that `parameters` may have together, for a search of their ranges. The first are the case's own.
pub fn settings(parameters: &[Parameter]) -> Vec<Vec<Course>> {
    let count = parameters.iter().map(|parameter| parameter.index + 1).max().unwrap_or(0);
    let mut own = vec![Course::level(0.0); count];
    for parameter in parameters {
        own[parameter.index] = Course::level(parameter.value);
    }
    let ranged: Vec<&Parameter> = parameters.iter().filter(|parameter| parameter.has_range()).collect();

    let mut all = vec![own.clone()];
    for Parameter { index, range: [low, high], .. } in &ranged {
        for part in 0..=RANGE_PARTS {
            let mut setting = own.clone();
            setting[*index] = Course::level(low + (high - low) * f64::from(part) / f64::from(RANGE_PARTS));
            all.push(setting);
        }
    }
    if ranged.len() > 1 {
        // Each bit of `corner` picks one end of a range. Past the limit, ranges share a bit.
        for corner in 0..1_usize << ranged.len().min(MOST_COMBINED) {
            let mut setting = own.clone();
            for (place, parameter) in ranged.iter().enumerate() {
                let end = (corner >> (place % MOST_COMBINED)) & 1;
                setting[parameter.index] = Course::level(parameter.range[end]);
            }
            all.push(setting);
        }
    }
    all
}
