//! Makes an inlet's flow rate the integral of its velocity over its open part.
//!
//! A site's three links take in Simpson's rule of the flow through its cell. Where an inlet ends within a cell, or a
//! body takes a link away, the straight link makes up the difference.

use std::collections::BTreeMap;

use super::boundaries::Boundaries;
use super::openings::SideOpening;
use super::sides::{SideKind, Span};
use super::signal::ValueTerm;
use super::uncovered_side::UncoveredSide;
use crate::grid::Side;

/// How the open stretches of a side's inlets are shared among its sites.
pub struct InletFlow<'a> {
    boundaries: &'a Boundaries,
    side: Side,
    uncovered: UncoveredSide,
    /// By site along the side: the two ends of each stretch whose flow it takes in.
    stretches: BTreeMap<usize, Vec<[f64; 2]>>,
}

impl<'a> InletFlow<'a> {
    /// `None` if no inlet of `side` has a velocity.
    pub fn new(boundaries: &'a Boundaries, side: Side) -> Option<InletFlow<'a>> {
        let spans = boundaries.spans(side);
        if !spans.iter().any(is_moving_inlet) {
            return None;
        }
        let uncovered = UncoveredSide::new(boundaries, side);
        let mut flow = InletFlow { boundaries, side, uncovered, stretches: BTreeMap::new() };
        for (index, span) in spans.iter().enumerate().filter(|(_, span)| is_moving_inlet(span)) {
            for opening in flow.uncovered.openings(index, span) {
                flow.share_out(&opening);
            }
        }
        Some(flow)
    }

    /// Each site takes what is left up to the end of its cell, and the last takes the rest.
    fn share_out(&mut self, opening: &SideOpening) {
        let mut low = opening.ends[0];
        for site in opening.sites.clone().filter(|site| self.uncovered.is_reached(*site, 0)) {
            let is_last = site + 1 == opening.sites.end;
            let high = if is_last { opening.ends[1] } else { site as f64 + 1.0 };
            self.stretches.entry(site).or_default().push([low, high]);
            low = high;
        }
    }

    /// Adds what the straight link must make up, at the site of `inlet` that is `along` sites from the side's low end.
    pub fn complete(&self, terms: &mut Vec<ValueTerm<'a>>, inlet: &'a Span, along: usize) {
        let cell = [along as f64, along as f64 + 1.0];
        let stretches = self.stretches.get(&along).map_or(&[][..], Vec::as_slice);
        if stretches != [cell] {
            for stretch in stretches {
                terms.extend(self.flow_through(inlet, *stretch, 1.0));
            }
            terms.extend(self.flow_through(inlet, cell, -1.0));
        }
        for step in [-1, 1] {
            terms.extend(self.missing_at_diagonal(inlet, along, step));
        }
    }

    /// `sign` times the inward flow through a stretch, by Simpson's rule: (high - low) (u_low + 4 u_mid + u_high) / 6.
    fn flow_through(&self, inlet: &'a Span, [low, high]: [f64; 2], sign: f64) -> [ValueTerm<'a>; 3] {
        let term = |weight: f64, along: f64| ValueTerm {
            factor: self.side.inward() * (sign * weight * (high - low) / 6.0),
            expr: &inlet.velocity[self.side.axis()],
            at: self.side.point(self.boundaries.grid, along),
        };
        [term(1.0, low), term(4.0, (low + high) / 2.0), term(1.0, high)]
    }

    /// The flow that goes missing at the diagonal link of site `along` that heads a `step` along the side.
    fn missing_at_diagonal(&self, inlet: &'a Span, along: usize, step: i32) -> Option<ValueTerm<'a>> {
        let side = self.side;
        let at = side.point(self.boundaries.grid, along as f64 + 0.5 + f64::from(step) / 2.0);
        if !self.uncovered.is_reached(along, step) {
            return Some(ValueTerm { factor: side.inward() / 6.0, expr: &inlet.velocity[side.axis()], at });
        }
        // The flow along the side adds to one link what it takes from the next site's, if that has such a link.
        let next = side.next_site(self.boundaries.grid, along, step)?;
        let is_wall = self.boundaries.span_beside(side, next).kind == SideKind::Wall;
        let has_no_partner = is_wall || !self.uncovered.is_reached(next, -step);
        has_no_partner.then(|| ValueTerm { factor: f64::from(step) / 6.0, expr: &inlet.velocity[side.tangent()], at })
    }
}

fn is_moving_inlet(span: &Span) -> bool {
    span.kind == SideKind::Inlet && span.velocity.iter().any(|component| !component.is_zero())
}
