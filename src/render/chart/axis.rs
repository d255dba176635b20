//! An axis of a chart: where values lie on it, how far it reaches, and its ticks.
//!
//! A *position* is a value itself, or its logarithm on a logarithmic axis.

use std::ops::RangeInclusive;

use crate::render::ticks::{label, logarithmic_ticks, ticks};

/// So many labels fit along an axis without crowding.
const MAX_TICKS: f32 = 8.0;
/// A margin is at least this share of the highest position, so that a flat curve's rounding errors stay flat.
const LEAST_MARGIN_SHARE: f64 = 2e-4;
/// A smaller margin than this means that all positions are zero, or as good as zero.
const NO_MARGIN: f64 = 1e-100;
/// A point further out than this, as of a flow that diverges, is left out, so that the axes stay finite.
const MAX_POSITION: f64 = 1e100;

/// A value on an axis, and what is written there.
#[derive(Clone, PartialEq)]
pub struct NamedTick {
    pub value: f64,
    pub name: String,
}

pub struct ChartAxis {
    pub title: String,
    pub is_logarithmic: bool,
    pub starts_at_zero: bool,
    pub is_reversed: bool,
    /// The values that it does not reach beyond.
    pub limits: Option<[f64; 2]>,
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
            is_reversed: false,
            limits: None,
            named_ticks: Vec::new(),
            margin_share,
        }
    }

    /// `None` for a value that has no place on it.
    pub fn position_of(&self, value: f64) -> Option<f64> {
        let position = if self.is_logarithmic { value.log10() } else { value };
        (position.abs() < MAX_POSITION).then_some(position)
    }

    /// The positions that it reaches over to show all of `values`, as far as its limits allow.
    pub fn span(&self, values: impl Iterator<Item = f64>) -> RangeInclusive<f64> {
        let mut positions: Vec<f64> = values.filter_map(|value| self.position_of(value)).collect();
        if let Some([low, high]) = self.limits.filter(|[low, high]| low < high) {
            let low = self.position_of(low).unwrap_or(f64::NEG_INFINITY);
            let high = self.position_of(high).unwrap_or(f64::INFINITY);
            positions.iter_mut().for_each(|position| *position = position.clamp(low, high));
        }
        if positions.is_empty() {
            return 0.0..=1.0;
        }
        if self.starts_at_zero {
            positions.push(0.0);
        }
        let lowest = positions.iter().copied().fold(f64::INFINITY, f64::min);
        let highest = positions.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // The names of the first and the last tick need more space than numbers do.
        let share = if self.named_ticks.is_empty() { self.margin_share } else { 2.0 * self.margin_share };
        let margin = (share * (highest - lowest)).max(LEAST_MARGIN_SHARE * highest.abs());
        let margin = if margin > NO_MARGIN { margin } else { 1.0 };
        let start = if self.starts_at_zero && lowest == 0.0 { 0.0 } else { lowest - margin };
        start..=highest + margin
    }

    /// Those within `span`.
    pub fn ticks(&self, span: &RangeInclusive<f64>) -> Vec<NamedTick> {
        let is_within = |tick: &NamedTick| self.position_of(tick.value).is_some_and(|at| span.contains(&at));
        if !self.named_ticks.is_empty() {
            return self.named_ticks.iter().filter(|tick| is_within(tick)).cloned().collect();
        }
        let values = if self.is_logarithmic {
            logarithmic_ticks(10f64.powf(*span.start()), 10f64.powf(*span.end()), MAX_TICKS)
        } else {
            ticks(*span.start(), *span.end(), MAX_TICKS)
        };
        values.into_iter().map(|value| NamedTick { value, name: label(value) }).collect()
    }
}
