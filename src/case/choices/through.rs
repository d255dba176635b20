//! The flow through the domain, as far as it can be known before the run. Values are in the case's units.

use super::speeds::instant;
use crate::analysis::passage::{Passage, Survey, survey};
use crate::case::file::Case;
use crate::case::prescribed::{CaseSpan, CaseSurface, Drivers, frequency, peak_over_time};
use crate::expr::{Expr, Moment};
use crate::geometry::{Boundaries, SideKind, SideOpening};
use crate::grid::{Point, Side};

/// A developed flow's peak speed over its mean.
const PEAK_TO_MEAN: f64 = 1.5;
/// An inlet counts as one that draws fluid out if it draws this many times what it ever sends in. So one that
/// swings both ways counts as sending.
const MAINLY_OUT: f64 = 2.0;
/// Of the pressure that is furthest from the level: a side that holds more than this drives the flow too.
const DRIVING_SHARE: f64 = 0.5;
/// Of the inlets' flow, or of that through one cell: what surfaces must blow for its swings to matter far from them.
const NOTICEABLE_BLOWING: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct ThroughFlow {
    /// The sum of the inlets' flow rates into the domain, as a function of time.
    pub inflow: Option<Expr>,
    /// The same for the surfaces of bodies.
    pub blown: Expr,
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

impl ThroughFlow {
    /// `usual_speed` is the reference velocity.
    pub fn new(case: &Case, drivers: &Drivers, boundaries: &Boundaries, usual_speed: f64) -> ThroughFlow {
        let mut inlets = open_inlets(drivers, usual_speed);
        // A parameter may start one that is at rest.
        let may_flow = |inlet: &&InletRate| inlet.peak != 0.0 || inlet.rate.has_parameters();
        let rates: Vec<Expr> = inlets.iter().filter(may_flow).map(|inlet| inlet.rate.clone()).collect();
        inlets.retain(|inlet| inlet.peak != 0.0);
        let route = FlowRoute::find(drivers, &inlets);
        let peak_rate: f64 = route.driving_inlets.iter().map(|inlet| inlet.peak).sum();

        let blown = Expr::sum(drivers.surfaces.iter().map(CaseSurface::flow_rate).collect());
        let mut swinging_rates = rates.clone();
        let scale = if peak_rate == 0.0 { usual_speed * drivers.units.dx } else { peak_rate.abs() };
        if peak_size(&blown, [0.0; 2]) > NOTICEABLE_BLOWING * scale {
            swinging_rates.push(blown.clone());
        }
        let mut through = ThroughFlow {
            peak_rate,
            blown,
            pressure_range: drivers.pressure_range(),
            frequency: highest_frequency(drivers, &swinging_rates, usual_speed),
            inflow: (!rates.is_empty()).then(|| Expr::sum(rates)),
            driving_side: route.driving_side(),
            passage: None,
            dead_ends: Vec::new(),
        };
        if !route.entries.is_empty() && !route.exits.is_empty() {
            let entries = openings(&route.entries);
            let exits = openings(&route.exits);
            let inputs = (case.layout_as_inputs(boundaries, drivers.units), &entries, &exits);
            through.take_survey(case.shared(inputs, size_of_val, || survey(boundaries, &entries, &exits)), &route);
        }
        through
    }

    fn take_survey(&mut self, found: Survey, route: &FlowRoute) {
        self.passage = found.passage;
        // Under a pressure, a pore that leads nowhere is harmless while others lead somewhere.
        if !route.driving_inlets.is_empty() || found.passage.is_none() {
            let key_of_opening: Vec<&String> =
                route.entries.iter().flat_map(|span| std::iter::repeat_n(&span.key, span.openings.len())).collect();
            self.dead_ends = found.dead_ends.iter().map(|opening| key_of_opening[*opening].clone()).collect();
        }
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

/// The flow rate into the domain through one inlet.
struct InletRate<'a> {
    span: &'a CaseSpan,
    rate: Expr,
    /// The one of the largest size, with its sign.
    peak: f64,
}

impl<'a> InletRate<'a> {
    fn new(span: &'a CaseSpan, drivers: &Drivers, usual_speed: f64) -> InletRate<'a> {
        let rate = span.flow_rate(drivers.grid, drivers.units);
        // It stands in for a rate that grows without bound.
        let usual_rate = usual_speed * span.open_width() * drivers.units.dx;
        let extreme = |sign: f64| {
            let size_at = |moment: Moment| (sign * rate.eval([0.0; 2], moment)).max(0.0);
            peak_over_time(std::slice::from_ref(&rate), &size_at).unwrap_or(usual_rate)
        };
        let most_in = extreme(1.0);
        let most_out = extreme(-1.0);
        let peak = if most_out > MAINLY_OUT * most_in { -most_out } else { most_in.max(most_out) };
        InletRate { span, rate, peak }
    }
}

fn open_inlets<'a>(drivers: &Drivers<'a>, usual_speed: f64) -> Vec<InletRate<'a>> {
    let inlets = drivers.spans.iter().filter(|span| span.kind == SideKind::Inlet && !span.is_buried());
    inlets.map(|span| InletRate::new(span, drivers, usual_speed)).collect()
}

/// The spans at which the flow is driven, and those at its other end. Under suction, it runs from exits to entries.
struct FlowRoute<'a> {
    /// None where it is pressure that drives the flow.
    driving_inlets: Vec<&'a InletRate<'a>>,
    entries: Vec<&'a CaseSpan>,
    exits: Vec<&'a CaseSpan>,
}

impl<'a> FlowRoute<'a> {
    fn find(drivers: &Drivers<'a>, inlets: &'a [InletRate<'a>]) -> FlowRoute<'a> {
        let held: Vec<&CaseSpan> = drivers.held_spans().collect();
        let net_rate: f64 = inlets.iter().map(|inlet| inlet.peak).sum();
        let sign = if net_rate < 0.0 && !held.is_empty() { -1.0 } else { 1.0 };
        let (driving_inlets, opposing_inlets): (Vec<&InletRate>, Vec<&InletRate>) =
            inlets.iter().partition(|inlet| inlet.peak * sign > 0.0);

        let entries: Vec<&CaseSpan> = if driving_inlets.is_empty() {
            furthest_from_level(drivers, &held)
        } else {
            driving_inlets.iter().map(|inlet| inlet.span).collect()
        };
        let mut exits = held;
        exits.retain(|span| !entries.iter().any(|entry| std::ptr::eq(*entry, *span)));
        exits.extend(opposing_inlets.iter().map(|inlet| inlet.span));
        FlowRoute { driving_inlets, entries, exits }
    }

    fn driving_side(&self) -> Option<Side> {
        let strongest = self.driving_inlets.iter().max_by(|one, other| one.peak.abs().total_cmp(&other.peak.abs()));
        match strongest {
            Some(inlet) => Some(inlet.span.side),
            None => self.entries.first().map(|span| span.side),
        }
    }
}

fn peak_size(value: &Expr, at: Point) -> f64 {
    peak_over_time(std::slice::from_ref(value), &|moment| value.eval(at, moment).abs()).unwrap_or(f64::MAX)
}

/// The spans whose pressures are furthest from the level, above or below.
fn furthest_from_level<'a>(drivers: &Drivers, held: &[&'a CaseSpan]) -> Vec<&'a CaseSpan> {
    let size = |span: &CaseSpan| peak_size(&span.pressure, span.middle(drivers.grid, drivers.units));
    let largest = held.iter().map(|span| size(span)).fold(0.0, f64::max);
    held.iter().copied().filter(|span| size(span) > DRIVING_SHARE * largest).collect()
}

/// Of the flow `rates` and the pressures that the sides hold.
fn highest_frequency(drivers: &Drivers, rates: &[Expr], usual_speed: f64) -> Option<f64> {
    let mut signals = rates.to_vec();
    signals.extend(drivers.held_spans().map(|span| span.pressure.mean(&span.quadrature(drivers.grid, drivers.units))));
    let instant = instant(drivers.units.dx, usual_speed);
    signals.iter().filter_map(|signal| frequency(signal, instant)).reduce(f64::max)
}

fn openings<'a>(spans: &[&'a CaseSpan]) -> Vec<&'a SideOpening> {
    spans.iter().flat_map(|span| &span.openings).collect()
}
