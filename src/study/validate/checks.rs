//! What a result should be, and how it turned out, as `validation.json` holds it.

use serde::Serialize;
use strum::Display;

use crate::study::charts::NamedChart;
use crate::study::outcome::Outcome;

#[derive(Serialize)]
pub struct Validation {
    /// Whether the fine grids and the strict tolerances were used.
    pub full: bool,
    pub device: String,
    pub passed: bool,
    pub checks: Vec<BenchmarkCheck>,
    #[serde(skip)]
    pub charts: Vec<NamedChart>,
    #[serde(skip)]
    pub outcome: Outcome,
}

#[derive(Serialize)]
pub struct BenchmarkCheck {
    pub benchmark: &'static str,
    pub quantity: String,
    pub cells: [usize; 2],
    pub value: f64,
    pub reference: f64,
    pub tolerance: PassingRange,
    pub tolerance_source: ToleranceSource,
    pub passed: bool,
    /// Who published the reference.
    pub source: &'static str,
}

/// Both of its ends pass. JSON has it as a list of the two.
#[derive(Clone, Copy, Serialize)]
#[serde(into = "[f64; 2]")]
pub struct PassingRange {
    pub low: f64,
    pub high: f64,
}

impl PassingRange {
    /// False for NaN, whether that is the value or an end.
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }
}

impl From<PassingRange> for [f64; 2] {
    fn from(range: PassingRange) -> [f64; 2] {
        [range.low, range.high]
    }
}

#[derive(Clone, Copy, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ToleranceSource {
    /// The interval that the benchmark's authors give.
    Published,
    /// A margin of our choosing about the published values.
    Ours,
}

/// What a result should be.
pub struct Expected {
    pub reference: f64,
    pub tolerance: PassingRange,
    pub tolerance_source: ToleranceSource,
}

impl Expected {
    /// Within the range of the `published` values, which are positive, or a `share` beyond it. NaN marks a gap in them.
    pub fn near(published: &[f64], share: f64) -> Expected {
        let known = || published.iter().copied().filter(|value| value.is_finite());
        let lowest = known().reduce(f64::min).unwrap_or(f64::NAN);
        let highest = known().reduce(f64::max).unwrap_or(f64::NAN);
        Expected {
            reference: (lowest + highest) / 2.0,
            tolerance: PassingRange { low: lowest * (1.0 - share), high: highest * (1.0 + share) },
            tolerance_source: ToleranceSource::Ours,
        }
    }

    /// For an order of convergence, which the method has at 2. One far above that would be a chance of the grids.
    pub fn order_from(least: f64) -> Expected {
        let tolerance = PassingRange { low: least, high: 3.0 };
        Expected { reference: 2.0, tolerance, tolerance_source: ToleranceSource::Ours }
    }

    /// For a share of a speed, which would be all of it at best. Timings scatter to either side of that.
    pub fn share_from(least: f64) -> Expected {
        let tolerance = PassingRange { low: least, high: 1.5 };
        Expected { reference: 1.0, tolerance, tolerance_source: ToleranceSource::Ours }
    }

    /// For the size of an error, which would be zero at best.
    pub fn error_up_to(limit: f64) -> Expected {
        let tolerance = PassingRange { low: 0.0, high: limit };
        Expected { reference: 0.0, tolerance, tolerance_source: ToleranceSource::Ours }
    }
}
