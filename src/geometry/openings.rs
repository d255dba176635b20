//! The stretches of the sides that no body covers, through which fluid can come and go.

use std::ops::Range;

use super::band::ON_THE_SIDE;
use super::boundaries::Boundaries;
use super::sides::Span;
use super::uncovered_side::UncoveredSide;
use crate::grid::Side;

/// A stretch of an inlet, a pressure side or an outlet that fluid touches.
#[derive(Clone, Debug)]
pub struct SideOpening {
    pub side: Side,
    /// Its place among the spans of the side.
    pub span: usize,
    /// In cells along the side, wherever they fall.
    pub ends: [f64; 2],
    /// The sites along the side that carry its flow.
    pub sites: Range<usize>,
    /// Whether walls lead straight to both of its ends, so that a flow crosses it at a right angle.
    pub is_straight: bool,
}

impl SideOpening {
    pub fn width(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }
}

impl Boundaries {
    /// Those of all inlets, pressure sides and outlets, in the order of the sides and along each.
    pub fn openings(&self) -> Vec<SideOpening> {
        let mut openings = Vec::new();
        for side in Side::ALL {
            let spans = self.spans(side);
            if !spans.iter().any(|span| span.kind.is_open()) {
                continue;
            }
            let uncovered = UncoveredSide::new(self, side);
            for (index, span) in spans.iter().enumerate().filter(|(_, span)| span.kind.is_open()) {
                openings.extend(uncovered.openings(index, span));
            }
        }
        openings
    }
}

impl UncoveredSide {
    /// The openings of `span`, whose place among the spans of the side is `index`.
    pub fn openings(&self, index: usize, span: &Span) -> Vec<SideOpening> {
        let mut openings = Vec::new();
        for &wet in &self.wet {
            let ends = [wet[0].max(span.start), wet[1].min(span.end)];
            if ends[1] - ends[0] > ON_THE_SIDE
                && let Some(sites) = self.trimmed(sites_facing(wet, ends, span))
            {
                let is_straight = ends.iter().all(|end| self.has_straight_wall_at(*end));
                openings.push(SideOpening { side: self.side, span: index, ends, sites, is_straight });
            }
        }
        openings
    }

    /// From the first to the last of `sites` whose straight link reaches the side, if any does.
    fn trimmed(&self, mut sites: Range<usize>) -> Option<Range<usize>> {
        let first = sites.clone().find(|site| self.is_reached(*site, 0))?;
        let last = sites.rfind(|site| self.is_reached(*site, 0))?;
        Some(first..last + 1)
    }
}

/// The sites of `span` whose centres lie in a `wet` stretch. Failing those, it is the one whose cell holds the middle
/// of `overlap`, which is the part of the stretch within the span.
fn sites_facing(wet: [f64; 2], overlap: [f64; 2], span: &Span) -> Range<usize> {
    let of_span = span.sites();
    let first = (wet[0].round() as usize).max(of_span.start);
    let end = (wet[1].round() as usize).min(of_span.end);
    if first < end {
        return first..end;
    }
    let last_of_span = of_span.end.saturating_sub(1).max(of_span.start);
    let middle = (((overlap[0] + overlap[1]) / 2.0) as usize).clamp(of_span.start, last_of_span);
    middle..middle + 1
}
