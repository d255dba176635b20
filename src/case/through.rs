//! The flow through the domain, as far as it can be known before the run. Values are in the case's units.

use super::history::{frequency, peak_over_time};
use super::levels::pressure_range;
use super::scales::Drivers;
use super::sides::CaseSpan;
use crate::analysis::passage::{Passage, survey};
use crate::expr::Expr;
use crate::geometry::{Boundaries, Opening, SideKind};
use crate::grid::Side;

/// A developed flow's peak speed over its mean.
const PEAK_TO_MEAN: f64 = 1.5;

/// The flow rate into the domain through one inlet.
struct Inflow<'a> {
    span: &'a CaseSpan,
    rate: Expr,
    /// The one of the largest size, with its sign.
    peak: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Through {
    /// The sum of the inlets' flow rates into the domain, as a function of time.
    pub inflow: Option<Expr>,
    /// The largest rate that the inlets send along the passage. It is negative where they draw fluid out.
    pub peak_rate: f64,
    /// The largest difference between the pressures that the sides hold.
    pub pressure_range: f64,
    /// The highest angular frequency of the inlets' flow rates and the sides' pressures.
    pub frequency: Option<f64>,
    /// The side that drives the flow the most.
    pub driving_side: Option<Side>,
    /// In cells.
    pub passage: Option<Passage>,
    /// The keys of the inlets that lead nowhere.
    pub dead_ends: Vec<String>,
}

fn inflow<'a>(span: &'a CaseSpan, drivers: &Drivers, usual_speed: f64) -> Inflow<'a> {
    let rate = span.flow_rate(drivers.grid, drivers.units);
    let extreme = |sign: f64| {
        let unbounded = usual_speed * span.open_width() * drivers.units.dx;
        peak_over_time(std::slice::from_ref(&rate), |t| (sign * rate.eval([0.0; 2], t)).max(0.0)).unwrap_or(unbounded)
    };
    let (most_in, most_out) = (extreme(1.0), extreme(-1.0));
    Inflow { span, peak: if most_out > 2.0 * most_in { -most_out } else { most_in.max(most_out) }, rate }
}

/// The spans whose pressures are furthest from the level, above or below.
fn driving_spans<'a>(drivers: &Drivers<'a>, held: &[&'a CaseSpan]) -> Vec<&'a CaseSpan> {
    let size = |span: &CaseSpan| {
        let middle = span.middle(drivers.grid, drivers.units);
        peak_over_time(std::slice::from_ref(&span.pressure), |t| span.pressure.eval(middle, t).abs())
            .unwrap_or(f64::MAX)
    };
    let largest = held.iter().map(|span| size(span)).fold(0.0, f64::max);
    held.iter().copied().filter(|span| size(span) > 0.5 * largest).collect()
}

fn openings<'a>(spans: &[&'a CaseSpan]) -> Vec<&'a Opening> {
    spans.iter().flat_map(|span| &span.openings).collect()
}

impl Through {
    /// `usual_speed` is the reference velocity.
    pub fn new(drivers: &Drivers, boundaries: &Boundaries, usual_speed: f64) -> Through {
        let Drivers { grid, units, spans, .. } = *drivers;
        let inlets = spans.iter().filter(|span| span.kind == SideKind::Inlet && !span.is_buried());
        let inflows: Vec<Inflow> =
            inlets.map(|span| inflow(span, drivers, usual_speed)).filter(|inflow| inflow.peak != 0.0).collect();
        let held: Vec<&CaseSpan> = spans.iter().filter(|span| span.holds_pressure()).collect();

        let net: f64 = inflows.iter().map(|inflow| inflow.peak).sum();
        let sign = if net < 0.0 && !held.is_empty() { -1.0 } else { 1.0 };
        let (driving, opposing): (Vec<&Inflow>, Vec<&Inflow>) =
            inflows.iter().partition(|inflow| inflow.peak * sign > 0.0);
        let strongest = driving.iter().max_by(|a, b| a.peak.abs().total_cmp(&b.peak.abs()));
        let entries: Vec<&CaseSpan> = if driving.is_empty() {
            driving_spans(drivers, &held)
        } else {
            driving.iter().map(|inflow| inflow.span).collect()
        };
        let others = held.iter().copied().filter(|span| !entries.iter().any(|entry| std::ptr::eq(*entry, *span)));
        let exits: Vec<&CaseSpan> = others.chain(opposing.iter().map(|inflow| inflow.span)).collect();

        let mut through = Through {
            inflow: (!inflows.is_empty())
                .then(|| Expr::sum(inflows.iter().map(|inflow| inflow.rate.clone()).collect())),
            peak_rate: driving.iter().map(|inflow| inflow.peak).sum(),
            pressure_range: pressure_range(spans, grid, units, |span| span.pressure.clone()),
            driving_side: strongest.map(|inflow| inflow.span).or(entries.first().copied()).map(|span| span.side),
            ..Through::default()
        };
        let pressures = held.iter().map(|span| span.pressure.mean(&span.quadrature(grid, units)));
        let signals = inflows.iter().map(|inflow| inflow.rate.clone()).chain(pressures);
        through.frequency =
            signals.filter_map(|signal| frequency(&signal, drivers.instant(usual_speed))).reduce(f64::max);
        if !entries.is_empty() && !exits.is_empty() {
            let found = survey(boundaries, &openings(&entries), &openings(&exits));
            let keys: Vec<&String> = entries.iter().flat_map(|span| span.openings.iter().map(|_| &span.key)).collect();
            // Under a pressure, a pore that leads nowhere is harmless while others lead somewhere.
            let is_harmful = !driving.is_empty() || found.passage.is_none();
            through.dead_ends =
                found.dead_ends.iter().filter(|_| is_harmful).map(|entry| keys[*entry].clone()).collect();
            through.passage = found.passage;
        }
        through
    }

    /// Whether the inlets draw fluid in through the sides that hold a pressure.
    pub fn is_suction(&self) -> bool {
        self.peak_rate < 0.0
    }

    /// The peak speed of a developed flow in the narrowest part of the passage.
    pub fn passage_speed(&self, dx: f64) -> f64 {
        self.passage.map_or(0.0, |passage| PEAK_TO_MEAN * self.peak_rate.abs() / (passage.narrowest * dx))
    }

    /// The speed that the collision must cope with, where the case prescribes `prescribed` at most. A
    /// mild narrowing leaves it as it is.
    pub fn peak_speed(&self, prescribed: f64, dx: f64) -> f64 {
        let speed = self.passage_speed(dx);
        if self.is_suction() || speed > PEAK_TO_MEAN * PEAK_TO_MEAN * prescribed {
            speed.max(prescribed)
        } else {
            prescribed
        }
    }
}
