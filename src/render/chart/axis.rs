//! An axis of a chart: where values lie on it, how far it reaches, and its ticks.
//!
//! A *position* is a value itself, or its logarithm on a logarithmic axis.

use std::ops::Range;

use crate::render::ticks::{label, ticks};

/// So many labels fit along an axis without crowding.
const MAX_TICKS: f32 = 8.0;
/// A margin is at least this share of the highest position, so that a flat curve's rounding errors stay flat.
const LEAST_MARGIN_SHARE: f64 = 2e-4;
/// A smaller margin than this means that all positions are zero, or as good as zero.
const NO_MARGIN: f64 = 1e-100;

/// A tick with a name in place of its number.
#[derive(Clone, PartialEq)]
pub struct NamedTick {
    pub value: f64,
    pub name: String,
}

pub struct ChartAxis {
    pub title: String,
    pub is_logarithmic: bool,
    pub starts_at_zero: bool,
    /// If there are any, they take the place of round ones.
    pub named_ticks: Vec<NamedTick>,
    /// The space that is left beyond the data, as a share of their spread.
    margin_share: f64,
}

impl ChartAxis {
    pub fn new(title: &str, margin_share: f64) -> ChartAxis {
        ChartAxis {
            title: title.to_owned(),
            is_logarithmic: false,
            starts_at_zero: false,
            named_ticks: Vec::new(),
            margin_share,
        }
    }

    pub fn position_of(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    /// How far it reaches to show all of `positions`.
    pub fn span(&self, positions: &[f64]) -> Range<f64> {
        if positions.is_empty() {
            return 0.0..1.0;
        }
        let lowest = positions.iter().copied().fold(f64::INFINITY, f64::min);
        let highest = positions.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let spread = if self.starts_at_zero { highest } else { highest - lowest };
        let margin = (self.margin_share * spread).max(LEAST_MARGIN_SHARE * highest.abs());
        let margin = if margin > NO_MARGIN { margin } else { 1.0 };
        let start = if self.starts_at_zero { 0.0 } else { lowest - margin };
        start..highest + margin
    }

    /// The positions of its ticks.
    pub fn ticks(&self, span: &Range<f64>) -> Vec<f64> {
        if !self.named_ticks.is_empty() {
            self.named_ticks.iter().map(|tick| self.position_of(tick.value)).collect()
        } else if self.is_logarithmic {
            logarithmic_ticks(span)
        } else {
            ticks(span.start, span.end, MAX_TICKS)
        }
    }

    /// What is written at the tick at `position`.
    pub fn label_at(&self, position: f64) -> String {
        match self.named_ticks.iter().find(|tick| self.position_of(tick.value) == position) {
            Some(tick) => tick.name.clone(),
            None if self.is_logarithmic => label(10f64.powf(position)),
            None => label(position),
        }
    }
}

/// The powers of ten, with as many round values between them as fit.
fn logarithmic_ticks(span: &Range<f64>) -> Vec<f64> {
    let decades = span.end - span.start;
    let factors: &[f64] = if decades > 3.0 {
        &[1.0]
    } else if decades > 1.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0]
    };
    let decades_per_tick = (decades / f64::from(MAX_TICKS)).ceil() as usize;
    let mut positions = Vec::new();
    for power in (span.start.floor() as i32..=span.end as i32).step_by(decades_per_tick) {
        for factor in factors {
            let position = f64::from(power) + factor.log10();
            if span.contains(&position) {
                positions.push(position);
            }
        }
    }
    positions
}
